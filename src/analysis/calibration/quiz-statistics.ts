import type { QuizStatistics } from "../../domain/calibration.js";
import { type Dataset, ResponseStatus } from "../../domain/dataset.js";
import { bucketed } from "../../psychometrics/response-matrix.js";
import type { CountedAttempts } from "./counted-attempts.js";

/** Alpha is taken over slots, so that a quiz with random questions has one too. */
export function quizStatistics(dataset: Dataset, counted: CountedAttempts): QuizStatistics[] {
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
    return { alpha: defined ? (slots.size / (slots.size - 1)) * (1 - within / overall) : null, completeAttempts };
  });
}
