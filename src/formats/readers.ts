import { aikenReader } from "./aiken/reader.js";
import { giftReader } from "./gift/reader.js";
import { moodleBackupReader } from "./moodle-backup/reader.js";
import { moodleXmlReader } from "./moodle-xml/reader.js";
import { questionLinesReader, questionSheetReader } from "./plain-questions/reader.js";
import { qtiReader } from "./qti/reader.js";
import type { Reader } from "./reader.js";

/** The first that recognises a file reads it, so the strictest come first: archives, markup, reports, plain text. */
export const READERS: readonly Reader[] = [
  moodleBackupReader,
  qtiReader,
  moodleXmlReader,
  questionLinesReader,
  questionSheetReader,
  giftReader,
  aikenReader,
];
