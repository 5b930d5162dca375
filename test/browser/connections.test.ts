import { afterAll, beforeAll, expect, it } from "vitest";
import { teacher } from "../lti/support/claims.js";
import { launch, registeredLms, sendLaunch } from "../lti/support/launch.js";
import { startWorld, type World } from "../lms/support/world.js";
import { adminLink, expectAccessible, useBrowser } from "./support/browser.js";

let world: World;
const open = useBrowser();
beforeAll(async () => void (world = await startWorld()));
afterAll(() => world.stop());

it("connects a course to Canvas in a window of its own, and brings in the picked quizzes", async () => {
  const landing = await sendLaunch(world.lms, { user: teacher, course: "first", claims: world.claims });
  const page = await open(landing.headers.get("location")!.replace(/to=[^&]*/, "$&%2Fimport"));
  await page.getByRole("button", { name: "Connect to Canvas" }).click();
  await page.getByText("Connected as Test Teacher.").waitFor();
  await page.getByRole("button", { name: "Pick quizzes" }).click();
  await page.getByLabel("Week 1").check();
  await page.getByLabel("Week 2").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Bring these in" }).click();
  await page.getByText("does not let other tools mark").waitFor();
  await expect.poll(() => page.getByText("Not brought in yet").count(), { timeout: 60_000 }).toBe(0);
  await expectAccessible(page);
});

it("lets the Moodle plugin into a course", async () => {
  const moodle = await registeredLms(world.server, "MOODLE");
  const { client, courseId } = await launch(moodle, { user: teacher, course: "2" });
  const page = await open(await adminLink(world.server, `/courses/${courseId}/import`));
  await page.getByLabel("Allow the Moodle plugin").click();
  const query = `{ course(id: "${courseId}") { nativeQuizzes { moodle { allowed } } } }`;
  await expect
    .poll(async () => (await client.query(query)).course.nativeQuizzes.moodle, { timeout: 30_000 })
    .toEqual({ allowed: true });
  await expectAccessible(page);
  await moodle.stop();
});
