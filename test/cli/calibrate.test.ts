import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { expectSameFigures } from "../support/assert-figures.js";
import { itemwise } from "../support/cli.js";
import { LSAT7, LSAT7_CML } from "../support/lsat.js";
import type { ScoreRows } from "../support/score-datasets.js";

const folder = mkdtempSync(join(tmpdir(), "itemwise-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const matrix = (name: string, header: string, rows: ScoreRows) =>
  file(name, [`student,${header}`, ...rows.map((row, index) => `s${index},${row.join()}`)].join("\n"));
const lsat = matrix("lsat.csv", "a,b,c,d,e", LSAT7);

async function json(...args: string[]) {
  const { stdout, stderr } = await itemwise([...args, "--json"]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}
const difficulties = ({ items }: { items: { difficulty: number }[] }) => items.map(({ difficulty }) => difficulty);

it("calibrates a score matrix, gives `analyze` the same figures, and keeps the scale for a later quiz", async () => {
  const options = ["--method", "cml", "--for", "s0"];
  const [first, analysis] = await Promise.all([json("calibrate", lsat, ...options), json("analyze", lsat, ...options)]);
  expectSameFigures(difficulties(first), LSAT7_CML, 1e-4);
  const number = expect.any(Number);
  expect(first.items[0]).toMatchObject({ id: "a", se: number, steps: [number], infit: number, outfit: number });
  expect(first.items[0].fieldDifficulty).toMatchObject([
    { for: "s0", logit: first.items[0].difficulty - first.persons[0].eap },
  ]);
  expect(first.persons).toHaveLength(1000);
  expect(first.persons[0]).toMatchObject({ id: "s0", ability: expect.closeTo(-2.57, 2), se: expect.closeTo(1.66, 2) });

  const { itemRest, infit, fieldDifficulty, se } = first.items[0];
  expect(analysis.questions[0]).toMatchObject({ itemRest, infit, fieldDifficulty, measure: { se } });
  expect([analysis.scales, analysis.quizzes, analysis.persons]).toEqual([first.scales, first.quizzes, first.persons]);

  // On their own, the three hardest questions would be centred on 0.
  const later = matrix(
    "later.csv",
    "b,c,d",
    LSAT7.map((row) => row.slice(1, 4)),
  );
  for (const earlier of [first, analysis]) {
    const anchored = await json("calibrate", later, "--anchors", file("earlier.json", JSON.stringify(earlier)));
    expectSameFigures(difficulties(anchored), LSAT7_CML.slice(1, 4), 0.1);
    expect(anchored.scales[0].id).toBe(first.scales[0].id);
  }
});

it("prints a table, with priors and an excluded question", async () => {
  const priors = file("priors.csv", "id,mean,sd\na,1,0.01\n");
  const { stdout } = await itemwise(["calibrate", lsat, "--priors", priors, "--exclude", "e"]);
  expect(stdout).toContain("5 questions, 1,000 students, method bayes");
  expect(stdout).toMatch(/^a +1000 +\+0\.[6-9]\d .* 83% /m);
  expect(stdout).toContain("e: Excluded");
});

it.each([
  [
    ["--priors", file("bad.csv", "id,mean,sd\na,0,1\nz,0,1\n")],
    'bad.csv, row 3, column A: no question has the id "z".',
  ],
  [["--anchors", lsat], "lsat.csv: this is not the --json output"],
  [["--for", "nobody"], 'No student has the id "nobody"'],
])("refuses %j", async (args, message) => {
  expect(await itemwise(["calibrate", lsat, ...args])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
