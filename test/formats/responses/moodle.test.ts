import { utils, write } from "@e965/xlsx";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { shareOf } from "../../../src/formats/moodle-reports/marks.js";
import { readFiles } from "../../../src/formats/read-files.js";
import {
  ADMIN_BACKUP,
  BACKUP,
  codesOf,
  edited,
  fixture,
  GRADES,
  marksOf,
  RESPONSES,
  responsesOf,
} from "../../support/import-files.js";
import { csvFile, simulateQuiz, stemOf } from "../../support/moodle-reports.js";

const rowsOf = (file = GRADES) =>
  Papa.parse<string[]>(Buffer.from(file.bytes).toString(), { skipEmptyLines: true }).data;
// The admin's backup holds Moodle's own record of every attempt, and is read by other code than the reports.
const truth = marksOf(await readFiles([ADMIN_BACKUP]));
const gradesAlone = await readFiles([GRADES]);

describe("a Moodle quiz", () => {
  it("has 16 questions and 28 students who finished, two of them with one name", async () => {
    const { questions, quizzes, students, attempts } = await readFiles([BACKUP, GRADES, RESPONSES]);
    expect(questions).toHaveLength(16);
    expect(quizzes.map(({ name }) => name)).toEqual(["Midterm quiz"]);
    expect(new Set(attempts.filter(({ finished }) => finished).map(({ student }) => student)).size).toBe(28);
    expect(students.filter(({ name }) => name === "Alex Fenwright")).toHaveLength(2);
  });

  it.each([
    "quiz-backup.teacher-no-users.mbz grades.en.csv responses-full.en.csv",
    "responses-full.de.csv grades.de.csv quiz-backup.teacher-no-users.mbz",
    "grades.en.xlsx quiz-backup.teacher-no-users.mbz responses-full.en.xlsx",
    "grades-all-enrolled.en.csv responses-full.de.csv questions.moodle.xml",
    "grades.de.csv quiz-backup.admin-with-users.mbz grades.en.ods responses.en.csv statistics.de.csv questions.aiken.txt",
  ])("gives the admin backup's marks and choices from %s", async (names) => {
    expect(marksOf(await readFiles(names.split(" ").map(fixture)))).toEqual(truth);
  });

  it("gives each question its own marks and answers where their columns were moved", async () => {
    const moved = (file: typeof GRADES, count: number) =>
      csvFile(
        file.name,
        rowsOf(file).map((row) => [...row.toSpliced(8, count), ...row.slice(8, 8 + count)]),
      );
    expect(marksOf(await readFiles([BACKUP, moved(GRADES, 2), moved(RESPONSES, 3)]))).toEqual(truth);
  });

  it("says that a question's column was deleted", async () => {
    const cut = csvFile(
      "grades.csv",
      rowsOf().map((row) => row.toSpliced(10, 1)),
    );
    expect(codesOf(await readFiles([cut]))).toContain("COLUMN_DELETED");
    expect(codesOf(gradesAlone)).not.toContain("COLUMN_DELETED");
  });

  it.each(["xlsx", "ods"] as const)(
    "takes names from a Statistics report with a table a sheet, as %s",
    async (bookType) => {
      const rows = rowsOf(fixture("statistics.en.csv"));
      const analysis = [
        ["Model response", "Partial credit", "Count", "Frequency"],
        ["Median", "100.00%", "15", "71.43%"],
        ["Mean", "0.00%", "6", "28.57%"],
      ];
      const book = utils.book_new();
      for (const table of [rows.slice(0, 2), rows.slice(2), analysis])
        utils.book_append_sheet(book, utils.aoa_to_sheet(table));
      const { quizzes, questions } = await readFiles([
        GRADES,
        { name: `stats.${bookType}`, bytes: write(book, { bookType, type: "buffer" }) },
      ]);
      expect([quizzes.length, questions.length, questions[0].content.name]).toEqual([1, 14, "S01 Robust centre"]);
    },
  );

  it("prefers the export with more essays marked, in whichever order two are given", async () => {
    const later = edited(GRADES, (text) =>
      text.replace("1.21,0.00,", "1.66,0.45,").replaceAll('"Requires grading"', "0.45"),
    );
    expect(marksOf(await readFiles([later, GRADES]))).toEqual(marksOf(await readFiles([later])));
    expect(marksOf(await readFiles([GRADES, later]))).toEqual(marksOf(await readFiles([later])));
  });

  it("keeps its columns straight in the ods that Moodle breaks, and says what that lost", async () => {
    const dataset = await readFiles([BACKUP, fixture("grades.en.ods"), fixture("responses-full.en.ods")]);
    expect(marksOf(dataset)).toEqual(truth);
    expect(codesOf(dataset)).toContain("LOST_ANSWERS");
  });

  it("has the same answers in xlsx, where one became a formula, as in CSV", async () => {
    const [csv, xlsx] = await Promise.all(
      ["csv", "xlsx"].map((kind) => readFiles([fixture(`responses-full.en.${kind}`)])),
    );
    expect(xlsx.responses.text).toEqual(csv.responses.text);
    expect(xlsx.responses.text).toContain("=1+1 no idea");
  });

  it("treats an essay that awaits a mark as missing, not as zero", () => {
    const essays = responsesOf(gradesAlone).filter(
      ({ student, question }) => student.startsWith("s28") && /Q1[12]/.test(question),
    );
    expect(essays.map(({ mark }) => mark)).toEqual(["awaiting", "awaiting"]);
  });

  it("warns of what the Grades report alone cannot know", () => {
    expect(gradesAlone.questions.map(({ placeholder }) => placeholder)).toEqual(Array(14).fill(true));
    expect(codesOf(gradesAlone)).toEqual(expect.arrayContaining(["UNKNOWN_QUESTIONS", "POSSIBLY_RANDOM"]));
  });

  it("keeps a random slot as one column until a report says who drew what", async () => {
    const dataset = await readFiles([BACKUP, GRADES, fixture("responses.de.csv")]);
    expect(dataset.questions.filter(({ placeholder }) => placeholder).map(({ id }) => id)).toEqual(["Q14"]);
    expect(codesOf(dataset)).toContain("RANDOM_NOT_SPLIT");
  });

  it("has its questions worked out from the reports where there is no backup", async () => {
    const [reported, known] = await Promise.all([readFiles([GRADES, RESPONSES]), readFiles([BACKUP])]);
    const outline = ({ questions }: typeof known) =>
      questions
        .map(({ content }) =>
          [content.type, ...content.options.map(({ text, correct }) => `${text} ${correct}`).sort()].join(),
        )
        .sort();
    expect(outline(reported)).toEqual(outline(known));
  });

  it.each(["statistics.en.csv", "statistics.de.csv"])("takes its names from %s", async (name) => {
    const { quizzes, questions } = await readFiles([GRADES, fixture(name)]);
    expect([quizzes.length, quizzes[0].name, questions[3].content.name, questions[13].content.name]).toEqual([
      1,
      "Midterm quiz",
      "S05 Most frequent",
      "Question 14",
    ]);
  });

  it.each([
    ["question and answer", [0, 1]],
    ["answer and key", [1, 2]],
    ["question and key", [0, 2]],
    ["question", [0]],
  ])("tells the columns of a Responses report with only %s", async (_, kept) => {
    const report = rowsOf(RESPONSES).map((row) => row.filter((_, at) => at < 8 || kept.includes((at - 8) % 3)));
    const dataset = await readFiles([GRADES, csvFile("responses.csv", report)]);
    expect(dataset.questions).toHaveLength(kept.includes(0) ? 16 : 14);
    expect(responsesOf(dataset)[0].text).toBe(kept.includes(1) ? "Mean" : null);
    if (kept.join() === "0,1")
      expect(dataset.questions[0].content.options.filter(({ correct }) => correct)).toMatchObject([{ text: "Median" }]);
  });

  it("takes the last of the rows that a report of all tries has for an attempt", async () => {
    const [header, first, ...rest] = rowsOf(RESPONSES);
    const earlier = first.with(3, "In progress").with(7, "-").with(9, "Midrange");
    expect(marksOf(await readFiles([BACKUP, GRADES, csvFile("r.csv", [header, earlier, first, ...rest])]))).toEqual(
      truth,
    );
  });

  it("gives each mark to its question where every slot draws on one pool", async () => {
    const { grades, responses, truth } = simulateQuiz({ students: 30, slots: 4, pool: 7 });
    const dataset = await readFiles([csvFile("r.csv", responses), csvFile("g.csv", grades)]);
    const stems = new Map(dataset.questions.map(({ id, content }) => [id, content.text]));
    expect(stems.size).toBe(7);
    expect(responsesOf(dataset).map(({ question, mark }) => [stems.get(question), mark])).toEqual(
      truth.flat().map(({ question, right }) => [stemOf(question), Number(right)]),
    );
  });
});

describe("a Grades report", () => {
  const [header, ...body] = rowsOf();
  const starts = gradesAlone.attempts.map(({ startedAt }) => startedAt!);
  const two = (number: number) => String(number).padStart(2, "0");
  type Clock = { day: number; hour: number; half: number; minute: string; pm: boolean };

  function translated(question: (label: number) => string, date: (time: Clock) => string, lastName = "A") {
    const headings = header.map((cell, at) =>
      at < 7
        ? at
          ? `h${"abcdefg"[at]}`
          : lastName
        : at === 7
          ? "点/10.00"
          : cell.replace(/Q\. \d+/, question(at - 7)),
    );
    const rows = body.slice(0, -1).map((row, index) => {
      const start = new Date(starts[index]);
      const hour = start.getUTCHours();
      const time = date({
        day: start.getUTCDate(),
        hour,
        half: hour % 12 || 12,
        minute: two(start.getUTCMinutes()),
        pm: hour >= 12,
      });
      return row.map((cell, at) =>
        cell === "-"
          ? cell
          : at === 4 || at === 5
            ? time
            : cell.replace(/^[A-Z][a-z]+ (grading|yet graded)$/, "要採点"),
      );
    });
    return csvFile("grades.csv", [headings, ...rows]);
  }
  const arabicDigits = (text: string) => text.replace(/\d/g, (digit) => "٠١٢٣٤٥٦٧٨٩"[Number(digit)]);

  it.each<[string, (label: number) => string, (time: Clock) => string]>([
    ["Spanish", (n) => `P. ${n}`, (t) => `${t.day} de diciembre de 2026  ${two(t.hour)}:${t.minute}`],
    ["French", (n) => `Q. ${n}`, (t) => `mercredi ${t.day} décembre 2026  ${two(t.hour)}:${t.minute}`],
    ["Polish", (n) => `Pyt. ${n}`, (t) => `${t.day} grudnia 2026  ${t.hour}:${t.minute}`],
    ["Czech", (n) => `Ú. ${n}`, (t) => `${t.day}. prosince 2026  ${t.hour}.${t.minute}`],
    ["Hungarian", (n) => `${n}. kérdés`, (t) => `2026. december ${t.day}.  ${t.hour}:${t.minute}`],
    ["Basque", (n) => `G. ${n}`, (t) => `2026(e)ko abendua(r)en ${t.day}(a)n  ${t.hour}:${t.minute}etan`],
    ["Russian", (n) => `В. ${n}`, (t) => `${t.day} Декабрь 2026  ${t.hour}:${t.minute}`],
    ["Chinese", (n) => `Q:${n}`, (t) => `2026年12月${t.day}日 ${t.hour}:${t.minute}`],
    ["Korean", (n) => `문항 ${n}`, (t) => `2026년 12월 ${t.day}일  ${t.pm ? "오후" : "오전"} ${t.half}:${t.minute}`],
    ["Thai", (n) => `ข้อ ${n}`, (t) => `${t.day} ธันวาคม 2569  ${t.half}:${t.minute}${t.pm ? "PM" : "AM"}`],
    ["Arabic", (n) => `س ${n}`, (t) => arabicDigits(`${t.day} ديسمبر 2026  ${t.half}:${t.minute} ${t.pm ? "م" : "ص"}`)],
    ["Persian", (n) => `س ${n}`, (t) => `${t.day - 21} دی 1405،  ${t.hour}:${t.minute}`],
    ["Hebrew", (n) => `ש. ${n}`, (t) => `${t.day}/12/2026  ${t.hour}:${t.minute}`],
    ["American Excel", (n) => `Q. ${n}`, (t) => `12/${t.day}/26 ${t.hour}:${t.minute}`],
  ])("reads the same in %s", async (_, question, date) => {
    const dataset = await readFiles([translated(question, date)]);
    expect(dataset.attempts).toEqual(gradesAlone.attempts);
    expect(marksOf(dataset)).toEqual(marksOf(gradesAlone));
  });

  it("still joins its like where its dates cannot be read", async () => {
    const dataset = await readFiles([
      GRADES,
      translated(
        (n) => `س ${n}`,
        (t) => `${t.day - 9} رجب 1448  ${t.hour}:${t.minute}`,
      ),
    ]);
    expect(codesOf(dataset)).toContain("UNREADABLE_DATES");
    expect(marksOf(dataset)).toEqual(marksOf(gradesAlone));
  });

  const withColumns = (at: number, remove: number, cells: (row: string[]) => string[], headings: string[]) =>
    csvFile("grades.csv", [
      header.toSpliced(at, remove, ...headings),
      ...body.slice(0, -1).map((row) => row.toSpliced(at, remove, ...cells(row))),
    ]);
  const mangled = (cell: string) => cell.replace(/[^\w.]/g, ".");

  it.each([
    [
      "an older Moodle's headings",
      edited(GRADES, (text) =>
        text
          .replace('"Last name"', "Surname")
          .replace("Status,Started,Completed,Duration", "State,Started on,Completed,Time taken"),
      ),
    ],
    ["a newer Moodle's apostrophes", edited(GRADES, (text) => text.replaceAll(",-", ",'-"))],
    ["other identity columns", withColumns(2, 0, () => ["", "Faculty of Arts"], ["ID number", "Department"])],
    ["the names deleted", withColumns(0, 2, () => [], [])],
    ["a grade for a part of the quiz", withColumns(8, 0, () => ["2.00"], ["Reading/4.00"])],
    [
      "semicolons, decimal commas and a title",
      csvFile("g.csv", [["Midterm, autumn"], [], ...rowsOf(fixture("grades.de.csv"))], ";"),
    ],
    [
      "tabs, CRLF and UTF-16",
      {
        name: "g.txt",
        bytes: Buffer.from(`\uFEFF${Papa.unparse([header, [], ...body], { delimiter: "\t" })}`, "utf16le"),
      },
    ],
    [
      "R's headings and row numbers",
      csvFile("g.csv", [
        ["", ...header.map(mangled)],
        ...body.map((row, at) => [String(at + 1), ...row.map((cell) => cell || "NA")]),
      ]),
    ],
    ["capitals", edited(GRADES, (text) => text.toUpperCase())],
    ["the latest attempt first", csvFile("g.csv", [header, ...body.toReversed()])],
  ])("reads the same with %s", async (_, file) => {
    expect(marksOf(await readFiles([file]))).toEqual(marksOf(gradesAlone));
  });

  it("takes the certainty out of certainty-based marks", async () => {
    const dataset = await readFiles([
      edited(GRADES, (text) => text.replace("1.21,0.00,0.45,0.00", "1.21,1.36,0.45,-2.73")),
    ]);
    expect(
      responsesOf(dataset)
        .slice(0, 3)
        .map(({ mark }) => mark),
    ).toEqual([1, 0.5, 0]);
    expect(codesOf(dataset)).toContain("CERTAINTY_BASED");
  });

  it("keeps the numbers that a teacher gave the questions", async () => {
    const { quizzes } = await readFiles([
      edited(GRADES, (text) => text.replace("Q. 1 /", "Q. 1a /").replace("Q. 2 /", "Q. 1b /")),
    ]);
    expect(quizzes[0].items.slice(0, 3).map(({ label }) => label)).toEqual(["1a", "1b", "3"]);
  });

  it("never takes a name or a department for proof of who a student is", async () => {
    const file = withColumns(2, 1, () => ["Arts"], ["Department"]);
    const dataset = await readFiles([file, { ...file, name: "again.csv" }]);
    expect([dataset.students.length, dataset.attempts.length]).toEqual([35, 35]);
    expect(codesOf(dataset)).toContain("NO_STUDENT_IDS");
  });

  it.each([
    [0.23, 0.45, 1 / 2],
    [-0.15, 0.45, -1 / 3],
    [0.91, 1.36, 2 / 3],
    [0.99, 1, 0.99],
    [3.3, 10, 0.33],
  ])("takes %d of %d for the share that was rounded to it", (mark, maximum, share) => {
    expect(shareOf(mark, maximum, 0.005)).toBeCloseTo(share, 12);
  });
});
