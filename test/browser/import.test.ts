import { afterAll, beforeAll, expect, it } from "vitest";
import { moodleFixture } from "../support/cli.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { adminLink, expectAccessible, useBrowser } from "./support/browser.js";

const QUIZ = ["quiz-backup.teacher-no-users.mbz", "grades.en.csv", "responses-full.en.csv"].map(moodleFixture);

const open = useBrowser();
let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

it("shows each question's difficulty after a Moodle quiz is dropped into a new course", async () => {
  const page = await open(await adminLink(server));
  await expectAccessible(page);
  await page.getByRole("button", { name: "New course" }).click();
  await page.getByLabel("Name").fill("Statistics");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Import", exact: true }).click();
  await page.getByLabel("Drop files here").setInputFiles(QUIZ);
  await page.getByRole("button", { name: "Import these" }).waitFor();
  expect(await page.locator(".stats").innerText()).toMatch(/New questions\s+16/);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Import these" }).click();
  await page.getByText("Imported.").waitFor();
  await page.getByRole("link", { name: "Questions", exact: true }).click();
  await expect
    .poll(() => page.getByRole("cell", { name: "Measured" }).count(), { timeout: 30_000 })
    .toBeGreaterThan(13);
  expect(await page.locator("tbody tr").count()).toBe(16);
  await expectAccessible(page);
});
