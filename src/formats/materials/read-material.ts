import type { TeachingMaterial } from "../../domain/bloom.js";
import type { InputFile } from "../../domain/dataset.js";
import { FileError } from "../../domain/errors.js";
import { openArchive } from "../archive/archive.js";
import { checkLimit } from "../limits.js";
import { decodeText } from "../table/decode.js";

/** Slides or notes in PDF, PPTX, DOCX, Markdown or plain text. Pages without text are kept, so that numbers hold. */
export async function readMaterial(file: InputFile): Promise<TeachingMaterial> {
  checkLimit(file.name, "fileBytes", file.bytes.length);
  const pages = (await pagesOf(file)).map(tidy);
  checkLimit(file.name, "pages", pages.length);
  checkLimit(
    file.name,
    "materialCharacters",
    pages.reduce((total, page) => total + page.length, 0),
  );
  if (pages.every((page) => page === "")) {
    throw new FileError(file.name, null, "it holds no text. If it is a scan, run text recognition (OCR) on it first.");
  }
  return { name: file.name, pages };
}

/** Whether it can only be teaching material. Plain text might as well hold questions. */
export async function isMaterial(file: InputFile): Promise<boolean> {
  return isPdf(file) || /\.(md|markdown)$/i.test(file.name) || (await officeKind(file)) !== null;
}

async function pagesOf(file: InputFile): Promise<string[]> {
  if (isPdf(file)) return (await import("./pdf.js")).pdfPages(file);
  const kind = await officeKind(file);
  if (kind) return (await import("./office.js"))[kind](file.name, (await openArchive(file))!);
  const text = await decodeText(file.bytes);
  if (text !== null) return (await import("./text.js")).textPages(file.name, text);
  throw new FileError(
    file.name,
    null,
    "teaching material must be PDF, PPTX, DOCX, Markdown or text. Save it as a PDF.",
  );
}

function isPdf({ bytes }: InputFile): boolean {
  return /^\s*%PDF-/.test(new TextDecoder().decode(bytes.subarray(0, 32)));
}

async function officeKind(file: InputFile): Promise<"slidePages" | "documentPages" | null> {
  // A zip names its entries in plain bytes, so a large backup or spreadsheet need not be opened to be ruled out.
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const named =
    bytes.toString("latin1", 0, 2) === "PK" &&
    ["ppt/presentation", "word/document"].some((part) => bytes.includes(part));
  const paths = named ? ((await openArchive(file))?.paths ?? []) : [];
  if (paths.includes("ppt/presentation.xml")) return "slidePages";
  return paths.some((path) => /^word\/document\d*\.xml$/.test(path)) ? "documentPages" : null;
}

function tidy(page: string): string {
  return page
    .replace(/\p{Cs}/gu, "\ufffd")
    .normalize("NFC")
    .replace(/\u00ad/g, "")
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
    .split(/[\r\n]+/)
    .map((line) => line.replace(/[\s\p{Cc}]+/gu, " ").trim())
    .filter((line) => line !== "")
    .join("\n");
}
