import { groupBy } from "../../domain/collections.js";
import type { DatasetAttempt } from "../../domain/dataset.js";
import { agreement, type Pairs } from "./agreement.js";
import type { QuestionPool } from "./pool.js";
import type { QuizView } from "./quiz-view.js";

/** Which attempts at two quizzes would be the same, if the quizzes are. */
export interface AttemptPairs {
  /** By incoming attempt: the base's. */
  pairs: Map<number, number>;
  /** What to add to an incoming time to get the base's, in minutes. Null where no times were paired. */
  shift: number | null;
  /** Whether any student has attempts on both sides. */
  shareStudents: boolean;
  /** The attempts show that these are two exports of one quiz. */
  prove: boolean;
  /** The same students answered differently. */
  disprove: boolean;
}

type Test = (held: DatasetAttempt, arrived: DatasetAttempt) => boolean;

/** `known` says that the two are one quiz, so that only their clocks are in question. */
export function pairAttempts(pool: QuestionPool, base: QuizView, incoming: QuizView, known: boolean): AttemptPairs {
  const shared = new SharedStudents(base, incoming);
  const result = (pairs: Pairs, shift: number | null, prove: boolean, disprove = false): AttemptPairs => {
    return {
      pairs: new Map(pairs.map(([a, b]) => [b, a])),
      shift,
      shareStudents: shared.possible > 0,
      prove,
      disprove,
    };
  };
  const byTime = (pairs: Pairs, shift: number): AttemptPairs => {
    const all = shared.pair((a, b) => Number.isNaN(gap(a, b)) && sameNumber(a, b), pairs);
    return result(all, all.length > 0 ? shift : null, all.length > 0 && all.length >= shared.possible / 2);
  };
  const sides = [base, incoming].map((view) => view.attempts.map((index) => view.side.data.attempts[index]));

  if (sides.some((attempts) => attempts.every(({ startedAt }) => startedAt === null))) {
    const pairs = shared.pair(sameNumber);
    const agree = agreement(pool, base, incoming, pairs);
    return result(pairs, null, agree === true, agree === false);
  }
  const exact = shared.pair((a, b) => !a.zoneless && !b.zoneless && gap(a, b) === 0);
  const [baseZoneless, incomingZoneless] = sides.map((attempts) => attempts.some(({ zoneless }) => zoneless));
  if (!baseZoneless && !incomingZoneless) return byTime(exact, 0);

  // A report's times are in its reader's zone, which it does not name, so all of them may be off by the same amount.
  const unsure: Test = (a, b) => a.zoneless || b.zoneless;
  for (const shift of new Set([exact.length > 0 ? 0 : shared.commonestGap(), 0])) {
    const pairs = shared.pair((a, b) => unsure(a, b) && gap(a, b) === shift, exact);
    if (shift === 0 && baseZoneless && incomingZoneless) return byTime(pairs, 0);
    const likeZone = shift % 15 === 0 && Math.abs(shift) <= 26 * 60;
    // One regraded attempt has no classmates to be compared with, but it does have the same number.
    const lenient = known && likeZone && shared.everyPair(pairs, sameNumber);
    const agree = agreement(pool, base, incoming, pairs, lenient ? 0.5 : 0);
    const fits = shift === 0 ? known || agree !== false : agree === true && (likeZone || pairs.length >= 5);
    if (!fits) continue;
    // Daylight saving time can start or end while a quiz is open.
    const near: Test = (a, b) => unsure(a, b) && (gap(a, b) === 0 || Math.abs(gap(a, b) - shift) === 60);
    return byTime(pairs.length > 1 ? shared.pair(near, pairs) : pairs, shift);
  }
  return byTime(exact, 0);
}

/** In minutes, as reports give times. NaN where either has no time. */
function gap(held: DatasetAttempt, arrived: DatasetAttempt): number {
  return Math.floor((held.startedAt ?? NaN) / 60_000) - Math.floor((arrived.startedAt ?? NaN) / 60_000);
}

function sameNumber(held: DatasetAttempt, arrived: DatasetAttempt): boolean {
  return held.number === arrived.number;
}

/** The students who have attempts on both sides. */
class SharedStudents {
  /** The most pairs that there could be. */
  readonly possible: number;
  private readonly students: { held: number[]; arrived: number[] }[];
  private readonly held: DatasetAttempt[];
  private readonly arrived: DatasetAttempt[];

  constructor(base: QuizView, incoming: QuizView) {
    const held = groupBy(base.attempts, (attempt) => base.studentOf(attempt));
    this.students = [...groupBy(incoming.attempts, (attempt) => incoming.studentOf(attempt))]
      .filter(([student]) => held.has(student))
      .map(([student, arrived]) => ({ held: held.get(student)!, arrived }));
    this.possible = this.students.reduce((sum, { held, arrived }) => sum + Math.min(held.length, arrived.length), 0);
    this.held = base.side.data.attempts;
    this.arrived = incoming.side.data.attempts;
  }

  /** `already`, and each pair of one student's other attempts that passes the test. */
  pair(isSame: Test, already: Pairs = []): Pairs {
    const [usedHeld, usedArrived] = [0, 1].map((side) => new Set(already.map((pair) => pair[side])));
    const pairs = [...already];
    for (const { held, arrived } of this.students) {
      for (const attempt of arrived) {
        if (usedArrived.has(attempt)) continue;
        const same = held.find((other) => !usedHeld.has(other) && isSame(this.held[other], this.arrived[attempt]));
        if (same === undefined) continue;
        usedHeld.add(same);
        pairs.push([same, attempt]);
      }
    }
    return pairs;
  }

  everyPair(pairs: Pairs, test: Test): boolean {
    return pairs.every(([a, b]) => test(this.held[a], this.arrived[b]));
  }

  /** Among equals, the one between attempts of the same number, and then the smallest. */
  commonestGap(): number {
    const weights = new Map<number, number>();
    for (const { held, arrived } of this.students.slice(0, 300)) {
      for (const a of held.slice(0, 20).map((index) => this.held[index])) {
        for (const b of arrived.slice(0, 20).map((index) => this.arrived[index])) {
          const minutes = gap(a, b);
          if (!Number.isNaN(minutes)) weights.set(minutes, (weights.get(minutes) ?? 0) + (sameNumber(a, b) ? 1.01 : 1));
        }
      }
    }
    return (
      [...weights].sort(([a, weightA], [b, weightB]) => weightB - weightA || Math.abs(a) - Math.abs(b))[0]?.[0] ?? 0
    );
  }
}
