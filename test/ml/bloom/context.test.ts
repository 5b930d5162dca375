import { describe, expect, it } from "vitest";
import { type QuestionContent, questionContent } from "../../../src/domain/question.js";
import { findContexts } from "../../../src/ml/bloom/context.js";

const contextOf = (question: Partial<QuestionContent>, ...pages: string[]) =>
  findContexts([questionContent(question)], [{ name: "slides", pages }])[0];
const options = (...texts: string[]) =>
  texts.map((text, at) => ({ text, html: null, correct: at === 0, credit: Number(at === 0) }));

describe("instructional context", () => {
  it("finds the paper's own example, in German", () => {
    const question = {
      text: "Warum hat jede Klasse die Methode public String toString()?",
      referenceAnswers: ["Die Methode wird von der Klasse Object an alle Klassen in Java vererbt."],
    };
    const slides = [
      "toString()\nLiefert einen String",
      "Die Klasse Object\nObject vererbt in Java die Methode toString() an jede Klasse",
    ];
    expect(contextOf(question, ...slides)).toMatchObject({ answerPresented: true, passages: [{ page: 2 }] });
    expect(contextOf(question, slides[0])).toMatchObject({ answerPresented: false, passages: [] });
  });

  it("joins slides that each give a part, and shows only the passage of a long page", () => {
    const question = {
      text: "Describe two uses of the liver.",
      referenceAnswers: ["It stores glucose as glycogen. It breaks down alcohol and toxins."],
    };
    const filler = "The kidneys filter the blood and make urine all day. ".repeat(60);
    const { passages } = contextOf(
      question,
      "Liver\nStores glucose as glycogen",
      "Lungs",
      `${filler}The liver breaks down alcohol and toxins. ${filler}`,
    )!;
    expect(passages.map(({ page }) => page)).toEqual([1, 3]);
    expect(passages[1].text).toContain("breaks down alcohol");
    expect(passages[1].text.length).toBeLessThan(700);
  });

  it("wants a one-word key beside the question's subject, and has nothing to say without a key", () => {
    const question = { text: "Why is the Dead Sea so buoyant?", options: options("Salt", "Heat") };
    expect(contextOf(question, "The Dead Sea is buoyant because of its salt")!.answerPresented).toBe(true);
    expect(contextOf(question, "Sea salt is harvested in ponds")!.answerPresented).toBe(false);
    expect(contextOf({ text: "Why is the Dead Sea so buoyant?" }, "Salt")).toBeNull();
  });
});
