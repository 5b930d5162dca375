import { readFileSync } from "node:fs";
import type { InstructionalContext } from "../../src/domain/bloom.js";
import { questionContent } from "../../src/domain/question.js";
import { findContexts } from "../../src/ml/bloom/context.js";

export interface Pair {
  question: string;
  presented: boolean;
  context: InstructionalContext | null;
}

/**
 * Each block has a question, its reference answer, slides that give the answer (+) and slides on the same topic that do
 * not (-). `|` ends a line and `||` a slide. The slides are searched among the negative slides of all other blocks.
 */
export function judgePairs(set: "development" | "held-out"): Pair[] {
  const blocks = readFileSync(new URL(`${set}.txt`, import.meta.url), "utf8")
    .trim()
    .split(/\r?\n\r?\n/)
    .map((block) => block.split(/\r?\n/).map((line) => line.slice(2)));
  const deck = (slides: string): { name: string; pages: string[] } => ({
    name: "slides",
    pages: slides.split(" || ").map((slide) => slide.replaceAll(" | ", "\n")),
  });
  return blocks.flatMap(([question, answer, positive, negative], at) => {
    const others = blocks.filter((_, other) => other !== at).map((block) => deck(block[3]));
    const content = questionContent({ type: "ESSAY", text: question, referenceAnswers: [answer] });
    return [positive, negative].map((slides) => ({
      question,
      presented: slides === positive,
      context: findContexts([content], [deck(slides), ...others])[0],
    }));
  });
}

export function figuresOf(pairs: Pair[]): { pairs: number; precision: number; recall: number } {
  const found = pairs.filter(({ context }) => context?.answerPresented);
  const right = found.filter(({ presented }) => presented).length;
  const recall = right / pairs.filter(({ presented }) => presented).length;
  return {
    pairs: pairs.length,
    precision: Number((right / found.length).toFixed(3)),
    recall: Number(recall.toFixed(3)),
  };
}

export async function run(): Promise<void> {
  console.table({ "held out": figuresOf(judgePairs("held-out")), development: figuresOf(judgePairs("development")) });
}
