import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../test/support/database.js";
import { itemwise } from "./built.js";
import type { CourseFiles, Size } from "./course-files.js";
import { expectEqual, Timings } from "./timing.js";

export const START_UP = ["`--help`", "`analyze` of one week", "`calibrate` of one week"];

/** Each file command as a process of its own, from its start to its end. */
export async function timeCommands(size: Size, { bank, weeks, essays, slides }: CourseFiles): Promise<Timings> {
  const folder = temporaryFolder();
  for (const { name, bytes } of [bank, ...weeks, essays, slides]) writeFileSync(join(folder, name), bytes);
  const term = [bank, ...weeks].map(({ name }) => name);
  const timings = new Timings();
  const time = (task: string, ...args: string[]): Promise<void> => timings.repeated(task, () => itemwise(args, folder));
  try {
    await time(START_UP[0], "--help");
    await time(START_UP[1], "analyze", weeks[0].name);
    await time(START_UP[2], "calibrate", weeks[0].name);
    await timings.repeated("`calibrate --json` of the term", async () => {
      const { students } = JSON.parse(await itemwise(["calibrate", ...term, "--json"], folder));
      expectEqual("Students", students, size.students);
    });
    await time("`analyze` of the term", "analyze", ...term);
    const exports = ["html", "csv", "xlsx", "xml", "zip"].flatMap((kind) => ["--out", `results.${kind}`]);
    await time(
      "The same with slides, essays and five exports",
      "analyze",
      ...term,
      essays.name,
      slides.name,
      ...exports,
    );
    await time("`train` on the term", "train", ...term, "--out", "model");
    await time("`analyze --model` of the bank", "analyze", bank.name, "--model", "model");
    await time("`grade` of the essays", "grade", bank.name, essays.name, "--out", "marks.csv");
  } finally {
    rmSync(folder, { recursive: true });
  }
  return timings;
}
