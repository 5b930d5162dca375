import type { QuestionContent } from "../../domain/question.js";
import { fold } from "../wording.js";

/** Equal for two versions that accept the same answers. Formats that hold no partial credit still agree. */
export function keyOf({ options, acceptedAnswers, pairs, gaps }: QuestionContent): string {
  const accepted = (answers: QuestionContent["acceptedAnswers"]): string[] =>
    answers.filter(({ credit }) => credit > 0).map(({ text }) => fold(text));
  return JSON.stringify([
    options
      .filter((option) => option.correct)
      .map((option) => fold(option.text))
      .sort(),
    accepted(acceptedAnswers).sort(),
    pairs.map((pair) => `${fold(pair.prompt ?? "")} ${fold(pair.match)}`).sort(),
    (gaps ?? []).map((gap) => accepted(gap.answers).sort()),
  ]);
}

export function hasKey({ options, acceptedAnswers, pairs, gaps }: QuestionContent): boolean {
  return options.some((option) => option.correct) || acceptedAnswers.length + pairs.length + (gaps?.length ?? 0) > 0;
}

export function withKeyOf(content: QuestionContent, source: QuestionContent): QuestionContent {
  const { type, options, acceptedAnswers, pairs, gaps } = source;
  return { ...content, type, options, acceptedAnswers, pairs, ...(gaps && { gaps }) };
}

/** `content`, with what it lacks taken from another account of the same question. */
export function filledFrom(content: QuestionContent, other: QuestionContent): QuestionContent {
  const explained = content.explanation === null ? other : content;
  return {
    ...(hasKey(content) || !hasKey(other) ? content : withKeyOf(content, other)),
    name: content.name || other.name,
    referenceAnswers: content.referenceAnswers.length > 0 ? content.referenceAnswers : other.referenceAnswers,
    explanation: explained.explanation,
    ...(explained.explanationHtml && { explanationHtml: explained.explanationHtml }),
    keywords: content.keywords.length > 0 ? content.keywords : other.keywords,
    chapter: content.chapter ?? other.chapter,
    language: content.language ?? other.language,
  };
}

/** With its options in the order of `earlier`, to which responses refer. */
export function inOrderOf(content: QuestionContent, earlier: QuestionContent): QuestionContent {
  const place = ({ text }: { text: string }): number => earlier.options.findIndex((option) => option.text === text);
  return { ...content, options: content.options.toSorted((a, b) => place(a) - place(b)) };
}
