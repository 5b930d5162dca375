import { joinEvidence } from "../../src/analysis/analyze.js";
import { NOT_ENCODED } from "../../src/analysis/encode-dataset.js";
import type { EvidenceWeights } from "../../src/analysis/evidence/weights.js";
import { DEFAULT_LEVEL_CUTS } from "../../src/domain/difficulty.js";
import { Random } from "../../src/psychometrics/random.js";
import { type Answer, centred, type Course, datasetOf, logitWrong } from "./corpora.js";

/** One entry for each question and draw. */
export interface Errors {
  joined: number[];
  plain: number[];
  /** Whether the 95% interval held the truth, once widened by the truth's own error. */
  covered: boolean[];
}

export const SETTINGS = { method: "BAYES", attemptRule: "FIRST", levelCuts: DEFAULT_LEVEL_CUTS } as const;

/** Marks `marked` answers to each question, and scores both estimates against the answers that were not drawn. */
export function errorsAfter(course: Course, marked: number, weights: EvidenceWeights, draws: number): Errors {
  const errors: Errors = { joined: [], plain: [], covered: [] };
  for (let draw = 0; draw < (marked === 0 ? 1 : draws); draw++) {
    const shuffled = shuffledAnswers(course, new Random(draw));
    const dataset = datasetOf(
      course,
      shuffled.map((answers) => answers.slice(0, marked)),
    );
    const evidence = course.map(({ bloom, variation }) => ({ bloom, variation }));
    const { questions } = joinEvidence(dataset, NOT_ENCODED, SETTINGS, evidence, weights).analysis;

    const rest = shuffled.map((answers) => answers.slice(marked));
    const truth = centred(rest.map(logitWrong));
    // Error rates put the estimates on the truth's scale. Centring removes the class's level, as a Rasch scale does.
    const errorsOf = (rates: number[]): number[] =>
      centred(rates.map((rate) => Math.log(rate / (1 - rate)))).map((logit, index) => logit - truth[index]);
    const joined = errorsOf(questions.map(({ difficulty }) => difficulty.errorRate));
    errors.joined.push(...joined);
    errors.plain.push(...errorsOf(questions.map(({ statistics }) => statistics.measure?.errorRate ?? 0.5)));
    questions.forEach(({ difficulty: { low, high } }, index) => {
      const right = rest[index].filter(({ correct }) => correct).length;
      const truthVariance = 1 / (right + 0.5) + 1 / (rest[index].length - right + 0.5);
      errors.covered.push(Math.abs(joined[index]) <= Math.hypot((high - low) / 2, 1.96 * Math.sqrt(truthVariance)));
    });
  }
  return errors;
}

/** Where the corpus has real students, whole students are drawn. */
function shuffledAnswers(course: Course, random: Random): Answer[][] {
  const students = random.shuffled([...new Set(course[0].answers.map(({ studentId }) => studentId))]);
  return course.map(({ answers }) =>
    random.shuffled(answers).sort((a, b) => students.indexOf(a.studentId) - students.indexOf(b.studentId)),
  );
}
