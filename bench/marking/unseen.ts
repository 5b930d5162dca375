import { planGrading } from "../../src/analysis/marking/plan.js";
import { NO_ENCODINGS } from "../../src/ml/grading/class.js";
import { isCorrect } from "../../src/ml/grading/partial-credit.js";
import { prepareQuestion } from "../../src/ml/grading/prepare.js";
import { QuestionGrader } from "../../src/ml/grading/question-grader.js";
import type { Precision } from "../../src/ml/runtime/settings.js";
import { mean } from "../../src/psychometrics/statistics.js";
import { encoded, inSplit, percent, readCorpus, type EncodedQuestion } from "../support/grading.js";

const SPLITS = [
  ["scientsbank", "unseen-questions"],
  ["scientsbank", "unseen-domains"],
  ["beetle", "unseen-questions"],
  ["saf-de", "unseen-questions"],
  ["saf-en", "unseen-questions"],
];

/** The shipped prior, which learned from the `train` splits alone, with no marks given. */
export async function unseen(corpora: string[], precision: Precision): Promise<void> {
  const table: Record<string, object> = {};
  for (const [corpus, split] of SPLITS.filter(([name]) => corpora.length === 0 || corpora.includes(name))) {
    const questions = await encoded(inSplit(readCorpus(corpus), split), precision);
    const chosen = questions.map(
      ({ content, answers }) =>
        planGrading(
          content,
          answers.map(({ text }) => text),
        ).depth.deep,
    );
    const [deep, shallow] = [true, false].map((depth) => questions.map((question) => outcomes(question, depth)));
    const words = questions.map((question, at) => outcomes({ ...question, encodings: NO_ENCODINGS }, chosen[at]));
    const shipped = chosen.flatMap((isDeep, at) => (isDeep ? deep : shallow)[at]);
    const accuracy = (all: { agrees: boolean }[]): string => percent(mean(all.map(({ agrees }) => Number(agrees))));
    table[`${corpus} ${split}`] = {
      answers: shipped.length,
      accuracy: accuracy(shipped),
      "mean confidence": percent(mean(shipped.map(({ confidence }) => confidence))),
      "deep questions": `${chosen.filter(Boolean).length} of ${chosen.length}`,
      "always deep": accuracy(deep.flat()),
      "never deep": accuracy(shallow.flat()),
      "no encoder": accuracy(words.flat()),
    };
  }
  console.log(`Unseen questions, no marks given, on correct or incorrect (${precision})`);
  console.table(table);
}

function outcomes(
  { given, encodings, answers }: EncodedQuestion,
  deep: boolean,
): { agrees: boolean; confidence: number }[] {
  const prepared = prepareQuestion(given, deep ? encodings : { ...encodings, entailments: null }, deep);
  const suggestions = new QuestionGrader(prepared).suggest([]);
  return answers.map(({ correct }, at) => {
    const { share, confidence } = suggestions[given.indexOf[at]];
    return { agrees: isCorrect(share) === correct, confidence };
  });
}
