import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { groupBy } from "../../domain/collections.js";
import { imageFileName } from "../html/images.js";
import {
  byChapter,
  exportedHtml,
  type ExportedQuestion,
  type QuestionExport,
  type WrittenFile,
} from "../question-export.js";
import { Tally } from "../tally.js";
import { element, type Element } from "../xml/element.js";
import { writeXml } from "../xml/write.js";
import { CHANGES, ItemWriter, metadataFields, type Html } from "./write-item.js";

const QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2";
const MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1";

/** A test becomes a quiz, and each chapter of a bank becomes a question bank. */
export function writeQti({ name, kind, questions, images }: QuestionExport): WrittenFile {
  const changes = new Tally(CHANGES);
  const imagesByHash = new Map(images.map((image) => [image.hash, image]));
  const files: Record<string, Uint8Array> = {};
  const resources: Element[] = [];
  const addFile = (path: string, bytes: Uint8Array, identifier: string, type: string): void => {
    if (path in files) return;
    files[path] = bytes;
    resources.push(element("resource", { identifier, type, href: path }, element("file", { href: path })));
  };
  const html: Html = (text, source) =>
    exportedHtml(text, source, imagesByHash, (image) => {
      const path = `images/${imageFileName(image)}`;
      addFile(path, image.bytes, key(image.hash), "webcontent");
      return `%24IMS-CC-FILEBASE%24/${path}`;
    });
  const items = (members: ExportedQuestion[]): Element[] =>
    members.map((question) => {
      // An id from a file can be as bare as "1", so the wording keeps it apart from other files' questions.
      const ident = key(question.id, question.content.text);
      return new ItemWriter(question, html, changes).write(ident);
    });
  const addDocument = (body: Element): void => {
    const { ident } = body.attributes;
    addFile(
      `${ident}/${ident}.xml`,
      writeXml(element("questestinterop", { xmlns: QTI }, body)),
      ident,
      "imsqti_xmlv1p2",
    );
  };

  if (kind === "TEST") {
    const entries = Array.from(groupBy(questions, (question) => question.pool ?? question).values(), (members) => {
      const [{ pool, content }] = members;
      if (pool === undefined) return items(members)[0];
      const points = element("selection_extension", {}, element("points_per_item", {}, String(content.maxScore)));
      const selection = element("selection", {}, element("selection_number", {}, String(pool.picks)), points);
      const children = [element("selection_ordering", {}, selection), ...items(members)];
      return { name: "section", attributes: { ident: key(name, pool.name), title: pool.name }, children };
    });
    const section = { name: "section", attributes: { ident: "root_section" }, children: entries };
    const ident = key(name, ...questions.map((question) => question.id));
    addDocument(element("assessment", { ident, title: name }, metadataFields([["cc_maxattempts", "1"]]), section));
  } else {
    for (const [chapter, members] of byChapter(questions)) {
      const title = metadataFields([["bank_title", chapter ?? name]]);
      addDocument({
        name: "objectbank",
        attributes: { ident: key(name, chapter) },
        children: [title, ...items(members)],
      });
    }
  }
  const manifest = element(
    "manifest",
    { identifier: key("manifest", name), xmlns: MANIFEST },
    element("metadata", {}, element("schema", {}, "IMS Content"), element("schemaversion", {}, "1.1.3")),
    element("organizations"),
    { name: "resources", attributes: {}, children: resources },
  );
  return { bytes: zipSync({ "imsmanifest.xml": writeXml(manifest), ...files }), warnings: changes.notices() };
}

/** In the form of Canvas's own identifiers, and the same each time, so that Canvas can update what it imported before. */
function key(...parts: (string | null)[]): string {
  return `i${createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32)}`;
}
