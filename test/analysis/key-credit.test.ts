import { expect, it } from "vitest";
import { keyCredit } from "../../src/analysis/key-credit.js";
import { type QuestionContent, questionContent } from "../../src/domain/question.js";

const typed = (type: QuestionContent["type"], key: string, text: string, tolerance: number | null = null) =>
  keyCredit(questionContent({ type, acceptedAnswers: [{ text: key, credit: 1, tolerance }] }), { chosen: 0, text });

it.each([
  ["mito*dri*", " Mitochondrion ", 1],
  ["mito*dri*", "a mitochondrion", 0],
  ["ab*ba", "aba", 0],
  ["2\\*3", "2*3", 1],
  ["2\\*3", "2x3", 0],
  ["a.c", "abc", 0],
  ["café", "cafe\u0301", 1],
])("gives the key %j and the words %j %d", (key, text, credit) => {
  expect(typed("SHORT_ANSWER", key, text)).toBe(credit);
});

it.each([
  ["0.4", "0.3", 0.1, 1],
  ["0.4", "0.29", 0.1, 0],
  ["1500", "1.5e3", 0, 1],
  ["-2.5", "−2,5", 0, 1],
  ["0", "none", 0, 0],
])("gives the key %j and the number %j, within %d, %d", (key, text, tolerance, credit) => {
  expect(typed("NUMERIC", key, text, tolerance)).toBe(credit);
});

it("adds up ticked options between 0 and 1, and takes three rounded thirds for full marks", () => {
  const options = [0.33333, 0.33333, 0.33333, -0.5].map((credit) => ({
    text: "",
    html: null,
    correct: credit > 0,
    credit,
  }));
  const credit = (chosen: number) =>
    keyCredit(questionContent({ type: "MULTIPLE_CHOICE", options }), { chosen, text: null });
  expect([credit(0b0111), credit(0b1001), credit(0b0001)]).toEqual([1, 0, 0.33333]);
});

it("leaves a question with no key to a person", () => {
  expect(keyCredit(questionContent({ type: "SHORT_ANSWER" }), { chosen: 0, text: "anything" })).toBeNull();
});
