import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { gradeFiles } from "../../src/cli/grade-files.js";
import { itemwise, moodleFixture } from "../support/cli.js";
import { ICE, ICE_ANSWERS, iceScore } from "../support/marked-class.js";

const folder = mkdtempSync(join(tmpdir(), "itemwise-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.restoreAllMocks());
vi.stubEnv("ITEMWISE_ENCODER", "none");

function lines(name: string, values: object[]): string {
  writeFileSync(join(folder, name), values.map((value) => JSON.stringify(value)).join("\n"));
  return join(folder, name);
}

const questions = lines("questions.jsonl", [
  { id: "ice", text: ICE.text, referenceAnswers: ICE.referenceAnswers, maxScore: 2 },
]);
const answers = ICE_ANSWERS.map(({ text }, at) => ({ id: `a${at}`, studentId: `s${at}`, questionId: "ice", text }));
const unmarked = [questions, lines("unmarked.jsonl", answers)];

/** What the command prints, run in this process. */
async function printed(...args: Parameters<typeof gradeFiles>): Promise<string> {
  const log = vi.spyOn(console, "log").mockImplementation(() => undefined);
  vi.spyOn(console, "error").mockImplementation(() => undefined);
  await gradeFiles(...args);
  return log.mock.lastCall![0];
}

function rowsOf(path: string): Record<string, string>[] {
  return Papa.parse<Record<string, string>>(readFileSync(path, "utf8"), { header: true, skipEmptyLines: true }).data;
}

describe("itemwise grade", () => {
  it("suggests a mark for each unmarked answer, learning from the marked ones", async () => {
    const marked = answers.map((answer, at) => (at < 30 ? { ...answer, score: iceScore(answer.text) } : answer));
    const empty = { id: "empty", studentId: "late", questionId: "ice", text: "" };
    const { status, stdout } = await itemwise([
      "grade",
      questions,
      lines("marked.jsonl", [...marked, empty]),
      "--json",
    ]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout).suggestions).toMatchObject(
      [...answers.slice(30), empty].map(({ id, text }) => ({
        answerId: id,
        score: iceScore(text),
        confidence: expect.any(Number),
        confident: expect.any(Boolean),
      })),
    );
  });

  it("runs the marking loop through a sheet, and counts suggestions in the gradebook only when they are approved", async () => {
    const [out, gradebook] = ["sheet.csv", "gradebook.csv"].map((name) => join(folder, name));
    let text = await printed(unmarked, { out });
    for (let round = 0; round < 12 && !text.includes("You can stop"); round++) {
      const rows = rowsOf(out);
      for (const row of rows.filter(({ task, score }) => task !== "" && score === "")) {
        expect(row.suggestedScore === "").toBe(row.task === "spot check");
        row.score = String(iceScore(row.text));
      }
      writeFileSync(out, Papa.unparse(rows, { delimiter: ";" }));
      text = await printed(unmarked, { out, marks: out });
    }
    expect(text).toContain("It agreed in 15 of 15 spot checks");
    expect(await printed(unmarked, { marks: out, gradebook })).toContain("15 of 15");
    expect(rowsOf(gradebook)).toHaveLength(rowsOf(out).filter(({ score }) => score !== "").length);
    await printed(unmarked, { marks: out, gradebook, approve: "all" });
    expect(rowsOf(gradebook).map((row) => Object.values(row))).toEqual(
      answers.map(({ studentId, text }) => [studentId, String(iceScore(text))]),
    );
    await expect(printed(unmarked, { out })).rejects.toThrow("holds marks of yours that would be lost");
  });

  it.each([
    ["a0,ice,3", "row 2, column C: give a mark from 0 to 2"],
    ["a99,ice,1", 'row 2, column A: the files hold no answer "a99"'],
    ["a0,ice,1\na0,ice,2", 'row 3, column A: the answer "a0" is here twice'],
  ])("refuses the marks %j", async (rows, message) => {
    const marks = join(folder, "marks.csv");
    writeFileSync(marks, `id,questionId,score\n${rows}\n`);
    await expect(printed(unmarked, { marks })).rejects.toThrow(message);
  });

  it("grades Moodle's essays against their rubrics, and finds its key's near misses", async () => {
    const text = await printed(
      ["quiz-backup.teacher-no-users.mbz", "responses-full.en.csv", "grades.en.csv"].map(moodleFixture),
      {},
    );
    expect(text).toMatch(/S13 Randomise.*suggestions/);
    expect(text).toContain('"mdoe" for "mode", in 3 answers');
  });
});
