import { BLOOM_KNOWLEDGE, BLOOM_PROCESSES, type Bloom } from "../../domain/bloom.js";
import {
  DIFFICULTY_MODELS,
  type DifficultyModelName,
  type DifficultyStudy,
  type MeanDifficulty,
  type QuestionEvidence,
  type RankCorrelation,
} from "../../domain/evidence.js";
import { linearModel, type Term } from "../../psychometrics/linear-model.js";
import { rankCorrelation } from "../../psychometrics/rank-correlation.js";
import { mean } from "../../psychometrics/statistics.js";

export interface StudiedQuestion extends QuestionEvidence {
  /** Its Rasch difficulty from the responses alone, measured from its scale's mean. */
  logit: number;
}

/** A factor has levels. Without them it is a number, which is centred because the models have no intercept. */
interface Predictor {
  name: string;
  levels?: readonly string[];
  of(question: StudiedQuestion): string | number | undefined;
}

const WORDING: Predictor = {
  name: "process",
  levels: BLOOM_PROCESSES,
  of: ({ bloom }) => bloom?.inferred.process.level,
};
const PROCESS: Predictor = { name: "process", levels: BLOOM_PROCESSES, of: ({ bloom }) => bloom?.process };
const KNOWLEDGE: Predictor = { name: "knowledge", levels: BLOOM_KNOWLEDGE, of: ({ bloom }) => bloom?.knowledge };
const SIMILARITY: Predictor = { name: "answerSimilarity", of: ({ variation }) => variation?.similarity };
const PRESENTED: Predictor = {
  name: "answerPresented",
  levels: ["false", "true"],
  of: ({ bloom }) => bloom?.context?.answerPresented.toString(),
};

const PREDICTORS: Record<DifficultyModelName, Predictor[]> = {
  PROCESS_FROM_WORDING: [WORDING],
  PROCESS: [PROCESS],
  KNOWLEDGE: [KNOWLEDGE],
  PROCESS_AND_KNOWLEDGE: [PROCESS, KNOWLEDGE],
  VARIATION: [SIMILARITY],
  PROCESS_KNOWLEDGE_AND_VARIATION: [PROCESS, KNOWLEDGE, SIMILARITY],
  ANSWER_PRESENTED: [PRESENTED],
};

export function studyDifficulty(questions: StudiedQuestion[]): DifficultyStudy {
  const models = DIFFICULTY_MODELS.flatMap((name) => {
    const predictors = PREDICTORS[name];
    const complete = questions.filter((question) => predictors.every(({ of }) => of(question) !== undefined));
    const terms = predictors.flatMap((predictor, at) => termsOf(predictor, complete, at === 0));
    const model = linearModel(logitsOf(complete), terms);
    return model ? { name, ...model } : [];
  });
  const correlation = (measure: "similarity" | "referenceSimilarity"): RankCorrelation | null => {
    const measured = questions.filter(({ variation }) => (variation?.[measure] ?? null) !== null);
    return rankCorrelation(
      logitsOf(measured),
      measured.map(({ variation }) => variation![measure]!),
    );
  };
  return {
    models,
    means: meansOf(questions),
    answerSimilarity: correlation("similarity"),
    referenceSimilarity: correlation("referenceSimilarity"),
  };
}

/** As R codes a model with no intercept: every level of the first factor, and all but the lowest of any other. */
function termsOf({ name, levels, of }: Predictor, questions: StudiedQuestion[], first: boolean): Term[] {
  const values = questions.map(of);
  if (!levels) {
    const centre = mean(values as number[]);
    const varies = new Set(values).size > 1;
    return varies ? [{ name, values: values.map((value) => (value as number) - centre) }] : [];
  }
  const present = levels.filter((level) => values.includes(level));
  return present
    .slice(first ? 0 : 1)
    .map((level) => ({ name: `${name}:${level}`, values: values.map((value) => Number(value === level)) }));
}

function meansOf(questions: StudiedQuestion[]): MeanDifficulty[] {
  return [...BLOOM_PROCESSES, null].flatMap((process) =>
    [...BLOOM_KNOWLEDGE, null].flatMap((knowledge) => {
      const fits = (bloom: Bloom): boolean =>
        bloom.process === (process ?? bloom.process) && bloom.knowledge === (knowledge ?? bloom.knowledge);
      const cell = questions.filter(({ bloom }) => bloom && fits(bloom));
      return cell.length > 0 ? { process, knowledge, questions: cell.length, mean: mean(logitsOf(cell)) } : [];
    }),
  );
}

function logitsOf(questions: StudiedQuestion[]): number[] {
  return questions.map(({ logit }) => logit);
}
