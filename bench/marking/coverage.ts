import { calibrateCourse } from "../../src/analysis/calibration/calibrate-course.js";
import { keepFairSample } from "../../src/analysis/marking/fair-sample.js";
import { cached } from "../../src/domain/collections.js";
import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { ResponseStatus } from "../../src/domain/dataset.js";
import { SELECTED_BY_CONTENT } from "../../src/domain/mark.js";
import { questionContent } from "../../src/domain/question.js";
import { Random } from "../../src/psychometrics/random.js";
import { mean } from "../../src/psychometrics/statistics.js";
import { percent } from "../support/grading.js";
import { followAdvice, type SimulatedQuestion, type SimulatedResponse } from "./instructor.js";

const QUIZZES = 60;
const STUDENTS = 80;
const WRITTEN = 5;
const KEYED = 15;
/** Of the wrong answers. */
const BLANK_SHARE = 0.1;

/** By student and question: a written answer, whether a keyed question was answered rightly, or null for a blank. */
type Cell = SimulatedResponse | boolean | null;

/**
 * Students answer by the Rasch model, so each question's true difficulty is known, and what they write is a right or a
 * wrong answer from the corpus. The instructor is stopped at several points, and the quiz is calibrated as it stands.
 */
export function coverage(pool: SimulatedQuestion[]): void {
  const random = new Random(2);
  const sides = ({ responses }: SimulatedQuestion): SimulatedResponse[][] =>
    [false, true].map((side) => responses.filter(({ truth }) => truth.correct === side));
  const usable = pool.filter((question) => sides(question).every(({ length }) => length >= 20));
  const results = new Map<string, { fair: boolean[]; naive: boolean[] }>();
  for (let quiz = 0; quiz < QUIZZES; quiz++) {
    const sources = random.sample(usable, WRITTEN);
    const answers = sources.map((source) => sides(source).map((side) => random.shuffled(side)));
    const difficulties = Array.from({ length: WRITTEN + KEYED }, () => random.normal());
    const cells = Array.from({ length: STUDENTS }, () => {
      const ability = random.normal();
      return difficulties.map((difficulty, question): Cell => {
        const correct = random.next() < 1 / (1 + Math.exp(difficulty - ability));
        if (question >= WRITTEN) return correct;
        if (!correct && random.next() < BLANK_SHARE) return null;
        const side = answers[question][Number(correct)];
        side.push(side.shift()!);
        return { ...side[0], draw: random.next() };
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
      for (const { response, share } of loop.pending) Object.assign(response, { share, origin: "SUGGESTION" });
      stop("After approving the rest");
    }
  }
  const summary = (hits: boolean[]): string =>
    hits.length === 0 ? "none measured" : `${percent(mean(hits.map(Number)))} of ${hits.length}`;
  console.log("\nHow often the 95% interval of a free-text question holds its true difficulty");
  console.table(
    Object.fromEntries(
      [...results].map(([point, { fair, naive }]) => [
        point,
        { Itemwise: summary(fair), "if every mark counted": summary(naive) },
      ]),
    ),
  );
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
  if (fairly)
    keepFairSample(
      dataset.responses,
      Uint8Array.from(cells.flat(), (cell) => Number(isSelected(cell))),
      dataset,
    );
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
