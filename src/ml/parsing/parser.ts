import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { bestOf, Perceptron } from "./perceptron.js";
import { tagWords, wordOf } from "./tagging.js";
import { MOVES, ParseState, relationFeatures } from "./transitions.js";

/** A word in a Universal Dependencies tree. */
export interface Token {
  form: string;
  tag: string;
  /** The index of its head; the sentence's length for the root. */
  head: number;
  relation: string;
}

export interface ParserVocabulary {
  tags: string[];
  relations: string[];
  /** Spellings that the treebank splits into words: "don't", "im". */
  contractions: [string, string[]][];
}

const FORM = /[\p{L}\p{M}]+(?:'[\p{L}]+)?|\d+(?:[.,]\d+)*|\S/gu;
/** A run of words with no full stop is cut here, so that the work stays in step with the text's length. */
const LONGEST_SENTENCE = 80;

/** A part-of-speech tagger, a greedy transition parser and a labeller of its arcs. */
export class Parser {
  private readonly contractions: Map<string, string[]>;

  constructor(
    private readonly vocabulary: ParserVocabulary,
    private readonly tagger: Perceptron<Int8Array>,
    private readonly mover: Perceptron<Int8Array>,
    private readonly labeller: Perceptron<Int8Array>,
  ) {
    this.contractions = new Map(vocabulary.contractions);
  }

  static fromBytes(file: Uint8Array): Parser {
    const bytes = gunzipSync(file);
    let end = bytes.indexOf("\n") + 1;
    const { sizes, ...vocabulary } = JSON.parse(bytes.toString("utf8", 0, end)) as ParserVocabulary & {
      sizes: number[];
    };
    const [tagger, mover, labeller] = [vocabulary.tags.length, MOVES, vocabulary.relations.length].map(
      (classes, at) => new Perceptron(classes, new Int8Array(bytes.subarray(end, (end += sizes[at])))),
    );
    return new Parser(vocabulary, tagger, mover, labeller);
  }

  /** Gzipped: a line of JSON, then the three tables of weights. */
  toBytes(): Uint8Array {
    const tables = [this.tagger, this.mover, this.labeller].map(({ weights }) => new Uint8Array(weights));
    const header = JSON.stringify({ ...this.vocabulary, sizes: tables.map((table) => table.length) });
    return gzipSync(Buffer.concat([Buffer.from(`${header}\n`), ...tables]));
  }

  parseText(text: string): Token[][] {
    const sentences: string[][] = [[]];
    for (const [spelling] of text.replaceAll("’", "'").matchAll(FORM)) {
      const forms = this.contractions.get(spelling.toLowerCase()) ?? spelling.split(/(?<=.)(?=n't$)|(?<!n)(?=')/);
      const length = sentences.at(-1)!.push(...forms);
      if (".!?;".includes(spelling) || length >= LONGEST_SENTENCE) sentences.push([]);
    }
    return sentences.filter((forms) => forms.length > 0).map((forms) => this.parse(forms));
  }

  parse(forms: string[]): Token[] {
    const words = forms.map(wordOf);
    const tags = tagWords(this.tagger, words);
    const state = new ParseState(words, tags);
    while (!state.done) state.apply(bestOf(this.mover.scores(state.features()), state.allowed()));
    return relationFeatures(words, tags, state.heads).map((features, at) => ({
      form: forms[at],
      tag: this.vocabulary.tags[tags[at]],
      head: state.heads[at],
      relation: this.vocabulary.relations[this.labeller.predict(features)],
    }));
  }
}

export const PARSED_LANGUAGES = ["en", "de"];
const shipped = new Map<string, Parser>();

/** Null for a language that has no parser. */
export function shippedParser(language: string): Parser | null {
  if (!PARSED_LANGUAGES.includes(language)) return null;
  if (!shipped.has(language)) {
    const file = new URL(`../../../models/parser/${language}.bin`, import.meta.url);
    shipped.set(language, Parser.fromBytes(readFileSync(file)));
  }
  return shipped.get(language)!;
}
