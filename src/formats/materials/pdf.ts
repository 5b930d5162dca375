// unpdf is pinned: its later versions need Node 22.
import { extractText, getDocumentProxy, getResolvedPDFJS } from "unpdf";
import type { InputFile } from "../../domain/dataset.js";
import { FileError, UserError } from "../../domain/errors.js";
import { checkLimit } from "../limits.js";

export async function pdfPages({ name, bytes }: InputFile): Promise<string[]> {
  // A library that fails to load must not pass for a damaged file.
  await getResolvedPDFJS();
  try {
    // PDF.js takes the bytes away from their owner, and prints its warnings on standard output.
    const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    try {
      checkLimit(name, "pages", document.numPages);
      return (await extractText(document)).text;
    } finally {
      await document.loadingTask.destroy();
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    const locked = error instanceof Error && error.name === "PasswordException";
    const cause = locked
      ? "it needs a password. Save a copy without one."
      : "it is damaged or cut short. Save it again.";
    throw new FileError(name, null, cause);
  }
}
