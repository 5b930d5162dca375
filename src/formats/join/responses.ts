import { cached, groupBy } from "../../domain/collections.js";
import { ResponseStatus, type QuizItem, type ResponseTable } from "../../domain/dataset.js";
import { ResponseTableBuilder } from "../../domain/response-table.js";
import type { JoinedAttempts } from "./attempts.js";
import { ChosenOptions } from "./chosen.js";
import type { JoinContext } from "./context.js";
import type { JoinedQuiz } from "./items.js";
import type { QuizView } from "./quiz-view.js";

const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;

export interface JoinedResponses {
  /** Its `question` is an index into the pool. */
  table: ResponseTable;
  /** By row: the base's row, or -1. */
  baseRow: Int32Array;
  /** By row: the slot that it answers. */
  slot: Uint16Array;
  /** The items that have a response. */
  answered: Set<QuizItem>;
  /** The quizzes in which the incoming side has an attempt unfinished, or an answer unmarked, that the base has not. */
  behind: Set<number>;
}

interface Cell {
  /** In the pool, and the wording that the student saw. */
  question: number;
  /** The question whose options `chosen` counts. */
  source: number;
  slot: number;
  status: number;
  /** In Moodle a share of the marks, since each export has a scale of its own; elsewhere in marks. */
  mark: number;
  /** How far `mark` may be off. */
  rounding: number;
  chosen: number;
  text: string | null;
  id: string | null;
  baseRow: number;
}

export function joinResponses(
  context: JoinContext,
  quizzes: JoinedQuiz[],
  { attempts, arrived }: JoinedAttempts,
): JoinedResponses {
  const { pool, base, incoming } = context;
  const most = base.data.responses.question.length + incoming.data.responses.question.length;
  const builder = new ResponseTableBuilder();
  builder.reserve(most);
  const baseRow = new Int32Array(most);
  const slot = new Uint16Array(most);
  const answered = new Set<QuizItem>();
  const chosenOptions = new ChosenOptions(context);
  const places = new Map<JoinedQuiz, Map<number, QuizItem[]>>();
  const today = pool.questions.map((_, index) => pool.current(index));
  const lastAnsweredIn = new Int32Array(today.length).fill(-1);
  const behind = new Set<number>();
  let [length, unmarkedHere] = [0, 0];

  function cellsOf(view: QuizView, attempt: number): Cell[] {
    const { data, offset } = view.side;
    const { question, status, score, chosen, text, id } = data.responses;
    const cells: Cell[] = [];
    view.forEachResponse(attempt, (row, item) => {
      const source = question[row] + offset;
      const scale = view.quiz.source === "MOODLE" ? item?.maxScore || 1 : 1;
      const unmarked =
        item?.zeroMayBeUnmarked &&
        status[row] === MARKED &&
        score[row] === 0 &&
        pool.questions[today[source]].content.type === "ESSAY";
      cells.push({
        question: pool.resolve(source),
        source,
        slot: item?.slot ?? 0,
        status: unmarked ? AWAITING_MARK : status[row],
        mark: score[row] / scale,
        rounding: (2 * (item?.rounding ?? 0)) / scale + 1e-5,
        chosen: chosen?.[row] ?? 0,
        text: text?.[row] ?? null,
        id: id?.[row] ?? null,
        baseRow: view.side === base ? row : -1,
      });
    });
    return cells;
  }

  /** Pairs two accounts of an attempt question by question, and what is left of them slot by slot. */
  function joinCells(held: Cell[], fresh: Cell[], aligned: boolean, answersOnly: boolean[]): Cell[] {
    const byQuestion = new Map(held.map((cell) => [today[cell.question], cell]));
    const rest = fresh.filter((cell) => {
      const same = byQuestion.get(today[cell.question]);
      if (same) update(same, cell, answersOnly);
      return !(same && byQuestion.delete(today[cell.question]));
    });
    const bySlot = new Map(aligned ? [...byQuestion.values()].map((cell) => [cell.slot, cell]) : []);
    for (const cell of rest) {
      const same = bySlot.get(cell.slot);
      if (same) update(same, cell, answersOnly);
      else held.push(cell);
    }
    return held;
  }

  function update(held: Cell, fresh: Cell, [heldAnswersOnly, freshAnswersOnly]: boolean[]): void {
    // A mark is never taken back: an export that lacks it is the older one.
    if (fresh.status === MARKED) {
      const same =
        held.status === MARKED && Math.abs(held.mark - fresh.mark) <= Math.max(held.rounding, fresh.rounding);
      if (!same) Object.assign(held, { status: MARKED, mark: fresh.mark });
    } else if (held.status !== MARKED && (heldAnswersOnly || !freshAnswersOnly)) held.status = fresh.status;
    else if (fresh.status === AWAITING_MARK && !freshAnswersOnly) unmarkedHere++;
    held.text ??= fresh.text;
    held.id ??= fresh.id;
    if (held.chosen === 0 || (fresh.chosen !== 0 && held.text === null))
      Object.assign(held, { chosen: fresh.chosen, source: fresh.source });
    const earlierWording =
      today[fresh.question] === held.question &&
      fresh.question !== held.question &&
      !pool.questions[held.question].editedHere;
    if (earlierWording || pool.known(today[fresh.question]) > pool.known(today[held.question]))
      held.question = fresh.question;
  }

  attempts.forEach((attempt, index) => {
    const quiz = quizzes[attempt.quiz];
    const held = index < base.data.attempts.length ? cellsOf(quiz.base!, index) : [];
    const fresh = arrived[index] < 0 ? [] : cellsOf(quiz.incoming!, arrived[index]);
    const answersOnly = [base.data.attempts[index], incoming.data.attempts[arrived[index]]].map((side) =>
      Boolean(side?.answersOnly),
    );
    unmarkedHere = 0;
    const cells =
      held.length > 0 && fresh.length > 0
        ? joinCells(held, fresh, quiz.aligned, answersOnly)
        : held.length > 0
          ? held
          : fresh;
    const reopened = base.data.attempts[index]?.finished && incoming.data.attempts[arrived[index]]?.finished === false;
    // In Classic Quizzes an essay that seems unmarked may have been marked down to 0.
    if (reopened || (unmarkedHere > 0 && quiz.source !== "CANVAS")) behind.add(attempt.quiz);
    if (quiz.aligned) cells.sort((a, b) => a.slot - b.slot);
    const items = cached(places, quiz, () => groupBy(quiz.items, (item) => item.question));
    for (const cell of cells) {
      const own = items.get(today[cell.question]);
      const item = own && (own.length === 1 ? own[0] : (own.find(({ slot }) => slot === cell.slot) ?? own[0]));
      if (lastAnsweredIn[today[cell.question]] === index || (item?.maxScore === 0 && cell.baseRow < 0)) continue;
      lastAnsweredIn[today[cell.question]] = index;
      if (item) answered.add(item);
      const scale = quiz.source === "MOODLE" ? (item?.maxScore ?? 1) : 1;
      const score = cell.status === MARKED ? Math.round(cell.mark * scale * 1e12) / 1e12 : 0;
      // A dash is Moodle's sign for no answer, unless the marks show that the student typed it.
      const text = cell.status === BLANK && cell.text === "-" ? null : cell.text;
      const chosen = cell.status === BLANK ? 0 : chosenOptions.of(cell.question, cell.source, cell.chosen, text);
      baseRow[length] = cell.baseRow;
      slot[length++] = item?.slot ?? 0;
      builder.add(index, cell.question, cell.status, score, { text, chosen, id: cell.id });
    }
  });
  return {
    table: builder.build(attempts.length),
    baseRow: baseRow.subarray(0, length),
    slot: slot.subarray(0, length),
    answered,
    behind,
  };
}
