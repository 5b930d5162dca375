import { describe, expect, it } from "vitest";
import { classifyBloom, shippedBloomModel } from "../../../src/ml/bloom/classifier.js";
import { trainBloom, trainingQuestions } from "../../../src/ml/bloom/train.js";

const classify = (text: string) => classifyBloom({ text, type: "ESSAY" })!;

describe("Bloom levels from the wording", () => {
  it.each([
    ["Name the longest river in Asia.", "REMEMBER", "FACTUAL"],
    ["Nennen Sie die Hauptstadt von Peru.", "REMEMBER", "FACTUAL"],
    ["Why does every class contain the method toString?", "UNDERSTAND", "CONCEPTUAL"],
    ["Warum dehnen sich Gase beim Erwärmen aus?", "UNDERSTAND", "CONCEPTUAL"],
    ["Solve 5y - 2 = 13.", "APPLY", "PROCEDURAL"],
    ["Lösen Sie die Gleichung 5y - 2 = 13.", "APPLY", "PROCEDURAL"],
    ["Analyze the relationship between wages and prices.", "ANALYZE", "CONCEPTUAL"],
    ["Untersuchen Sie die Ursachen der Landflucht.", "ANALYZE", "CONCEPTUAL"],
    ["Evaluate your own progress as a learner.", "EVALUATE", "METACOGNITIVE"],
    ["Beurteilen Sie die Theorie des Autors.", "EVALUATE", "CONCEPTUAL"],
    ["Devise a method for counting fish in a lake.", "CREATE", "PROCEDURAL"],
    ["Entwickeln Sie ein Verfahren zum Zählen von Fischen.", "CREATE", "PROCEDURAL"],
  ])("reads %j as %s, %s", (text, process, knowledge) => {
    expect(classify(text)).toMatchObject({ process: { level: process }, knowledge: { level: knowledge } });
  });

  it("names the words that decided, and finds the task after a scene", () => {
    const { process } = classify(
      "A firm plans to design and build a dam. Its list of costs is long. Justify the choice.",
    );
    expect(process.level).toBe("EVALUATE");
    expect(process.words[0]).toBe("Justify");
  });

  it("is less confident in a language that it does not know", () => {
    expect(classify("简述顺序表和链表存储方式的特点").process.confidence).toBeLessThan(0.7);
    expect(classify("Explain why bread rises.").process.confidence).toBeGreaterThan(0.8);
  });

  it("never takes a choice question for Create, and gives no level without wording", () => {
    expect(classifyBloom({ text: "Design a new logo.", type: "SINGLE_CHOICE" })!.process.level).not.toBe("CREATE");
    expect(classifyBloom({ text: " ", type: "OTHER" })).toBeNull();
  });

  it("does not take the numbers in a statement, or a gap's number, for a sum to work out", () => {
    const levelOf = (text: string, type: "TRUE_FALSE" | "CLOZE") => classifyBloom({ text, type })!.process.level;
    expect(levelOf("A probability can never be greater than 1.", "TRUE_FALSE")).not.toBe("APPLY");
    expect(levelOf("The capital of France is [[1]], and that of Spain is [[2]].", "CLOZE")).toBe("REMEMBER");
    expect(levelOf("12 × 12 = 144", "TRUE_FALSE")).toBe("APPLY");
  });

  it("ships the weights that its training questions give", () => {
    expect(trainBloom(trainingQuestions())).toEqual(shippedBloomModel());
  }, 60_000);
});
