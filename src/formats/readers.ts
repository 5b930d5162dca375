import type { Reader } from "./reader.js";

/** The first that recognises a file reads it, so the strictest come first: archives, markup, reports, plain text. */
export const READERS: readonly Reader[] = [];
