import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { launchChromium } from "../browser/support/browser.js";
import { BLOCK_THIRD_PARTY_COOKIES, takesPlainCookies } from "../browser/support/cookies.js";
import { addQuestions, QUESTIONS, registrationLink } from "../lti/support/launch.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { ADMIN, createAccount, createCourse, enrol, ready, signIn, submitForm, visit } from "./site.js";

const SOON = { timeout: 90_000, interval: 2000 };
const run = Date.now().toString(36);
let server: TestServer;
let browser: Browser;
let admin: Page;
let teacher: Page;
let student: Page;
let course: string;
let toolType: string;
let activityPath: string;

beforeAll(async () => {
  // Another address than Moodle's, so that the frame is cross-site.
  const { HOST = "127.0.0.2", PORT = "0", ITEMWISE_URL = "" } = process.env;
  server = await startTestServer({ HOST, PORT, ITEMWISE_URL });
  browser = await launchChromium(BLOCK_THIRD_PARTY_COOKIES);
  admin = await signIn(browser, ADMIN);
  course = await createCourse(admin, `Itemwise ${run}`);
  const accounts = [await createAccount(admin, `teacher${run}`), await createAccount(admin, `student${run}`)];
  await enrol(admin, course, accounts[0], "Teacher");
  await enrol(admin, course, accounts[1], "Student");
  [teacher, student] = [await signIn(browser, accounts[0]), await signIn(browser, accounts[1])];
});
afterAll(async () => {
  await browser?.close();
  await server?.stop();
});

async function launch(page: Page) {
  await visit(page, activityPath);
  return page.frameLocator("#contentframe");
}

async function gradeInMoodle() {
  await visit(student, `/grade/report/user/index.php?id=${course}`);
  return student.locator("tr", { hasText: "Week 1" }).locator(".column-grade").innerText();
}

describe("a real Moodle", () => {
  it("registers the tool from a link, by the steps on the last page", async () => {
    await visit(admin, "/mod/lti/toolconfigure.php");
    await admin.locator("#tool-url").fill(await registrationLink(server));
    await admin.getByRole("button", { name: "Add LTI Advantage" }).click();
    const frame = admin.frameLocator("#external-registration-container iframe");
    // Moodle offers to update the tool of an earlier run.
    const [asNew, close] = [
      frame.getByText("Register as a new external tool"),
      frame.getByRole("button", { name: "Close and continue" }),
    ];
    await asNew.or(close).waitFor();
    if (await asNew.isVisible()) await asNew.click();
    await close.click();

    const [{ clientId }] = (await server.admin.query("{ platforms { nodes { clientId } } }")).platforms.nodes;
    const card = admin.locator(`.tool-card[data-clientid="${clientId}"]`);
    toolType = (await card.getAttribute("data-type-id"))!;
    await ready(admin);
    await card.getByText("Activate").click();
    await card.getByText("Activate").waitFor({ state: "hidden" });
    await card.locator("a.edit").click();
    await admin
      .getByLabel("Tool configuration usage", { exact: true })
      .selectOption({ label: "Show in activity chooser and as a preconfigured tool" });
    await ready(admin);
    await submitForm(admin, "#id_submitbutton", {});
  });

  it("takes an activity that a teacher picks from the bank", async () => {
    await visit(teacher, `/course/modedit.php?add=lti&course=${course}&section=1&typeid=${toolType}`);
    await teacher.getByRole("button", { name: "Select content" }).click();
    const picker = teacher.frameLocator(".modal iframe");
    await picker.getByText("No questions to choose from").waitFor();
    const [{ id }] = (await server.admin.query("{ courses { nodes { id } } }")).courses.nodes;
    // A total of 2.5, which Moodle's form would refuse as a maximum.
    await addQuestions(server.admin, id, [QUESTIONS[0], { ...QUESTIONS[5], maxScore: 1.5 }]);
    await picker.getByLabel("Search").fill("e");
    await picker.getByLabel("Which average").check();
    await picker.getByLabel("Why do experiments").check();
    await picker.getByLabel("Name", { exact: true }).fill("Week 1");
    await picker.getByRole("button", { name: "Add to the course" }).click();
    await teacher.getByText("Content selected").waitFor();
    await teacher.locator(".modal iframe").waitFor({ state: "hidden" });
    await submitForm(teacher, "#id_submitbutton", {});
    activityPath = `/mod/lti/view.php${new URL(teacher.url()).search}`;
    await teacher.frameLocator("#contentframe").getByText("Nobody has opened it yet").waitFor();
  });

  it("gives its roster", async () => {
    const query = "{ courses { nodes { students { nodes { name } } } } }";
    await expect
      .poll(async () => (await server.admin.query(query)).courses.nodes[0].students.nodes, SOON)
      .toEqual([{ name: `Test student${run}` }]);
  });

  it("launches a student in a cross-site frame with third-party cookies blocked, who answers", async () => {
    const tool = await launch(student);
    await tool.getByRole("button", { name: "Begin" }).click();
    await tool.getByLabel("Median").check();
    expect(await takesPlainCookies(student.frames().find((frame) => frame.url().startsWith(server.app.url))!)).toBe(
      false,
    );
    await tool.getByLabel("Your answer").fill("To balance confounders.");
    await tool.getByRole("button", { name: "Submit" }).click();
    await tool.getByRole("button", { name: "Yes, submit" }).click();
    await tool.getByText("Receipt").waitFor();
    expect(await gradeInMoodle()).toBe("-");
  });

  it("shows the teacher's mark in its gradebook, and then the correction", async () => {
    const tool = await launch(teacher);
    await tool.getByRole("link", { name: "Attempt 1" }).click();
    const essay = tool.getByRole("region", { name: "Question 2" });
    for (const [marks, grade] of [
      ["1", "80.00"],
      ["0.5", "60.00"],
    ]) {
      await essay.getByLabel("Marks, out of 1.5").fill(marks);
      await essay.getByRole("button", { name: "Save the mark" }).click();
      await expect.poll(gradeInMoodle, SOON).toBe(grade);
    }
  });

  it("answers a score that is sent twice in a way that Itemwise reads as delivered", async () => {
    await server.app.db.query(`UPDATE participant SET status = 'FAILED'`);
    const tool = await launch(teacher);
    await tool.getByRole("button", { name: "Send all again" }).click();
    await tool.getByText("Sent", { exact: true }).waitFor();
  });
});
