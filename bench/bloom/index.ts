import { BLOOM_KNOWLEDGE, BLOOM_PROCESSES } from "../../src/domain/bloom.js";
import { classifyBloom } from "../../src/ml/bloom/classifier.js";
import { trainBloom, trainingQuestions } from "../../src/ml/bloom/train.js";
import { examQuestions, wordsOf } from "./exam-questions.js";

interface Outcome {
  truth: string;
  level: string;
  confidence: number;
}

const FOLDS = 5;

export async function run([path]: string[]): Promise<void> {
  if (!path) throw new Error("Give the path of data/DASQBT/train.csv from the repository Jiho-YesNLP/QYTL.");
  const training = trainingQuestions();
  const trained = new Set(training.map(({ text }) => wordsOf(text).join(" ")));
  const exams = examQuestions(path);
  const shared = exams.filter(({ text }) => trained.has(wordsOf(text).join(" ")));
  if (shared.length > 0) throw new Error(`${shared.length} of the exam questions are in the training questions.`);

  const start = performance.now();
  const outcomes = exams.map(({ text, process, heldOut }) => ({
    truth: process,
    heldOut,
    ...classifyBloom({ text, type: "ESSAY" })!.process,
  }));
  const milliseconds = performance.now() - start;
  console.log(`Cognitive process of public exam questions (${milliseconds.toFixed(0)} ms, loading included)`);
  console.table({
    "held-out half": figures(
      outcomes.filter(({ heldOut }) => heldOut),
      BLOOM_PROCESSES,
    ),
    "development half": figures(
      outcomes.filter(({ heldOut }) => !heldOut),
      BLOOM_PROCESSES,
    ),
    all: figures(outcomes, BLOOM_PROCESSES),
  });

  const models = Array.from({ length: FOLDS }, (_, fold) =>
    trainBloom(training.filter((_, at) => at % FOLDS !== fold)),
  );
  const own = training.map((each, at) => ({
    ...each,
    inferred: classifyBloom({ text: each.text, type: "ESSAY" }, models[at % FOLDS])!,
  }));
  const rows = ["en", "de"].flatMap((language) =>
    (["process", "knowledge"] as const).map((dimension) => {
      const outcomes = own
        .filter((each) => each.language === language)
        .map((each) => ({ truth: each[dimension], ...each.inferred[dimension] }));
      return [
        `${language} ${dimension}`,
        figures(outcomes, dimension === "process" ? BLOOM_PROCESSES : BLOOM_KNOWLEDGE),
      ];
    }),
  );
  console.log(`The model-labelled training questions, ${FOLDS} folds`);
  console.table(Object.fromEntries(rows));
}

function figures(outcomes: Outcome[], levels: readonly string[]): Record<string, number> {
  const count = (test: (outcome: Outcome) => boolean): number => outcomes.filter(test).length;
  const share = (total: number): number => Number((total / outcomes.length).toFixed(3));
  const weightedF1 = levels.reduce((sum, each) => {
    const [actual, predicted] = [count(({ truth }) => truth === each), count(({ level }) => level === each)];
    const right = count(({ truth, level }) => truth === each && level === each);
    return sum + (right && (actual * 2 * right) / (actual + predicted));
  }, 0);
  return {
    questions: outcomes.length,
    "weighted F1": share(weightedF1),
    accuracy: share(count(({ truth, level }) => truth === level)),
    "mean confidence": share(outcomes.reduce((sum, { confidence }) => sum + confidence, 0)),
  };
}
