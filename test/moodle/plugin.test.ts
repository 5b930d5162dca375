/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { localId, responseId } from "../../src/resolvers/support/ids.js";
import { changeCourse } from "../../src/services/courses.js";
import { appendMarks } from "../../src/services/marks.js";
import { launchChromium } from "../browser/support/browser.js";
import { moodleFixture } from "../support/cli.js";
import { GRADES, RESPONSES } from "../support/import-files.js";
import { Client, startTestServer, type TestServer } from "../support/server.js";
import { installPlugin, moodle, runTask } from "./plugin-site.js";
import { MOODLE_URL, ready, signIn, submitForm, visit } from "./site.js";

const NOTHING = { marks: 0, questions: 0, quizzes: 0, attempts: 0, difficulties: 0, bytes: 0 };
const DENIED = "you do not currently have permissions";
const PASSWORD = `Aa1!${crypto.randomUUID()}`;
let server: TestServer;
let browser: Browser;
let page: Page;
/** The teacher's session in Itemwise, from a launch. */
let instructor: Client;
let courseId: string;
const lms: Record<string, any> = {};

const sql = <Row = any>(query: string, ...values: unknown[]) => server.ctx.db.query<Row>(query, values);
const count = async (table: string) =>
  (await sql(`SELECT count(*)::int AS n FROM ${table} WHERE "courseId" = $1`, localId("Course", courseId)))[0].n;
const essayOf = (attempt: number) => moodle("answer", attempt, lms.essay.slot);
const row = (name: string) => page.locator("#categoryquestions tbody tr", { hasText: name });
const openBank = () =>
  visit(page, `/question/edit.php?courseid=${lms.course}&cat=${lms.essay.category},${lms.essay.contextid}`);

const markCounts = async () =>
  (await instructor.query(`{ course(id: "${courseId}") { nativeQuizzes { quizzes { marks { refused } } } } }`)).course
    .nativeQuizzes.quizzes;

async function lacking(capability: string, check: () => Promise<void>) {
  await moodle("permit", lms.course, capability, false);
  await check();
  await moodle("permit", lms.course, capability, true);
}

async function sync() {
  const { did, output } = await runTask();
  expect(output).not.toMatch(/refused|error|warning|deprecated|\+\+/i);
  return did;
}

/** Follows a launch as far as its sign-in code, which the app is kept from spending. */
async function launch(tab: Page, path: string) {
  await tab.route(`${server.app.url}/graphql`, (route) => route.abort());
  const landing = tab.waitForResponse((reply) => reply.url().endsWith("/lti/launch"));
  await tab.goto(MOODLE_URL + path, { waitUntil: "commit" });
  const reply = await landing;
  if (reply.status() !== 303) throw new Error(await reply.text());
  const link = new URLSearchParams(new URL(reply.headers().location).hash.slice(1));
  await tab.waitForURL(`${server.app.url}/**`);
  const { secret } = await server.anonymous.mutate("sessionCreate", { code: link.get("sign-in") }, "secret");
  return { client: new Client(server.localUrl, secret), to: link.get("to") };
}

async function importFiles(...files: { name: string; bytes: Uint8Array }[]) {
  const uploadIds = await Promise.all(files.map(({ name, bytes }) => instructor.upload(courseId, name, bytes)));
  await instructor.mutate("importCreate", { courseId, uploadIds, commit: true });
  await server.settled(courseId);
  return (await sql("SELECT summary FROM import ORDER BY id DESC LIMIT 1"))[0].summary;
}

/** A new student takes the quiz, and leaves one essay to be marked. */
async function takeQuiz(essay: string, student?: { id: number }) {
  const attempt = await moodle("take", lms.quiz, (student ?? (await moodle("enrol", lms.course, "student"))).id, essay);
  await moodle("mark_others", attempt, lms.essay.slot);
  return attempt;
}

async function responseWith(text: string) {
  const [key] = await sql(
    `SELECT r.* FROM response r JOIN question_version v ON v.id = "versionId" WHERE text = $1 AND content->>'name' = $2`,
    text,
    lms.essay.name,
  );
  return { ...key, id: responseId(key) };
}

beforeAll(async () => {
  await installPlugin();
  server = await startTestServer();
  browser = await launchChromium();
  lms.course = await moodle("course", "Introduction to statistics");
  lms.quiz = await moodle("restore", lms.course, moodleFixture("quiz-backup.admin-with-users.mbz"));
  lms.essay = await moodle("question", lms.quiz, "essay");
  lms.teacher = await moodle("enrol", lms.course, "editingteacher", PASSWORD);
  lms.tool = await moodle("tool", lms.course, server.app.url);
  await server.admin.mutate("platformCreate", { product: "MOODLE", url: MOODLE_URL, clientId: lms.tool.clientId });
  page = await signIn(browser, lms.teacher);
  instructor = (await launch(page, `/mod/lti/launch.php?id=${lms.tool.cmid}`)).client;
  courseId = (await instructor.query("{ courses { nodes { id } } }")).courses.nodes[0].id;
  const { platforms } = await server.admin.query("{ platforms { nodes { sites { nodes { id } } } } }");
  const siteId = platforms.nodes[0].sites.nodes[0].id;
  const token = (await server.admin.mutate("tokenCreate", { name: "Moodle", siteId }, "secret")).secret;
  await moodle("configure", server.app.url, token);
}, 600_000);
afterAll(async () => {
  await browser?.close();
  await server?.stop();
});

describe("the plugin in a real Moodle", { timeout: 600_000 }, () => {
  it("sends nothing until the course has opted in there, and been allowed here", async () => {
    expect((await runTask()).did).toBeNull();
    await visit(page, `/course/view.php?id=${lms.course}`);
    await page.goto((await page.locator("a", { hasText: "Itemwise connection" }).first().getAttribute("href"))!);
    await ready(page);
    const connectionPage = page.url();
    await lacking("moodle/site:accessallgroups", async () => {
      await submitForm(page, "button:has-text('Connect this course')", {});
      await page.getByText(DENIED).first().waitFor();
    });
    expect((await runTask()).did).toBeNull();
    await page.goto(connectionPage);
    await ready(page);
    await submitForm(page, "button:has-text('Connect this course')", {});
    await runTask();
    await page.reload();
    await page.getByText("an instructor has to allow the connection").waitFor();
    expect(await count("question")).toBe(0);
    await instructor.mutate("connectorAllow", { courseId, allowed: true });
  });

  it("brings the attempts that reports have brought already, and the student who launched, only once", async () => {
    await importFiles(GRADES, RESPONSES);
    const [attempts, students] = [await count("attempt"), await count("student")];
    const student = await moodle("enrol", lms.course, "student", PASSWORD);
    await launch(await signIn(browser, student), `/mod/lti/launch.php?id=${lms.tool.cmid}`);
    lms.attempt = await takeQuiz("Chance decides who gets the treatment.", student);
    await moodle("questions", lms.course, "::Never used:: Which is robust? {=Median ~Mean ~Range}", lms.essay.category);

    expect(await sync()).toMatchObject({ quizzes: 1, marks: 0 });
    expect([await count("attempt"), await count("student"), await count("quiz")]).toEqual([
      attempts + 1,
      students + 1,
      1,
    ]);
    expect((await server.admin.query("{ courses { totalCount } }")).courses.totalCount).toBe(1);
  });

  it("changes nothing on a second run", async () => {
    const imports = await count("import");
    expect(await sync()).toEqual(NOTHING);
    expect(await count("import")).toBe(imports);
  });

  it("has sent all that Moodle's own backup of the quiz holds", async () => {
    const bytes = Buffer.from(await moodle("backup", lms.quiz), "base64");
    const { changes } = await importFiles({ name: "quiz.mbz", bytes });
    expect(Object.entries(changes).filter(([, n]) => n)).toEqual([["questionsUnchanged", expect.any(Number)]]);
  });

  it("shows each difficulty in a column that sorts, with flags and a link, even for a question never used", async () => {
    await sync();
    const { course } = await instructor.query(`{ course(id: "${courseId}") {
      questions(first: 100) { nodes { id name difficulty { level errorRate low high } } } } }`);
    const known = new Map<string, any>(course.questions.nodes.map((question: any) => [question.name, question]));
    await openBank();
    const rows = page.locator("#categoryquestions tbody tr:has(.qbank_itemwise-level)");
    // The bank ignores a click on a header until its filters have loaded, and does not report those as pending.
    await page.locator("[data-filter-type=category] .form-autocomplete-input input").waitFor({ state: "attached" });
    await ready(page);
    const sortByClick = async (direction: string) => {
      await page.locator("th.itemwisedifficulty .sorters a").click();
      await page.locator(`th.itemwisedifficulty .sorters [title="${direction}"]`).waitFor({ state: "attached" });
      await ready(page);
      return (await rows.locator(".inplaceeditable").allInnerTexts()).map((name) => known.get(name.trim()).difficulty);
    };
    const shown = await sortByClick("Ascending");
    if (process.env.SCREENSHOT) {
      await page.setViewportSize({ width: 2000, height: 2400 });
      await page.locator("#categoryquestions").screenshot({ path: process.env.SCREENSHOT });
    }
    expect(shown.length).toBeGreaterThan(10);
    expect(shown).toEqual(shown.toSorted((a, b) => a.errorRate - b.errorRate));
    expect(await rows.locator("td.itemwisedifficulty").allInnerTexts()).toEqual(
      shown.map(({ level, high }) =>
        expect.stringMatching(`^${level} [^]* to ${high.toFixed(1).replace("-0.0", "0.0")}\\)`),
      ),
    );
    expect(await row("Never used").innerText()).toMatch(/No evidence yet|Predicted/);
    await page.getByText("Check the key").first().waitFor();
    const rates = (difficulties: any[]) => difficulties.map(({ errorRate }) => errorRate);
    expect(rates(await sortByClick("Descending"))).toEqual(rates(shown).toReversed());

    const link = new URL((await row("Never used").locator(".qbank_itemwise-level").getAttribute("href"))!);
    const { to } = await launch(page, link.pathname + link.search);
    expect(to).toBe(`/courses/${courseId}/questions/${known.get("Never used").id}`);
  });

  it("shows the column, its links and the connection page only to those with the capability", async () => {
    await openBank();
    const link = new URL((await row("Never used").locator(".qbank_itemwise-level").getAttribute("href"))!);
    await lacking("qbank/itemwise:view", async () => {
      await openBank();
      expect([await row("Never used").count(), await page.locator(".itemwisedifficulty").count()]).toEqual([1, 0]);
      await visit(page, link.pathname + link.search);
      await page.getByText(DENIED).first().waitFor();
    });
    await lacking("qbank/itemwise:manage", async () => {
      await visit(page, `/course/view.php?id=${lms.course}`);
      expect(await page.locator("a", { hasText: "Itemwise connection" }).count()).toBe(0);
      await visit(page, `/question/bank/itemwise/course.php?id=${lms.course}`);
      await page.getByText(DENIED).first().waitFor();
    });
  });

  it("writes an approved mark to the attempt and the gradebook once, and takes it back when that is undone", async () => {
    const { id } = await responseWith("Chance decides who gets the treatment.");
    const { course } = await instructor.query(`{ course(id: "${courseId}") { quizzes { nodes { id } } } }`);
    const quizId = course.quizzes.nodes[0].id;
    const { marking } = await instructor.query(`{ marking(quizId: "${quizId}") { revision destination { kind } } }`);
    expect(marking.destination.kind).toBe("PASSBACK");
    expect(await essayOf(lms.attempt)).toMatchObject({ share: null, gradebook: null, events: 0 });
    const request = { quizId, revision: marking.revision, responseIds: [id] };
    const { approval } = await instructor.mutate("suggestionsApprove", request, "approval { id }");
    const { score, maxScore } = await responseWith("Chance decides who gets the treatment.");

    expect(await sync()).toMatchObject({ marks: 1, attempts: 0 });
    const written = await essayOf(lms.attempt);
    expect(written).toMatchObject({ share: expect.closeTo(score / maxScore, 6), markedBy: lms.teacher.id, events: 1 });
    expect(written.gradebook).toBeCloseTo(written.total, 3);
    expect(written.comment).toContain("suggested by software");
    // As if the report had been lost on its way.
    await sql("DELETE FROM mark_delivery");
    expect(await sync()).toMatchObject({ marks: 1, attempts: 0 });
    expect(await sync()).toMatchObject({ marks: 0, bytes: 0 });
    expect(await essayOf(lms.attempt)).toEqual(written);

    await instructor.mutate("approvalUndo", { id: approval.id });
    await sync();
    expect(await essayOf(lms.attempt)).toMatchObject({ share: null, gradebook: null, comment: "" });
  });

  it("never writes over a mark given by hand since, which becomes the mark here too", async () => {
    const texts = ["Marked by hand first.", "Marked by hand afterwards."];
    const attempts = [await takeQuiz(texts[0]), await takeQuiz(texts[1])];
    expect(await sync()).toMatchObject({ attempts: 2, questions: 0 });
    await moodle("mark", attempts[0], lms.essay.slot, 0.25);
    for (const text of texts) {
      const { id, maxScore } = await responseWith(text);
      await instructor.mutate("responseMark", { id, score: maxScore, feedback: "a <b> & c" });
    }
    await sync();
    expect(await essayOf(attempts[0])).toMatchObject({ share: 0.25, comment: "By hand" });
    const written = await essayOf(attempts[1]);
    expect(written).toMatchObject({ share: 1, comment: "a &lt;b&gt; &amp; c" });
    expect(written.gradebook).toBeCloseTo(written.total, 3);

    await moodle("mark", attempts[1], lms.essay.slot, 0.5);
    await sync();
    expect(await sync()).toMatchObject({ marks: 0, bytes: 0 });
    expect((await essayOf(attempts[1])).share).toBe(0.5);
    const ours = await Promise.all(texts.map(responseWith));
    expect(ours.map(({ score, maxScore }) => score / maxScore)).toEqual([0.25, 0.5]);

    await instructor.mutate("responseMark", { id: ours[0].id, score: 0 });
    await sync();
    expect((await essayOf(attempts[0])).share).toBe(0);
  });

  it("takes its own comment away with the mark that it explained, and leaves a teacher's", async () => {
    const attempt = await takeQuiz("Commented on twice.");
    await sync();
    const { id, attemptId, questionId } = await responseWith("Commented on twice.");
    const commentAfter = async (mark: object) => {
      await instructor.mutate("responseMark", { id, ...mark });
      await sync();
      return (await essayOf(attempt)).comment;
    };
    expect(await commentAfter({ score: 0, feedback: "Wrong." })).toBe("Wrong.");
    const course = localId("Course", courseId);
    const withdrawal = { attemptId, questionId, score: null, origin: "INSTRUCTOR_PICK" as const };
    await changeCourse(server.ctx, course, "MARK", () => appendMarks(server.ctx, course, [withdrawal]));
    await sync();
    expect(await essayOf(attempt)).toMatchObject({ share: null, comment: "" });

    await moodle("mark", attempt, lms.essay.slot, 0.5);
    await sync();
    expect(await commentAfter({ score: 0, feedback: "Still wrong." })).toBe("<div>By hand</div>Still wrong.");
    expect(await commentAfter({ score: 1 })).toBe("By hand");
  });

  it("writes a mark only for a student of the marker's own group, where groups are separate", async () => {
    const [own, other] = [await moodle("enrol", lms.course, "student"), await moodle("enrol", lms.course, "student")];
    const texts = ["In the marker's group.", "In another group."];
    const attempts = [await takeQuiz(texts[0], own), await takeQuiz(texts[1], other)];
    const shares = async () => [(await essayOf(attempts[0])).share, (await essayOf(attempts[1])).share];
    await moodle("group", lms.course, lms.teacher.id, own.id);
    await moodle("group", lms.course, other.id);
    await moodle("separate_groups", lms.quiz, true);
    await sync();
    await lacking("moodle/site:accessallgroups", async () => {
      for (const text of texts)
        await instructor.mutate("responseMark", { id: (await responseWith(text)).id, score: 0 });
      await sync();
      expect([await shares(), await markCounts()]).toEqual([[0, null], [{ marks: { refused: 1 } }]]);
    });
    await instructor.mutate("connectionSync", { courseId });
    await sync();
    expect([await shares(), await markCounts()]).toEqual([[0, 0], [{ marks: { refused: 0 } }]]);
    await moodle("separate_groups", lms.quiz, false);
  });

  it("keeps a later mark by hand that only confirms the one before it", async () => {
    const attempt = await takeQuiz("Confirmed by hand.");
    await sync();
    const { id, maxScore } = await responseWith("Confirmed by hand.");
    await instructor.mutate("responseMark", { id, score: maxScore });
    await sync();
    await instructor.mutate("responseMark", { id, score: 0 });
    await moodle("mark", attempt, lms.essay.slot, 1);
    await sync();
    expect([(await essayOf(attempt)).share, (await responseWith("Confirmed by hand.")).score]).toEqual([1, maxScore]);
  });

  it("keeps a question's history when it is edited", async () => {
    const { name } = await moodle("question", lms.quiz, "truefalse");
    const question = async () => {
      const { course } = await instructor.query(`{ course(id: "${courseId}") {
        questions(first: 100) { nodes { id name text responses { totalCount } difficulty { logit } } } } }`);
      return course.questions.nodes.find((each: any) => each.name.startsWith(name));
    };
    const [before, questions] = [await question(), await count("question")];
    const edit = async (fields: object) => {
      await moodle("edit_true_false", (await moodle("question", lms.quiz, "truefalse")).id, fields);
      expect(await sync()).toMatchObject({ questions: 1, attempts: 0 });
    };
    await edit({ name: `${name}, renamed` });
    await openBank();
    expect(await row(", renamed").innerText()).toMatch(/From \d\d responses/);
    await edit({ questiontext: { text: "In quite other words, which is it?", format: 1 } });
    expect(await question()).toMatchObject({
      id: before.id,
      text: "In quite other words, which is it?",
      responses: before.responses,
      difficulty: { logit: expect.closeTo(before.difficulty.logit, 0) },
    });
    expect(await count("question")).toBe(questions);
  });

  it("keeps the column while Itemwise does not answer", async () => {
    await moodle("address", `${server.app.url}/healthz/gone`);
    expect((await runTask()).output).toMatch(/refused|could not be reached/);
    await openBank();
    expect(await page.locator(".qbank_itemwise-level").count()).toBeGreaterThan(10);
    await moodle("address", server.app.url);
  });

  it("takes only an HTTPS or a loopback address", async () => {
    const good = ["", "https://itemwise.invalid", "http://localhost:4000", "http://127.0.0.2/itemwise"];
    const bad = [
      "http://itemwise.invalid",
      "itemwise.invalid",
      "http://127.0.0.1.invalid",
      "http://localhost@a.invalid",
    ];
    expect(await moodle("accepts", ...good, ...bad)).toEqual([...good.map(() => true), ...bad.map(() => false)]);
    // Without a scheme, curl would use HTTP.
    await moodle("address", new URL(server.app.url).host);
    expect((await runTask()).output).toContain("must begin with https://");
    await moodle("address", server.app.url);
  });

  it("refuses the mark of someone who may no longer grade in Moodle", async () => {
    const { id } = await responseWith("Chance decides who gets the treatment.");
    await instructor.mutate("responseMark", { id, score: 0 });
    await moodle("unenrol", lms.course, lms.teacher.id);
    await sync();
    expect((await essayOf(lms.attempt)).share).toBeNull();
    expect(await markCounts()).toEqual([{ marks: { refused: 1 } }]);
  });

  it("answers to Moodle's privacy API", async () => {
    expect(await moodle("privacy", lms.teacher.id)).toEqual({ compliant: true, unnamed: [], contexts: [1, 0] });
  });

  it("goes on to the other courses when one fails", async () => {
    await moodle("opt_in", await moodle("course", "Second"));
    await moodle("opt_in", await moodle("course", "Third"));
    let requests = 0;
    const gateway = createServer(async (request, response) => {
      const body = await buffer(request);
      if (requests++ === 0) return void response.writeHead(504).end();
      const headers = {
        authorization: request.headers.authorization!,
        "content-type": request.headers["content-type"]!,
      };
      const reply = await fetch(server.localUrl + request.url!, { method: "POST", headers, body });
      response.writeHead(reply.status).end(await reply.text());
    });
    await once(gateway.listen(0, "127.0.0.1"), "listening");
    await moodle("address", `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`);
    const { output, failed } = await runTask();
    gateway.close();
    await moodle("address", server.app.url);
    expect(output).toContain("HTTP 504");
    expect([output.match(/\{"marks"/g)?.length, failed]).toEqual([2, false]);
  });
});
