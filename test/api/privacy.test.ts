/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { getNamedType, isLeafType } from "graphql";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { keepHouse } from "../../src/jobs/housekeeping.js";
import { globalId, localId, parseId } from "../../src/resolvers/support/ids.js";
import { erasureCheck } from "../../src/server/erasure-watch.js";
import { importDataset } from "../../src/services/imports.js";
import { registerByLink } from "../../src/services/platforms/platforms.js";
import { enforceRetention } from "../../src/services/retention.js";
import { LTI, student, teacher } from "../lti/support/claims.js";
import { addActivity, codeOf, enter, launch, registeredLms, registrationLink } from "../lti/support/launch.js";
import type { TestLms } from "../lti/support/lms.js";
import { itemwise } from "../support/cli.js";
import { fillCourse, wordedDataset } from "../support/filled-course.js";
import { call, crawl, idsIn, needsId, nodeTypes } from "../support/schema-walk.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const ESSAY = { type: "ESSAY", text: "Why randomise?", referenceAnswers: ["To balance confounders."], maxScore: 4 };

let server: TestServer;
let lms: TestLms;

beforeAll(async () => {
  server = await startTestServer();
  lms = await registeredLms(server, "MOODLE");
}, 120_000);
afterAll(async () => {
  await server.stop();
  await lms.stop();
});

const set = (input: object) => server.admin.mutate("privacyUpdate", input);
afterEach(() => set({ keepNames: true, suggestMarks: true, retentionDays: null }));

const refusal = async (client: Client, mutation: string, input: object) =>
  (await client.attempt(mutation, input)).userErrors[0]?.code;
const command = (...args: string[]) =>
  itemwise(["privacy", ...args], { ...server.env, PORT: new URL(server.localUrl).port });
const studentsOf = async (courseId: string): Promise<any[]> =>
  (
    await server.admin.query(
      `{ course(id: "${courseId}") { students { nodes { id name sourceId attempts { totalCount } } } } }`,
    )
  ).course.students.nodes;
const logOf = async (client: Client, args = "first: 500"): Promise<any[]> =>
  (await client.query(`{ accessLog(${args}) { nodes { action data role name subject studentId course { id } } } }`))
    .accessLog.nodes;

async function importFile(client: Client, courseId: string, name: string, text: string) {
  const uploadIds = [await client.upload(courseId, name, text)];
  const { id } = (await client.mutate("importCreate", { courseId, uploadIds, commit: true }, "import { id }")).import;
  await server.settled(courseId);
  const query = `{ import(id: "${id}") { id status error { message } summary { changesNothing } } }`;
  return (await client.query(query)).import;
}

/** The tables in which a text stands. */
async function tablesWith(pattern: string) {
  const { db } = server.app;
  const found = [];
  for (const { tableName } of db.source.entityMetadatas) {
    const rows = await db.query(`SELECT FROM "${tableName}" it WHERE it::text ~* $1 LIMIT 1`, [pattern]);
    if (rows.length > 0) found.push(tableName);
  }
  return found.sort();
}

/** An activity of one essay, which a student has answered. */
async function answered(course: string, user = student(1)) {
  const activity = await addActivity(lms, course, {}, [ESSAY]);
  const own = await enter(activity, user);
  const attemptId = (await own.answer("To balance confounders.")).id;
  const { instructor, id } = activity;
  const quizId = (await instructor.query(`{ activity(id: "${id}") { quiz { id } } }`)).activity.quiz.id;
  const approve = async (approver = instructor) => {
    const { marking } = await approver.query(`{ marking(quizId: "${quizId}") { revision } }`);
    const input = { quizId, revision: marking.revision, scope: "ALL" };
    return (await approver.mutate("suggestionsApprove", input, "approval { id approvedBy }")).approval;
  };
  const seen = async () =>
    (
      await own.client.query(`{ myActivity(id: "${id}") { attempts { score questions {
        markSuggested canRequestReview reviewRequest { message reply } } } } }`)
    ).myActivity.attempts.map(({ score, questions }: any) => ({ score, ...questions[0] }))[0];
  return { ...activity, student: own.client, attemptId, quizId, approve, seen };
}

describe("the list of what is stored", () => {
  it("names every table once, and any token can read it", async () => {
    const client = await server.member(await server.course(), { role: "STUDENT" });
    const { privacy } = await client.query(
      "{ privacy { keepNames suggestMarks retentionDays stored { about tables } } }",
    );
    const { db } = server.app;
    const tables = await db.query<{ name: string }>(
      "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'migrations'",
    );
    const listed = (kinds: any[]) => kinds.flatMap((kind) => kind.tables).sort();
    expect(listed(privacy.stored), "Add the entity to stored-data.ts.").toEqual(tables.map(({ name }) => name).sort());
    const personal = db.source.entityMetadatas
      .filter(({ columns }) => columns.some(({ propertyName }) => /^(student|attempt|member)Id$/.test(propertyName)))
      .map(({ tableName }) => tableName);
    const impersonal = listed(privacy.stored.filter(({ about }: any) => about === "NOBODY"));
    expect(personal.filter((table) => impersonal.includes(table))).toEqual([]);
    expect(privacy).toMatchObject({ keepNames: true, suggestMarks: true, retentionDays: null });
  });

  it("has settings that only the admin changes", async () => {
    const instructor = await server.member(await server.course());
    await expect(instructor.mutate("privacyUpdate", { suggestMarks: false })).rejects.toThrow("FORBIDDEN");
    expect(await refusal(server.admin, "privacyUpdate", { retentionDays: 29 })).toBe("INVALID_INPUT");
    expect(await refusal(server.admin, "privacyUpdate", { keepNames: null })).toBe("INVALID_INPUT");
  });
});

it("exports a student's membership and sections with the rest", async () => {
  const { courseId } = await launch(lms, { user: student(5, { sections: ["4"] }), course: "exported" });
  const [{ id }] = await studentsOf(courseId);
  const { studentData } = await server.admin.query(`{ studentData(studentId: "${id}") { url } }`);
  expect(await (await fetch(studentData.url)).json()).toMatchObject({
    Member: [{ role: "STUDENT", name: "Student 005" }],
    Student: [{ sections: [expect.stringMatching(/^Group /)] }],
  });
});

describe("keeping no names", () => {
  const MATRIX = "student,q1,q2\nOkapi Lee,1,0\nOkapi Kim,0,1\ns1234,1,1\n";

  it("removes those that are stored, stores no more, and still knows each student", async () => {
    const activity = await answered("names", student(1, { name: "Okapi Ann" }));
    const { courseId, questionIds } = activity;
    const staff = { user: { ...teacher, id: "8", name: "Okapi Teacher" }, course: "names" };
    const { client: instructor } = await launch(lms, staff);
    await instructor.mutate("approvalUndo", { id: (await activity.approve(instructor)).id });
    await instructor.mutate("bloomRatingSet", { questionId: questionIds[0], process: "APPLY" });
    await instructor.mutate("bloomRatingSet", { questionId: questionIds[0], process: "APPLY", rater: "Okapi Rater" });
    await instructor.mutate("calibrationStart", { courseId });
    await importFile(instructor, courseId, "marks.csv", MATRIX);
    await importFile(instructor, courseId, "bad.csv", "studentId,questionId,score\n7,q1,Okapi\n");
    await instructor.upload(courseId, "waiting.csv", MATRIX);
    // A launch's student, whom an import then gives an id that is their name.
    const merging = wordedDataset("x", 2, 1);
    merging.students[0].aliases = [
      { kind: "LMS_ID", value: student(1).id },
      { kind: "FILE_ID", value: "Okapi Lee" },
    ];
    const merged = await importDataset(server.ctx, localId("Course", courseId), "merging", merging);
    expect(await tablesWith("okapi")).toEqual(
      ["approval", "bloom_rating", "import_student_undo", "job", "member", "student", "student_alias"].sort(),
    );

    expect(await command("set", "--names", "off")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect((await command("set", "--names", "off", "--yes")).stdout).toMatch(/Names: +off/);
    expect(await tablesWith("okapi")).toEqual([]);
    expect(await server.app.db.query("SELECT FROM upload")).toEqual([]);

    await instructor.mutate("importUndo", { id: globalId("Import", merged.id) });
    await launch(lms, staff);
    await launch(lms, { user: student(2, { name: "Okapi Bo" }), course: "names" });
    await instructor.mutate("bloomRatingSet", { questionId: questionIds[0], process: "CREATE", rater: "Okapi Rater" });
    expect((await activity.approve(instructor)).approvedBy).toMatch(/^Member \d+$/);
    await instructor.mutate("calibrationStart", { courseId });
    expect((await importFile(instructor, courseId, "marks.csv", MATRIX)).summary.changesNothing).toBe(true);
    expect(await tablesWith("okapi")).toEqual([]);
    expect((await studentsOf(courseId)).flatMap(({ sourceId }) => sourceId ?? [])).toContain("s1234");

    const before = (await studentsOf(courseId)).length;
    await set({ keepNames: true });
    await importFile(instructor, courseId, "marks.csv", MATRIX);
    expect(await studentsOf(courseId)).toHaveLength(before);
  }, 180_000);

  it("writes a gradebook with ids that are names only when given their file again", async () => {
    await set({ keepNames: false });
    const courseId = await server.course();
    await importFile(server.admin, courseId, "marks.csv", MATRIX);
    const { course } = await server.admin.query(
      `{ course(id: "${courseId}") { quizzes { nodes { id markDestination { needsRoster } } } } }`,
    );
    const [{ id: quizId, markDestination }] = course.quizzes.nodes;
    expect(markDestination.needsRoster).toBe(true);
    expect((await server.admin.mutate("gradebookExport", { quizId }, "students")).students).toBe(1);
    const rosterUploadId = await server.admin.upload(courseId, "marks.csv", MATRIX);
    expect((await server.admin.mutate("gradebookExport", { quizId, rosterUploadId }, "csv")).csv).toContain(
      '"Okapi Lee",1',
    );
  });

  it("leaves an erased student out, whichever way the setting has gone since", async () => {
    const courseId = await server.course();
    await importFile(server.admin, courseId, "marks.csv", MATRIX);
    const lee = (await studentsOf(courseId)).find(({ sourceId }) => sourceId === "Okapi Lee");
    await server.admin.mutate("studentErase", { id: lee.id });
    for (const keepNames of [false, true]) {
      await set({ keepNames });
      await importFile(server.admin, courseId, "marks.csv", MATRIX.replace("Okapi Lee", "OKAPI LEE"));
      expect(await studentsOf(courseId)).toHaveLength(2);
    }
  });
});

describe("the retention time", () => {
  it("erases the idle once, from any number of processes, and lets only their new work back in", async () => {
    const courseId = await server.course();
    const id = localId("Course", courseId);
    const sat = (startedAt: number) => {
      const dataset = wordedDataset("Ibex", 3, 4);
      for (const attempt of dataset.attempts) attempt.startedAt = startedAt;
      return importDataset(server.ctx, id, "Ibex", dataset);
    };
    await sat(Date.UTC(2020, 0));
    await server.settled(courseId);
    const difficulties = `{ course(id: "${courseId}") { questions { nodes { difficulty { logit } responses(first: 1) { nodes { id } } } } } }`;
    const before = (await server.admin.query(difficulties)).course.questions.nodes;
    for (const table of ["student", "attempt", "access_entry"]) {
      await server.app.db.query(`UPDATE ${table} SET "createdAt" = now() - interval '100 days' WHERE "courseId" = $1`, [
        id,
      ]);
    }
    await server.admin.mutate("responseMark", { id: before[0].responses.nodes[0].id, score: 1 });
    await server.app.db.query(`UPDATE job SET status = 'SUCCEEDED', "finishedAt" = now() WHERE "courseId" = $1`, [id]);
    await keepHouse(server.app);
    expect(await studentsOf(courseId)).toHaveLength(4);
    expect(
      await server.admin.query(
        "{ a: expiredStudentCount(retentionDays: 99) b: expiredStudentCount(retentionDays: 101) }",
      ),
    ).toEqual({ a: 3, b: 0 });

    await set({ retentionDays: 99 });
    await Promise.all([keepHouse(server.app), enforceRetention(server.app)]);
    expect((await studentsOf(courseId)).map(({ name }) => name)).toEqual(["Ibex student 0"]);
    expect(await tablesWith("Ibex (student|essay) [123]")).toEqual([]);
    expect(await logOf(server.admin, `courseId: "${courseId}", action: ERASED`)).toMatchObject([{ role: "JOB" }]);
    expect(
      await server.app.db.query(`SELECT FROM access_entry WHERE "createdAt" < now() - interval '99 days'`),
    ).toEqual([]);
    const after = (await server.admin.query(difficulties)).course.questions.nodes;
    expect(after.map(({ difficulty }: any) => difficulty)).toEqual(before.map(({ difficulty }: any) => difficulty));

    expect((await sat(Date.UTC(2020, 0))).summary!.warnings.map(({ code }) => code)).toContain("ERASED_STUDENTS");
    expect(await studentsOf(courseId)).toHaveLength(1);
    await sat(Date.now() + 1000);
    expect((await studentsOf(courseId)).map(({ attempts }) => attempts.totalCount).slice(1)).toEqual([1, 1, 1]);
  });

  it("has another machine empty its cache of answers after an erasure, and only then", async () => {
    const cacheDir = server.env.ITEMWISE_CACHE_DIR;
    const plant = () => mkdirSync(join(cacheDir, "vectors", "planted"), { recursive: true });
    const forget = vi.spyOn(server.app.inference, "forgetPersonalTexts");
    onTestFinished(() => forget.mockRestore());
    await server.admin.mutate("courseDelete", { id: await server.course() });
    plant();
    await erasureCheck(server.app, cacheDir)();
    expect(existsSync(join(cacheDir, "vectors", "planted"))).toBe(false);
    forget.mockClear();
    await erasureCheck(server.app, cacheDir)();
    expect(forget).not.toHaveBeenCalled();
  });
});

describe("the access log", () => {
  let courseId: string;
  let unlisted: string[];
  beforeAll(async () => void ({ id: courseId, unlisted } = await fillCourse(server, "Tapir")), 120_000);

  it("has an entry, under the right course, for every field that shows the admin a student's name or answer", async () => {
    const instructor = await server.member(courseId);
    const ids = idsIn(await crawl(instructor, [courseId, unlisted], 1));
    const sample = new Map(ids.reverse().map((id) => [parseId(id)!.type, id]));
    const requests = nodeTypes.flatMap((type) =>
      Object.values(type.getFields())
        .filter((field) => sample.has(type.name) && !needsId(field))
        .filter((field) => !isLeafType(getNamedType(field.type)) || ["name", "text"].includes(field.name))
        .map(
          (field) => `node(id: "${sample.get(type.name)}") { ... on ${type.name} { ${call(field, () => undefined)} } }`,
        ),
    );
    requests.push(
      `marking(quizId: "${sample.get("Quiz")}") { questions { suggestions { nodes { response { text } } } } }`,
    );
    let now = Date.now();
    onTestFinished(() => void vi.useRealTimers());
    let telling = 0;
    for (const request of requests) {
      await server.app.db.query("DELETE FROM access_entry");
      vi.setSystemTime((now += 600_000));
      const reply = await server.admin.send(`{ ${request} }`);
      const types = idsIn(reply).map((id) => parseId(id)!.type);
      if (
        !/Tapir (student|essay)/.test(JSON.stringify(reply)) &&
        !types.some((type) => /^(Student|Attempt|Response)$/.test(type))
      )
        continue;
      telling++;
      expect(await logOf(instructor), request).toContainEqual(
        expect.objectContaining({ action: "VIEWED", role: "ADMIN" }),
      );
    }
    expect(telling).toBeGreaterThan(10);
  }, 180_000);

  it("costs one write for many views, and none for counts or questions", async () => {
    await server.app.db.query("DELETE FROM access_entry");
    const assistant = await server.member(courseId, { name: "Dashboard", role: "ASSISTANT" });
    await assistant.query(`{ course(id: "${courseId}") {
      students { totalCount } quizzes { nodes { awaitingMarkCount } } questions { nodes { text difficulty { logit } } } } }`);
    expect(await logOf(server.admin)).toEqual([]);

    vi.setSystemTime(Date.now());
    const query = vi.spyOn(server.app.db, "query");
    onTestFinished(() => (query.mockRestore(), void vi.useRealTimers()));
    for (let view = 0; view < 5; view++)
      await assistant.query(`{ course(id: "${courseId}") { students { nodes { name } } } }`);
    expect(query.mock.calls.filter(([sql]) => sql.includes("INTO access_entry"))).toHaveLength(1);
    expect(await logOf(server.admin)).toMatchObject([
      { action: "VIEWED", data: "STUDENTS", role: "ASSISTANT", name: "Dashboard", course: { id: courseId } },
    ]);
    await expect(logOf(assistant)).rejects.toThrow("FORBIDDEN");
    expect(await logOf(await server.member(await server.course()))).toEqual([]);
  });

  it("has each download, under whoever made its link", async () => {
    const instructor = await server.member(courseId, { name: "Registrar" });
    const [{ id }] = await studentsOf(courseId);
    const links = await instructor.query(`{
      one: studentData(studentId: "${id}") { url } all: courseData(courseId: "${courseId}") { url }
      sheet: export(input: { courseId: "${courseId}", format: XLSX }) { url }
      questions: export(input: { courseId: "${courseId}", format: CSV }) { url }
      course(id: "${courseId}") { quizzes { nodes { id } } } }`);
    for (const name of ["one", "all", "sheet", "questions"])
      expect((await (await fetch(links[name].url)).blob()).size).toBeGreaterThan(500);
    await instructor.mutate("gradebookExport", { quizId: links.course.quizzes.nodes[0].id });
    const entries = (await logOf(instructor, "action: EXPORTED")).reverse();
    expect(entries.map(({ name }) => name)).toEqual(entries.map(() => "Registrar"));
    expect(entries.map(({ data, studentId }) => [data, studentId])).toEqual([
      ["EVERYTHING", id],
      ["EVERYTHING", null],
      ["RESULTS", null],
      ["STUDENTS", null],
      ["ANSWERS", null],
    ]);
    expect((await command("log")).stdout).toMatch(/instructor +Registrar +exported everything +Tapir/);
  }, 120_000);

  it("sends nothing that it could not record", async () => {
    const instructor = await server.member(courseId);
    await server.app.db.query("ALTER TABLE access_entry ADD CONSTRAINT broken CHECK (false) NOT VALID");
    const quiet = vi.spyOn(server.app.log, "error").mockReturnValue();
    const reply = await instructor.send(`{ course(id: "${courseId}") { students { nodes { name } } } }`);
    quiet.mockRestore();
    await server.app.db.query("ALTER TABLE access_entry DROP CONSTRAINT broken");
    expect(reply).toEqual({ errors: [expect.objectContaining({ extensions: { code: "INTERNAL_SERVER_ERROR" } })] });
  });
});

describe("a suggested mark", () => {
  it("is shown to its student as one, who can ask for a review that the instructor answers", async () => {
    const { instructor, courseId, student: own, attemptId, approve, seen, ...activity } = await answered("review");
    const asking = { attemptId, position: 0, message: "I named the confounders." };
    expect(await seen()).toMatchObject({ score: null, markSuggested: false, canRequestReview: false });
    expect(await refusal(own, "reviewRequestCreate", asking)).toBe("NOT_REVIEWABLE");
    await approve();
    expect(await seen()).toMatchObject({ markSuggested: true, canRequestReview: true, reviewRequest: null });

    const classmate = await enter(activity, student(2));
    expect(await refusal(classmate.client, "reviewRequestCreate", asking)).toBe("NOT_FOUND");
    expect(await refusal(own, "reviewRequestCreate", { ...asking, position: 1 })).toBe("NOT_FOUND");
    await own.mutate("reviewRequestCreate", asking);
    expect(await refusal(own, "reviewRequestCreate", asking)).toBe("ALREADY_REQUESTED");

    const waiting = async (client = instructor) =>
      (
        await client.query(
          `{ course(id: "${courseId}") { reviewRequests(answered: false) { nodes { message suggested response { id } } } } }`,
        )
      ).course.reviewRequests.nodes;
    const [request] = await waiting();
    expect(request).toMatchObject({ message: asking.message, suggested: true });
    expect(await waiting(await server.member(courseId, { role: "ASSISTANT", sectionIds: [] }))).toEqual([]);
    const answer = { responseId: request.response.id, score: 2.5, reply: "Half a point more." };
    await expect(own.mutate("reviewRequestAnswer", answer)).rejects.toThrow("FORBIDDEN");
    expect(await refusal(instructor, "reviewRequestAnswer", { ...answer, score: 5 })).toBe("INVALID_INPUT");
    await instructor.mutate("reviewRequestAnswer", answer);
    expect(await refusal(instructor, "reviewRequestAnswer", answer)).toBe("ALREADY_ANSWERED");
    expect(await waiting()).toEqual([]);
    expect(await seen()).toEqual({
      score: 2.5,
      markSuggested: false,
      canRequestReview: false,
      reviewRequest: { message: asking.message, reply: answer.reply },
    });
    await expect.poll(() => lms.services.grade(activity.link, student(1)).score, { timeout: 30_000 }).toBe(2.5);
  });

  it("is not made once the admin has switched suggestions off, and marking by hand goes on", async () => {
    const { instructor, quizId, seen } = await answered("by hand");
    const { marking } = await instructor.query(`{ marking(quizId: "${quizId}") { revision } }`);
    await set({ suggestMarks: false });
    await expect(instructor.query(`{ marking(quizId: "${quizId}") { revision } }`)).rejects.toThrow("SUGGESTIONS_OFF");
    expect(await refusal(instructor, "markingStart", { quizId })).toBe("SUGGESTIONS_OFF");
    expect(await refusal(instructor, "markingNext", { quizId })).toBe("SUGGESTIONS_OFF");
    expect(await refusal(instructor, "suggestionsApprove", { quizId, ...marking, scope: "ALL" })).toBe(
      "SUGGESTIONS_OFF",
    );

    const { quiz } = await instructor.query(
      `{ quiz(id: "${quizId}") { markDestination { kind } awaitingResponses { nodes { id } } } }`,
    );
    expect(quiz.markDestination.kind).toBe("PASSBACK");
    await instructor.mutate("responseMark", { id: quiz.awaitingResponses.nodes[0].id, score: 4 });
    expect(await seen()).toMatchObject({ score: 4, markSuggested: false });
  });

  it("can still be found and undone once suggestions are off", async () => {
    const { instructor, quizId, approve, seen } = await answered("undone");
    await approve(instructor);
    await set({ suggestMarks: false });
    expect((await seen()).markSuggested).toBe(true);
    const { quiz } = await instructor.query(`{ quiz(id: "${quizId}") { approvals { nodes { id } } } }`);
    await instructor.mutate("approvalUndo", quiz.approvals.nodes[0]);
    expect((await seen()).markSuggested).toBe(false);
  });
});

describe("an import's file names and errors", () => {
  it.each([{ role: "DESIGNER" }, { aggregatesOnly: true }])(
    "reach %j only where no student can be in them",
    async (token) => {
      const courseId = await server.course();
      const client = await server.member(courseId, token);
      const failed = await importFile(server.admin, courseId, "Lemur.csv", "studentId,questionId,score\n7,q1,Lemur\n");
      expect(failed.error.message).toMatch(/Lemur.*Lemur/);
      await importFile(server.admin, courseId, "Lemur's marks.csv", "student,q1,q2\n1,1,0\n2,0,1\n");
      await importFile(server.admin, courseId, "bank.jsonl", '{"id":"a","text":"What is a mean?"}\n');
      expect((await importFile(client, courseId, "own.jsonl", '{"id":"b","text":"Why?"}\n{')).error.message).toContain(
        "own.jsonl",
      );

      const { course, ...rest } =
        await client.query(`{ import(id: "${failed.id}") { id } jobs { nodes { error { message } } }
      course(id: "${courseId}") { imports { nodes { fileNames error { message } job { error { message } } } } } }`);
      expect(JSON.stringify([course, rest])).not.toContain("Lemur");
      expect(course.imports.nodes).toMatchObject([
        { fileNames: ["own.jsonl"], job: { error: { message: expect.stringContaining("own.jsonl") } } },
        { fileNames: ["bank.jsonl"] },
      ]);
    },
  );
});

describe("an LMS", () => {
  it("cannot have a link's holder reach the server's own network, unless the admin named it", async () => {
    const register = async (input: object) => {
      const code = (await registrationLink(server, input)).split("/").at(-1)!;
      const request = { configurationUrl: `${lms.url.replace("http", "https")}/configuration`, token: null };
      return registerByLink({ ...server.app, url: "https://itemwise.example.invalid" }, code, request);
    };
    await expect(register({})).rejects.toThrow(/has no public address.*--url/);
    // It is asked, and fails only because it speaks no HTTPS.
    await expect(register({ url: lms.url.replace("http", "https") })).rejects.toThrow("did not give its configuration");
    const before = lms.requests.length;
    const elsewhere = await registrationLink(server, { url: server.localUrl });
    expect(await codeOf(await fetch(lms.registrationUrl(elsewhere)))).toBe("REGISTRATION_FAILED");
    expect(lms.requests.slice(before)).not.toContain("/configuration");
  });

  it("gains no framing origin from a link's custom parameter", async () => {
    const claims = { [`${LTI}/custom`]: { canvas_url: "https://elsewhere.example.invalid" } };
    await launch(lms, { user: teacher, course: "framing", claims });
    expect(await server.app.db.query("SELECT origins FROM site")).toEqual([{ origins: [lms.url] }]);
  });
});
