import type { QuestionContent } from "../../domain/question.js";

/** What a question of any type asks, what earns marks, and what is offered to mislead. */
export interface QuestionParts {
  stem: string;
  keys: string[];
  distractors: string[];
}

/** Sorted, since an LMS shuffles options and a prediction must not follow their order. */
export function questionParts(question: QuestionContent): QuestionParts {
  const { options, pairs, gaps = [] } = question;
  const tidy = (texts: string[]): string[] => texts.filter((text) => text.trim() !== "").sort();
  return {
    stem: question.text,
    keys: tidy([
      ...options.filter((option) => option.correct).map((option) => option.text),
      ...[question.acceptedAnswers, ...gaps.map(({ answers }) => answers)]
        .flat()
        .filter((answer) => answer.credit > 0)
        .map((answer) => answer.text),
      ...pairs.filter((pair) => pair.prompt !== null).map((pair) => `${pair.prompt}: ${pair.match}`),
      ...question.referenceAnswers,
    ]),
    distractors: tidy([
      ...options.filter((option) => !option.correct).map((option) => option.text),
      ...pairs.filter((pair) => pair.prompt === null).map((pair) => pair.match),
      ...gaps
        .filter(({ kind }) => kind.endsWith("CHOICE"))
        .flatMap(({ answers }) => answers.filter((answer) => answer.credit <= 0).map((answer) => answer.text)),
    ]),
  };
}

/** Its keywords and explanation, as one text. */
export function notesOf({ keywords, explanation }: QuestionContent): string {
  return [...keywords, explanation ?? ""].join(" ").trim();
}

/** The shape of its answer, apart from the order of the options. A false statement behaves unlike a true one. */
export function answerKind(question: QuestionContent): string {
  const { keys, distractors } = questionParts(question);
  return `${question.type} ${question.type === "TRUE_FALSE" ? keys.join() : [keys.length, distractors.length].join()}`;
}
