/** The two dimensions of Bloom's revised taxonomy (Anderson and Krathwohl), each from least to most demanding. */
export const BLOOM_PROCESSES = ["REMEMBER", "UNDERSTAND", "APPLY", "ANALYZE", "EVALUATE", "CREATE"] as const;
export type BloomProcess = (typeof BLOOM_PROCESSES)[number];

export const BLOOM_KNOWLEDGE = ["FACTUAL", "CONCEPTUAL", "PROCEDURAL", "METACOGNITIVE"] as const;
export type BloomKnowledge = (typeof BLOOM_KNOWLEDGE)[number];

export interface InferredLevel<Level> {
  level: Level;
  /** The model's probability for that level. */
  confidence: number;
  /** The question's own words that decided it, the most telling first. */
  words: string[];
}

/** What the wording alone says. */
export interface InferredBloom {
  process: InferredLevel<BloomProcess>;
  knowledge: InferredLevel<BloomKnowledge>;
  model: string;
}

/** A person's levels. Null leaves a dimension to the model. */
export interface BloomLevels {
  process: BloomProcess | null;
  knowledge: BloomKnowledge | null;
}

/** Teaching material, as the text of each page or slide. */
export interface TeachingMaterial {
  name: string;
  pages: string[];
}

export interface Passage {
  material: string;
  /** From 1. */
  page: number;
  text: string;
}

/** Whether the teaching material already gives a question's answer (Padó 2017, §3.3). */
export interface InstructionalContext {
  answerPresented: boolean;
  /** The share of the answer's content that the best passages hold, from 0 to 1. */
  coverage: number;
  /** Where the answer is given; empty where it is not. */
  passages: Passage[];
}

export interface Bloom {
  /** The level that counts: the raters', or else `processWithMaterial`. */
  process: BloomProcess;
  knowledge: BloomKnowledge;
  inferred: InferredBloom;
  /** The wording's level, lowered to Remember where the material gives the answer to an Understand question. */
  processWithMaterial: BloomProcess;
  overruled: BloomLevels;
  /** Null without material, or without a key or reference answer to look for. */
  context: InstructionalContext | null;
}
