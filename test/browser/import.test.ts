import { afterAll, beforeAll, expect, it } from "vitest";
import { moodleFixture } from "../support/cli.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { adminLink, expectAccessible, useBrowser } from "./support/browser.js";

const QUIZ = ["quiz-backup.teacher-no-users.mbz", "grades.en.csv", "responses-full.en.csv"].map(moodleFixture);

const open = useBrowser();
let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

it(
  "imports a Moodle quiz, finds its wrong key, corrects it and shows the new figures",
  { timeout: 400_000 },
  async () => {
    const page = await open(await adminLink(server));
    await expectAccessible(page);
    await page.getByRole("button", { name: "New course" }).click();
    await page.getByLabel("Name").fill("Statistics");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Where the files are" }).waitFor();
    await expectAccessible(page);
    await page.getByRole("link", { name: "Import files" }).click();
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

    await page.getByRole("link", { name: "Overview" }).click();
    await page.getByRole("link", { name: "The key may be wrong" }).press("Enter", { timeout: 90_000 });
    const expected = async () =>
      Number(/about (\d+)%/.exec(await page.getByText("Your class can expect").innerText())![1]);
    const before = await expected();

    await page.getByRole("button", { name: /^Make . the key$/ }).press("Enter");
    await page.getByText(/\d+ marks go up/).waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save and rescore" }).press("Enter");
    await page.getByRole("dialog", { name: "The key is corrected" }).getByText("Moodle").first().waitFor();
    await page.keyboard.press("Escape");
    await expect.poll(expected, { timeout: 90_000 }).toBeGreaterThan(before + 20);
    expect(await page.getByRole("heading", { name: "The key may be wrong" }).count()).toBe(0);
  },
);
