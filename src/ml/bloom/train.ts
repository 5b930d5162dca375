import { readFileSync } from "node:fs";
import { BLOOM_KNOWLEDGE, BLOOM_PROCESSES, type BloomKnowledge, type BloomProcess } from "../../domain/bloom.js";
import { BLOOM_FOLDER, type BloomModel } from "./classifier.js";
import { bloomFeatures } from "./features.js";
import { fitSoftmax, type Weights } from "./softmax.js";

export interface LabelledQuestion {
  text: string;
  language: string;
  process: BloomProcess;
  knowledge: BloomKnowledge;
}

const PENALTY = 1.5;
/** Weights below this change no level, and dropping them keeps the model quick to load. */
const SMALLEST_WEIGHT = 0.04;

/** Each file has a question a line, under headings such as `# APPLY PROCEDURAL`. */
export function trainingQuestions(): LabelledQuestion[] {
  return ["en", "de"].flatMap((language) =>
    readFileSync(new URL(`questions/${language}.txt`, BLOOM_FOLDER), "utf8")
      .split(/^# /m)
      .slice(1)
      .flatMap((section) => {
        const [heading, ...texts] = section.trim().split(/\r?\n/);
        const [process, knowledge] = heading.split(" ") as [BloomProcess, BloomKnowledge];
        return texts.map((text) => ({ text, language, process, knowledge }));
      }),
  );
}

export function trainBloom(questions: LabelledQuestion[]): BloomModel {
  const features = questions.map(({ text }) => bloomFeatures(text));
  const fit = (dimension: "process" | "knowledge", levels: readonly string[]): Weights => {
    const examples = questions.map((each, at) => ({ features: features[at], level: levels.indexOf(each[dimension]) }));
    const kept = [...fitSoftmax(examples, levels.length, PENALTY)].filter(([, weights]) =>
      weights.some((weight) => Math.abs(weight) >= SMALLEST_WEIGHT),
    );
    return new Map(kept.map(([name, weights]) => [name, weights.map((weight) => Math.round(weight * 100) / 100 + 0)]));
  };
  return { process: fit("process", BLOOM_PROCESSES), knowledge: fit("knowledge", BLOOM_KNOWLEDGE) };
}
