import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { utils, write } from "@e965/xlsx";
import { Random } from "../../src/psychometrics/random.js";
import { csvFile, simulateQuiz } from "../../test/support/moodle-reports.js";
import type { Measurement } from "./measure.js";

const PARTS = ["small", "large", "formats", "matrix"];
const SLOTS = 100;

/** npm run bench -- import [small] [large] [formats] [matrix] [--json] */
export async function run(args: string[]): Promise<void> {
  const chosen = PARTS.filter((part) => args.includes(part));
  const wanted = (part: string): boolean => chosen.length === 0 || chosen.includes(part);
  const folder = mkdtempSync(join(tmpdir(), "itemwise-bench-"));
  const save = (name: string, bytes: Uint8Array): string => (
    writeFileSync(join(folder, name), bytes),
    join(folder, name)
  );
  const results: Record<string, Measurement> = {};

  function measure(name: string, mode: "read" | "store", paths: string[], responses: number): Measurement {
    const script = fileURLToPath(new URL("measure.ts", import.meta.url));
    const output = execFileSync(process.execPath, [...process.execArgv, script, mode, ...paths], { encoding: "utf8" });
    const result = (results[`${mode} ${name}`] = JSON.parse(output) as Measurement);
    if (result.responses !== responses)
      throw new Error(`${name} gave ${result.responses} responses, not ${responses}.`);
    console.log(
      `${mode.padEnd(6)}${name.padEnd(48)}${result.seconds.toFixed(2).padStart(7)} s ${result.megabytes.toFixed(0).padStart(6)} MB`,
    );
    return result;
  }
  function readAndStore(students: number): Measurement[] {
    const path = save("grades.csv", csvFile("", simulateQuiz({ students, slots: SLOTS }).grades).bytes);
    const name = `Grades, CSV, ${students.toLocaleString("en")} × ${SLOTS}`;
    return [measure(name, "read", [path], students * SLOTS), measure(name, "store", [path], students * SLOTS)];
  }
  function check(target: string, value: number, most: number): void {
    console.log(`${value < most ? "met   " : "MISSED"} ${target}: ${value.toFixed(2)}, against ${most}`);
    if (value >= most) process.exitCode = 1;
  }

  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.version}. Memory is the peak above the idle process.`,
  );
  try {
    const small = wanted("small") ? readAndStore(5000) : null;
    const large = wanted("large") ? readAndStore(50_000) : null;
    if (wanted("formats")) {
      const quiz = simulateQuiz({ students: 5000, slots: SLOTS });
      const both = [
        save("grades.csv", csvFile("", quiz.grades).bytes),
        save("responses.csv", csvFile("", quiz.responses).bytes),
      ];
      for (const mode of ["read", "store"] as const)
        measure("Grades and Responses with text, 5,000 × 100", mode, both, 500_000);
      for (const bookType of ["xlsx", "ods"] as const) {
        const book = utils.book_new(utils.aoa_to_sheet(quiz.grades));
        const path = save(`grades.${bookType}`, write(book, { bookType, type: "buffer", compression: true }));
        measure(`Grades, ${bookType}, 5,000 × 100`, "read", [path], 500_000);
      }
    }
    if (wanted("matrix"))
      measure("Score matrix, 1,000,000 × 50", "read", [writeMatrix(join(folder, "matrix.csv"))], 50_000_000);

    if (small) check("seconds to read", small[0].seconds, 2);
    if (small) check("seconds to store", small[1].seconds, 10);
    if (small && large) check("times as long to read ten times as much", large[0].seconds / small[0].seconds, 12);
    if (small && large) check("times as long to store ten times as much", large[1].seconds / small[1].seconds, 12);
    if (large) check("MB above the idle server", large[1].megabytes, 1024);
    if (args.includes("--json")) console.log(JSON.stringify(results));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function writeMatrix(path: string): string {
  const random = new Random(1);
  const row = (label: string, cell: (column: number) => string | number): string =>
    `${label},${Array.from({ length: 50 }, (_, column) => cell(column)).join()}\n`;
  writeFileSync(
    path,
    row("student", (column) => `item${column + 1}`),
  );
  for (let first = 0; first < 1_000_000; first += 10_000) {
    const rows = Array.from({ length: 10_000 }, (_, at) => row(`p${first + at}`, () => Number(random.next() < 0.6)));
    appendFileSync(path, rows.join(""));
  }
  return path;
}
