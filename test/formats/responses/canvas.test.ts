import { describe, expect, it } from "vitest";
import { questionContent } from "../../../src/domain/question.js";
import { writeQti } from "../../../src/formats/qti/write.js";
import { readFiles } from "../../../src/formats/read-files.js";
import { codesOf, marksOf, responsesOf } from "../../support/import-files.js";
import { csvFile } from "../../support/moodle-reports.js";

const choice = (text: string, options: string[], correct: number[], maxScore: number) =>
  questionContent({
    type: correct.length > 1 ? "MULTIPLE_CHOICE" : "SINGLE_CHOICE",
    name: "Question",
    text,
    maxScore,
    options: options.map((text, at) => ({
      text,
      html: null,
      correct: correct.includes(at),
      credit: Number(correct.includes(at)) / correct.length,
    })),
  });
const QUESTIONS = [
  questionContent({ type: "ESSAY", name: "Question", text: "Explain the mode.", maxScore: 4 }),
  choice("Which is true?", ["Means resist outliers", "Medians resist outliers", "Neither"], [1], 1),
  choice("Which is true?", ["Variance, squared, is spread", "Range is spread", "Mode is spread"], [0, 1], 2),
];
const QTI = {
  name: "quiz.zip",
  bytes: writeQti({
    name: "Week 3",
    kind: "TEST",
    images: [],
    questions: QUESTIONS.map((content, at) => ({ id: String(at), content, aliases: [], difficulty: null })),
  }).bytes,
};

const CLASSIC = [
  [
    "name",
    "id",
    "sis_id",
    "section",
    "section_id",
    "section_sis_id",
    "submitted",
    "attempt",
    "70: Read this first.",
    "0.0",
    "71: Which is\ntrue?",
    "1.0",
    "72: Which is true?",
    "2.0",
    "73: Explain the mode.",
    "4.0",
    "n correct",
    "n incorrect",
    "score",
  ],
  [
    "Ann Lee",
    "11",
    "s11",
    "Monday, Lab",
    "5, 7",
    "",
    "2026-04-17 17:23:43 UTC",
    "2",
    "",
    "",
    "Medians resist outliers",
    "1.0",
    "Variance\\, squared\\, is spread,Range is spread",
    "2.0",
    "The commonest value.",
    "0.0",
    "3",
    "0",
    "3.0",
  ],
  [
    "Ann Lee",
    "12",
    "s12",
    "Friday",
    "6",
    "",
    "2026-04-17 09:03:00 UTC",
    "1",
    "",
    "",
    "Neither",
    "0.0",
    "",
    "",
    "What occurs most often.",
    "3.0",
    "1",
    "1",
    "3.0",
  ],
  [
    "Ann Lee",
    "11",
    "s11",
    "Monday, Lab",
    "5, 7",
    "",
    "2026-04-16 10:13:10 UTC",
    "1",
    "",
    "",
    "",
    "0.0",
    "Range is spread",
    "1.0",
    "No idea.",
    "0.0",
    "2",
    "1",
    "1.0",
  ],
];
const classic = await readFiles([csvFile("report.csv", CLASSIC)]);

describe("a Classic Student Analysis", () => {
  it("leaves out what was not shown, counts a skipped question as blank, and an unmarked essay as missing", () => {
    expect(marksOf(classic).map((line) => line.trim())).toEqual([
      "11 1 71 blank",
      "11 1 72 0.5",
      "11 1 73 awaiting",
      "11 2 71 1",
      "11 2 72 1",
      "11 2 73 awaiting",
      "12 1 71 0",
      "12 1 73 0.75",
    ]);
    expect(classic.students.map(({ sections }) => sections)).toEqual([["Monday", "Lab"], ["Friday"]]);
    expect(codesOf(classic)).toEqual(expect.arrayContaining(["WORTH_NOTHING", "ESSAY_ZEROS"]));
  });

  it.each([
    [
      "translated headings",
      CLASSIC.with(
        0,
        CLASSIC[0].map((cell, at) => (/^\d/.test(cell) ? cell : `Spalte ${"abcdefghijklmnopqrs"[at]}`)),
      ),
    ],
    ["Excel's numbers", CLASSIC.map((row) => row.map((cell) => cell.replace(/^(\d)\.0$/, "$1")))],
    ["no SIS columns", CLASSIC.map((row) => row.filter((_, at) => at !== 2 && at !== 5))],
  ])("reads the same with %s", async (_, rows) => {
    expect(marksOf(await readFiles([csvFile("report.csv", rows)]))).toEqual(marksOf(classic));
  });

  it("does not take a wrong number for an unmarked essay because the essay beside it was left blank", async () => {
    const rows = [
      "name,id,section,section_id,submitted,1: Why does ice float?,5.0,2: 2+2,1.0,n correct,n incorrect,score",
      "Ann,1,A,9,2026-04-06 17:23:43 UTC,Hydrogen bonds hold its molecules further apart.,4.0,4,1.0,2,0,5.0",
      "Bob,2,A,9,2026-04-06 17:10:43 UTC,,0.0,5,0.0,1,1,0.0",
    ].map((line) => line.split(","));
    expect(marksOf(await readFiles([csvFile("report.csv", rows)])).slice(2)).toEqual(["2 1 1 blank ", "2 1 2 0 "]);
  });

  it("counts each row of an anonymous survey as a student", async () => {
    const { students } = await readFiles([
      csvFile(
        "report.csv",
        CLASSIC.map((row) => row.slice(3)),
      ),
    ]);
    expect(students.map(({ name, sections }) => [name, sections[0]])).toEqual([
      [null, "Monday"],
      [null, "Friday"],
      [null, "Monday"],
    ]);
  });

  it("refuses a damaged heading rather than read the file as something else", async () => {
    await expect(readFiles([csvFile("report.csv", CLASSIC.with(0, CLASSIC[0].with(11, "#REF!")))])).rejects.toThrow(
      "row 1, column L",
    );
  });

  it("finds its questions in the quiz's export, telling two with one stem apart by the answers", async () => {
    const kept = CLASSIC.slice(0, 3).map((row) => row.toSpliced(7, 1));
    const dataset = await readFiles([csvFile("kept.csv", kept), QTI, csvFile("all.csv", CLASSIC)]);
    expect([dataset.quizzes.map(({ name }) => name), dataset.questions.length, dataset.attempts.length]).toEqual([
      ["Week 3"],
      3,
      3,
    ]);
    const chosen = responsesOf(dataset)
      .filter(({ student, attempt }) => student === "11" && attempt === 2)
      .map(({ chosen }) => chosen);
    expect(chosen).toEqual([["Medians resist outliers"], ["Range is spread", "Variance, squared, is spread"], []]);
  });
});

describe("a New Quizzes Student Analysis", () => {
  const block = (stem: string) => ["ItemID", "ItemType", stem, "EarnedPoints", "Status"];
  const REPORT = csvFile("report.csv", [
    [
      "Name",
      "ID",
      "SectionIDs",
      "SectionNames",
      "Submitted",
      "ElapsedTime",
      "Attempt",
      ...block("Explain the\nmode."),
      ...block("Which is true?"),
      "NumberOfCorrect",
      "NumberOfIncorrect",
      "NoResponse",
      "PointsPossible",
      "OverallScore",
    ],
    [
      "Ann",
      "11",
      "5",
      "Monday",
      "2026-04-17 17:23:43 UTC",
      "00:10:00",
      "1",
      "9",
      "essay",
      "The commonest.",
      "2.0",
      "Graded",
      "8",
      "choice",
      "Neither",
      "0.0",
      "Graded",
      "1",
      "1",
      "0",
      "5",
      "2",
    ],
    [
      "Bob",
      "12",
      "5",
      "Monday",
      "2026-04-17 17:25:00 UTC",
      "00:10:00",
      "1",
      "9",
      "essay",
      "Not sure.",
      "0.0",
      "Waiting",
      "8",
      "choice",
      "",
      "0.0",
      "Not Shown",
      "0",
      "0",
      "0",
      "4",
      "0",
    ],
    [
      "Cy",
      "13",
      "5",
      "Monday",
      "2026-04-17 17:26:00 UTC",
      "00:10:00",
      "1",
      "9",
      "essay",
      "",
      "0.0",
      "Not Attempted",
      "8",
      "choice",
      "Medians resist outliers",
      "1.0",
      "Graded",
      "1",
      "0",
      "1",
      "5",
      "1",
    ],
  ]);

  it("tells not shown from not attempted and from not yet graded", async () => {
    expect(marksOf(await readFiles([REPORT])).map((line) => line.trim())).toEqual([
      "11 1 8 0",
      "11 1 9 1",
      "12 1 9 awaiting",
      "13 1 8 1",
      "13 1 9 blank",
    ]);
  });

  it("takes each question's maximum from the quiz's export", async () => {
    const dataset = await readFiles([REPORT, QTI]);
    expect([dataset.quizzes.length, dataset.questions.length, responsesOf(dataset)[0].mark]).toEqual([1, 3, 0.5]);
  });
});
