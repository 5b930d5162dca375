import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import type { Dataset } from "../../src/domain/dataset.js";
import { readFiles } from "../../src/formats/read-files.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { seedDemo } from "../../src/services/demo/seed.js";
import { importDataset } from "../../src/services/imports.js";
import { wordedDataset } from "../support/filled-course.js";
import { ICE_ANSWERS, iceQuiz, iceScore } from "../support/marked-class.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { adminLink, expectAccessible, loaded, useBrowser } from "./support/browser.js";

const PATIENT = { timeout: 60_000 };

const open = useBrowser();
let server: TestServer;
let demo: string;
beforeAll(async () => {
  server = await startTestServer();
  await seedDemo(server.ctx);
  demo = `/courses/${(await server.admin.query("{ courses { nodes { id } } }")).courses.nodes[0].id}`;
});
afterAll(() => server.stop());

async function courseWith(dataset: Dataset) {
  const id = await server.course();
  await importDataset(server.ctx, localId("Course", id), "Quiz", dataset);
  await server.settled(id);
  return `/courses/${id}`;
}

async function visit(page: Page, route: string) {
  const heading = await page.locator("h1").elementHandle();
  await page.goto(`${server.localUrl}/#${route}`);
  await heading!.waitForElementState("hidden");
  await loaded(page);
}

/** Reaches a control with the Tab key alone, and presses it. */
async function press(control: Locator) {
  const { keyboard } = control.page();
  for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
    expect(tabs).toBeLessThan(60);
    await keyboard.press("Tab");
  }
  await keyboard.press("Enter");
}

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name, exact: true });

it("loads its first screen with under 250 KB of compressed JavaScript", async () => {
  const page = await open(await adminLink(server, demo));
  await loaded(page);
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .filter((name) => name.endsWith(".js")),
  );
  let bytes = 0;
  for (const url of scripts) {
    const response = await fetch(url);
    const body = Buffer.from(await response.arrayBuffer());
    bytes += response.headers.has("content-encoding") ? gzipSync(body).length : body.length;
  }
  console.info(`The overview needs ${bytes} bytes of compressed JavaScript.`);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(250_000);
});

it("has no accessibility fault on any route, with its details open", { timeout: 600_000 }, async () => {
  const { course } = await server.admin.query(
    `query ($id: ID!) { course(id: $id) { questions(filter: { flagged: true }) { nodes { id } } quizzes { nodes { id } } } }`,
    { id: demo.split("/")[2] },
  );
  const question = `questions/${course.questions.nodes[0].id}`;
  const inCourse = [
    "",
    "statistics",
    "questions",
    question,
    `${question}/edit`,
    "marking",
    `marking/${course.quizzes.nodes[1].id}`,
    "build",
    "students",
    "material",
    "settings",
  ];
  const page = await open(server.localUrl);
  await expectAccessible(page);
  await page.getByLabel("Sign-in link").fill(await adminLink(server));
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Courses" }).waitFor();
  for (const route of [
    ...inCourse.map((route) => `${demo}/${route}`),
    "/tokens",
    "/models",
    "/jobs",
    "/data",
    "/explorer",
    "/nowhere",
  ]) {
    await visit(page, route);
    await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
    await expectAccessible(page);
  }
});

it("marks by keyboard with names hidden, takes a mark back, and approves the rest", async () => {
  const page = await open(
    await adminLink(server, `${await courseWith(iceQuiz(ICE_ANSWERS.map(({ text }) => text)))}/marking`),
  );
  await press(link(page, "Water"));
  const left = async () => Number(await page.locator(".stat-value").first().innerText());
  const answer = page.locator(".task:focus:not([aria-busy=true]) .answer .stem");
  const mark = async () => {
    const [text, before] = [await answer.innerText(), await left()];
    await page.keyboard.press(`${iceScore(text)}`);
    await expect.poll(left, PATIENT).toBeLessThan(before);
    return text;
  };
  const first = await mark();
  await answer.waitFor();
  expect(await page.locator(".answer strong").innerText()).toBe("A student's answer");
  await page.keyboard.press("u");
  await expect.poll(left, PATIENT).toBe(80);
  expect(await mark()).toBe(first);
  for (let marked = 0; marked < 3; marked++) await mark();

  await loaded(page);
  const awaiting = await left();
  await press(button(page, "Review and approve"));
  await press(button(page, "All"));
  await press(button(page, `Approve ${awaiting} marks`));
  await page.getByText("Every answer has its mark").waitFor();
  await press(button(page, "Undo"));
  await expect.poll(left, PATIENT).toBe(awaiting);
});

it("builds a test and exports it for Moodle", async () => {
  const page = await open(await adminLink(server, `${demo}/build`));
  await page.getByLabel("Questions", { exact: true }).fill("6");
  await expect.poll(() => page.locator("tbody tr").count(), PATIENT).toBe(6);
  const names = await page.locator("tbody a").allInnerTexts();
  await press(button(page, "Export"));
  const download = page.waitForEvent("download");
  await press(button(page, "Download"));
  const bytes = readFileSync(await (await download).path());
  const dataset = await readFiles([{ name: "test.xml", bytes }]);
  expect(dataset.questions.map(({ content }) => content.name)).toEqual(names);
});

it("shows a script in a question, an answer or a student's name as text", async () => {
  const script = `<script>window.ran = true</script><img src=x onerror="window.ran = true">`;
  const course = await courseWith(wordedDataset(script, 4, 12));
  const page = await open(await adminLink(server, `${course}/students`));
  const expectText = async (text: string) => {
    await page.getByText(`${script} ${text}`).first().waitFor();
    expect(await page.evaluate(() => ["ran" in window, document.querySelector("main script, main img")])).toEqual([
      false,
      null,
    ]);
  };
  await expectText("student 0");
  await link(page, "Questions").click();
  await expectText("question 1");
  await link(page, `${script} question 1`).click();
  await expectText("option true");
  await link(page, "Marking").click();
  await link(page, "Mark").click();
  await expectText("essay");
  await page.getByLabel("Show names").check();
  await expectText("student");
});

it("predicts as a question is typed, and loses none of it when the sign-in expires", async () => {
  const page = await open(await adminLink(server, `${demo}/questions/new`));
  const stem = "Calculate the area of a cell whose radius is \\(r = 5\\) micrometres.";
  await page.getByLabel("Type", { exact: true }).selectOption("NUMERIC");
  await page.getByLabel("Question text").fill(stem);
  await page.getByLabel("Accepted answers 1").fill("78.5");
  await page.locator(".stat-value", { hasText: "Apply" }).waitFor();
  await page.reload();
  await page.locator(".stat-value", { hasText: "Apply" }).waitFor();

  await server.ctx.db.query(`UPDATE token SET "expiresAt" = now() WHERE kind = 'SESSION'`);
  await button(page, "Save").click();
  await page.getByLabel("Sign-in link").fill(await adminLink(server));
  await page.keyboard.press("Enter");
  await link(page, "Edit").waitFor();
  await page.locator(".stem .katex").waitFor();
  expect(await page.locator("main").innerText()).toMatch(/Calculate the area of a cell[^]*78\.5/);
});

it("renews a session that is in use, and speaks the language of its link", async () => {
  const page = await open(`${await adminLink(server, `${demo}/questions`)}&locale=de_du`);
  await page.getByRole("heading", { name: "Fragen" }).waitFor();
  expect(await page.locator("html").getAttribute("lang")).toBe("de");
  await page.clock.setFixedTime(Date.now() + 5 * 3600_000);
  const renewal = page.waitForRequest((request) => request.postData()?.includes("tokenRenew") ?? false);
  await page.getByLabel("Suchen").pressSequentially("gradient");
  await renewal;
  await link(page, "Against the gradient").click();
  await page.getByRole("heading", { name: "Die Lösung ist womöglich falsch" }).waitFor();
});

it("runs an example in the explorer", async () => {
  const page = await open(await adminLink(server, "/explorer"));
  await page.getByLabel("Examples").selectOption("flagged-questions");
  await button(page, "Run").click();
  expect(await page.locator("pre").innerText()).toContain(`"code": "MISKEY"`);
});
