import { read, share, type Reading } from "./features/reading.js";
import type { ExtractedAnswer } from "./features/extract.js";
import { NOT, type Language } from "./language.js";

export type Verdict = "COVERED" | "MISSING" | "CONTRADICTED";

const COVERED_WORDS = 0.5;
const COVERED_MEANING = 0.8;
/** In log odds. The entailment model is quick to call an unrelated answer a contradiction, so that takes more. */
const ENTAILED = 1.5;
const CONTRADICTED = 4;

/** What the answer does with each part of its reference. */
export function verdictsOf(answer: ExtractedAnswer, parts: Reading[], language: Language): Verdict[] {
  const { entailment = -Infinity, contradiction = -Infinity } = answer.features;
  if (entailment > ENTAILED) return parts.map(() => "COVERED");
  const clauses = answer.reading.text.split(/[.;!?] |[。；，]|, /).map((clause) => read(clause, language));
  const shared = parts.map((part) => share(part.content, answer.reading.content));
  return parts.map((part, at) => {
    const topic = new Set([...part.content].filter((stem) => stem !== NOT));
    const [closest] = clauses.toSorted((a, b) => share(topic, b.content) - share(topic, a.content));
    const isNegated = part.negations > 0 ? answer.reading.negations === 0 : closest.negations > 0;
    if (isNegated && share(topic, closest.content) >= 0.6) return "CONTRADICTED";
    if (contradiction > CONTRADICTED && shared[at] >= Math.max(0.3, ...shared)) return "CONTRADICTED";
    return answer.coverage[at] >= COVERED_WORDS || answer.partMeanings[at] >= COVERED_MEANING ? "COVERED" : "MISSING";
  });
}
