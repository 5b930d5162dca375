import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { wordingHash } from "../../src/domain/question.js";
import { writeMoodleXml } from "../../src/formats/moodle-xml/write.js";
import { writeQti } from "../../src/formats/qti/write.js";
import { contents, read } from "../formats/questions/support.js";
import { referenceData } from "../support/reference-data.js";

// Text-only items are not questions, so they are not counted.
it.each([
  ["formats/instructure-classic-quiz.zip", 4],
  ["formats/instructure-all-canvas-simple.xml", 10],
  ["formats/instructure-course-with-bank.imscc", 11],
  ["formats/instructure-all-question-types.imscc", 9],
  ["formats/es-nutrition-truefalse.xml", 8],
  ["formats/en-polynomial-roots-large.xml", 216],
  ["formats/moodle-core-examples.txt", 43],
  ["formats/moodle-core-questions.aiken.txt", 2],
  ["moodle/exports/questions.moodle.xml", 16],
  ["moodle/exports/questions.gift.txt", 15],
  ["moodle/exports/questions.aiken.txt", 7],
  ["moodle/exports/quiz-backup.teacher-no-users.mbz", 16],
  ["moodle/exports/quiz-backup.admin-with-users.mbz", 16],
  ["difficulty/naep.jsonl", 549],
  ["grading/scientsbank/questions.jsonl", 196],
])("%s holds %i questions, whose stems survive both exports", async (path, count) => {
  const { questions, images } = await read(readFileSync(referenceData(path)));
  expect(questions).toHaveLength(count);
  const exported = questions.map((question, index) => ({ ...question, id: String(index), difficulty: null }));
  const test = { name: "Test", kind: "TEST", questions: exported, images } as const;
  const [moodle, canvas] = await Promise.all([writeMoodleXml, writeQti].map((write) => contents(write(test).bytes)));
  expect(moodle.map(wordingHash)).toEqual(questions.map(({ content }) => wordingHash(content)));
  expect(canvas.map((content) => content.text)).toEqual(questions.map(({ content }) => content.text));
});
