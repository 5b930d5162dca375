import { ResponseStatus, type QuizItem } from "../../domain/dataset.js";
import { idKey } from "../reports.js";
import { fold } from "../wording.js";
import type { QuestionPool } from "./pool.js";
import type { QuizView } from "./quiz-view.js";

export type Pairs = [base: number, incoming: number][];

const SAMPLE = 300;

interface Cell {
  mark: number | null;
  text: string | null;
}

/**
 * Whether paired attempts hold the same responses, allowing for regrading: they must differ less than half as often as
 * two students' do, or in no more than the `allowed` share. Null where they have nothing to compare.
 */
export function agreement(
  pool: QuestionPool,
  base: QuizView,
  incoming: QuizView,
  pairs: Pairs,
  allowed = 0,
): boolean | null {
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
  return Number.isNaN(paired) ? null : paired <= allowed || paired <= strangers / 2;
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
