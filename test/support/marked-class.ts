import { DatasetBuilder } from "../../src/domain/dataset-builder.js";
import { ResponseStatus } from "../../src/domain/dataset.js";
import { questionContent } from "../../src/domain/question.js";

export const ICE = questionContent({
  type: "ESSAY",
  text: "Why does ice float on liquid water?",
  referenceAnswers: ["Ice is less dense than liquid water."],
  maxScore: 2,
});

const OPENINGS = [
  "",
  "Because ",
  "I think ",
  "It floats as ",
  "Simply put, ",
  "We learned that ",
  "My answer is that ",
  "In short, ",
];
const RIGHT = [
  "ice is less dense than water",
  "the ice has a lower density than the water",
  "the molecules are spaced further apart in the crystal",
  "its molecules sit further apart, so it is less dense",
  "ice is less dense than the liquid",
];
const WRONG = [
  "the ice is much colder than the water",
  "there are air bubbles trapped in it",
  "surface tension holds it up",
  "the ice is slippery and smooth",
  "cold things always rise to the top",
];

/** Eighty model-written answers to `ICE`: ten ideas, half of them right, in eight wordings each. */
export const ICE_ANSWERS = OPENINGS.flatMap((opening) =>
  [...RIGHT, ...WRONG].map((idea) => ({ text: `${opening}${idea}.`, correct: RIGHT.includes(idea) })),
);

export function iceScore(text: string): number {
  return RIGHT.some((idea) => text.toLowerCase().includes(idea)) ? 2 : 0;
}

/** A quiz of `ICE`, unmarked, with a student for each text, in two sections. An empty text is a blank. */
export function iceQuiz(texts: string[]) {
  const builder = new DatasetBuilder();
  const quiz = builder.addQuiz({ name: "Water", source: "FILE", aliases: ["test:water"] });
  builder.addItem(quiz, { question: builder.addQuestion({ id: "ice", aliases: ["plain:ice"], content: ICE }) });
  texts.forEach((text, index) => {
    const id = `s${index}`;
    const student = builder.addStudent({
      id,
      sections: [`Section ${index % 2}`],
      aliases: [{ kind: "FILE_ID", value: id }],
    });
    const status = text === "" ? ResponseStatus.BLANK : ResponseStatus.AWAITING_MARK;
    builder.responses.add(builder.addAttempt({ quiz, student }), 0, status, 0, { text });
  });
  return builder.build();
}
