// One measurement, in a process of its own so that its memory is its own: measure.ts read|store FILE…
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { InputFile } from "../../src/domain/dataset.js";

export interface Measurement {
  seconds: number;
  /** The peak, above what the process held just before. */
  megabytes: number;
  responses: number;
}

async function timed(work: () => Promise<number>): Promise<Measurement> {
  const idle = process.memoryUsage.rss();
  const earlierPeak = process.resourceUsage().maxRSS;
  let peak = idle;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 10);
  const start = performance.now();
  const responses = await work();
  const seconds = (performance.now() - start) / 1000;
  clearInterval(sampler);
  // The kernel's own record also sees a peak between samples, unless an earlier one was higher.
  const { maxRSS } = process.resourceUsage();
  if (maxRSS > earlierPeak) peak = Math.max(peak, maxRSS * 1024);
  return { seconds, megabytes: (peak - idle) / 2 ** 20, responses };
}

async function read(files: InputFile[]): Promise<Measurement> {
  const { readFiles } = await import("../../src/formats/read-files.js");
  return timed(async () => (await readFiles(files)).responses.question.length);
}

/** From the first byte of the upload until the API says that the import is committed. */
async function store(files: InputFile[]): Promise<Measurement> {
  const { startTestServer } = await import("../../test/support/server.js");
  // The calibration that follows the import is cut off when the server stops, which it would log.
  const server = await startTestServer({ ITEMWISE_LOG_LEVEL: "silent" });
  const courseId = await server.course();
  const client = await server.member(courseId);
  await sleep(3000);
  const measurement = await timed(async () => {
    const uploadIds = [];
    for (const { name, bytes } of files) uploadIds.push(await client.upload(courseId, name, bytes));
    const { id } = (await client.mutate("importCreate", { courseId, uploadIds, commit: true }, "import { id }")).import;
    const query =
      "query ($id: ID!) { import(id: $id) { status error { message } summary { changes { responsesAdded } } } }";
    for (;;) {
      const { status, error, summary } = (await client.query(query, { id })).import;
      if (status === "COMMITTED") return summary.changes.responsesAdded;
      if (error) throw new Error(error.message);
      await sleep(100);
    }
  });
  await server.stop();
  return measurement;
}

const [mode, ...paths] = process.argv.slice(2);
const files = paths.map((path) => ({ name: basename(path), bytes: readFileSync(path) }));
console.log(JSON.stringify(await (mode === "read" ? read : store)(files)));
