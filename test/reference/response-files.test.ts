import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, it } from "vitest";
import { readFiles } from "../../src/formats/read-files.js";
import { responsesOf } from "../support/import-files.js";
import { referenceData } from "../support/reference-data.js";

const read = (...paths: string[]) =>
  readFiles(paths.map((path) => ({ name: basename(path), bytes: readFileSync(referenceData(path)) })));

describe("public response data", () => {
  it("scores SAT12's chosen options by its key as the published matrix does", async () => {
    const [options, scores] = await Promise.all([
      read("rasch/sat12-options/options.csv", "rasch/sat12-options/key.csv"),
      read("rasch/sat12-options/responses.csv"),
    ]);
    expect(options.responses.score).toEqual(scores.responses.score);
    expect(options.questions.map(({ content }) => content.options.length)).toEqual(Array(32).fill(5));
  });

  it("gives every student of the mathematics exam a sitting", async () => {
    const { students } = await read("rasch/mathexam/groups.csv", "rasch/mathexam/responses.csv");
    expect([students.length, new Set(students.map(({ sections }) => sections.join()))]).toEqual([
      729,
      new Set(["sitting1", "sitting2"]),
    ]);
  });

  it.each([
    ["scientsbank", 196, 10_804],
    ["beetle", 56, 5199],
    ["saf-en", 31, 2981],
    ["saf-de", 8, 2407],
    ["digiklausur", 17, 663],
    ["ads-zh", 15, 1582],
  ])("reads all of %s", async (folder, questions, answers) => {
    const dataset = await read(`grading/${folder}/answers.jsonl`, `grading/${folder}/questions.jsonl`);
    expect(dataset.questions.filter(({ placeholder }) => !placeholder)).toHaveLength(questions);
    expect(responsesOf(dataset)).toHaveLength(answers);
  });
});
