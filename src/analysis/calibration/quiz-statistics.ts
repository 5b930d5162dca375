import type { InformationPoint, QuestionStatistics, QuizStatistics } from "../../domain/calibration.js";
import { groupBy } from "../../domain/collections.js";
import { type Dataset, type QuizItem, ResponseStatus } from "../../domain/dataset.js";
import { bucketed } from "../../psychometrics/response-matrix.js";
import type { CountedAttempts } from "./counted-attempts.js";
import { informationCurve } from "./information-curve.js";

/** Alpha is taken over slots, so that a quiz with random questions has one too. */
export function quizStatistics(
  dataset: Dataset,
  counted: CountedAttempts,
  statistics: QuestionStatistics[],
): QuizStatistics[] {
  const { attempts, questions, responses } = dataset;
  const byQuiz = bucketed(
    counted.attempt.map((attempt) => attempts[attempt].quiz),
    dataset.quizzes.length,
  );
  const slotOf = new Int32Array(questions.length);
  return dataset.quizzes.map(({ items }, quiz) => {
    const slots = new Map<number, number>();
    slotOf.fill(-1);
    for (const { question, slot, maxScore } of items) {
      if (questions[question].excluded || !(maxScore > 0)) continue;
      if (!slots.has(slot)) slots.set(slot, slots.size);
      slotOf[question] = slots.get(slot)!;
    }
    const counts = (row: number): boolean =>
      slotOf[responses.question[row]] >= 0 && responses.status[row] !== ResponseStatus.AWAITING_MARK;
    const slotSums = new Float64Array(slots.size);
    let completeAttempts = 0, squares = 0, totals = 0, totalSquares = 0; // prettier-ignore
    for (let place = byQuiz.start[quiz]; place < byQuiz.start[quiz + 1]; place++) {
      const attempt = counted.attempt[byQuiz.order[place]];
      const first = responses.start[attempt];
      const end = responses.start[attempt + 1];
      let marked = 0;
      for (let row = first; row < end; row++) if (counts(row)) marked++;
      if (marked !== slots.size) continue;
      let total = 0;
      for (let row = first; row < end; row++) {
        const slot = slotOf[responses.question[row]];
        if (slot < 0) continue;
        const mark = Math.max(0, responses.score[row]);
        slotSums[slot] += mark;
        squares += mark * mark;
        total += mark;
      }
      completeAttempts++;
      totals += total;
      totalSquares += total * total;
    }
    const within = slotSums.reduce((left, total) => left - (total * total) / completeAttempts, squares);
    const overall = totalSquares - (totals * totals) / completeAttempts;
    const defined = slots.size > 1 && overall > 1e-9 * totalSquares;
    const alpha = defined ? (slots.size / (slots.size - 1)) * (1 - within / overall) : null;
    const current = items.filter(({ question }) => slotOf[question] >= 0 && questions[question].supersededBy === null);
    return { alpha, completeAttempts, information: quizInformation(current, statistics) };
  });
}

/** Empty unless the quiz's measured questions are all on one scale. */
function quizInformation(items: QuizItem[], statistics: QuestionStatistics[]): InformationPoint[] {
  const measured = items.flatMap(({ question, slot }) => {
    const { measure } = statistics[question];
    return measure ? { slot, measure } : [];
  });
  if (new Set(measured.map(({ measure }) => measure.scale)).size !== 1) return [];
  return informationCurve(
    [...groupBy(measured, ({ slot }) => slot).values()].map((pool) => pool.map(({ measure }) => measure)),
  );
}
