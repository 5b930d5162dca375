import type { QuestionContent } from "../../../domain/question.js";
import type { Reading } from "../../runtime/reading.js";
import type { Segment } from "../../training/sequences.js";
import { answerKind } from "../question-parts.js";
import type { QuestionReading } from "../read-questions.js";

export const TAGS = ["type", "answer", "chapter"] as const;
/** For each tag, the values that training saw. */
export type TagValues = Record<(typeof TAGS)[number], string[]>;

export interface OrmsInput {
  /** The stem, then its keywords and explanation. */
  question: Segment[];
  /** The keys come first, and there are `keyCount` of them. */
  options: Segment[];
  keyCount: number;
  /** For each tag, its value's place from 1, or 0 for one that training never saw. */
  tags: number[];
}

function tagsOf(content: QuestionContent): string[] {
  return [content.type, answerKind(content), content.chapter ?? ""];
}

export function tagValues(contents: QuestionContent[]): TagValues {
  const all = contents.map(tagsOf);
  return Object.fromEntries(
    TAGS.map((tag, at) => [tag, [...new Set(all.map((tags) => tags[at]))].sort()]),
  ) as TagValues;
}

export function tagIndices(content: QuestionContent, values: TagValues): number[] {
  return tagsOf(content).map((value, at) => values[TAGS[at]].indexOf(value) + 1);
}

/** Each of the two sequences has at most `maxTokens` tokens, or one for each option. */
export function ormsInput(
  content: QuestionContent,
  { stem, notes, keys, distractors }: QuestionReading,
  values: TagValues,
  maxTokens: number,
): OrmsInput {
  const question = [cut(stem, maxTokens)];
  if (notes && question[0].tokens < maxTokens) question.push(cut(notes, maxTokens - question[0].tokens));
  const options = [...keys, ...distractors];
  return {
    question,
    // An essay may have no options at all, and attention needs something to attend to.
    options: options.length > 0 ? shareOut(options, maxTokens) : [cut(stem, 1)],
    keyCount: keys.length,
    tags: tagIndices(content, values),
  };
}

export function cut(reading: Reading, tokens: number): Segment {
  return { reading, tokens: Math.min(reading.scales.length, tokens) };
}

/** Cuts the longest texts first. */
function shareOut(readings: Reading[], maxTokens: number): Segment[] {
  for (let each = maxTokens; ; each--) {
    const segments = readings.map((reading) => cut(reading, each));
    if (each === 1 || segments.reduce((sum, { tokens }) => sum + tokens, 0) <= maxTokens) return segments;
  }
}
