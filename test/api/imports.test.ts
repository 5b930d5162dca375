import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { InputFile } from "../../src/domain/dataset.js";
import { globalId, localId } from "../../src/resolvers/support/ids.js";
import { loadDataset } from "../../src/services/dataset.js";
import { deleteAbandonedUploads } from "../../src/services/files.js";
import { itemwise, moodleFixture } from "../support/cli.js";
import {
  ADMIN_BACKUP,
  BACKUP,
  codesOf,
  edited,
  fixture,
  GRADES,
  marksOf,
  RESPONSES,
  textFile,
} from "../support/import-files.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const IMPORT = `id status error { code message } summary { changesNothing warnings { code message }
  files { format questions students attempts } quizzes { name isNew questions attempts quiz { id } }
  changes { questionsAdded questionsUpdated questionsIdentified studentsAdded studentsMerged attemptsAdded responsesAdded
    responsesUpdated marksChanged marksKept } }`;
const TABLES = [
  "question",
  "question_version",
  "question_alias",
  "quiz",
  "quiz_item",
  "student",
  "student_alias",
  "section",
  "attempt",
  "response",
  "mark",
  "image",
];

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

/** A new course, as its instructor works with it. */
async function newCourse() {
  const courseId = await server.course();
  const id = localId("Course", courseId);
  const client = await server.member(courseId);
  const sql = <Row>(query: string) => server.ctx.db.query<Row>(query, [id]);

  async function finished(importId: string) {
    for (;;) {
      const { import: row } = await client.query(`query ($id: ID!) { import(id: $id) { ${IMPORT} } }`, {
        id: importId,
      });
      if (!["READING", "COMMITTING"].includes(row.status)) return row;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
  async function start(files: InputFile[], input: object = {}, as: Client = client) {
    const uploadIds = await Promise.all(files.map(({ name, bytes }) => as.upload(courseId, name, bytes)));
    return finished((await as.mutate("importCreate", { courseId, uploadIds, ...input }, "import { id }")).import.id);
  }
  return {
    courseId,
    client,
    sql,
    finished,
    start,
    async add(...files: InputFile[]) {
      const row = await start(files, { commit: true });
      expect(row).toMatchObject({ status: "COMMITTED", error: null });
      return row;
    },
    undo: (importId: string, discardMarks = false) => client.attempt("importUndo", { id: importId, discardMarks }),
    /** Every stored row that an import may write. */
    async rows() {
      const dump = (table: string) =>
        sql<{ row: string }>(`SELECT t::text AS row FROM ${table} t WHERE "courseId" = $1 ORDER BY 1`);
      return Object.fromEntries(
        await Promise.all(TABLES.map(async (table) => [table, (await dump(table)).map(({ row }) => row)])),
      );
    },
    async marks() {
      const { dataset } = await loadDataset(server.ctx, id, { everyMark: true });
      return marksOf({
        ...dataset,
        students: dataset.students.map((student) => ({ ...student, id: student.name ?? "" })),
      });
    },
    /** The first student's first response in a slot. */
    async response(slot: number) {
      const [row] = await sql<{
        attemptId: number;
        questionId: number;
        score: number;
        maxScore: number;
        origin: string | null;
      }>(`SELECT * FROM response WHERE "courseId" = $1 AND slot = ${slot} ORDER BY "attemptId" LIMIT 1`);
      return { ...row, id: globalId("Response", row.attemptId, row.questionId) };
    },
  };
}

/** The first student's 0 for question 1 becomes full marks. */
const REGRADED = edited(GRADES, (text) => text.replace("1.21,0.00,", "1.66,0.45,"));
const EARLY = edited(GRADES, (text) => text.split("\n").slice(0, 21).join("\n"));

describe("the three Moodle files", () => {
  let expected: string[];

  async function imported() {
    const course = await newCourse();
    await course.add(GRADES, RESPONSES, BACKUP);
    return course;
  }
  beforeAll(async () => void (expected = await (await imported()).marks()));

  it("are previewed with nothing stored, and then give the figures that the command line gives", async () => {
    const course = await newCourse();
    const preview = await course.start([GRADES, RESPONSES, BACKUP]);
    expect(preview.status).toBe("READY");
    expect(preview.summary).toMatchObject({
      files: [{ format: "Moodle Grades report" }, { format: "Moodle Responses report" }, { questions: 16 }],
      quizzes: [{ name: "Midterm quiz", isNew: true, questions: 16, attempts: 35, quiz: null }],
      changes: { questionsAdded: 16, studentsAdded: 29, responsesAdded: 34 * 14 },
    });
    expect(Object.values(await course.rows()).flat()).toEqual([]);

    await course.client.mutate("importCommit", { id: preview.id });
    expect((await course.finished(preview.id)).summary.changes).toEqual(preview.summary.changes);
    await server.settled(course.courseId);
    const { node } = await course.client.query(
      `query ($id: ID!) { node(id: $id) { ... on Course { calibration { studentCount }
         questions { nodes { name difficulty { logit low high errorRate } } } } } }`,
      { id: course.courseId },
    );
    const { stdout } = await itemwise([
      "analyze",
      "--json",
      ...[BACKUP, GRADES, RESPONSES].map(({ name }) => moodleFixture(name)),
    ]);
    const analysis = JSON.parse(stdout);
    expect([node.calibration.studentCount, analysis.students]).toEqual([28, 28]);
    expect(node.questions.nodes).toHaveLength(16);
    for (const [index, { name, difficulty }] of node.questions.nodes.entries()) {
      expect(name).toBe(analysis.questions[index].name);
      for (const figure of ["logit", "low", "high", "errorRate"]) {
        expect(difficulty[figure]).toBeCloseTo(analysis.questions[index].difficulty[figure], 6);
      }
    }
    expect(await course.marks()).toEqual(expected);
  });

  it("leave neither an email nor an upload behind", async () => {
    const course = await imported();
    const tables = await server.ctx.db.query<{ name: string }>(
      "SELECT relname AS name FROM pg_stat_user_tables WHERE schemaname = 'public'",
    );
    for (const { name } of tables) {
      expect(await server.ctx.db.query(`SELECT FROM "${name}" t WHERE t::text LIKE '%example.invalid%'`), name).toEqual(
        [],
      );
    }
    expect(await course.sql(`SELECT FROM upload WHERE "courseId" = $1`)).toEqual([]);
  });

  it("change nothing when they come again, in German or one at a time", async () => {
    const course = await imported();
    const before = await course.rows();
    for (const files of [
      [BACKUP, GRADES, RESPONSES],
      [fixture("grades.de.csv")],
      [fixture("responses-full.de.csv")],
      [fixture("statistics.en.csv")],
    ]) {
      expect((await course.add(...files)).summary.changesNothing, files[0].name).toBe(true);
    }
    expect(await course.rows()).toEqual(before);
  });

  it("and then the admin's backup hold each attempt once", async () => {
    const course = await imported();
    const { summary } = await course.add(ADMIN_BACKUP);
    expect(summary.changes).toMatchObject({ questionsAdded: 0, studentsAdded: 0, attemptsAdded: 0, marksChanged: 0 });
    expect(await course.marks()).toEqual(expected);
  });

  it.each([
    ["grades, backup, responses", [GRADES, BACKUP, RESPONSES]],
    ["responses, grades, backup", [RESPONSES, GRADES, BACKUP]],
    [
      "the bank, early grades, responses, all grades, the admin's backup",
      [fixture("questions.gift.txt"), EARLY, RESPONSES, GRADES, ADMIN_BACKUP],
    ],
  ])("give the same course one at a time (%s), and each step can be undone", async (_, files) => {
    const stepwise = await newCourse();
    const steps = [];
    for (const file of files) steps.push({ before: await stepwise.rows(), id: (await stepwise.add(file)).id });
    expect(await stepwise.marks()).toEqual(expected);
    expect((await stepwise.rows()).question).toHaveLength(16);

    expect((await stepwise.undo(steps[0].id)).userErrors).toMatchObject([{ code: "UNDO_BLOCKED" }]);
    for (const { id, before } of steps.reverse()) {
      expect((await stepwise.undo(id)).userErrors).toEqual([]);
      expect(await stepwise.rows()).toEqual(before);
    }
  });
});

describe("a later export", () => {
  it("adds late attempts, and logs a regraded mark", async () => {
    const course = await newCourse();
    await course.add(EARLY);
    const before = await course.rows();
    const { id, summary } = await course.add(REGRADED);
    expect(summary).toMatchObject({ quizzes: [{ isNew: false }], changes: { attemptsAdded: 15, marksChanged: 1 } });
    expect(await course.response(1)).toMatchObject({ score: 0.45, origin: "LMS" });
    await course.undo(id);
    expect(await course.rows()).toEqual(before);
  });

  it("is not taken back by the older one when that comes again, even on another scale", async () => {
    const course = await newCourse();
    await course.add(GRADES);
    await course.add(REGRADED);
    await course.add(BACKUP);
    const before = await course.rows();
    expect(codesOf((await course.add(GRADES)).summary)).toContain("OLDER_EXPORT");
    expect(await course.rows()).toEqual(before);
  });

  it("is not taken back by one from before the essays were marked", async () => {
    const course = await newCourse();
    await course.add(edited(REGRADED, (text) => text.replaceAll('"Requires grading"', "0.45")));
    const before = await course.rows();
    expect(codesOf((await course.add(GRADES)).summary)).toContain("OLDER_EXPORT");
    expect(await course.rows()).toEqual(before);
  });

  it("may return to an earlier mark, where late attempts show that it is the later", async () => {
    const course = await newCourse();
    await course.add(EARLY);
    await course.add(edited(EARLY, (text) => text.replace("1.21,0.00,", "1.66,0.45,")));
    expect((await course.add(GRADES)).summary.changes).toMatchObject({ attemptsAdded: 15, marksChanged: 1 });
  });

  it("keeps a mark that was given here, and says so", async () => {
    const course = await newCourse();
    const first = await course.add(GRADES);
    await course.client.mutate("responseMark", { id: (await course.response(1)).id, score: 0.09 });
    const { id, summary } = await course.add(REGRADED, BACKUP);
    expect(summary.changes).toMatchObject({ marksKept: 1, marksChanged: 0 });
    expect(codesOf(summary)).toContain("KEPT_OUR_MARKS");
    expect(await course.marks()).toContain("Alex Fenwright 1 S01 Robust centre 0.2 ");

    await course.undo(id);
    expect(await course.response(1)).toMatchObject({ score: 0.09, maxScore: 0.45 });
    expect((await course.undo(first.id)).userErrors).toMatchObject([{ code: "HAS_MARKS" }]);
    expect((await course.undo(first.id, true)).userErrors).toEqual([]);
    expect(Object.values(await course.rows()).flat()).toEqual([]);
  });

  const bank = (text: string, right: string) =>
    textFile(
      "bank.jsonl",
      JSON.stringify({
        id: "mode",
        text,
        options: ["Mean", "Mode"].map((text) => ({ text, correct: text === right })),
      }),
    );

  it("gives an edited question a new version, and leaves its responses with the old one", async () => {
    const course = await newCourse();
    await course.add(bank("Which is the commonest value?", "Mode"), textFile("a.csv", "student,mode\nann,1\nbob,0"));
    const { summary } = await course.add(bank("Which is the most frequent value?", "Mode"));
    expect(summary.changes).toMatchObject({ questionsAdded: 0, questionsUpdated: 1 });
    await course.add(textFile("a.csv", "student,mode\nann,1\nbob,0\ncat,1"));
    expect(
      await course.sql(
        `SELECT number FROM response r JOIN question_version v ON v.id = "versionId" WHERE r."courseId" = $1 ORDER BY "attemptId"`,
      ),
    ).toEqual([{ number: 1 }, { number: 1 }, { number: 2 }]);
    expect((await course.add(bank("Which is the commonest value?", "Mode"))).summary.changesNothing).toBe(true);
  });

  it("keeps a key that was set here, and says so", async () => {
    const course = await newCourse();
    await course.add(bank("Which is the commonest value?", "Mean"));
    const [{ id }] = await course.sql<{ id: number }>(`SELECT id FROM question WHERE "courseId" = $1`);
    await course.client.mutate("questionUpdate", {
      id: globalId("Question", id),
      options: [{ text: "Mean" }, { text: "Mode", correct: true }],
    });
    const { summary } = await course.add(bank("Which is the commonest value?", "Mean"));
    expect([summary.changesNothing, codesOf(summary)]).toEqual([true, ["KEPT_OUR_QUESTION"]]);
  });
});

describe("a key that was corrected here", () => {
  it("also marks the attempts that come late, and is not undone by the old marks", async () => {
    const course = await newCourse();
    await course.add(
      BACKUP,
      EARLY,
      edited(RESPONSES, (text) => text.split("\n").slice(0, 21).join("\n")),
    );
    const { questionId } = await course.response(10);
    await course.client.mutate("questionKeyCorrect", { id: globalId("Question", questionId), correctOptions: [1] });
    expect(codesOf((await course.add(GRADES, RESPONSES)).summary)).toContain("RESCORED_BY_OUR_KEY");
    const right = (await course.marks()).filter((line) => line.endsWith("Rejecting a true null hypothesis"));
    expect(right.length).toBeGreaterThan(20);
    expect(right.filter((line) => !line.includes("(miskeyed) 1 "))).toEqual([]);
    expect((await course.add(BACKUP, GRADES, RESPONSES)).summary.changesNothing).toBe(true);
  });
});

describe("an import", () => {
  it("stores nothing if one of its files is bad", async () => {
    const course = await newCourse();
    const bad = edited(GRADES, (text) => text.replace("3.48,0.45", "3.48,0.4.5"));
    const { status, error } = await course.start([BACKUP, bad], { commit: true });
    expect([status, error.message]).toEqual(["FAILED", 'grades.en.csv, row 3, column I: "0.4.5" is not a mark.']);
    expect(Object.values(await course.rows()).flat()).toEqual([]);
    expect(await course.sql(`SELECT FROM upload WHERE "courseId" = $1`)).toEqual([]);
  });

  it("loses its files when it is cancelled or abandoned", async () => {
    const course = await newCourse();
    const [cancelled, abandoned] = [await course.start([GRADES]), await course.start([GRADES])];
    await course.client.mutate("importCancel", { id: cancelled.id });
    expect(
      await course.sql(`UPDATE upload SET "createdAt" = now() - interval '1 day' WHERE "courseId" = $1 RETURNING id`),
    ).toHaveLength(1);
    await deleteAbandonedUploads(server.ctx);
    for (const { id } of [cancelled, abandoned]) {
      expect((await course.finished(id)).status).toBe("CANCELLED");
      expect((await course.client.attempt("importCommit", { id })).userErrors).toMatchObject([
        { code: "WRONG_STATUS" },
      ]);
    }
  });

  it("by a designer may hold questions, but not students", async () => {
    const course = await newCourse();
    const designer = await server.member(course.courseId, { role: "DESIGNER" });
    expect((await course.start([ADMIN_BACKUP], { commit: true }, designer)).error.code).toBe("FORBIDDEN");
    const { id } = await course.start([GRADES]);
    expect((await designer.attempt("importCommit", { id })).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
    expect((await course.start([BACKUP], { commit: true }, designer)).status).toBe("COMMITTED");
  });

  it("cannot take another course's upload", async () => {
    const [ours, theirs] = [await newCourse(), await newCourse()];
    const uploadIds = [await theirs.client.upload(theirs.courseId, GRADES.name, GRADES.bytes)];
    const { userErrors } = await server.admin.attempt("importCreate", { courseId: ours.courseId, uploadIds });
    expect(userErrors).toMatchObject([{ code: "NOT_FOUND", field: "uploadIds" }]);
  });

  it("keeps apart two tests headed Q1, Q2, unless it is told that they are one", async () => {
    const course = await newCourse();
    const { summary } = await course.add(textFile("a.csv", "student,Q1,Q2\nann,1,0\nbob,0,1"));
    const late = textFile("b.csv", "student,Q1,Q2\ncat,1,1\ndan,0,0");
    const preview = await course.start([late]);
    expect([preview.summary.changes.questionsAdded, codesOf(preview.summary)]).toEqual([2, ["QUIZ_KEPT_APART"]]);
    const chosen = await course.start([late], { commit: true, quizId: summary.quizzes[0].quiz.id });
    expect(chosen.summary).toMatchObject({ quizzes: [{ isNew: false, attempts: 4 }], changes: { questionsAdded: 0 } });
  });

  it("merges two students whom a file proves to be one, and parts them when it is undone", async () => {
    const course = await newCourse();
    const report = (columns: string, ids: string, day: number) =>
      textFile(
        "grades.csv",
        `Surname,First name,${columns},State,Started on,Completed,Time taken,Grade/1.00,Q. 1 /1.00\nLee,Ann,${ids},Finished,${day} May 2026 9:00 AM,${day} May 2026 9:10 AM,10 mins,1.00,1.00`,
      );
    await course.add(report("Email address", "ann@example.invalid", 4));
    await course.add(report("ID number", "7001", 5));
    const before = await course.rows();
    const { id, summary } = await course.add(report("ID number,Email address", "7001,ann@example.invalid", 5));
    expect(summary.changes).toMatchObject({ studentsMerged: 1, attemptsAdded: 0 });
    const { student, attempt, student_alias: aliases } = await course.rows();
    expect([student.length, attempt.length, aliases.length]).toEqual([1, 2, 2]);
    expect((await course.undo(id)).userErrors).toEqual([]);
    expect(await course.rows()).toEqual(before);
  });

  it("stores text that PostgreSQL would refuse", async () => {
    const course = await newCourse();
    await course.add(
      textFile(
        "a.jsonl",
        String.raw`{"questionId":"q\u0000","studentId":"${"s".repeat(9000)}","text":"a\u0000b\ud800 \"{x}\\"}`,
      ),
    );
    expect(await course.sql(`SELECT text FROM response WHERE "courseId" = $1`)).toEqual([
      { text: 'a\uFFFDb\uFFFD "{x}\\' },
    ]);
  });
});
