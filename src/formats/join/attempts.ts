import type { DatasetAttempt } from "../../domain/dataset.js";
import { numberAttempts } from "../reports.js";
import type { JoinContext } from "./context.js";
import type { JoinedQuiz } from "./items.js";
import type { AttemptPairs } from "./same-attempts.js";

export interface JoinedAttempts {
  /** The base's, in their places, and then the new ones. */
  attempts: DatasetAttempt[];
  /** By joined attempt: the incoming one, or -1. */
  arrived: number[];
}

export function joinAttempts(
  { base, incoming }: JoinContext,
  quizzes: JoinedQuiz[],
  paired: Map<JoinedQuiz, AttemptPairs>,
): JoinedAttempts {
  const attempts = base.data.attempts.map((attempt) => ({ ...attempt, student: base.students[attempt.student] }));
  const arrived = attempts.map(() => -1);
  quizzes.forEach((joined, quiz) => {
    const { pairs, shift } = paired.get(joined) ?? { pairs: new Map<number, number>(), shift: null };
    // Every attempt of a quiz is put on one clock: the true one where the incoming side has it, or else the base's.
    const own = joined.incoming?.attempts ?? [];
    const exact = own.every((index) => !incoming.data.attempts[index].zoneless);
    const [example] = pairs.values();
    const zoneless = example === undefined || attempts[example].zoneless;
    for (const held of exact && shift ? joined.base!.attempts.map((index) => attempts[index]) : []) {
      if (held.zoneless && held.startedAt !== null) held.startedAt -= shift! * 60_000;
    }
    for (const index of own) {
      const attempt = { ...incoming.data.attempts[index], quiz, student: joined.incoming!.studentOf(index) };
      if (!exact && shift !== null && attempt.startedAt !== null) {
        Object.assign(attempt, { startedAt: attempt.startedAt + shift * 60_000, zoneless });
      }
      const same = pairs.get(index);
      if (same === undefined) {
        attempts.push(attempt);
        arrived.push(index);
        continue;
      }
      const held = attempts[same];
      arrived[same] = index;
      held.finished ||= attempt.finished;
      held.number = Math.max(held.number, attempt.number);
      if (held.answersOnly && !attempt.answersOnly) delete held.answersOnly;
      if (held.startedAt === null || (held.zoneless && exact && attempt.startedAt !== null))
        Object.assign(held, { startedAt: attempt.startedAt, zoneless: attempt.zoneless });
    }
  });
  numberAttempts(attempts);
  return { attempts, arrived };
}
