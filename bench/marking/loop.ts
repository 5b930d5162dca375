import { isSameShare } from "../../src/analysis/marking/agreement.js";
import type { MarkingLoop } from "../../src/analysis/marking/loop.js";
import { planGrading } from "../../src/analysis/marking/plan.js";
import { extractFeatures } from "../../src/ml/grading/features/extract.js";
import { isCorrect } from "../../src/ml/grading/partial-credit.js";
import { withPrior } from "../../src/ml/grading/prepare.js";
import { QuestionGrader } from "../../src/ml/grading/question-grader.js";
import { FEATURE_SETS, trainPrior } from "../../src/ml/grading/train-prior.js";
import { Random } from "../../src/psychometrics/random.js";
import { mean } from "../../src/psychometrics/statistics.js";
import {
  CORPORA,
  encoded,
  percent,
  readCorpus,
  trainingQuestion,
  trainingSplits,
  unencoded,
  type CorpusQuestion,
} from "../support/grading.js";
import { coverage } from "./coverage.js";
import { followAdvice, type SimulatedQuestion } from "./instructor.js";

const QUIZ_SIZE = 5;
const MOST_ANSWERS = 120;

interface Outcome {
  suggested: number;
  truth: { share: number; correct: boolean };
  confident: boolean;
}

export async function loop(corpora: string[]): Promise<void> {
  const training = (await trainingSplits()).map(trainingQuestion);
  const table: Record<string, object> = {};
  const [whole, partial]: SimulatedQuestion[][] = [[], []];
  for (const name of corpora.length > 0 ? corpora : CORPORA) {
    const [corpus, variant] = name.split(":");
    const withEncoder = variant !== "words";
    const prior = trainPrior(
      training.filter((question) => question.corpus !== corpus),
      FEATURE_SETS.filter((set) => set.includes("encoder") === withEncoder),
    );
    const random = new Random(1);
    const all = random
      .shuffled(readCorpus(corpus))
      .map((question) => ({ ...question, answers: random.sample(question.answers, MOST_ANSWERS) }));
    const isHeldOut = ({ answers }: CorpusQuestion): boolean => answers.every(({ split }) => split !== "train");
    const questions = (
      withEncoder ? await encoded(all, variant === "fp32" ? variant : "int8") : all.map(unencoded)
    ).map(({ content, answers, given, encodings }): SimulatedQuestion => {
      const { deep } = planGrading(
        content,
        answers.map(({ text }) => text),
      ).depth;
      const extraction = extractFeatures(given, deep ? encodings : { ...encodings, entailments: null }, deep);
      const responses = answers.map(({ score, correct }, at) => {
        const truth = { share: score / content.maxScore, correct };
        return { answer: given.indexOf[at], share: null, origin: null, draw: random.next(), truth, read: false };
      });
      return { grader: new QuestionGrader(withPrior(given, extraction, prior)), responses };
    });
    table[name] = simulate(questions);
    if (corpus === "scientsbank")
      table["  its held-out questions"] = simulate(questions.filter((_, at) => isHeldOut(all[at])));
    (corpus === "scientsbank" || corpus === "beetle" ? whole : partial).push(...questions);
  }
  console.log(
    "\nA simulated instructor follows the advice, in quizzes of five, with a prior that never saw the corpus",
  );
  console.table(table);
  coverage("right or wrong", whole, { quizzes: 60, students: 80, fewest: 20 });
  coverage("right or wrong", whole, { quizzes: 20, students: 300, fewest: 20 });
  coverage("partial marks", partial, { quizzes: 30, students: 80, fewest: 8 });
}

/** Questions that do not fill a quiz make a smaller last one. */
function simulate(questions: SimulatedQuestion[]): object {
  const quizzes: Outcome[][] = [];
  const expected: number[] = [];
  let [checks, covered] = [0, 0];
  for (let first = 0; first < questions.length; first += QUIZ_SIZE) {
    const quiz = questions
      .slice(first, first + QUIZ_SIZE)
      .map(({ grader, responses }) => ({ grader, responses: structuredClone(responses) }));
    let end!: MarkingLoop<SimulatedQuestion>;
    for (end of followAdvice(quiz));
    const copies = quiz.flatMap(({ responses }) => responses.filter(({ share, read }) => share !== null && !read));
    const left = end.pending.map(({ share, response, confident }) => ({
      suggested: share,
      truth: response.truth,
      confident,
    }));
    quizzes.push([...left, ...copies.map(({ share, truth }) => ({ suggested: share!, truth, confident: true }))]);
    expected.push(...end.pending.map(({ confidence }) => confidence), ...copies.map(() => 1));
    if (left.length === 0) continue;
    checks++;
    if (agreement(left) >= end.agreement.low && agreement(left) <= end.agreement.high + 1e-9) covered++;
  }
  const left = quizzes.flat();
  const total = questions.reduce((sum, { responses }) => sum + responses.length, 0);
  const shareOf = (all: Outcome[], test: (outcome: Outcome) => boolean): string =>
    percent(all.filter(test).length / all.length);
  const isExact = ({ suggested, truth }: Outcome): boolean => isSameShare(suggested, truth.share);
  const confident = left.filter((outcome) => outcome.confident);
  return {
    "left to the machine": percent(left.length / total),
    agreement: percent(agreement(left)),
    expected: percent(mean(expected)),
    "wrongly passed": shareOf(left, ({ suggested, truth }) => isCorrect(suggested) && !truth.correct),
    "wrongly failed": shareOf(left, ({ suggested, truth }) => !isCorrect(suggested) && truth.correct),
    "exact mark": shareOf(left, isExact),
    "quizzes under 90%": `${quizzes.filter((quiz) => agreement(quiz) < 0.9).length} of ${quizzes.length}`,
    confident: percent(confident.length / total),
    "exact if confident": shareOf(confident, isExact),
    "checks' interval holds": `${covered} of ${checks}`,
  };
}

function agreement(outcomes: Outcome[]): number {
  return mean(outcomes.map(({ suggested, truth }) => Number(isCorrect(suggested) === truth.correct)));
}
