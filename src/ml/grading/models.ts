import { Inference, type Embeddings } from "../runtime/inference.js";
import { DEFAULT_ENCODER, type InferenceSettings } from "../runtime/settings.js";
import { textPair } from "../runtime/text-pair.js";
import { closestReferences, NO_ENCODINGS, questionTexts, type ClassAnswers, type Encodings } from "./class.js";

export const ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24";

/** The entailment model learned from single sentences. Beyond this many characters a pair it costs much and says little. */
const LONGEST_MEAN_PAIR = 450;

export function suitsEntailment({ language, references, texts }: ClassAnswers): boolean {
  const meanLength = (all: string[]): number => all.reduce((sum, text) => sum + text.length, 0) / all.length;
  return language === "en" && meanLength(texts) + meanLength(references.map(({ text }) => text)) <= LONGEST_MEAN_PAIR;
}

/** The sentence encoder, which grading shares, and the entailment model, which loads when it is first of use. */
export class GradingModels {
  private entailment: Inference | null = null;
  private closed = false;

  constructor(
    private readonly encoder: Inference,
    private readonly settings: InferenceSettings,
  ) {}

  /** Whatever can be had: a model that is off or cannot be fetched leaves its part null. */
  async encode(given: ClassAnswers, deep: boolean): Promise<Encodings> {
    if (given.texts.length === 0) return NO_ENCODINGS;
    await this.encoder.ready();
    const { encoder, state } = this.encoder.status();
    // The prior's weights suit only the encoder that it was trained with, here or copied to a folder.
    if (state !== "READY" || !encoder?.includes(DEFAULT_ENCODER.split("/")[1])) return NO_ENCODINGS;
    const [vectors, entailments] = await Promise.all([
      this.encoder.embed([...given.texts, ...questionTexts(given)], "bulk").then(rowsOf),
      deep && suitsEntailment(given) ? this.entail(given) : null,
    ]);
    if (!vectors) return NO_ENCODINGS;
    return { embeddings: { answers: vectors.splice(0, given.texts.length), question: vectors }, entailments };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.entailment?.close();
  }

  private async entail(given: ClassAnswers): Promise<Float32Array[] | null> {
    if (this.closed) return null;
    const { entailment: encoder = ENTAILMENT_MODEL, ...settings } = this.settings;
    this.entailment ??= new Inference({ ...settings, encoder });
    await this.entailment.ready();
    const pairs = closestReferences(given).map((reference, at) =>
      textPair(given.texts[at], given.references[reference].text),
    );
    return rowsOf(await this.entailment.embed(pairs, "bulk"));
  }
}

function rowsOf(embeddings: Embeddings | null): Float32Array[] | null {
  if (!embeddings) return null;
  const { values, width } = embeddings;
  return Array.from({ length: values.length / width }, (_, row) => values.slice(row * width, (row + 1) * width));
}
