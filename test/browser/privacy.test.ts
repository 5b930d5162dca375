import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import { student } from "../lti/support/claims.js";
import { addActivity, enter, registeredLms, sendLaunch } from "../lti/support/launch.js";
import type { TestLms } from "../lti/support/lms.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { adminLink, expectAccessible, useBrowser } from "./support/browser.js";

const ESSAY = {
  type: "ESSAY",
  text: "Why do experiments randomise?",
  referenceAnswers: ["To balance confounders."],
  maxScore: 4,
};

const open = useBrowser();
let server: TestServer;
let lms: TestLms;
beforeAll(async () => {
  server = await startTestServer();
  lms = await registeredLms(server, "MOODLE");
});
afterAll(async () => {
  await server.stop();
  await lms.stop();
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function answered(course: string) {
  const activity = await addActivity(lms, course, {}, [ESSAY]);
  await (await enter(activity, student(1))).answer("So that the groups differ only by chance.");
  const { quiz } = (await activity.instructor.query(`{ activity(id: "${activity.id}") { quiz { id } } }`)).activity;
  return { ...activity, quizId: quiz.id as string };
}

it("tells a student of a suggested mark, and takes their request to the instructor and the reply back", async () => {
  const { instructor, quizId, courseId, course, link } = await answered("review");
  const { marking } = await instructor.query(`{ marking(quizId: "${quizId}") { revision } }`);
  await instructor.mutate("suggestionsApprove", { quizId, ...marking, scope: "ALL" });

  const own = await open((await sendLaunch(lms, { user: student(1), course, link })).headers.get("location")!);
  await own.getByText("The mark for this answer was suggested by software").waitFor();
  await expectAccessible(own);
  await button(own, "Ask for a review").click();
  await own.getByLabel("Your reason").fill("It means the <b>same</b>.");
  await button(own, "Send").click();
  await own.getByText("You have asked for a review").waitFor();

  const staff = await open(await adminLink(server, `/courses/${courseId}`));
  await staff.getByRole("link", { name: "Reviews (1)" }).click();
  await staff.getByText("It means the <b>same</b>.").waitFor();
  await expectAccessible(staff);
  await staff.getByLabel("Marks, out of 4").fill("3.5");
  await staff.getByLabel("Your reply").fill("So it does.");
  await button(staff, "Send the reply").click();
  await staff.getByText("No requests here").waitFor();

  await own.reload();
  await own.getByText("So it does.").waitFor();
  expect(await own.locator("main").innerText()).toContain("3.5");
  await own.getByRole("link", { name: "What Itemwise stores about you" }).click();
  await own.getByText("Attempts with their times").waitFor();
  await expectAccessible(own);
});

it("lets the admin switch names and suggestions off, shows who saw what, undoes an approval and marks by hand", async () => {
  const { instructor, quizId, courseId } = await answered("by hand");
  const { marking } = await instructor.query(`{ marking(quizId: "${quizId}") { revision } }`);
  await instructor.mutate("suggestionsApprove", { quizId, ...marking, scope: "ALL" });
  const page = await open(await adminLink(server, "/privacy"), { locale: "de-DE" });
  await page.getByLabel("Namen von Personen speichern").uncheck();
  await page.getByLabel("Bewertungen für Freitextantworten vorschlagen").uncheck();
  await page.getByLabel("so viele Tage").fill("400");
  await button(page, "Speichern").click();
  await page.getByRole("dialog").getByText("Alle gespeicherten Namen werden entfernt").waitFor();
  await button(page, "Löschen").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await expectAccessible(page);
  expect(await server.admin.query("{ privacy { keepNames suggestMarks retentionDays } }")).toEqual({
    privacy: { keepNames: false, suggestMarks: false, retentionDays: 400 },
  });

  await page.goto(`${server.localUrl}/#/courses/${courseId}/marking/${quizId}`);
  await page.getByText("Alle Antworten sind bewertet").waitFor();
  await button(page, "Rückgängig").click();
  await page.getByLabel("Punkte, von 4").fill("4");
  await expectAccessible(page);
  await button(page, "Bewertung speichern").click();
  await page.getByText("Alle Antworten sind bewertet").waitFor();
  await page.getByRole("link", { name: "Datenschutz" }).click();
  await page
    .getByRole("row", { name: /Administration Angesehen Antworten und Bewertungen/ })
    .first()
    .waitFor();
  await expectAccessible(page);
});
