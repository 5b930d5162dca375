import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { itemwise, moodleFixture } from "../support/cli.js";
import { temporaryFolder } from "../support/database.js";

const QUIZ = ["quiz-backup.teacher-no-users.mbz", "grades.en.csv", "responses-full.en.csv"].map(moodleFixture);
const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

function written(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

it("finds a Moodle quiz's 16 questions and 28 students, with no encoder to be had, and says so", async () => {
  const offline = { ITEMWISE_ENCODER: "", HF_HUB_OFFLINE: "1", ITEMWISE_CACHE_DIR: join(folder, "cache") };
  const { status, stdout } = await itemwise(["analyze", ...QUIZ, "--json"], offline);
  const { students, questions, warnings } = JSON.parse(stdout);
  expect({ status, students, questions: questions.length }).toEqual({ status: 0, students: 28, questions: 16 });
  expect(warnings).toContainEqual(expect.stringContaining("encoder is not available"));

  const named = (prefix: string) => questions.find(({ name }: { name: string }) => name.startsWith(prefix));
  // Seven students' essays await a mark, and each student drew one of the three random questions.
  expect([named("S12").responses, named("S01").responses]).toEqual([21, 28]);
  expect(named("P1").responses + named("P2").responses + named("P3").responses).toBe(28);
  expect(named("S11").flags).toMatchObject([{ code: "MISKEY" }]);
  for (const { difficulty } of questions) {
    expect(difficulty.low).toBeLessThan(difficulty.logit);
    expect(difficulty.high).toBeGreaterThan(difficulty.logit);
  }
  // Everyone answers this one rightly.
  expect(named("S14").difficulty).toMatchObject({
    level: 1,
    logit: Math.min(...questions.map((q: typeof questions) => q.difficulty.logit)),
  });
});

it("works on the Grades report alone, and warns of what that cannot tell", async () => {
  const { stdout } = await itemwise(["analyze", QUIZ[1]]);
  expect(stdout).toMatch(/^14 questions, 28 students/);
  expect(stdout).toMatch(/Keep in mind[^]*random/i);
});

it("learns from stated error rates, and predicts the questions that have none", async () => {
  const topics = ["cells", "atoms", "rivers", "kings", "verbs", "stars", "taxes", "bones", "poems", "angles"];
  const rated = topics.flatMap((topic) => [
    { id: `name ${topic}`, text: `Name one fact about ${topic}.`, errorRate: 0.1 },
    { id: `derive ${topic}`, text: `Derive and justify a general theory of ${topic}.`, errorRate: 0.7 },
  ]);
  const fresh = [
    { id: "easy", text: "Name one fact about music." },
    { id: "hard", text: "Derive and justify a general theory of music." },
  ];
  const file = written("bank.jsonl", [...rated, ...fresh].map((question) => JSON.stringify(question)).join("\n"));
  const [first, ...rest] = JSON.parse((await itemwise(["analyze", file, "--json"])).stdout).questions;
  const [easy, hard] = rest.slice(-2).map(({ difficulty }: typeof first) => difficulty);
  expect(first.difficulty).toMatchObject({ basis: "STATED", errorRate: 0.1 });
  expect([easy.basis, hard.basis]).toEqual(["PREDICTED", "PREDICTED"]);
  expect(easy.errorRate).toBeLessThan(0.25);
  expect(hard.errorRate).toBeGreaterThan(0.5);
});

it("prints a question's control characters as blanks", async () => {
  const file = written("escape.jsonl", JSON.stringify({ id: "q", text: "Red\u001b]0;title\u0007 text" }));
  const { stdout } = await itemwise(["analyze", file]);
  expect(stdout).toContain("text");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

it("refuses a bad file by its name, the place and the cause", async () => {
  const file = written("scores.csv", "student,q1,q2\na,1,0\nb,0,1\nc,1,1\nd,1,one\n");
  const { status, stdout, stderr } = await itemwise(["analyze", file, "--json"]);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/scores\.csv, row 5.*"one"/);
  expect((await itemwise(["analyze", "absent.csv"])).stderr).toBe("absent.csv: there is no such file.\n");
});
