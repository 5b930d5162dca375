import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, expect, it } from "vitest";
import { checkOut } from "../../src/cli/out.js";
import { itemwise, moodleFixture } from "../support/cli.js";
import { read } from "./questions/support.js";

const folder = mkdtempSync(join(tmpdir(), "itemwise-out-"));
afterAll(() => rmSync(folder, { recursive: true }));

it("analyze --out writes the figures that it prints, in every format", async () => {
  const [csv, html, xml, zip] = ["r.csv", "r.html", "q.xml", "q.zip"].map((name) => join(folder, name));
  const out = [csv, html, xml, zip].flatMap((path) => ["--out", path]);
  const { stdout, stderr } = await itemwise([
    "analyze",
    moodleFixture("quiz-backup.admin-with-users.mbz"),
    "--json",
    ...out,
  ]);
  const printed: { name: string; bloom: { process: string }; difficulty: { logit: number; level: number } }[] =
    JSON.parse(stdout).questions;

  const rows = Papa.parse<Record<string, string>>(readFileSync(csv, "utf8"), {
    header: true,
    skipEmptyLines: true,
  }).data;
  expect(rows.map((row) => Number(row.Logit))).toEqual(
    printed.map(({ difficulty }) => expect.closeTo(difficulty.logit, 3)),
  );
  expect(rows.map((row) => row["Bloom process"].toUpperCase())).toEqual(printed.map(({ bloom }) => bloom.process));
  expect(readFileSync(html, "utf8")).toContain("<h1>Midterm quiz</h1>");
  expect(readFileSync(html, "utf8")).not.toContain(moodleFixture(""));
  const [moodle, canvas] = await Promise.all([xml, zip].map((path) => read(readFileSync(path))));
  for (const { questions, images } of [moodle, canvas]) {
    expect(questions.map(({ id, known }) => [id, known?.level])).toEqual(
      printed.map(({ name, difficulty }) => [name, difficulty.level]),
    );
    expect(images).toHaveLength(1);
  }
  expect(canvas.quizzes[0].items.map((item) => item.slot).slice(-4)).toEqual([13, 14, 14, 14]);
  expect(stderr).toContain("Canvas has no partial credit");
});

it("--out refuses an unknown kind, a missing folder, and a file that is being analysed", async () => {
  const input = join(folder, "grades.csv");
  writeFileSync(input, "kept");
  await expect(checkOut([join(folder, "r.pdf")], [])).rejects.toThrow("Cannot tell what to write");
  await expect(checkOut([join(folder, "none", "r.csv")], [])).rejects.toThrow("its folder does not exist");
  await expect(checkOut([`${folder}/./grades.csv`], [input])).rejects.toThrow("would be overwritten");
});
