import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { referenceData } from "../../test/support/reference-data.js";
import { naepQuestions } from "../support/naep.js";

/** Longer texts would be cut at different lengths by different libraries. */
const MAX_CHARACTERS = 700;

/** Students' short answers. */
export function answers(...corpora: string[]): string[] {
  const lines = corpora.flatMap((corpus) =>
    readFileSync(referenceData("grading", corpus, "answers.jsonl"), "utf8")
      .trim()
      .split("\n"),
  );
  return shuffled(lines.map((line) => (JSON.parse(line) as { text?: string }).text ?? ""));
}

export function stems(): string[] {
  return shuffled(naepQuestions().map(({ content }) => content.text));
}

/** Distinct, so that no cache helps, and in an order that is the same on every run. */
export function shuffled(texts: string[]): string[] {
  const usable = texts.map((text) => text.trim()).filter((text) => text !== "" && text.length <= MAX_CHARACTERS);
  const byHash = new Map(usable.map((text) => [hash("sha256", text), text]));
  return [...byHash.keys()].sort().map((key) => byHash.get(key)!);
}
