import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Checkpoint } from "./checkpoint.js";
import { PAIR_SEPARATOR } from "./text-pair.js";
import { Unigram, type UnigramDefinition } from "./unigram.js";

const REMEMBERED_WORDS = 200_000;
/** Hardly a token is longer than this, so whatever lies beyond the budget need not be read. */
const CHARACTERS_PER_TOKEN = 32;

interface PreTokenizer {
  type: string;
  pretokenizers?: PreTokenizer[];
}

/** The parts of tokenizer.json that are read here. */
interface Definition {
  normalizer: { type: string; lowercase?: boolean } | null;
  pre_tokenizer: PreTokenizer | null;
  added_tokens: { id: number; special: boolean }[];
  model: UnigramDefinition | { type: "WordPiece" | "BPE"; vocab: Record<string, number> };
}

/** Text to token ids, cut to the model's length. Most words recur, so each is tokenised once. */
export class TextTokenizer {
  private readonly tokenizer: Tokenizer;
  private readonly unigram: Unigram | null = null;
  /** BERT's vocabulary, where its tokenizer would only put a plain word in lower case and look it up. */
  private readonly plainWords: Map<string, number> | null = null;
  private readonly splitsAtSpaces: boolean;
  private readonly words = new Map<string, number[]>();
  private readonly prefix: number[];
  private readonly suffix: number[];
  private readonly maxTokens: number;
  private readonly pairs: boolean;

  constructor({ folder, maxTokens, classifiesPairs }: Pick<Checkpoint, "folder" | "maxTokens" | "classifiesPairs">) {
    const definition = JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")) as Definition;
    const first = definition.pre_tokenizer?.pretokenizers?.[0] ?? definition.pre_tokenizer;
    this.splitsAtSpaces = ["BertPreTokenizer", "Whitespace", "WhitespaceSplit"].includes(first?.type ?? "");
    const { model } = definition;
    if (model.type === "Unigram") {
      const special = definition.added_tokens.filter((token) => token.special).map(({ id }) => id);
      this.unigram = new Unigram(model, new Set(special));
      // The library is left to normalise, split and add the control tokens, for which it needs no vocabulary.
      model.vocab = model.vocab.slice(0, model.unk_id + 1);
    }
    const uncased = definition.normalizer?.type === "BertNormalizer" && definition.normalizer.lowercase;
    if (model.type === "WordPiece" && uncased && first?.type === "BertPreTokenizer") {
      this.plainWords = new Map(Object.entries(model.vocab));
    }
    this.tokenizer = new Tokenizer(definition, {});
    this.maxTokens = maxTokens;
    this.pairs = classifiesPairs ?? false;

    const bare: number[] = this.tokenizer.encode("a", { add_special_tokens: false }).ids;
    const wrapped: number[] = this.tokenizer.encode("a").ids;
    this.prefix = wrapped.slice(0, wrapped.indexOf(bare[0]));
    this.suffix = wrapped.slice(this.prefix.length + bare.length);
  }

  encode(text: string): number[] {
    if (!this.pairs || !text.includes(PAIR_SEPARATOR)) return this.encodeWithin(text, this.maxTokens);
    const [first, second] = text.split(PAIR_SEPARATOR);
    const tail = this.encodeWithin(second, this.maxTokens / 2).slice(this.prefix.length);
    return [...this.encodeWithin(first, this.maxTokens - tail.length), ...tail];
  }

  private encodeWithin(text: string, maxTokens: number): number[] {
    const room = maxTokens - this.suffix.length;
    const head = text.trim().slice(0, room * CHARACTERS_PER_TOKEN);
    const ids = this.prefix.slice();
    for (const piece of this.splitsAtSpaces ? head.split(" ") : [head]) {
      for (const id of this.words.get(piece) ?? this.learn(piece)) if (ids.length < room) ids.push(id);
      if (ids.length >= room) break;
    }
    ids.push(...this.suffix);
    return ids;
  }

  private learn(piece: string): number[] {
    const ids = this.idsOf(piece);
    if (this.words.size === REMEMBERED_WORDS) this.words.clear();
    if (piece.length <= CHARACTERS_PER_TOKEN) this.words.set(piece, ids);
    return ids;
  }

  private idsOf(text: string): number[] {
    if (this.plainWords && /^[A-Za-z0-9.,;:?!()'"-]+$/.test(text)) {
      const ids = text
        .toLowerCase()
        .match(/\w+|./g)!
        .map((word) => this.plainWords!.get(word));
      if (ids.every((id) => id !== undefined)) return ids;
    }
    if (!this.unigram) return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
    const normal: string = this.tokenizer.normalizer?.normalize(text) ?? text;
    if (normal === "") return [];
    const words: string[] = this.tokenizer.pre_tokenizer?.pre_tokenize(normal, { section_index: 0 }) ?? [normal];
    const ids: number[] = [];
    for (const word of words) ids.push(...this.unigram.segment(word));
    return ids;
  }
}
