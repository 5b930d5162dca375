/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { expect, vi } from "vitest";
import { Random } from "../../src/psychometrics/random.js";
import type { Started } from "./cli.js";
import type { Client } from "./client.js";
import { simulateScores } from "./simulated-course.js";
import { evenly } from "./written-course.js";

/** Long enough for a dead process to be noticed and its job done again, on a busy machine. */
export const EVENTUALLY = { timeout: 240_000, interval: 400 };

/** A score matrix, with the figures that its course must come to. */
export function scoreSheet(students: number, questions: number) {
  const rows = simulateScores(
    new Random(1),
    students,
    evenly(questions, 2).map((difficulty) => [difficulty]),
  );
  const header = ["student", ...rows[0].map((_, at) => `q${at}`)];
  const csv = [header, ...rows.map((scores, at) => [`s${at}`, ...scores])].join("\n");
  return { csv, students, responses: students * questions, marks: rows.flat().filter(Boolean).length };
}

/** Makes a course and uploads its files. `start` then has them imported, and gives the job's id. */
export async function uploadedCourse(admin: Client, files: Record<string, string>) {
  const courseId: string = (await admin.mutate("courseCreate", { name: "Imported" }, "course { id }")).course.id;
  const uploadIds = await Promise.all(Object.entries(files).map(([name, text]) => admin.upload(courseId, name, text)));
  const start = async (): Promise<string> =>
    (await admin.mutate("importCreate", { courseId, uploadIds, commit: true }, "import { job { id } }")).import.job.id;
  return { courseId, start };
}

export async function jobOf(client: Client, id: string): Promise<any> {
  return (await client.query(`{ job(id: "${id}") { status progress error { message } createdAt finishedAt } }`)).job;
}

export async function succeeded(client: Client, id: string) {
  await vi.waitUntil(async () => (await jobOf(client, id)).finishedAt, EVENTUALLY);
  const job = await jobOf(client, id);
  expect(job).toMatchObject({ status: "SUCCEEDED", error: null });
  return job;
}

/** A process's log lines with this message. */
export function logged({ output }: Started, message: string): any[] {
  const lines = output.stderr.split("\n").filter((line) => line.includes(`"msg":"${message}"`));
  return lines.map((line) => JSON.parse(line));
}
