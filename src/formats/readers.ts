import { aikenReader } from "./aiken/reader.js";
import { canvasClassicReader } from "./canvas-reports/classic.js";
import { canvasNewQuizzesReader } from "./canvas-reports/new-quizzes.js";
import { giftReader } from "./gift/reader.js";
import { moodleBackupReader } from "./moodle-backup/reader.js";
import { moodleGradesReader } from "./moodle-reports/grades.js";
import { moodleResponsesReader } from "./moodle-reports/responses.js";
import { moodleStatisticsReader } from "./moodle-reports/statistics.js";
import { moodleXmlReader } from "./moodle-xml/reader.js";
import { questionLinesReader, questionSheetReader } from "./plain-questions/reader.js";
import { groupsReader } from "./plain-responses/groups.js";
import { answerLinesReader } from "./plain-responses/json-lines.js";
import { keyReader } from "./plain-responses/key.js";
import { longTableReader } from "./plain-responses/long-table.js";
import { matrixReader } from "./plain-responses/matrix.js";
import { qtiReader } from "./qti/reader.js";
import type { Reader } from "./reader.js";
import { wrongTableReader } from "./wrong-files.js";

/** The first that recognises a file reads it, so the strictest come first: archives, markup, reports, plain text. */
export const READERS: readonly Reader[] = [
  moodleBackupReader,
  qtiReader,
  moodleXmlReader,
  answerLinesReader,
  questionLinesReader,
  canvasNewQuizzesReader,
  canvasClassicReader,
  moodleGradesReader,
  moodleResponsesReader,
  moodleStatisticsReader,
  wrongTableReader,
  questionSheetReader,
  keyReader,
  groupsReader,
  longTableReader,
  matrixReader,
  giftReader,
  aikenReader,
];
