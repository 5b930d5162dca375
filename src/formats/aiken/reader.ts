import type { Reader } from "../reader.js";

/** Two options in a row, however they are labelled, so that a list that is nearly Aiken is told what it lacks. */
const OPTIONS = /^[ \t]*\*?\(?a[.):][ \t]*\S.*[\r\n]\s*\*?\(?b[.):]/im;

export const aikenReader: Reader = {
  format: "Aiken",
  recognises: async (file) => OPTIONS.test((await file.text())?.slice(0, 100_000) ?? ""),
  read: async (file) => (await import("./read.js")).readAiken(file.name, (await file.text())!),
};
