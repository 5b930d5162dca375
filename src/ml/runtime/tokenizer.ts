import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Checkpoint } from "./checkpoint.js";

const REMEMBERED_WORDS = 200_000;
/** No token is longer than this, so whatever lies beyond the budget need not be read. */
const CHARACTERS_PER_TOKEN = 32;

interface PreTokenizer {
  type: string;
  pretokenizers?: PreTokenizer[];
}

/** Text to token ids, cut to the model's length. Most words recur, so each is tokenised once. */
export class TextTokenizer {
  private readonly tokenizer: Tokenizer;
  private readonly splitsAtSpaces: boolean;
  private readonly words = new Map<string, number[]>();
  private readonly prefix: number[];
  private readonly suffix: number[];
  private readonly maxTokens: number;

  constructor({ folder, maxTokens }: Pick<Checkpoint, "folder" | "maxTokens">) {
    const definition = JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")) as {
      pre_tokenizer: PreTokenizer | null;
    };
    const first = definition.pre_tokenizer?.pretokenizers?.[0] ?? definition.pre_tokenizer;
    this.splitsAtSpaces = ["BertPreTokenizer", "Whitespace", "WhitespaceSplit"].includes(first?.type ?? "");
    this.tokenizer = new Tokenizer(definition, {});
    this.maxTokens = maxTokens;

    const bare = this.idsOf("a");
    const wrapped: number[] = this.tokenizer.encode("a").ids;
    this.prefix = wrapped.slice(0, wrapped.indexOf(bare[0]));
    this.suffix = wrapped.slice(this.prefix.length + bare.length);
  }

  encode(text: string): number[] {
    const room = this.maxTokens - this.suffix.length;
    const head = text.trim().slice(0, room * CHARACTERS_PER_TOKEN);
    const ids = this.prefix.slice();
    for (const piece of this.splitsAtSpaces ? head.split(" ") : [head]) {
      for (const id of this.words.get(piece) ?? this.learn(piece)) if (ids.length < room) ids.push(id);
      if (ids.length === room) break;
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
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }
}
