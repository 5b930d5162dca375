import type { Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { localId } from "../../src/resolvers/support/ids.js";
import { student, teacher } from "../lti/support/claims.js";
import {
  addActivity,
  type AddedActivity,
  addQuestions,
  enter,
  launch,
  login,
  QUESTIONS,
  registeredLms,
} from "../lti/support/launch.js";
import { TestLms } from "../lti/support/lms.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { adminLink, expectAccessible, useBrowser } from "./support/browser.js";
import { BLOCK_THIRD_PARTY_COOKIES, takesPlainCookies } from "./support/cookies.js";
import { startProxy } from "./support/proxy.js";

const SOON = { timeout: 30_000 };
const open = useBrowser(BLOCK_THIRD_PARTY_COOKIES);
let server: TestServer;
let proxy: Awaited<ReturnType<typeof startProxy>>;
let moodle: TestLms;
let canvas: TestLms;

beforeAll(async () => {
  proxy = await startProxy();
  server = await startTestServer({ ITEMWISE_URL: proxy.url });
  proxy.target = server.localUrl;
  moodle = await registeredLms(server, "MOODLE");
  canvas = await registeredLms(server, "CANVAS");
});
beforeEach(() => {
  proxy.partitioned = true;
  canvas.storage = null;
});
afterAll(async () => {
  await server.stop();
  await Promise.all([moodle.stop(), canvas.stop(), proxy.stop()]);
});

const toolIn = (page: Page) => page.frameLocator("[name=tool]");

/** A launch in a window of its own. */
function openAlone({ lms, course, link }: AddedActivity, user = teacher, claims = {}) {
  return open(lms.pageUrl({ user, course, link, claims }).replace("/page?", "/begin?"));
}

describe("behind a path prefix, in a frame with third-party cookies blocked, a launch", () => {
  const visit = { user: teacher, course: "frames" };

  it("works with a partitioned cookie", async () => {
    const page = await open(moodle.pageUrl(visit));
    await toolIn(page).getByText("Course frames").waitFor();
    expect(page.frame("tool")!.url()).toMatch(`${proxy.url}/#/courses/`);
    expect(await takesPlainCookies(page.frame("tool")!)).toBe(false);
  });

  it.each(["post_message_forwarding", "_parent"] as const)(
    "works with no cookie at all, through the LMS's storage in %s",
    async (storage) => {
      proxy.partitioned = false;
      canvas.storage = storage;
      const page = await open(canvas.pageUrl(visit));
      await toolIn(page).getByText("Course frames").waitFor();
      expect(await page.context().cookies()).toEqual([]);
    },
  );

  it.each([null, "silent"] as const)("falls back on a new window where the storage is %s", async (storage) => {
    proxy.partitioned = false;
    canvas.storage = storage;
    const page = await open(canvas.pageUrl(visit));
    const [window] = await Promise.all([
      page.waitForEvent("popup"),
      toolIn(page).getByRole("button", { name: "Open in a new window" }).click(),
    ]);
    await window.getByText("Course frames").waitFor();
  });

  it("for Deep Linking returns from the new window to the frame, where the LMS waits", async () => {
    proxy.partitioned = false;
    const page = await open(moodle.pageUrl({ ...visit, deepLinking: true }));
    await toolIn(page).getByRole("button", { name: "Open in a new window" }).click();
    await toolIn(page).getByRole("button", { name: "Cancel" }).click();
    await toolIn(page).getByText("Nothing added").waitFor();
    expect(page.context().pages()).toHaveLength(1);
  });

  it("is refused when it began in another browser", async () => {
    canvas.storage = "_parent";
    const { claims, state } = await login(canvas, visit);
    const fields = { id_token: await canvas.sign(claims), state, lti_storage_target: "_parent" };
    const page = await open(canvas.pageUrl(visit));
    await toolIn(page).getByText("Course frames").waitFor();
    // Chromium reports a 401 on the console, which would count as a fault.
    page.context().removeAllListeners("console");
    await page.evaluate(
      ([action, fields]) => {
        const form = Object.assign(document.createElement("form"), { action, method: "post", target: "tool" });
        for (const [name, value] of Object.entries(fields))
          form.append(Object.assign(document.createElement("input"), { name, value }));
        document.body.appendChild(form).submit();
      },
      [`${proxy.url}/lti/launch`, fields] as const,
    );
    await toolIn(page).getByText("BROWSER_MISMATCH").waitFor();
  });
});

it("lets only a registered LMS frame the app", async () => {
  const policy = (await fetch(`${proxy.url}/`)).headers.get("content-security-policy")!;
  expect(/frame-ancestors ([^;]*)/.exec(policy)![1].split(" ").sort()).toEqual(
    ["'self'", moodle.url, canvas.url].sort(),
  );
});

it("takes an activity from the picker, through a student's draft and a mark by hand, to the gradebook and back", async () => {
  const course = "whole";
  const { client, courseId } = await launch(canvas, { user: teacher, course });
  await addQuestions(client, courseId);
  const picker = await open(canvas.pageUrl({ user: teacher, course, deepLinking: true }).replace("/page?", "/begin?"));
  await picker.getByRole("button", { name: "Tick all shown" }).click();
  await picker.getByLabel("Name", { exact: true }).fill("Week <b>1</b>");
  await picker.getByText("6 questions, 10 marks").waitFor();
  await expectAccessible(picker);
  await picker.getByRole("button", { name: "Add to the course" }).click();
  await picker.getByText("Added Week <b>1</b>").waitFor();
  const activity = { lms: canvas, course, link: [...canvas.services.links.values()].at(-1)! } as AddedActivity;

  const laptop = toolIn(await open(canvas.pageUrl({ ...activity, user: student(1) })));
  await laptop.getByRole("button", { name: "Begin" }).click();
  for (const option of ["Median", "Variance", "Range"]) await laptop.getByLabel(option, { exact: true }).check();
  await laptop.getByLabel("Your answer").last().fill("To balance <i>confounders</i>.");
  await laptop.getByText("All answers are saved.").waitFor();

  const phone = await openAlone(activity, student(1));
  expect(await phone.getByLabel("Your answer").last().inputValue()).toBe("To balance <i>confounders</i>.");
  expect(await phone.getByLabel("Median").isChecked()).toBe(true);
  await phone.getByLabel("Your answer").first().fill("2.5");
  await phone.getByRole("button", { name: "Submit" }).click();
  await phone.getByText("Not answered: question 3, 5.").waitFor();
  await expectAccessible(phone);
  await phone.getByRole("button", { name: "Yes, submit" }).click();
  const receipt = await phone.locator("code").innerText();
  expect(await phone.content()).not.toContain("secret");

  const page = await openAlone(activity);
  await page.getByText("1 to mark").waitFor();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Attempt 1" }).click();
  await page.getByText(receipt).waitFor();
  canvas.services.faults.push({ status: 422, body: { errors: [{ message: "This assignment is still unpublished" }] } });
  const essay = page.getByRole("region", { name: "Question 6" });
  await essay.getByLabel("Marks, out of 4").fill("3");
  await essay.getByLabel("Comment for the student").fill("Name one.");
  await essay.getByRole("button", { name: "Save the mark" }).click();
  await essay.getByText("3 of 4").waitFor();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Week <b>1</b>" }).click();
  await page.getByText("still unpublished").waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Send again" }).click();
  await page.getByText("Sent", { exact: true }).waitFor();
  expect(canvas.services.grade(activity.link, student(1)).score).toBe(7);

  await page.getByRole("button", { name: "Release the answers" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Release the answers" }).click();
  await page.getByText("Answers released").waitFor();
  const review = await openAlone(activity, student(1), {
    "https://purl.imsglobal.org/spec/lti/claim/launch_presentation": { locale: "de" },
  });
  for (const text of ["7 von 10", "Name one.", "secret reference"]) await review.getByText(text).waitFor();
  await expectAccessible(review);
});

it("keeps what is typed while the server is out of reach, and submits it when time runs out", async () => {
  const activity = await addActivity(moodle, "timed", { timeLimitMinutes: 1 }, [QUESTIONS[4]]);
  const page = await openAlone(activity, student(1));
  await page.getByRole("button", { name: "Begin" }).click();
  await page.getByRole("timer").waitFor();
  page.context().removeAllListeners("console");
  await page.route("**/graphql", (route) => route.abort());
  await page.getByLabel("Your answer").fill("normal");
  await page.getByText("Not saved yet.").waitFor();

  const ada = await enter(activity, student(1));
  const attemptId = localId("Attempt", (await ada.latest()).id);
  await server.app.db.query(`UPDATE attempt SET "startedAt" = now() - interval '52 seconds' WHERE id = $1`, [
    attemptId,
  ]);
  await page.unrouteAll();
  await page.getByText("1 of 1").waitFor();
  await expect.poll(() => moodle.services.grade(activity.link, student(1)).score, SOON).toBe(1);
});

it("lets an instructor reopen an activity for one student", async () => {
  const activity = await addActivity(moodle, "exception", { closesAt: new Date(Date.now() - 1000).toISOString() }, [
    QUESTIONS[0],
  ]);
  const ada = await enter(activity, student(1));
  expect(await ada.start()).toBe("CLOSED");
  const page = await openAlone(activity);
  await page.getByRole("button", { name: "Add an exception" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Student").selectOption({ label: student(1).name });
  await dialog.getByLabel("Closes").fill("2099-01-01T12:00");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await page.getByText("Closes: 1 Jan 2099, 12:00").waitFor();
  expect(await ada.start()).toBeUndefined();
  await page.getByRole("navigation").getByRole("link", { name: "Activities" }).click();
  await page.getByRole("button", { name: "Fetch it now" }).waitFor();
  await expectAccessible(page);
});

it("lets the admin register an LMS, allow its second deployment and disable it", async () => {
  const lms = await TestLms.start("MOODLE");
  const page = await open(await adminLink(server, "/platforms"));
  const linkFor = async (address: string) => {
    await page.getByLabel("Address of the LMS (optional)").fill(address);
    await page.getByRole("button", { name: "Make a registration link" }).click();
    return page.getByLabel("Registration link").inputValue();
  };
  expect(await (await fetch(lms.registrationUrl(await linkFor(moodle.url)))).text()).toContain(
    `This link is for the LMS at ${moodle.url}`,
  );
  const registration = await open(lms.registrationUrl(await linkFor(lms.url)));
  await expectAccessible(registration);
  const visit = { user: student(1), course: "admin", deploymentId: "2" };
  await expect(launch(lms, visit)).rejects.toThrow("UNKNOWN_DEPLOYMENT");

  await page.reload();
  const card = page.getByRole("region", { name: new URL(lms.url).host });
  await page.getByText("Register by hand").click();
  await expectAccessible(page);
  await card.getByRole("button", { name: "Allow it" }).click();
  await card.getByText("1, 2").waitFor();
  await launch(lms, visit);
  await card.getByRole("button", { name: "Disable" }).click();
  await card.getByText("Disabled").waitFor();
  await expect(launch(lms, visit)).rejects.toThrow("PLATFORM_DISABLED");
  await lms.stop();
});
