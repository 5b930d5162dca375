import { readFileSync } from "node:fs";
import { questionContent, type QuestionContent } from "../../src/domain/question.js";
import { referenceData } from "../../test/support/reference-data.js";

export interface RatedQuestion {
  content: QuestionContent;
  errorRate: number;
}

interface Line extends Pick<QuestionContent, "type" | "text" | "chapter" | "language"> {
  options: { text: string; correct: boolean }[];
  errorRate: number;
}

/** 549 questions of the U.S. National Assessment of Educational Progress. The options' shares are never read. */
export function naepQuestions(): RatedQuestion[] {
  const lines = readFileSync(referenceData("difficulty", "naep.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => {
    const { type, text, chapter, language, options, errorRate } = JSON.parse(line) as Line;
    const full = options.map(({ text, correct }) => ({ text, correct, html: null, credit: Number(correct) }));
    return { content: questionContent({ type, text, chapter, language, options: full }), errorRate };
  });
}
