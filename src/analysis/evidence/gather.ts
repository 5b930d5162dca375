import type { AttemptRule, Dataset } from "../../domain/dataset.js";
import type { QuestionEvidence } from "../../domain/evidence.js";
import type { QuestionContent } from "../../domain/question.js";
import { countedAttempts } from "../calibration/counted-attempts.js";
import { type BloomHints, bloomOf } from "./bloom.js";
import { answerVariation } from "./variation.js";

/** What each question's wording and written answers say. No mark is read. */
export function gatherEvidence(dataset: Dataset, rule: AttemptRule, hints: BloomHints[] = []): QuestionEvidence[] {
  const answers = writtenAnswers(dataset, rule);
  return dataset.questions.map(({ content }, index) => ({
    bloom: bloomOf(content, hints[index]),
    variation: answerVariation(answers[index], referencesOf(content)),
  }));
}

export function isWritten({ type, options, pairs }: QuestionContent): boolean {
  return type === "SHORT_ANSWER" || type === "ESSAY" || (type === "OTHER" && options.length + pairs.length === 0);
}

function referencesOf({ referenceAnswers, acceptedAnswers }: QuestionContent): string[] {
  const keys = acceptedAnswers.filter(({ credit }) => credit === 1).map(({ text }) => text.replaceAll("*", " "));
  return [...referenceAnswers, ...keys];
}

function writtenAnswers(dataset: Dataset, rule: AttemptRule): string[][] {
  const { start, question, text } = dataset.responses;
  const answers = dataset.questions.map((): string[] => []);
  const written = dataset.questions.map(({ content }) => isWritten(content));
  if (!text || !written.includes(true)) return answers;
  for (const attempt of countedAttempts(dataset, rule).attempt) {
    for (let row = start[attempt]; row < start[attempt + 1]; row++) {
      if (written[question[row]] && text[row]) answers[question[row]].push(text[row]!);
    }
  }
  return answers;
}
