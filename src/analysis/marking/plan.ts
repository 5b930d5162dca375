import type { BloomLevels } from "../../domain/bloom.js";
import type { Depth } from "../../domain/marking.js";
import type { QuestionContent } from "../../domain/question.js";
import { classAnswers, hasParser, NO_ENCODINGS, type ClassAnswers } from "../../ml/grading/class.js";
import { isRecallOfFacts } from "../../ml/grading/paper/selection.js";
import { prepareQuestion, type PreparedQuestion } from "../../ml/grading/prepare.js";
import { bloomOf } from "../evidence/bloom.js";
import { answerVariation } from "../evidence/variation.js";
import { percent } from "../flags/wording.js";

/** What is known of a question before its features are chosen. */
export interface DepthEvidence {
  /** Null until it has been measured. */
  errorRate: number | null;
  bloom: BloomLevels | null;
  /** The mean similarity of its answers to each other. */
  similarity: number | null;
}

/** The paper's heuristics take the easiest fifth of the questions, and the least varied. These bound those in the training splits. */
const EASY_ERROR_RATE = 0.36;
const UNIFORM_SIMILARITY = 0.39;

/** The heuristics of Padó (2017, §5.5), in the order of their accuracy there. The first that has its evidence decides. */
export function chooseDepth({ errorRate, bloom, similarity }: DepthEvidence): Depth {
  const choice = (basis: Depth["basis"], isShallow: boolean, because: string): Depth => ({
    deep: !isShallow,
    basis,
    reason: `${because}, so ${isShallow ? "comparing words and meaning is enough" : "its answers are also read for their structure"}.`,
  });
  if (errorRate !== null) {
    const isEasy = errorRate < EASY_ERROR_RATE;
    return choice(
      "DIFFICULTY",
      isEasy,
      `It is ${isEasy ? "" : "not "}among the easiest questions (${percent(errorRate)} of its marks are lost)`,
    );
  }
  if (bloom) {
    const isRecall = isRecallOfFacts(bloom);
    return choice(
      "BLOOM",
      isRecall,
      isRecall ? "It asks only to remember facts" : "It asks for more than remembered facts",
    );
  }
  const isUniform = similarity !== null && similarity >= UNIFORM_SIMILARITY;
  return choice("VARIATION", isUniform, isUniform ? "Its answers vary little" : "Its answers are not much alike");
}

/** `known` holds what a calibration or a person has said of the question. */
export function planGrading(
  content: QuestionContent,
  answers: string[],
  known: Partial<Pick<DepthEvidence, "errorRate" | "bloom">> = {},
): { given: ClassAnswers; depth: Depth } {
  const given = classAnswers(content, answers);
  if (given.references.length > 0 && hasParser(given)) {
    const bloom = known.bloom ?? bloomOf(content);
    const similarity = bloom ? null : (answerVariation(answers, [])?.similarity ?? null);
    return { given, depth: chooseDepth({ errorRate: known.errorRate ?? null, bloom, similarity }) };
  }
  const lack = given.references.length === 0 ? "It has no reference answer" : "Only English and German can be parsed";
  return {
    given,
    depth: { deep: false, basis: "UNSUPPORTED", reason: `${lack}, so its answers are compared by words and meaning.` },
  };
}

/** Quick, and needs no model but the prior. */
export function prepareFromWords(content: QuestionContent, answers: string[]): PreparedQuestion {
  return prepareQuestion(classAnswers(content, answers), NO_ENCODINGS, false);
}
