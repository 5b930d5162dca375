import { groupBy } from "../../domain/collections.js";
import { ResponseStatus, type QuizItem } from "../../domain/dataset.js";
import { idKey } from "../reports.js";
import { fold } from "../wording.js";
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

type Pairs = [base: number, incoming: number][];

const SAMPLE = 300;

export function pairAttempts(pool: QuestionPool, base: QuizView, incoming: QuizView): AttemptPairs {
  const held = groupBy(base.attempts, (attempt) => base.studentOf(attempt));
  const students = [...groupBy(incoming.attempts, (attempt) => incoming.studentOf(attempt))]
    .filter(([student]) => held.has(student))
    .map(([student, arrived]) => ({ held: held.get(student)!, arrived }));
  const [baseAttempts, incomingAttempts] = [base, incoming].map((view) => view.side.data.attempts);
  const pairWhere = (isSame: (a: number, b: number) => boolean, already: Pairs = []): Pairs => {
    const [usedHeld, usedArrived] = [0, 1].map((side) => new Set(already.map((pair) => pair[side])));
    const pairs = [...already];
    for (const { held, arrived } of students) {
      for (const attempt of arrived) {
        const same = usedArrived.has(attempt)
          ? undefined
          : held.find((other) => !usedHeld.has(other) && isSame(other, attempt));
        if (same === undefined) continue;
        usedHeld.add(same);
        pairs.push([same, attempt]);
      }
    }
    return pairs;
  };
  const result = (pairs: Pairs, shift: number | null, prove: boolean, disprove: boolean): AttemptPairs => {
    return {
      pairs: new Map(pairs.map(([a, b]) => [b, a])),
      shift,
      shareStudents: students.length > 0,
      prove,
      disprove,
    };
  };

  const timed = [base, incoming].every((view) =>
    view.attempts.some((at) => view.side.data.attempts[at].startedAt !== null),
  );
  if (!timed) {
    const pairs = pairWhere((a, b) => baseAttempts[a].number === incomingAttempts[b].number);
    const agree = agreement(pool, base, incoming, pairs);
    return result(pairs, null, agree === true, agree === false);
  }

  const minute = (time: number | null): number => Math.floor((time ?? NaN) / 60_000);
  const gap = (a: number, b: number): number =>
    minute(baseAttempts[a].startedAt) - minute(incomingAttempts[b].startedAt);
  const possible = students.reduce((sum, { held, arrived }) => sum + Math.min(held.length, arrived.length), 0);
  const [baseZoneless, incomingZoneless] = [base, incoming].map((view) =>
    view.attempts.some((at) => view.side.data.attempts[at].zoneless),
  );
  const gaps = students
    .slice(0, SAMPLE)
    .flatMap(({ held, arrived }) => held.slice(0, 20).flatMap((a) => arrived.slice(0, 20).map((b) => gap(a, b))));

  // A report's times are in its reader's zone, which it does not name, so all of them may be off by the same amount.
  for (const shift of new Set(baseZoneless || incomingZoneless ? [commonest(gaps), 0] : [0])) {
    let pairs = pairWhere((a, b) => gap(a, b) === shift);
    const sameClock = shift === 0 && baseZoneless === incomingZoneless;
    if (!sameClock) {
      const likeZone = shift % 15 === 0 && Math.abs(shift) <= 26 * 60;
      const agree = agreement(pool, base, incoming, pairs);
      if (!(agree === true ? likeZone || pairs.length >= 5 : agree === null && shift === 0)) continue;
      // Daylight saving time can start or end while a quiz is open.
      pairs = pairWhere((a, b) => gap(a, b) === 0 || Math.abs(gap(a, b) - shift) === 60, pairs);
    }
    pairs = pairWhere(
      (a, b) => Number.isNaN(gap(a, b)) && baseAttempts[a].number === incomingAttempts[b].number,
      pairs,
    );
    return result(pairs, pairs.length > 0 ? shift : null, pairs.length > 0 && pairs.length >= possible / 2, false);
  }
  return result([], null, false, false);
}

function commonest(gaps: number[]): number {
  const counts = [...groupBy(gaps.filter(Number.isFinite), (gap) => gap)].map(([gap, list]) => ({
    gap,
    count: list.length,
  }));
  return counts.sort((a, b) => b.count - a.count || Math.abs(a.gap) - Math.abs(b.gap))[0]?.gap ?? 0;
}

interface Cell {
  mark: number | null;
  text: string | null;
}

/**
 * Whether paired attempts hold the same responses, allowing for regrading: they must differ less than half as often as
 * two students' do. Null where they have nothing to compare.
 */
function agreement(pool: QuestionPool, base: QuizView, incoming: QuizView, pairs: Pairs): boolean | null {
  const step = Math.ceil(pairs.length / SAMPLE);
  const sample = pairs.filter((_, index) => index % step === 0);
  const [held, arrived] = [base, incoming].map((view, side) => sample.map((pair) => cellsOf(pool, view, pair[side])));
  const [paired, strangers] = [0, 1].map((rotation) => {
    let [compared, differing] = [0, 0];
    arrived.forEach((cells, index) => {
      for (const [key, cell] of cells) {
        const differs = differ(held[(index + rotation) % held.length].get(key), cell);
        if (differs !== null) compared++;
        if (differs) differing++;
      }
    });
    return differing / compared;
  });
  return Number.isNaN(paired) ? null : paired === 0 || paired <= strangers / 2;
}

function cellsOf(pool: QuestionPool, view: QuizView, attempt: number): Map<string | number, Cell> {
  const { status, score, text } = view.side.data.responses;
  const { source } = view.quiz;
  const keyOf = (item: QuizItem): string | number =>
    source === "MOODLE" ? item.slot : source === "FILE" ? idKey(item.label) : pool.current(item.question);
  const cells = new Map<string | number, Cell>();
  view.forEachResponse(attempt, (row, item) => {
    if (item === undefined) return;
    const mark = status[row] === ResponseStatus.MARKED ? score[row] / (source === "MOODLE" ? item.maxScore : 1) : null;
    cells.set(keyOf(item), { mark, text: text?.[row] ?? null });
  });
  return cells;
}

function differ(a: Cell | undefined, b: Cell): boolean | null {
  if (a === undefined) return null;
  if (a.mark !== null && b.mark !== null) return Math.abs(a.mark - b.mark) > 0.06;
  return a.text !== null && b.text !== null ? fold(a.text) !== fold(b.text) : null;
}
