/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { ResponseStatus, type Dataset } from "../../src/domain/dataset.js";
import { readFiles } from "../../src/formats/read-files.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { recordOutcomes } from "../../src/services/connections/deliveries.js";
import { changeCourse } from "../../src/services/courses.js";
import { loadDataset } from "../../src/services/dataset.js";
import { importDataset } from "../../src/services/imports.js";
import { appendMarks, type NewMark } from "../../src/services/marks.js";
import { ADMIN_BACKUP, GRADES, RESPONSES, BACKUP } from "../support/import-files.js";
import { ICE_ANSWERS, iceQuiz, iceScore } from "../support/marked-class.js";
import { DEFAULTS } from "../support/score-datasets.js";
import { type Client, startTestServer, type TestServer } from "../support/server.js";

const MARKING = `revision prepared awaitingCount confidentCount canApprove advice { action expectedAgreement message }
  agreement { checks agreed exact low high wronglyPassed wronglyFailed } destination { kind message needsRoster }
  approvals { nodes { id count approvedBy checks undoneBy suggestions { totalCount } } }
  questions { question { id } model depth { deep basis reason } comments { text score uses }
    suggestions(first: 500) { nodes { score confidence confident response { id text } nearestMarked { text } parts { text verdict } } } }`;
const TASK = `task { taskId kind copyCount response { id text } suggestion { score } alike { id text } } marking { advice { action } }`;
const TEXTS = ICE_ANSWERS.map(({ text }) => text);

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

async function quizOf(dataset: Dataset) {
  const courseId = await server.course();
  const id = localId("Course", courseId);
  await importDataset(server.ctx, id, "Quiz", dataset);
  const client = await server.member(courseId, { name: "Instructor" });
  const { course } = await client.query(
    `query ($id: ID!) { course(id: $id) { quizzes { nodes { id } } sections { nodes { id } } } }`,
    { id: courseId },
  );
  const quizId = course.quizzes.nodes[0].id;
  const quiz = {
    ...{ id, courseId, quizId, client, sectionId: course.sections.nodes[0]?.id },
    marking: async (as = client) =>
      (await as.query(`query ($quizId: ID!) { marking(quizId: $quizId) { ${MARKING} } }`, { quizId })).marking,
    next: async (input = {}, as: Client = client) => (await as.mutate("markingNext", { quizId, ...input }, TASK)).task,
    submit: (task: any, input = {}, as = client) =>
      as.attempt(
        "markingSubmit",
        { taskId: task.taskId, score: iceScore(task.response.text), ...input },
        "marking { advice { action } }",
      ),
    approve: async (input = {}) =>
      client.attempt(
        "suggestionsApprove",
        { quizId, revision: (await quiz.marking()).revision, ...input },
        "approval { id count }",
      ),
    /** How many responses a calibration would use. */
    counted: async () =>
      (await loadDataset(server.ctx, id, {})).dataset.responses.status.filter(
        (status) => status !== ResponseStatus.AWAITING_MARK,
      ).length,
    sql: <Row>(query: string) => server.ctx.db.query<Row>(query, [id]),
  };
  return quiz;
}

describe("the marking loop", () => {
  it("leads from the first mark, through spot checks, to approval, a gradebook file and undoing", async () => {
    const quiz = await quizOf(iceQuiz([...TEXTS, "", ""]));
    const { client, quizId } = quiz;
    expect(await quiz.marking()).toMatchObject({
      prepared: false,
      awaitingCount: 80,
      advice: { action: "MARK" },
      destination: { kind: "GRADEBOOK_FILE" },
    });
    await client.mutate("markingStart", { quizId });
    await server.settled(quiz.courseId);
    const start = await quiz.marking();
    expect(start).toMatchObject({
      prepared: true,
      questions: [{ depth: { deep: true }, model: expect.stringContaining("parse") }],
    });

    let action = "MARK";
    while (action !== "APPROVE") {
      const task = await quiz.next();
      expect(task.kind).toBe(action);
      expect(task.suggestion === null).toBe(action === "SPOT_CHECK");
      // Marks picked for their content, and blanks alone, would bias the difficulty.
      if (action === "SPOT_CHECK" && (await quiz.marking()).agreement.checks === 0)
        expect(await quiz.counted()).toBe(0);
      action = (await quiz.submit(task)).marking.advice.action;
    }
    const end = await quiz.marking();
    const suggestions = end.questions[0].suggestions.nodes;
    expect(suggestions.length).toBeGreaterThan(40);
    expect(suggestions.map(({ score }: any) => score)).toEqual(
      suggestions.map(({ response }: any) => iceScore(response.text)),
    );
    // Wilson's interval for 15 out of 15.
    expect(end.agreement).toMatchObject({
      checks: 15,
      agreed: 15,
      low: expect.closeTo(0.7961, 4),
      high: expect.closeTo(1, 9),
    });
    expect(await quiz.counted()).toBeGreaterThan(15);
    expect(await quiz.counted()).toBeLessThan(80 - suggestions.length);
    const early = await client.mutate("gradebookExport", { quizId }, "students warnings { code }");
    expect(early).toMatchObject({ students: 82 - suggestions.length, warnings: [{ code: "AWAITING_MARKS" }] });

    expect((await quiz.approve({ revision: start.revision })).userErrors).toMatchObject([{ code: "OUTDATED" }]);
    const { approval } = await quiz.approve({ scope: "ALL" });
    expect(approval.count).toBe(suggestions.length);
    expect(await quiz.counted()).toBe(82);
    const { csv } = await client.mutate("gradebookExport", { quizId, outOf: 10 }, "csv");
    expect(csv.trim().split("\r\n")).toEqual([
      '"Student","Water"',
      ...[...TEXTS, "", ""].map((text, at) => `"s${at}",${5 * iceScore(text)}`),
    ]);

    await client.mutate("responseMark", { id: suggestions[0].response.id, score: 1 });
    await client.mutate("approvalUndo", { id: approval.id });
    expect(await quiz.marking()).toMatchObject({
      awaitingCount: suggestions.length - 1,
      approvals: {
        nodes: [
          { approvedBy: "Instructor", undoneBy: "Instructor", checks: 15, suggestions: { totalCount: approval.count } },
        ],
      },
    });
    expect((await client.attempt("approvalUndo", { id: approval.id })).userErrors).toMatchObject([
      { code: "ALREADY_UNDONE" },
    ]);

    await quiz.sql(`DELETE FROM student WHERE id = (SELECT min(id) FROM student WHERE "courseId" = $1)`);
    expect(await quiz.sql(`SELECT id FROM question_grading WHERE "courseId" = $1`)).toEqual([]);
  }, 120_000);

  it("gives one mark and one comment to an answer, its copies and the like answers named", async () => {
    const text = "The molecules are spaced further apart in the crystal";
    const quiz = await quizOf(
      iceQuiz([text, `${text.toUpperCase()}.`, ` ${text} `, `${text} lattice`, text.replace("are", "are not")]),
    );
    const task = await quiz.next();
    expect(task).toMatchObject({ copyCount: 2, alike: [{ text: `${text} lattice` }] });
    expect((await quiz.submit(task, { score: 3 })).userErrors).toMatchObject([{ field: "score" }]);
    expect((await quiz.submit(task, { alikeIds: [task.response.id] })).userErrors).toMatchObject([
      { field: "alikeIds" },
    ]);
    await quiz.submit(task, { score: 1.5, feedback: "Mention density.", alikeIds: [task.alike[0].id] });
    expect(await quiz.marking()).toMatchObject({
      awaitingCount: 1,
      questions: [{ comments: [{ text: "Mention density.", score: 1.5, uses: 4 }] }],
    });
    expect((await quiz.submit(task)).userErrors).toMatchObject([{ code: "ALREADY_MARKED" }]);
  });

  it("hands markers different answers, and each the same one until it is marked or skipped", async () => {
    const quiz = await quizOf(iceQuiz(TEXTS));
    const markers = await Promise.all([1, 2, 3].map(() => server.member(quiz.courseId, { role: "ASSISTANT" })));
    const tasks = await Promise.all(markers.map((marker) => quiz.next({}, marker)));
    const held = tasks.flatMap(({ response, alike }) => [response, ...alike].map(({ id }) => id));
    expect(new Set(held).size).toBe(held.length);
    expect((await quiz.next({}, markers[0])).taskId).toBe(tasks[0].taskId);
    expect((await quiz.submit(tasks[0], {}, markers[1])).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
    expect((await quiz.next({ skip: true }, markers[0])).response.id).not.toBe(tasks[0].response.id);

    const { revision, canApprove } = await quiz.marking(markers[0]);
    expect(canApprove).toBe(false);
    await expect(
      markers[0].attempt("suggestionsApprove", { quizId: quiz.quizId, revision, scope: "ALL" }),
    ).rejects.toThrow("FORBIDDEN");
  });

  it("keeps a marker to their sections", async () => {
    const quiz = await quizOf(iceQuiz(TEXTS));
    const own = TEXTS.filter((_, at) => at % 2 === 0);
    const { questions } = await quiz.marking();
    const other = questions[0].suggestions.nodes.find(({ response }: any) => !own.includes(response.text));
    await quiz.client.mutate("responseMark", { id: other.response.id, score: 2 });
    const marker = await server.member(quiz.courseId, { role: "ASSISTANT", sectionIds: [quiz.sectionId] });
    const seen = (await quiz.marking(marker)).questions[0].suggestions.nodes;
    expect(seen.map(({ response }: any) => response.text).sort()).toEqual(own.toSorted());
    expect(seen.filter(({ nearestMarked }: any) => nearestMarked)).toEqual([]);
    const { response, alike } = await quiz.next({}, marker);
    for (const { text } of [response, ...alike]) expect(own).toContain(text);
  });

  it("widens a difficulty's interval for approved suggestions, until a person gives the same marks", async () => {
    const quiz = await quizOf(iceQuiz(TEXTS));
    const measure = async () =>
      calibrateCourse((await loadDataset(server.ctx, quiz.id)).dataset, DEFAULTS).questions[0].measure!;
    const { approval } = await quiz.approve({ scope: "ALL" });
    await quiz.client.mutate("approvalUndo", { id: approval.id });
    await quiz.approve({ scope: "ALL" });
    const approved = await measure();
    const { expectedError } = (await loadDataset(server.ctx, quiz.id)).dataset.responses;
    expect(expectedError!.filter((error) => error > 0 && error <= 1)).toHaveLength(TEXTS.length);

    const given = await quiz.sql<NewMark>(
      `SELECT "attemptId", "questionId", score, 'INSTRUCTOR_PICK' AS origin FROM response WHERE "courseId" = $1`,
    );
    await changeCourse(server.ctx, quiz.id, "MARK", () => appendMarks(server.ctx, quiz.id, given));
    const marked = await measure();
    expect(approved.logit).toBeCloseTo(marked.logit, 9);
    expect(approved.high - approved.low).toBeGreaterThan(1.5 * (marked.high - marked.low));
  });

  it("keeps a picked answer out of a half-marked question's difficulty after its mark is written back", async () => {
    const quiz = await quizOf(iceQuiz(TEXTS));
    await quiz.submit(await quiz.next());
    const outcomes = await quiz.sql<{ markId: number; status: "WRITTEN" }>(
      `SELECT id AS "markId", 'WRITTEN' AS status FROM mark WHERE "courseId" = $1`,
    );
    await recordOutcomes(server.ctx, quiz.id, outcomes);
    expect(await quiz.sql(`SELECT FROM response WHERE "courseId" = $1 AND "sourceScore" IS NOT NULL`)).not.toEqual([]);
    expect(await quiz.counted()).toBe(0);
  });

  it("does not learn from the suggestions that were approved", async () => {
    const quiz = await quizOf(iceQuiz(TEXTS));
    const before = (await quiz.marking()).questions[0].suggestions.nodes;
    await quiz.approve({ responseIds: before.slice(40).map(({ response }: any) => response.id) });
    expect((await quiz.marking()).questions[0].suggestions.nodes).toEqual(before.slice(0, 40));
  });
});

describe("a Moodle quiz", () => {
  it("offers the slips that its key rejects, and marks them when they are accepted", async () => {
    const quiz = await quizOf(await readFiles([ADMIN_BACKUP]));
    const list = async () => {
      const query = `query ($id: ID!) { course(id: $id) { questions { nodes { id nearMisses { text kind responseCount } } } } }`;
      const { course } = await quiz.client.query(query, { id: quiz.courseId });
      return course.questions.nodes.filter(({ nearMisses }: any) => nearMisses.length > 0);
    };
    const [question] = await list();
    expect(question.nearMisses).toEqual([
      { text: "mode.", kind: "FORM", responseCount: 4 },
      { text: "mdoe", kind: "TYPING_SLIP", responseCount: 3 },
    ]);
    const accept = (texts: string[]) => quiz.client.attempt("nearMissesAccept", { questionId: question.id, texts });
    expect((await accept(["median"])).userErrors).toMatchObject([{ field: "texts" }]);
    await accept(["mdoe"]);
    expect((await list())[0].nearMisses).toMatchObject([{ text: "mode." }]);
    expect(
      await quiz.sql(`SELECT score = "maxScore" AS full FROM response WHERE "courseId" = $1 AND text = 'mdoe'`),
    ).toEqual(Array(3).fill({ full: true }));
  });

  it("says beforehand that its gradebook file needs the students' addresses again, and then holds them", async () => {
    const quiz = await quizOf(await readFiles([BACKUP, RESPONSES, GRADES]));
    const { destination, questions } = await quiz.marking();
    expect(destination.needsRoster).toBe(true);
    expect(questions[0].suggestions.nodes[0].parts.length).toBeGreaterThan(1);
    await quiz.approve({ scope: "ALL" });
    const exported = (input = {}) =>
      quiz.client.mutate("gradebookExport", { quizId: quiz.quizId, ...input }, "csv students warnings { code }");
    expect(await exported()).toMatchObject({ students: 0, warnings: [{ code: "UNIDENTIFIED_STUDENTS" }] });
    const rosterUploadId = await quiz.client.upload(quiz.courseId, "responses.csv", RESPONSES.bytes);
    expect(await exported({ rosterUploadId })).toMatchObject({
      students: 28,
      warnings: [],
      csv: expect.stringMatching(/^"Email address",.*\r\n"\S+@\S+",[\d.]+\r\n/),
    });
  });
});
