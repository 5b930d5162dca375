import { type QuestionContent, questionContent } from "../../domain/question.js";

/** A question of the demo, with what the simulation needs to answer it. */
export interface ScriptedQuestion {
  content: QuestionContent;
  /** The true difficulty, in logits. */
  difficulty: number;
  fault?: "WRONG_KEY" | "COIN_TOSS" | "GIVEN_AWAY" | "NOT_TAUGHT_IN_EVENING";
  /** What students type, by the marks that it deserves: a sentence is drawn from each part of one entry. */
  typed?: { score: number; parts: string[][] }[];
  /** The share of the answers that nobody has marked yet. */
  unmarked?: number;
}

/** The first option is the right one, and the others go from the most tempting to the least. */
export function choice(name: string, difficulty: number, text: string, ...options: string[]): ScriptedQuestion {
  const content = questionContent({
    type: "SINGLE_CHOICE",
    name,
    text,
    options: options.map((option, index) => ({
      text: option,
      html: null,
      correct: index === 0,
      credit: Number(index === 0),
    })),
  });
  return { content, difficulty };
}

export function trueFalse(name: string, difficulty: number, text: string, truth: boolean): ScriptedQuestion {
  const { content } = choice(name, difficulty, text, ...(truth ? ["True", "False"] : ["False", "True"]));
  return { content: { ...content, type: "TRUE_FALSE" }, difficulty };
}

/** The key accepts only the first of the right answers. */
export function exact(
  name: string,
  difficulty: number,
  text: string,
  right: string[],
  wrong: string[],
): ScriptedQuestion {
  const numeric = !Number.isNaN(Number(right[0]));
  const acceptedAnswers = [{ text: right[0], credit: 1, tolerance: numeric ? 0 : null }];
  return {
    content: questionContent({ type: numeric ? "NUMERIC" : "SHORT_ANSWER", name, text, acceptedAnswers }),
    difficulty,
    typed: [
      { score: 0, parts: [wrong] },
      { score: 1, parts: [right] },
    ],
  };
}

export function inChapter(chapter: string, questions: ScriptedQuestion[]): ScriptedQuestion[] {
  return questions.map((question) => ({ ...question, content: { ...question.content, chapter, language: "en" } }));
}
