import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { isMaterial, readMaterial } from "../../src/formats/materials/read-material.js";
import { pdf } from "../support/pdf.js";

const pagesOf = async (name: string, content: string | Uint8Array) =>
  (await readMaterial({ name, bytes: typeof content === "string" ? strToU8(content) : content })).pages;
const zip = (parts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
const links = (...targets: string[]) =>
  `<Relationships>${targets.map((target, at) => `<Relationship Id="r${at}" Type="x/${target.split(/s\//)[0].replace("../", "")}" Target="${target}"/>`).join("")}</Relationships>`;

describe("teaching material", () => {
  it("keeps a PDF's page numbers, whatever the file is called", async () => {
    expect(await pagesOf("slides", pdf(["Osmosis", "", "Diffusion"]))).toEqual(["Osmosis", "", "Diffusion"]);
  });

  it("reads slides in the order of the show, with notes, and without hidden slides or slide numbers", async () => {
    const slide = (text: string, attributes = "") =>
      `<p:sld ${attributes}><a:p><a:r><a:t>${text}</a:t></a:r><a:fld><a:t>7</a:t></a:fld></a:p></p:sld>`;
    const bytes = zip({
      "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${[2, 1, 0].map((at) => `<p:sldId id="25${at}" r:id="r${at}"/>`).join("")}</p:sldIdLst></p:presentation>`,
      "ppt/_rels/presentation.xml.rels": links("slides/a.xml", "slides/b.xml", "/ppt/slides/c.xml"),
      "ppt/slides/a.xml": slide("Last"),
      "ppt/slides/b.xml": slide("Hidden", 'show="0"'),
      "ppt/slides/c.xml": slide("Größe &amp; Form"),
      "ppt/slides/_rels/a.xml.rels": links("../notesSlides/n.xml"),
      "ppt/notesSlides/n.xml": slide("Said aloud"),
    });
    expect(await isMaterial({ name: "talk", bytes })).toBe(true);
    expect(await pagesOf("talk", bytes)).toEqual(["Größe & Form", "", "Last\nSaid aloud"]);
  });

  it("breaks a document where its editor did, counts a typed break once, and leaves out deleted text", async () => {
    const body = `<w:p><w:r><w:t>O</w:t></w:r><w:r><w:t>ne</w:t><w:br w:type="page"/></w:r></w:p>
      <w:p><w:r><w:lastRenderedPageBreak/><w:t>Two</w:t><w:tab/><w:t>b</w:t><w:delText>gone</w:delText></w:r></w:p>
      <w:p><w:r><w:lastRenderedPageBreak/><w:t>Three</w:t></w:r></w:p>`;
    expect(await pagesOf("notes.docx", zip({ "word/document.xml": `<w:document>${body}</w:document>` }))).toEqual([
      "One",
      "Two b",
      "Three",
    ]);
  });

  it("breaks Markdown at rules or else at headings, and text at form feeds", async () => {
    expect(await pagesOf("a.md", "---\nmarp: true\n---\n# A\n## **B**\n\n---\n\nC")).toEqual(["A\nB", "C"]);
    expect(await pagesOf("a.md", "# A\n```\n# code\n```\n## B\n### C")).toEqual(["A\n# code", "B\nC"]);
    expect(await pagesOf("a.txt", Buffer.from("\ufeffa <b>\r\n\r\nü\fc", "utf16le"))).toEqual(["a <b>\nü", "c"]);
  });

  it.each([
    ["a scan", pdf([""]), "holds no text"],
    ["a cut-off PDF", "%PDF-1.4\n1 0 obj", "damaged or cut short"],
    ["a spreadsheet", zip({ "xl/workbook.xml": "<a/>" }), "must be PDF, PPTX, DOCX, Markdown or text"],
    ["too many pages", "a\f".repeat(6000), "limit of 5,000 pages"],
  ])("refuses %s, naming the file", async (_, content, cause) => {
    await expect(pagesOf("week1", content)).rejects.toThrow(new RegExp(`^week1: .*${cause}`));
  });
});
