import { describe, expect, it } from "vitest";
import { assembleTests } from "../../src/analysis/assembly/assemble.js";
import { populationOf } from "../../src/analysis/estimate.js";
import type { BankQuestion, Blueprint } from "../../src/domain/assembly.js";
import { BLOOM_PROCESSES } from "../../src/domain/bloom.js";
import { questionContent } from "../../src/domain/question.js";
import { expectedErrorRate } from "../../src/psychometrics/error-rate.js";
import { probabilityCorrect } from "../../src/psychometrics/model.js";
import { Random } from "../../src/psychometrics/random.js";
import { mean, sum, variance } from "../../src/psychometrics/statistics.js";

const population = populationOf(null);

function bankOf(size: number, text = (index: number) => `Question ${index}`): BankQuestion[] {
  const random = new Random(size);
  return Array.from({ length: size }, (_, index) => {
    const logit = random.normal(0, 1.3);
    const errorRate = expectedErrorRate([logit], population);
    return {
      content: questionContent({ text: text(index), chapter: `Chapter ${index % 4}`, maxScore: 1 + (index % 2) }),
      difficulty: { logit, low: logit - 0.4, high: logit + 0.4, errorRate, level: 3, basis: "MEASURED", scale: null },
      scoring: null,
      process: BLOOM_PROCESSES[index % 3],
      required: false,
    };
  });
}

function assemble(bank: BankQuestion[], wishes: Partial<Blueprint>) {
  const usual = { length: 12, forms: 1, errorRate: 0.45, spread: 0.8, chapters: [], processes: [] };
  return assembleTests(bank, { ...usual, allowNearDuplicates: false, seed: 1, ...wishes }, []);
}

describe("test assembly", () => {
  it("makes forms of equal difficulty that meet every limit and share only the required question", () => {
    const bank = bankOf(120);
    bank[2].required = true;
    const { forms, warnings } = assemble(bank, {
      forms: 3,
      chapters: [
        { kind: "Chapter 0", min: 5, max: 5 },
        { kind: "Chapter 1", min: 0, max: 0 },
      ],
      processes: [{ kind: "APPLY", min: 6, max: 12 }],
    });
    expect(warnings).toEqual([]);
    expect(new Set(forms.flatMap(({ questions }) => questions)).size).toBe(3 * 11 + 1);
    for (const { questions, errorRate, spread } of forms) {
      expect(questions).toContain(2);
      expect([0, 1].map((chapter) => questions.filter((index) => index % 4 === chapter).length)).toEqual([5, 0]);
      expect(questions.filter((index) => bank[index].process === "APPLY").length).toBeGreaterThanOrEqual(6);
      expect(Math.abs(errorRate - 0.45)).toBeLessThan(0.01);
      expect(Math.abs(errorRate - forms[0].errorRate)).toBeLessThan(0.005);
      expect(spread).toBeCloseTo(0.8, 1);
    }
  });

  it("forecasts the mean, spread and alpha that a simulated class then shows", () => {
    const bank = bankOf(60);
    const [form] = assemble(bank, { length: 20 }).forms;
    const random = new Random(9);
    const marks = Array.from({ length: 20_000 }, () => {
      const ability = random.normal(population.mean, population.sd);
      return form.questions.map(
        (at) =>
          bank[at].content.maxScore * Number(random.next() < probabilityCorrect(ability, bank[at].difficulty.logit)),
      );
    });
    const totals = marks.map(sum);
    const alpha =
      (20 / 19) * (1 - sum(form.questions.map((_, at) => variance(marks.map((row) => row[at])))) / variance(totals));
    expect(Math.abs(form.expectedScore - mean(totals))).toBeLessThan(0.15);
    expect(Math.abs(form.scoreSd - Math.sqrt(variance(totals)))).toBeLessThan(0.1);
    expect(Math.abs(form.reliability - alpha)).toBeLessThan(0.02);
  });

  it("puts no two variants of a question in one form", () => {
    const topics = ["a train leaves the station at", "the price of bread goes up by", "how many moles of salt are in"];
    const bank = bankOf(9, (index) =>
      `${topics[index % 3]} exactly ${index}, as the table in the handout says`.replace(
        "as the table in the handout says",
        topics[index % 3],
      ),
    );
    for (const { questions } of assemble(bank, { length: 3, forms: 3 }).forms) {
      expect(questions.map((index) => index % 3).sort()).toEqual([0, 1, 2]);
    }
    expect(() => assemble(bank, { length: 4 })).toThrow("near-duplicates");
    expect(assemble(bank, { length: 4, allowNearDuplicates: true }).forms[0].questions).toHaveLength(4);
  });

  it("says what the bank lacks", () => {
    const bank = bankOf(24);
    expect(() => assemble(bank, { forms: 3 })).toThrow("The bank has 24 usable questions, and this needs 36.");
    expect(() => assemble(bank, { chapters: [{ kind: "Chapter 2", min: 7, max: 12 }] })).toThrow(
      "6 usable questions for the chapter",
    );
    const chapters = [0, 1, 2].map((chapter) => ({ kind: `Chapter ${chapter}`, min: 5, max: 12 }));
    expect(() => assemble(bank, { chapters })).toThrow("No test was found");
    expect(assemble(bank, { errorRate: 0.9 }).warnings[0].message).toContain("needs harder questions");
  });
});
