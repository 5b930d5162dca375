import { describe, expect, it } from "vitest";
import type { Dataset, InputFile } from "../../../src/domain/dataset.js";
import { joinDatasets } from "../../../src/formats/join/join.js";
import { readAndJoin, readFiles } from "../../../src/formats/read-files.js";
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
  textFile,
} from "../../support/import-files.js";
import { csvFile, moodleTime, simulateQuiz } from "../../support/moodle-reports.js";

const read = async (...files: InputFile[]) => (await readAndJoin(files)).dataset;

/** As if each were imported into one course, in turn. */
function inTurn(...imports: Dataset[]): Dataset {
  return imports.reduce((course, next) => joinDatasets({ ...course, warnings: [] }, next, { together: false }).dataset);
}

function orders<Item>(items: Item[]): Item[][] {
  return items.length < 2
    ? [items]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}

const [backup, admin, grades, responses, xml] = await Promise.all(
  [
    BACKUP,
    ADMIN_BACKUP,
    GRADES,
    { ...RESPONSES, name: "STAT101-Midterm quiz-responses.csv" },
    fixture("questions.moodle.xml"),
  ].map((file) => read(file)),
);
const truth = marksOf(admin);
const WEEK = 7 * 86_400_000;

describe("imports of one quiz", () => {
  it("give the same course in every order", async () => {
    const statistics = await read(fixture("statistics.de.csv"));
    for (const parts of [
      [backup, grades, responses, xml],
      [admin, grades, responses, statistics],
    ]) {
      for (const order of orders(parts)) {
        const course = inTurn(...order);
        expect(
          [course.quizzes.length, course.questions.length],
          order.map((part) => part.quizzes[0]?.name).join(),
        ).toEqual([1, 16]);
        expect(marksOf(course)).toEqual(truth);
      }
    }
  });

  it("change neither side", () => {
    const before = structuredClone([backup, responses, grades]);
    inTurn(responses, backup, grades);
    expect([backup, responses, grades]).toEqual(before);
  });

  it.each([
    ["five and a half hours ahead", () => 330],
    ["an hour behind, with the clocks put back midway", (attempt: number) => (attempt < 25 ? -60 : -120)],
  ])("hold each attempt once where the report's zone is %s", (_, minutes) => {
    const shifted = {
      ...grades,
      attempts: grades.attempts.map((one, at) => ({ ...one, startedAt: one.startedAt! + minutes(at) * 60_000 })),
    };
    for (const order of orders([admin, shifted])) expect(marksOf(inTurn(...order))).toEqual(truth);
  });

  it("match a connection's attempts, sent one at a time and regraded, to a report in another zone", () => {
    const report = {
      ...grades,
      attempts: grades.attempts.map((one) => ({ ...one, startedAt: one.startedAt! + 7_200_000 })),
    };
    const regraded = (attempt: number): Dataset => {
      const { start, question, status, score } = admin.responses;
      const [from, to] = [start[attempt], start[attempt + 1]];
      const rows = {
        question: question.slice(from, to),
        status: status.slice(from, to),
        score: score.slice(from, to).with(0, 0.5),
      };
      return {
        ...admin,
        attempts: [admin.attempts[attempt]],
        responses: { ...rows, start: Uint32Array.of(0, to - from), chosen: null, text: null },
      };
    };
    const course = inTurn(backup, report, regraded(0), regraded(7), regraded(0), report);
    expect(course.attempts).toHaveLength(35);
    expect(
      course.attempts
        .filter(({ zoneless }) => !zoneless)
        .map(({ startedAt }) => startedAt)
        .sort(),
    ).toEqual([0, 7].map((at) => admin.attempts[at].startedAt).sort());
  });

  it("never take a mark back, as an older export would", async () => {
    const marked = await read(edited(GRADES, (text) => text.replaceAll('"Requires grading"', "0.45")));
    for (const order of orders([marked, grades, responses])) {
      expect(responsesOf(inTurn(...order)).filter(({ mark }) => mark === "awaiting")).toEqual([]);
    }
  });

  it("finish an attempt that was in progress, and renumber around an earlier one that comes late", async () => {
    const {
      grades: [header, row],
    } = simulateQuiz({ students: 1, slots: 3 });
    const started = row.map((cell, at) => (at > 4 ? "-" : cell));
    const earlier = row.with(4, moodleTime(Date.UTC(2026, 4, 1)));
    const course = inTurn(
      await read(csvFile("a.csv", [header, started])),
      await read(csvFile("a.csv", [header, earlier, row])),
    );
    expect(course.attempts.map(({ number, finished }) => [number, finished])).toEqual([
      [2, true],
      [1, true],
    ]);
    expect(responsesOf(course)).toHaveLength(6);
  });

  it("keep a question's history through an edit in a file that has no ids", async () => {
    const later = await read(
      edited(fixture("questions.moodle.xml"), (text) => text.replace("A Type I error is:", "A Type I error means:")),
    );
    const course = inTurn(xml, grades, responses, later);
    const wordings = course.questions.filter(({ content }) => content.name.startsWith("S11"));
    expect(wordings.map(({ content, supersededBy }) => [content.text, supersededBy])).toEqual([
      ["A Type I error means:", null],
      ["A Type I error is:", 9],
    ]);
    expect(course.responses.question.filter((question) => question === 16)).toHaveLength(34);
    expect(inTurn(course, xml, responses).questions).toEqual(course.questions);
  });

  it("set apart the responses to a wording that the report shows beside today's", async () => {
    const report = edited(RESPONSES, (text) => text.replace("A Type I error is:", "An error of the first kind is:"));
    const course = await read(BACKUP, GRADES, report);
    expect(course.questions.slice(16)).toMatchObject([
      { content: { text: "An error of the first kind is:" }, supersededBy: 9 },
    ]);
    expect(course.responses.question.filter((question) => question === 16)).toHaveLength(1);
  });
});

describe("two quizzes of one shape", () => {
  const first = simulateQuiz({ students: 25, slots: 10 });
  const opens = Date.UTC(2026, 4, 4, 9);

  it.each([
    ["a week apart", WEEK],
    ["half an hour apart, which looks like a time zone", 1_800_000],
  ])("that one class sat %s stay two", async (_, gap) => {
    const second = simulateQuiz({ students: 25, slots: 10, seed: 2, topic: "Algebra", opens: opens + gap });
    const files = [first, second].flatMap((quiz, at) => [
      csvFile(`g${at}.csv`, quiz.grades),
      csvFile(`r${at}.csv`, quiz.responses),
    ]);
    for (const course of [await read(files[0], files[2]), await read(files[3], files[0], files[2], files[1])]) {
      expect([course.quizzes.length, course.questions.length, course.students.length, course.attempts.length]).toEqual([
        2, 20, 25, 50,
      ]);
    }
  });

  it("that ask the same questions share those, and stay two", async () => {
    const resit = simulateQuiz({ students: 25, slots: 10, seed: 2, opens: opens + WEEK });
    const course = inTurn(
      ...(await Promise.all(
        [first, resit].map((quiz) => read(csvFile("g.csv", quiz.grades), csvFile("r.csv", quiz.responses))),
      )),
    );
    expect([course.quizzes.length, course.questions.length]).toEqual([2, 10]);
  });

  const evenly = (name: string): Dataset => ({
    ...backup,
    quizzes: [{ ...backup.quizzes[0], name, items: backup.quizzes[0].items.map((item) => ({ ...item, maxScore: 1 })) }],
  });
  const other = simulateQuiz({ students: 5, slots: 14 });

  it("are not joined on equal marks alone, unless the file's name or the user says so", async () => {
    const named = (name: string) => read(csvFile(name, other.grades));
    const doubted = inTurn(evenly("Quiz 1"), await named("grades.csv"));
    expect([doubted.quizzes.length, codesOf(doubted)]).toEqual([2, ["QUIZ_KEPT_APART"]]);
    expect(inTurn(evenly("Quiz 1"), await named("STAT-Quiz 1-grades.csv")).quizzes).toHaveLength(1);
    expect(
      joinDatasets(evenly("Quiz 1"), await named("STAT-Quiz 10-grades.csv"), { together: true }).dataset.quizzes,
    ).toHaveLength(2);
    expect(
      joinDatasets(evenly("Quiz 1"), await named("grades.csv"), { together: false, quiz: 0 }).dataset.quizzes,
    ).toHaveLength(1);
    expect(() =>
      joinDatasets(backup, { ...grades, quizzes: [{ ...grades.quizzes[0], items: [] }] }, { together: false, quiz: 0 }),
    ).toThrow("it has 14 questions");
  });

  it("gain another group's report only where its name shows the quiz", async () => {
    const [header, ...rows] = other.grades;
    const group = (name: string, from: number) => read(csvFile(name, [header, ...rows.slice(from, from + 2)]));
    const course = inTurn(
      evenly("Quiz 1"),
      await group("STAT-Quiz 1-grades.csv", 0),
      await group("STAT-Quiz 1-grades.csv", 2),
    );
    expect([course.quizzes.length, course.attempts.length]).toEqual([1, 4]);
    expect(codesOf(inTurn(await group("grades.csv", 0), await group("grades.csv", 2)))).toEqual(["QUIZ_KEPT_APART"]);
  });

  it("are not joined when given together if their questions differ", async () => {
    const reports = await read(csvFile("g.csv", other.grades), csvFile("r.csv", other.responses));
    expect(joinDatasets(evenly("Quiz 1"), reports, { together: true }).dataset.quizzes).toHaveLength(2);
  });

  it("in plain tables are told apart by their marks", async () => {
    const matrix = ({ truth }: typeof first) =>
      read(
        csvFile("m.csv", [
          ["student", ...truth[0].map((_, at) => `Q${at + 1}`)],
          ...truth.map((row, at) => [`s${at}`, ...row.map(({ right }) => String(Number(right)))]),
        ]),
      );
    const second = simulateQuiz({ students: 25, slots: 10, seed: 2 });
    const regraded = {
      ...second,
      truth: second.truth.map((row) => row.with(0, { question: 0, right: !row[0].right })),
    };
    const course = inTurn(await matrix(first), await matrix(second), await matrix(regraded), await matrix(first));
    expect([course.quizzes.length, course.questions.length, course.attempts.length]).toEqual([2, 20, 50]);
    expect(responsesOf(course).map(({ mark }) => mark)).toEqual(
      [first, regraded].flatMap(({ truth }) => truth.flat().map(({ right }) => Number(right))),
    );
  });
});

describe("an id that two files of questions use", () => {
  it("is two questions where they are about different things", async () => {
    const bank = (text: string) => read(textFile("q.jsonl", JSON.stringify({ id: "1", text })));
    const course = inTurn(await bank("Define the median of a sample."), await bank("Why do leaves turn red?"));
    expect(course.questions.map(({ supersededBy, aliases }) => [supersededBy, aliases])).toEqual([
      [null, []],
      [null, ["plain:1"]],
    ]);
    expect(codesOf(course)).toEqual(["REUSED_ID"]);
  });
});

describe("forms that share some questions", () => {
  it("are linked by their ids", async () => {
    const { quizzes, questions } = await readFiles([
      textFile("a.csv", "id,mean,mode,range\nann,1,0,1\nbob,0,0,1"),
      textFile("b.csv", "id,range,skew,IQR\ncat,1,0,1\ndan,0,1,1"),
    ]);
    expect([quizzes.length, questions.map(({ id }) => id)]).toEqual([2, ["mean", "mode", "range", "skew", "IQR"]]);
  });
});
