import { folderWith, openArchive } from "../archive/archive.js";
import type { Reader } from "../reader.js";
import { rootName } from "../xml/root-name.js";

export const qtiReader: Reader = {
  format: "Canvas QTI",
  async recognises(file) {
    const archive = await openArchive(file);
    if (archive !== null) return folderWith(archive, "imsmanifest.xml") !== null;
    return ["questestinterop", "assessmentItem", "qti-assessment-item"].includes(rootName(await file.text()) ?? "");
  },
  async read(file) {
    const { readQtiDocument, readQtiPackage } = await import("./read.js");
    const archive = folderWith(await openArchive(file), "imsmanifest.xml");
    return archive ? readQtiPackage(file.name, archive) : readQtiDocument(file.name, (await file.text())!);
  },
};
