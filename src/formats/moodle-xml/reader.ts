import type { Reader } from "../reader.js";
import { rootName } from "../xml/root-name.js";

export const moodleXmlReader: Reader = {
  format: "Moodle XML",
  recognises: async (file) => rootName(await file.text()) === "quiz",
  read: async (file) => (await import("./read.js")).readMoodleXml(file.name, (await file.text())!),
};
