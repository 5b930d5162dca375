import { createHash } from "node:crypto";
import type { DatasetAttempt, StudentAlias } from "../domain/dataset.js";
import { groupBy } from "../domain/collections.js";

/** Reports do not name their quiz, but an LMS names the file after it. */
export function nameAfterFile(file: string): { name: string; namedAfterFile: true } {
  const name = file.replace(/^.*[/\\]/, "").replace(/\.\w{2,5}(?=$| \(sheet)/, "");
  return { name, namedAfterFile: true };
}

/** For a row that does not say whose it is: the same row in another export finds the same student, and no other does. */
export function anonymousAlias(...facts: (string | number)[]): StudentAlias {
  return { kind: "FILE_ID", value: `anonymous:${digest(facts)}` };
}

export function digest(facts: unknown): string {
  return createHash("sha256").update(JSON.stringify(facts)).digest("base64url").slice(0, 20);
}

/** Numbers each student's attempts at each quiz in order of time, keeping any gaps in the numbers that they have. */
export function numberAttempts(attempts: DatasetAttempt[]): void {
  const quizzes = attempts.reduce((count, { quiz }) => Math.max(count, quiz + 1), 0);
  for (const list of groupBy(attempts, ({ quiz, student }) => student * quizzes + quiz).values()) {
    if (list.length === 1) continue;
    const timed = list.every((attempt) => attempt.startedAt !== null);
    list.sort((a, b) => (timed ? a.startedAt! - b.startedAt! : 0) || a.number - b.number);
    for (let at = 1; at < list.length; at++) list[at].number = Math.max(list[at].number, list[at - 1].number + 1);
  }
}

/** People type an id as "ann", "Ann" or "ANN". In one that a program made, such as "aB3x", case matters. */
export function idKey(id: string): string {
  const lower = id.toLowerCase();
  if (lower === id) return id;
  return /\p{Ll}\p{N}*\p{Lu}/u.test(id) ? id : lower;
}
