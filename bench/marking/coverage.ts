import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { expectedError } from "../../src/analysis/marking/agreement.js";
import { keepFairSample } from "../../src/analysis/marking/fair-sample.js";
import { cached, groupBy } from "../../src/domain/collections.js";
import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { ResponseStatus } from "../../src/domain/dataset.js";
import { SELECTED_BY_CONTENT } from "../../src/domain/mark.js";
import { questionContent } from "../../src/domain/question.js";
import { Random } from "../../src/psychometrics/random.js";
import { mean, sum } from "../../src/psychometrics/statistics.js";
import { percent } from "../support/grading.js";
import { followAdvice, type SimulatedQuestion, type SimulatedResponse } from "./instructor.js";

const WRITTEN = 5;
const KEYED = 15;
/** Of the wrong answers. */
const BLANK_SHARE = 0.1;

/** By student and question: a written answer, whether a keyed question was answered rightly, or null for a blank. */
type Cell = (SimulatedResponse & { error?: number }) | boolean | null;

export interface Classes {
  quizzes: number;
  students: number;
  /** A mark is used only if this many of a question's answers have it. */
  fewest: number;
}

/**
 * Students answer by the partial credit model, so each question's true difficulty is known, and what they write is an
 * answer with that mark from the corpus. The instructor is stopped at several points, and the quiz is calibrated as it stands.
 */
export function coverage(title: string, pool: SimulatedQuestion[], { quizzes, students, fewest }: Classes): void {
  const random = new Random(2);
  const levels = ({ responses }: SimulatedQuestion): SimulatedResponse[][] =>
    [...groupBy(responses, ({ truth }) => truth.share)]
      .sort(([a], [b]) => a - b)
      .flatMap(([, answers]) => (answers.length >= fewest ? [answers] : []));
  const usable = pool.filter((question) =>
    [0, 1].every((share) => levels(question).some(([{ truth }]) => truth.share === share)),
  );
  if (usable.length < WRITTEN) return;
  const results = new Map<string, { fair: boolean[]; naive: boolean[] }>();
  for (let quiz = 0; quiz < quizzes; quiz++) {
    const sources = random.sample(usable, WRITTEN);
    const answers = sources.map((source) => levels(source).map((level) => random.shuffled(level)));
    const difficulties = Array.from({ length: WRITTEN + KEYED }, () => random.normal());
    const cells = Array.from({ length: students }, () => {
      const ability = random.normal();
      return difficulties.map((difficulty, question): Cell => {
        const score = drawScore(ability - difficulty, question < WRITTEN ? answers[question].length : 2, random);
        if (question >= WRITTEN) return score === 1;
        if (score === 0 && random.next() < BLANK_SHARE) return null;
        const level = answers[question][score];
        level.push(level.shift()!);
        return { ...level[0], draw: random.next() };
      });
    });
    const questions = sources.map(({ grader }, at) => ({
      grader,
      responses: cells.flatMap((row) => (row[at] ? [row[at] as SimulatedResponse] : [])),
    }));
    const stop = (point: string): void => {
      const { fair, naive } = cached(results, point, () => ({ fair: [], naive: [] }));
      fair.push(...covers(cells, difficulties, true));
      naive.push(...covers(cells, difficulties, false));
    };
    let [marks, checks] = [0, 0];
    for (const loop of followAdvice(questions)) {
      const { action } = loop.advice();
      if ([0, 25, 50, 100].includes(marks++) && action === "MARK") stop(`After ${marks - 1} marks`);
      if (loop.agreement.checks > checks && (checks = loop.agreement.checks) === 8) stop("After 8 spot checks");
      if (action !== "APPROVE") continue;
      stop("When advised to stop");
      const approve = (chosen: typeof loop.pending): void => {
        for (const each of chosen)
          Object.assign(each.response, { share: each.share, origin: "SUGGESTION", error: expectedError(each) });
      };
      approve(loop.pending.filter(({ confident }) => confident));
      stop("After approving the confident ones");
      approve(loop.pending);
      stop("After approving the rest");
    }
  }
  const summary = (hits: boolean[]): string =>
    hits.length === 0 ? "none measured" : `${percent(mean(hits.map(Number)))} of ${hits.length}`;
  console.log(`\nHow often the 95% interval holds the true difficulty: ${title}, ${quizzes} classes of ${students}`);
  console.table(
    Object.fromEntries(
      [...results].map(([point, { fair, naive }]) => [
        point,
        { Itemwise: summary(fair), "if every mark counted in full": summary(naive) },
      ]),
    ),
  );
}

/** With every step at the question's difficulty. */
function drawScore(lead: number, categories: number, random: Random): number {
  const weights = Array.from({ length: categories }, (_, score) => Math.exp(score * lead));
  let left = random.next() * sum(weights);
  return weights.findIndex((weight) => (left -= weight) <= 0);
}

/** For each written question that has a measure. */
function covers(cells: Cell[][], difficulties: number[], fairly: boolean): boolean[] {
  const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Quiz", source: "FILE" });
  for (const at of difficulties.keys())
    builder.addItem(quiz, { question: builder.addQuestion({ id: `q${at}`, content: questionContent({}) }) });
  cells.forEach((row, student) => {
    const attempt = builder.addAttempt({ quiz, student: builder.addStudent({ id: `s${student}` }) });
    row.forEach((cell, question) => {
      const share = typeof cell === "boolean" ? Number(cell) : (cell?.share ?? null);
      builder.responses.add(
        attempt,
        question,
        cell === null ? BLANK : share === null ? AWAITING_MARK : MARKED,
        share ?? 0,
      );
    });
  });
  const dataset = builder.build();
  const isSelected = (cell: Cell): boolean =>
    typeof cell === "object" && cell?.origin != null && SELECTED_BY_CONTENT.includes(cell.origin);
  if (fairly) {
    const rows = cells.flat();
    keepFairSample(
      dataset.responses,
      Uint8Array.from(rows, (cell) => Number(isSelected(cell))),
      dataset,
    );
    dataset.responses.expectedError = Float32Array.from(rows, (cell) => (typeof cell === "object" && cell?.error) || 0);
  }
  const measures = calibrateCourse(dataset, { method: "BAYES", attemptRule: "FIRST" }).questions.map(
    ({ measure }) => measure,
  );
  // The keyed questions fix the origin, as a course's earlier calibrations would.
  const shift = mean(difficulties.slice(WRITTEN).map((truth, at) => measures[WRITTEN + at]!.logit - truth));
  return measures
    .slice(0, WRITTEN)
    .flatMap((measure, at) =>
      measure ? [measure.low <= difficulties[at] + shift && difficulties[at] + shift <= measure.high] : [],
    );
}
