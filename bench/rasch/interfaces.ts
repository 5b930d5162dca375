import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { indices } from "../../src/psychometrics/response-matrix.js";
import { median } from "../../src/psychometrics/statistics.js";
import { printTable, seconds } from "./report.js";
import { describeSize, simulateMatrix, type Size } from "./sizes.js";

/** Importing more than this into the embedded database takes minutes. */
const MOST_STORED_RESPONSES = 2_000_000;

function scoreCsv(size: Size): string {
  const { start, item, score } = simulateMatrix(size);
  const lines = [`student,${indices(size.questions).map((question) => `q${question}`)}`];
  for (let student = 0; student < size.students; student++) {
    const cells = new Array<number>(size.questions);
    for (let entry = start[student]; entry < start[student + 1]; entry++) cells[item[entry]] = score[entry];
    lines.push(`s${student},${cells}`);
  }
  return `${lines.join("\n")}\n`;
}

async function elapsed(work: () => unknown): Promise<number> {
  const before = performance.now();
  await work();
  return (performance.now() - before) / 1000;
}

/** The built command, from its start to the last byte of its JSON, with every statistic and flag. */
export async function commandSpeed(sizes: Size[]): Promise<void> {
  const main = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
  if (!existsSync(main)) throw new Error("Run `npm run build` first.");
  const folder = mkdtempSync(join(tmpdir(), "itemwise-bench-"));
  const file = join(folder, "scores.csv");
  const env = { ...process.env, ITEMWISE_ENCODER: "none" };
  const rows = [];
  try {
    for (const size of sizes) {
      writeFileSync(file, scoreCsv(size));
      const row = [describeSize(size)];
      for (const command of ["calibrate", "analyze"]) {
        const run = (): unknown =>
          execFileSync(process.execPath, [main, command, file, "--json"], {
            env,
            stdio: ["ignore", "ignore", "inherit"],
          });
        const times = [await elapsed(run)];
        while (times[0] < 2 && times.length < 3) times.push(await elapsed(run));
        row.push(seconds(median(times)));
      }
      rows.push(row);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  printTable("The whole command, in seconds", ["Students × questions", "calibrate --json", "analyze --json"], rows);
}

/** Over HTTP, on the embedded database: from the upload to the first results, and then a calibration alone. */
export async function apiSpeed(sizes: Size[]): Promise<void> {
  const { startTestServer } = await import("../../test/support/server.js");
  const server = await startTestServer();
  const { admin } = server;
  const rows = [];
  try {
    for (const size of sizes.filter((own) => own.students * (own.answered ?? own.questions) <= MOST_STORED_RESPONSES)) {
      const courseId = await server.course();
      const csv = scoreCsv(size);
      const results = async (): Promise<void> => {
        await server.settled(courseId);
        const { course } = await admin.query(
          `{ course(id: "${courseId}") { calibration { studentCount }
            questions(first: 500) { nodes { statistics { measure { logit se } infit outfit } flags { code } } } } }`,
        );
        if (course.calibration?.studentCount !== size.students) throw new Error("The course was not calibrated.");
      };
      const first = await elapsed(async () => {
        const uploadIds = [await admin.upload(courseId, "scores.csv", csv)];
        await admin.mutate("importCreate", { courseId, uploadIds, commit: true });
        await results();
      });
      await sleep(1000);
      const again = await elapsed(() => admin.mutate("calibrationStart", { courseId }).then(results));
      rows.push([describeSize(size), seconds(first), seconds(again)]);
    }
  } finally {
    await server.stop();
  }
  printTable(
    "Through the API, in seconds",
    ["Students × questions", "Upload to results", "calibrationStart to results"],
    rows,
  );
}
