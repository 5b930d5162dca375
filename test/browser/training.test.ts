import { expect, it, onTestFinished } from "vitest";
import { startTestServer } from "../support/server.js";
import { adminLink, expectAccessible, loaded, useBrowser } from "./support/browser.js";

const open = useBrowser();

it("offers training, and then gives a draft's reasons", async () => {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const courseId = await server.course();
  const lines = Array.from({ length: 40 }, (_, at) => {
    const text = at % 2 ? `Derive the rate law of reaction ${at}.` : `Name element number ${at}.`;
    return JSON.stringify({ id: `q${at}`, text, errorRate: (at % 2 ? 0.55 : 0.1) + at / 400 });
  });
  const uploadIds = [await server.admin.upload(courseId, "questions.jsonl", lines.join("\n"))];
  await server.admin.mutate("importCreate", { courseId, uploadIds, commit: true });
  const options = ["it doubles in rate", "it halves in rate", "nothing"].map((text, at) => ({ text, correct: !at }));
  const draft = { courseId, type: "SINGLE_CHOICE", text: "Derive the rate law of reaction 7. What follows?", options };
  const { question } = await server.admin.mutate("questionCreate", draft, "question { id }");
  await server.settled(courseId);

  const page = await open(await adminLink(server, `/courses/${courseId}`));
  const train = page.getByRole("button", { name: "Train now" });
  await train.click();
  await train.waitFor({ state: "hidden" });
  await server.settled(courseId);
  await page.goto(`${server.localUrl}/#/courses/${courseId}/settings`);
  await page.getByText(/The model trained on/).waitFor();

  for (const route of ["", "/edit"]) {
    await page.goto(`${server.localUrl}/#/courses/${courseId}/questions/${question.id}${route}`);
    if (route) await page.getByText(/Each level’s chance/).click();
    const reasons = page.getByRole("region", { name: "Compare it with" });
    await reasons.waitFor();
    expect(await reasons.getByRole("listitem").first().innerText()).toContain("reaction 7.");
    expect(await reasons.innerText()).toContain("“it halves in rate” is close to the key “it doubles in rate”.");
    await loaded(page);
    await expectAccessible(page);
  }
});
