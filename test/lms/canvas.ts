/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import type { Response } from "express";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { localId, responseId } from "../../src/resolvers/support/ids.js";
import { scheduleCanvasSyncs } from "../../src/services/connections/canvas-sync.js";
import { loadSheets } from "../../src/services/marking/sheets.js";
import { ROLE, student } from "../lti/support/claims.js";
import type { Client } from "../support/server.js";
import { KEY, TestCanvas } from "./support/canvas.js";
import { CLASSIC_REPORT, ESSAY, essayOf } from "./support/quizzes.js";
import type { World } from "./support/world.js";

const CLASSIC = { kind: "CANVAS_CLASSIC", lmsId: "11" };
const NEW = { kind: "CANVAS_NEW", lmsId: "22" };
const WHOLE = { students: 15, attempts: 16, responses: 16 * 8 };

export function canvasTests(world: World) {
  let canvas: TestCanvas;
  let client: Client;
  let courseId: string;
  let courses = 0;

  const sql = (query: string, ...values: unknown[]) =>
    world.server.ctx.db.query<any>(query, [localId("Course", courseId), ...values]);
  const count = async (table: string) =>
    (await sql(`SELECT count(*)::int FROM ${table} WHERE "courseId" = $1`))[0].count;
  const stored = async () => ({
    students: await count("student"),
    attempts: await count("attempt"),
    responses: await count("response"),
  });
  const consent = async () => fetch((await client.mutate("canvasConnect", { courseId }, "url")).url);
  const status = async () => {
    const { course } = await client.query(`{ course(id: "${courseId}") { nativeQuizzes { canvas { connectedAs }
      quizzes { problem quiz { id } marks { waiting written kept refused missing } } } } }`);
    return course.nativeQuizzes;
  };
  /** Waits for Canvas's jobs, and gives the last one's error. */
  const synced = () =>
    vi.waitFor(
      async () => {
        const jobs = await sql(`SELECT * FROM job WHERE "courseId" = $1 AND kind = 'CANVAS_SYNC' ORDER BY id`);
        expect(jobs.filter(({ finishedAt }) => !finishedAt)).toEqual([]);
        return jobs.at(-1)?.error;
      },
      { timeout: 60_000, interval: 100 },
    );
  const pick = async (...quizzes: object[]) => (
    await client.mutate("canvasQuizzesPick", { courseId, quizzes }),
    synced()
  );
  const sync = async () => (await client.mutate("connectionSync", { courseId }), synced());
  const essay = async (user: string, attempt = 1) =>
    (await sql(`SELECT * FROM response WHERE "courseId" = $1 AND text = $2`, essayOf(user, attempt)))[0];
  const mark = async (user: string, score: number, more = {}, attempt = 1) =>
    client.mutate("responseMark", { id: responseId(await essay(user, attempt)), score, ...more });
  const contents = async () =>
    (await sql(`SELECT content FROM question_version WHERE "courseId" = $1 ORDER BY id`)).map(({ content }) => content);
  const marking = async () => {
    const quizId = (await status()).quizzes[0].quiz.id;
    return {
      quizId,
      ...(await client.query(`{ marking(quizId: "${quizId}") { revision destination { kind message } } }`)).marking,
    };
  };
  /** Answers in Canvas's place, on the second page of submissions. */
  const failing = (times: number, answer: (response: Response) => unknown) => {
    canvas.fault = ({ originalUrl }, response) =>
      /submissions\?.*bookmark%3A7/.test(originalUrl) &&
      times-- > 0 &&
      Boolean(answer(response.set("Retry-After", "0")));
  };

  beforeEach(async () => {
    ({ canvas } = world);
    canvas.reset();
    ({ client, courseId } = await world.enter(`course-${++courses}`));
    await consent();
    await synced();
  });

  describe("connecting", () => {
    it("keeps the tokens and the key only encrypted, lists the quizzes, and revokes on disconnecting", async () => {
      expect((await status()).canvas.connectedAs).toBe("Test Teacher");
      const rows = await sql(`SELECT * FROM canvas_grant JOIN canvas_key USING ("siteId") WHERE "courseId" = $1`);
      expect(rows).toHaveLength(1);
      expect(JSON.stringify(rows)).not.toMatch(/access-|refresh-|secret-of/);
      const { canvasQuizzes } = await client.query(
        `{ canvasQuizzes(courseId: "${courseId}") { name kind hasAnswers } }`,
      );
      expect(canvasQuizzes).toEqual([
        { name: "Practice", kind: "CANVAS_CLASSIC", hasAnswers: false },
        { name: "Week 1", kind: "CANVAS_CLASSIC", hasAnswers: true },
        { name: "Week 2", kind: "CANVAS_NEW", hasAnswers: true },
      ]);
      const unknown = await client.attempt("canvasQuizzesPick", { courseId, quizzes: [{ ...CLASSIC, lmsId: "13" }] });
      expect(unknown.userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
      await client.mutate("canvasDisconnect", { courseId });
      expect([canvas.grants.size, await count("canvas_grant")]).toEqual([0, 0]);
    });

    it("takes no consent from another user, or without its own state, and no key for another address", async () => {
      await client.mutate("canvasDisconnect", { courseId });
      canvas.user = { id: "4", name: "Another teacher" };
      expect(await (await consent()).text()).toContain("signed in as someone else");
      expect(canvas.grants.size).toBe(0);
      expect((await fetch(`${world.server.localUrl}/canvas/callback?code=x&state=y`)).status).toBe(400);
      expect(await count("canvas_grant")).toBe(0);

      // An API token is nobody in Canvas, so anyone's consent would do.
      const unlaunched = await world.server.admin.attempt("canvasConnect", { courseId });
      expect(unlaunched.userErrors).toMatchObject([{ code: "NOT_LAUNCHED" }]);

      const key = { siteId: world.siteId, url: "https://elsewhere.invalid", ...KEY };
      expect((await world.server.admin.attempt("canvasKeySet", key)).userErrors).toMatchObject([{ field: "url" }]);
      await expect(client.attempt("canvasKeySet", { ...key, url: canvas.url })).rejects.toThrow("FORBIDDEN");
      const assistant = await world.enter(`course-${courses}`, { id: "5", roles: [ROLE.instructor, ROLE.assistant] });
      await expect(assistant.client.attempt("canvasConnect", { courseId })).rejects.toThrow("FORBIDDEN");
    });

    it("refreshes an expired token, and asks for consent again once that is withdrawn", async () => {
      canvas.fault = ({ originalUrl }) =>
        void (
          originalUrl.endsWith("groups/9") &&
          !canvas.requests.at(-2)!.includes("token") &&
          canvas.expire("access")
        );
      expect(await pick(CLASSIC)).toBeNull();
      expect(canvas.requests.filter((line) => line === "POST /login/oauth2/token")).toHaveLength(2);
      expect(await stored()).toEqual(WHOLE);
      canvas.expire("access");
      canvas.expire("refresh");
      expect(await sync()).toMatchObject({ code: "NOT_CONNECTED" });
      expect((await status()).canvas.connectedAs).toBeNull();
      expect((await marking()).destination.kind).toBe("GRADEBOOK_FILE");
    });
  });

  describe("bringing quizzes in", () => {
    it("reads every page of a Classic Quiz, with its keys, drawn questions and unmarked essays, once", async () => {
      await pick(CLASSIC, { ...CLASSIC, lmsId: "12" });
      expect(await stored()).toEqual(WHOLE);
      expect(await contents()).toMatchObject([
        { text: "What would you like to practise?" },
        { type: "SINGLE_CHOICE", options: [{ text: "Median", correct: true }, { correct: false }, { text: "a < b" }] },
        { type: "ESSAY", maxScore: 4 },
        { type: "MULTIPLE_CHOICE", options: [{ credit: 0.5 }, { credit: 0.5 }, { credit: -0.5 }] },
        { type: "SHORT_ANSWER", acceptedAnswers: [{ text: "normal" }, { text: "Gaussian" }] },
        { type: "NUMERIC", acceptedAnswers: [{ text: "2.5", tolerance: 0.1 }] },
        {
          pairs: [
            { prompt: "mu", match: "mean" },
            { prompt: null, match: "size" },
          ],
        },
        { text: "Skew pulls the [[1]] furthest.", gaps: [{ answers: [{ text: "mean", credit: 1 }, { credit: 0 }] }] },
        { text: "A probability can be 2." },
        { text: "A variance can be 0." },
      ]);
      const { attemptId } = await essay("101");
      const answers = await sql(
        `SELECT status, score, "maxScore", chosen, text FROM response WHERE "courseId" = $1 AND "attemptId" = $2 ORDER BY slot`,
        attemptId,
      );
      expect(answers.map(Object.values)).toEqual([
        [1, 0, 1, 0, null],
        [2, null, 4, 0, essayOf("101")],
        [0, 0, 1, 0b101, "Range,Mode"],
        [0, 0, 1, 0, "nromal"],
        [0, 0, 1, 0, "5"],
        [0, 0, 1, 0, "mu=>size"],
        [0, 0, 1, 0, "mode"],
        [0, 0, 3, 0b10, "True"],
      ]);
      await sync();
      expect([await count("import"), await stored()]).toEqual([2, WHOLE]);
    });

    it("finds the attempts and questions that a report has brought, and the student who launched", async () => {
      await world.enter(`course-${courses}`, student(1));
      const uploadIds = [await client.upload(courseId, "Week 1 Student Analysis Report.csv", CLASSIC_REPORT)];
      await client.mutate("importCreate", { courseId, uploadIds, commit: true });
      await world.server.settled(courseId);
      expect(await count("attempt")).toBe(15);
      await pick(CLASSIC);
      expect([await stored(), await count("quiz"), await count("question")]).toEqual([WHOLE, 1, 9]);
    });

    it("reads a New Quiz from its items and its report, and says that marks cannot go back", async () => {
      expect(await pick(NEW)).toBeNull();
      expect((await status()).quizzes).toMatchObject([{ problem: null }]);
      expect(await stored()).toEqual({ students: 6, attempts: 6, responses: 12 });
      expect(await contents()).toMatchObject([
        {
          options: [
            { text: "Pie", correct: false },
            { text: "Box", correct: true },
          ],
        },
        { type: "ESSAY", referenceAnswers: ["A common cause of both."] },
        { acceptedAnswers: [{ text: "20", tolerance: 1 }] },
        { text: "The square of the SD is the [[1]].", gaps: [{ kind: "TEXT", answers: [{ text: "variance" }] }] },
        { pairs: [{ prompt: "n", match: "size" }, { match: "rate" }] },
        { type: "TRUE_FALSE", options: [{ correct: false }, { correct: true }] },
      ]);
      expect((await marking()).destination).toMatchObject({
        kind: "GRADEBOOK_FILE",
        message: expect.stringContaining("no way to set the mark of a question in a New Quiz"),
      });
      canvas.report = canvas.report.split("\n")[0];
      await sync();
      expect([(await status()).quizzes[0].problem, await count("response")]).toEqual([null, 12]);
    });

    it("waits out a 429 and a throttling 403, and asks again after an empty reply", async () => {
      const refusals = [
        (response: Response) => response.status(429).end(),
        (response: Response) => response.status(403).set("X-Rate-Limit-Remaining", "0.0").send("403 Forbidden"),
        (response: Response) => response.status(403).send("403 Forbidden (Rate Limit Exceeded)"),
        (response: Response) => response.status(200).end(),
      ];
      failing(refusals.length, (response) => refusals.shift()!(response));
      expect(await pick(CLASSIC)).toBeNull();
      expect([refusals, await stored()]).toEqual([[], WHOLE]);
    });

    it("stores nothing of a quiz that fails halfway, says why, and completes it on a later run", async () => {
      const failures: [RegExp, (response: Response) => unknown][] = [
        [/answered 500/, (response) => response.status(500).end()],
        [/an empty reply/, (response) => response.status(200).end()],
        [
          /answered 403: unauthorised/,
          (response) => response.status(403).json({ errors: [{ message: "unauthorised" }] }),
        ],
        [/does not understand/, (response) => response.send("<html>Maintenance</html>")],
        [/answered 429/, (response) => response.status(429).end()],
      ];
      for (const [problem, answer] of failures) {
        failing(Infinity, answer);
        await pick(CLASSIC);
        expect([(await status()).quizzes[0].problem, await count("question")]).toEqual([
          expect.stringMatching(problem),
          0,
        ]);
      }
      canvas.fault = null;
      canvas.includeAllowed = false;
      await sync();
      expect((await status()).quizzes[0].problem).toContain("Allow Include Parameters");
      canvas.includeAllowed = true;
      await sql(`UPDATE job SET "createdAt" = now() - interval '2 hours' WHERE "courseId" = $1`);
      await sql(`DELETE FROM canvas_grant WHERE "courseId" <> $1`);
      await scheduleCanvasSyncs(world.server.app);
      await synced();
      expect([(await status()).quizzes[0].problem, await stored()]).toEqual([null, WHOLE]);
    });

    it("follows no paging link or redirect of the API out of Canvas's origin", async () => {
      const other = await TestCanvas.start();
      for (const lead of [
        (response: Response) => response.set("Link", `<${other.url}/next>; rel="next"`).json([]),
        (response: Response) => response.status(302).location(`${other.url}/moved`).end(),
      ]) {
        failing(1, lead);
        await pick(CLASSIC);
        expect((await status()).quizzes).toMatchObject([
          { problem: expect.stringContaining("nowhere outside your Canvas"), quiz: null },
        ]);
      }
      await other.stop();
      expect(other.requests).toEqual([]);
    });

    it.each(["names", "redirects to"])("takes a report from a host that Canvas %s, with no token", async (how) => {
      const store = await TestCanvas.start();
      const signed = `${store.url}/files/1/download?signature=a%2Fb`;
      if (how === "names") canvas.reportUrl = signed;
      else canvas.fault = ({ path }, response) => path === "/files/1/download" && (response.redirect(signed), true);
      const headers: object[] = [];
      store.fault = (request) => void headers.push(request.headers);
      await pick(NEW);
      await store.stop();
      expect([(await status()).quizzes[0].problem, await count("response")]).toEqual([null, 12]);
      expect(store.requests).toEqual(["GET /files/1/download?signature=a%2Fb", "GET /files/1/report.csv"]);
      expect(JSON.stringify(headers)).not.toMatch(/authorization|cookie|access-/);
    });

    it("brings in a New Quiz's questions, and the other quizzes, while the file host fails", async () => {
      const store = await TestCanvas.start();
      canvas.reportUrl = `${store.url}/files/1/report.csv`;
      store.fault = (_, response) => Boolean(response.status(503).end());
      expect(await pick(CLASSIC, NEW)).toBeNull();
      await store.stop();
      expect((await status()).quizzes).toMatchObject([
        { problem: null },
        { problem: expect.stringMatching(/503.*Download the quiz's Student/), quiz: { id: expect.any(String) } },
      ]);
    });
  });

  describe("writing marks back", () => {
    it("writes an approved mark and a comment to their own attempts, once", async () => {
      await pick(CLASSIC);
      await mark("101", 3.5, { feedback: "Nearly." }, 2);
      const { quizId, revision, destination } = await marking();
      expect(destination.kind).toBe("PASSBACK");
      const request = { quizId, revision, responseIds: [responseId(await essay("103"))] };
      const { approval } = await client.mutate("suggestionsApprove", request, "approval { id }");
      await synced();
      await sync();
      expect(canvas.writes).toEqual([
        { user: "101", attempt: 2, id: String(ESSAY), score: 3.5 },
        { user: "103", attempt: 1, id: String(ESSAY), score: (await essay("103")).score },
      ]);
      expect(canvas.answer("101", ESSAY, 2).more_comments).toBe("Nearly.");
      expect(canvas.answer("103", ESSAY).more_comments).toMatch(/^This mark was suggested by software/);
      await mark("101", 4, {}, 2);
      await client.mutate("approvalUndo", { id: approval.id });
      await synced();
      expect(canvas.answer("101", ESSAY, 2)).toMatchObject({ points: 4, more_comments: "" });
      expect((await status()).quizzes[0].marks).toMatchObject({ written: 1, refused: 1, waiting: 0 });
      canvas.answer("101", ESSAY, 2).more_comments = "Written in SpeedGrader.";
      await mark("101", 2, { feedback: "Half." }, 2);
      await synced();
      expect(canvas.answer("101", ESSAY, 2).more_comments).toBe("Written in SpeedGrader.\n\nHalf.");
      await mark("101", 3, {}, 2);
      await synced();
      expect(canvas.answer("101", ESSAY, 2)).toMatchObject({ points: 3, more_comments: "Written in SpeedGrader." });
    });

    it("leaves a mark given by hand since, and takes it over", async () => {
      await pick(CLASSIC);
      Object.assign(canvas.answer("104", ESSAY), { points: 1, correct: "defined" });
      await mark("104", 4);
      await mark("105", 4);
      await synced();
      canvas.answer("105", ESSAY).points = 2;
      await sync();
      expect([canvas.answer("104", ESSAY).points, canvas.answer("105", ESSAY).points]).toEqual([1, 2]);
      expect([(await essay("104")).score, (await essay("105")).score]).toEqual([1, 2]);

      // Given here first, and by hand while the quiz was not connected.
      await pick();
      await mark("106", 4);
      Object.assign(canvas.answer("106", ESSAY), { points: 0, correct: "defined" });
      await pick(CLASSIC);
      await mark("104", 3);
      await synced();
      expect(canvas.writes.map(({ user }) => user)).toEqual(["105", "104"]);
    });

    it("sends no mark again when a spot check passes over it, and lets an undo replace no mark", async () => {
      await pick(CLASSIC);
      const { quizId } = await marking();
      const [{ responses }] = await loadSheets(world.server.app, localId("Quiz", quizId));
      const [first] = responses.toSorted((a, b) => a.draw - b.draw);
      await client.mutate("responseMark", { id: responseId(first), score: 3 });
      await synced();
      const checker = (await world.enter(`course-${courses}`, { id: "5", roles: [ROLE.instructor] })).client;
      const { task } = await checker.mutate("markingNext", { quizId, kind: "SPOT_CHECK" }, "task { taskId }");
      canvas.fault = (_, response) => Boolean(response.status(503).set("Retry-After", "0").end());
      await checker.mutate("markingSubmit", { taskId: task.taskId, score: 1 });
      await synced();
      const [given, ...copies] = await sql(
        `SELECT origin, replaces, "memberId", "createdAt", (SELECT status FROM mark_delivery WHERE "markId" = mark.id)
         FROM mark WHERE "courseId" = $1 AND "attemptId" = $2 ORDER BY id`,
        first.attemptId,
      );
      expect(copies).toEqual([{ ...given, origin: "RANDOM_PICK", replaces: null, status: "WRITTEN" }]);

      canvas.fault = null;
      await sync();
      await checker.mutate("markingUndo", { taskId: task.taskId });
      await synced();
      expect(await sql(`SELECT replaces FROM mark WHERE "courseId" = $1 AND score IS NULL`)).toEqual([
        { replaces: null },
      ]);
    });

    it("takes over a mark by hand that a file brought first, but never an old file's mark", async () => {
      await pick(CLASSIC);
      const { attemptId, questionId } = await essay("105");
      const score = async () =>
        (
          await sql(
            `SELECT score FROM response WHERE "courseId" = $1 AND "attemptId" = $2 AND "questionId" = $3`,
            attemptId,
            questionId,
          )
        )[0].score;
      const importReport = async (points: number) => {
        const report = CLASSIC_REPORT.replace(/^(Student 5,(?:[^,]*,){10})0/m, (_, start) => start + points);
        const uploadIds = [await client.upload(courseId, "Week 1 Student Analysis Report.csv", report)];
        await client.mutate("importCreate", { courseId, uploadIds, commit: true });
        await world.server.settled(courseId);
        const [{ summary }] = await sql(`SELECT summary FROM import WHERE "courseId" = $1 ORDER BY id DESC LIMIT 1`);
        expect(summary.changes.marksKept).toBe(1);
      };
      await mark("105", 4);
      await synced();
      await importReport(1);
      await sync();
      expect(await score()).toBe(4);
      canvas.answer("105", ESSAY).points = 2;
      await importReport(2);
      await sync();
      expect(await score()).toBe(2);
    });

    it("takes over a mark that stays, though no import follows", async () => {
      await pick(CLASSIC);
      await pick();
      await mark("106", 4);
      Object.assign(canvas.answer("106", ESSAY), { points: 1, correct: "defined" });
      await pick(CLASSIC);
      expect([canvas.writes, (await essay("106")).score]).toEqual([[], 1]);
    });

    it("resumes after a failure halfway, with no mark lost or written twice", async () => {
      await pick(CLASSIC);
      const users = ["103", "104", "105", "106"];
      canvas.fault = ({ method, path }, response) => {
        // Canvas carries this one out, and its reply is lost.
        if (method === "PUT" && path.endsWith("70104")) response.json = () => response.status(502).end() as any;
        else if (canvas.writes.length > 1) return Boolean(response.status(503).set("Retry-After", "0").end());
      };
      for (const user of users) await mark(user, 2);
      expect(await synced()).toMatchObject({ code: "LMS_UNREACHABLE" });
      expect((await status()).quizzes[0].marks).toMatchObject({ written: 1, waiting: 3 });
      canvas.fault = null;
      canvas.submissions = canvas.submissions.filter(({ user_id }) => user_id !== "106");
      await sync();
      expect(canvas.writes.map(({ user }) => user)).toEqual(users.slice(0, 3));
      expect((await status()).quizzes[0].marks).toMatchObject({ written: 3, missing: 1, waiting: 0 });
    });
  });
}
