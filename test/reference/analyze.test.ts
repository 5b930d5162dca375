import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { itemwise } from "../support/cli.js";
import { referenceData } from "../support/reference-data.js";

it("analyzes a real exam to within 0.1 logit of TAM", async () => {
  const tam = JSON.parse(readFileSync(referenceData("rasch/mathexam/expected.json"), "utf8")).mml.items;
  const { stdout } = await itemwise(["analyze", referenceData("rasch/mathexam/responses.csv"), "--json"]);
  const { students, questions } = JSON.parse(stdout);
  expect([students, questions.length]).toEqual([729, 13]);
  tam.forEach(({ item, difficulty }: { item: string; difficulty: number }, index: number) => {
    expect(questions[index].id).toBe(item);
    expect(Math.abs(questions[index].difficulty.logit - difficulty)).toBeLessThan(0.1);
  });
});
