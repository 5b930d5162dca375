import { readFileSync } from "node:fs";
import { BLOOM_KNOWLEDGE, BLOOM_PROCESSES, type InferredBloom, type InferredLevel } from "../../domain/bloom.js";
import type { QuestionContent, QuestionType } from "../../domain/question.js";
import { bloomFeatures, type Feature } from "./features.js";
import { probabilities, type Weights } from "./softmax.js";

export interface BloomModel {
  process: Weights;
  knowledge: Weights;
}

export const BLOOM_FOLDER = new URL("../../../models/bloom/", import.meta.url);
const MODEL_NAME = "bloom-wording-1";
const MOST_WORDS = 3;
/** Nobody creates anything by picking an option or typing a number. */
const CAN_ASK_TO_CREATE: readonly QuestionType[] = ["ESSAY", "SHORT_ANSWER", "OTHER"];

let shipped: BloomModel | undefined;

export function shippedBloomModel(): BloomModel {
  if (shipped) return shipped;
  const stored = JSON.parse(readFileSync(new URL("weights.json", BLOOM_FOLDER), "utf8"));
  return (shipped = { process: new Map(stored.process), knowledge: new Map(stored.knowledge) });
}

/** Both dimensions from the wording alone. Null for a question that has none. */
export function classifyBloom(
  { text, type }: Pick<QuestionContent, "text" | "type">,
  model?: BloomModel,
): InferredBloom | null {
  if (text.trim() === "") return null;
  const { process, knowledge } = model ?? shippedBloomModel();
  const features = bloomFeatures(text);
  // A statement that merely mentions numbers asks for no working.
  const statement = type === "TRUE_FALSE" && !features.some(({ name }) => name === "operator");
  const processes = BLOOM_PROCESSES.filter(
    (level) => (level !== "CREATE" || CAN_ASK_TO_CREATE.includes(type)) && (level !== "APPLY" || !statement),
  );
  return {
    process: infer(process, features, BLOOM_PROCESSES, processes),
    knowledge: infer(knowledge, features, BLOOM_KNOWLEDGE, BLOOM_KNOWLEDGE),
    model: MODEL_NAME,
  };
}

function infer<Level>(
  weights: Weights,
  features: Feature[],
  levels: readonly Level[],
  allowed: readonly Level[],
): InferredLevel<Level> {
  const all = probabilities(weights, features, levels.length);
  const possible = all.map((chance, at) => (allowed.includes(levels[at]) ? chance : 0));
  const confidence = Math.max(...possible);
  const best = possible.indexOf(confidence);
  return { level: levels[best], confidence, words: decidingWords(weights, features, best) };
}

/** A feature's weights sum to zero over the levels, so its weight for one level is how far it favours that level. */
function decidingWords(weights: Weights, features: Feature[], level: number): string[] {
  const support = new Map<string, number>();
  for (const { name, value, words } of features) {
    const share = (value * (weights.get(name)?.[level] ?? 0)) / words.length;
    for (const word of words) support.set(word, (support.get(word) ?? 0) + share);
  }
  const ranked = [...support].filter(([word]) => /[\p{L}\p{N}]/u.test(word)).sort((a, b) => b[1] - a[1]);
  const telling = ranked.filter(([, share]) => share > 0 && share >= ranked[0][1] / 4);
  return telling.slice(0, MOST_WORDS).map(([word]) => word);
}
