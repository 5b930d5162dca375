import type { Passage, TeachingMaterial } from "../../domain/bloom.js";
import { groupBy } from "../../domain/collections.js";
import { type Language, NOT } from "../grading/language.js";
import { EMPTY_WORDS, OPPOSITES, SYNONYMS } from "./slide-words.js";

/** About a full slide. A longer page is read through a window of this many words, moved on by half. */
const PASSAGE_WORDS = 80;
const SENTENCE_END = /(?<=[.?!])\s+(?=\p{Lu})|(?<=[。？！])|\n/u;
const PREFIX = 4;
/** A shorter stem turns up inside unrelated words. */
const SHORTEST_COMPOUND_PART = 5;
const COMPOUNDING = ["de", "nl", "sv", "da", "nb", "fi"];

export interface IndexedPassage extends Passage {
  /** Which of the materials holds it, since two may share a name. */
  source: number;
}

interface Occurrences {
  holding: Set<number>;
  affirming: Set<number>;
}

/** The passages of a course's material, looked up by the words in them. */
export class PassageIndex {
  readonly passages: IndexedPassage[] = [];
  private readonly postings = new Map<string, number[]>();
  /** For each passage, the terms that it only ever negates. */
  private readonly denials: Set<string>[] = [];
  private readonly empty: Set<string>;
  private readonly synonyms: Map<string, string>;
  private readonly opposites: string[][];
  private readonly byPrefix: Map<string, string[]>;
  private readonly found = new Map<string, Occurrences>();

  constructor(
    materials: TeachingMaterial[],
    readonly language: Language,
  ) {
    const stemsOf = (list: string): string[] => list.split(/\s+/).map((word) => language.stem(word));
    this.empty = new Set(stemsOf(EMPTY_WORDS));
    this.synonyms = new Map(SYNONYMS.map(stemsOf).flatMap((stems) => stems.map((stem) => [stem, stems[0]])));
    this.opposites = OPPOSITES.split(/\s+/).map((pair) => pair.split("/").map((word) => this.stem(word)));
    materials.forEach(({ name, pages }, source) =>
      pages.forEach((page, index) => {
        for (const sentences of this.windows(page)) this.add({ material: name, source, page: index + 1 }, sentences);
      }),
    );
    this.byPrefix = groupBy(this.postings.keys(), (term) => term.slice(0, PREFIX));
  }

  /** The distinct stems of the words that carry meaning, in order. */
  terms(text: string): string[] {
    const { language } = this;
    const words = language
      .words(text)
      .filter((word) => !language.functionWords.has(word) && /[\p{L}\p{N}]/u.test(word));
    return [...new Set(words.map((word) => this.stem(word)))].filter((stem) => !this.empty.has(stem));
  }

  private stem(word: string): string {
    const stem = this.language.stem(word);
    return this.synonyms.get(stem) ?? stem;
  }

  /** The terms that stand only after a negation in their clause: "no free electrons" does not teach "free electrons". */
  denied(text: string): Set<string> {
    const [affirmed, denied] = [new Set<string>(), new Set<string>()];
    for (const clause of text.split(/[\n.,;:()]/)) {
      const stems = this.language.words(clause).map((word) => this.stem(word));
      const negation = stems.indexOf(NOT);
      stems.forEach((stem, at) => (negation >= 0 && at > negation ? denied : affirmed).add(stem));
    }
    return new Set([...denied].filter((stem) => !affirmed.has(stem)));
  }

  oppositesOf(term: string): string[] {
    const listed = this.opposites.flatMap((pair) =>
      pair.includes(term) ? pair.filter((other) => other !== term) : [],
    );
    return [...listed, ...(/^un.{5}/.test(term) ? [term.slice(2)] : []), ...(term.length >= 5 ? [`un${term}`] : [])];
  }

  /** Whether a word of a passage is this term, derives from it, or is a compound that holds it. */
  matches(term: string, word: string): boolean {
    return related(term, word) || (this.inCompounds(term) && word.includes(term));
  }

  private inCompounds(term: string): boolean {
    return COMPOUNDING.includes(this.language.code) && term.length >= SHORTEST_COMPOUND_PART;
  }

  /** The passages that hold this term or a word derived from it. */
  holding(term: string): Set<number> {
    return this.lookUp(term).holding;
  }

  /** Those of them that do not merely negate it. */
  affirming(term: string): Set<number> {
    return this.lookUp(term).affirming;
  }

  private lookUp(term: string): Occurrences {
    let found = this.found.get(term);
    if (found) return found;
    this.found.set(term, (found = { holding: new Set(), affirming: new Set() }));
    for (const form of this.inCompounds(term)
      ? this.postings.keys()
      : (this.byPrefix.get(term.slice(0, PREFIX)) ?? [])) {
      if (!this.matches(term, form)) continue;
      for (const passage of this.postings.get(form)!) {
        found.holding.add(passage);
        if (!this.denials[passage].has(form)) found.affirming.add(passage);
      }
    }
    return found;
  }

  private add(place: Omit<IndexedPassage, "text">, sentences: string[]): void {
    const index = this.passages.push({ ...place, text: sentences.join("\n") }) - 1;
    // A slide that only asks something has not answered it, but a heading that asks does name the topic.
    const statements = sentences.filter((sentence, at) => at === 0 || !/[?？]$/.test(sentence));
    this.denials.push(this.denied(statements.join("\n")));
    for (const term of this.terms(statements.join("\n"))) {
      if (!this.postings.get(term)?.push(index)) this.postings.set(term, [index]);
    }
  }

  private *windows(page: string): Generator<string[]> {
    const sentences = page
      .split(SENTENCE_END)
      .flatMap((sentence) => sentence.trim().match(/.{1,300}(?:\s|$)|.{1,300}/gsu) ?? []);
    const lengths = sentences.map((sentence) => this.language.words(sentence).length);
    for (let from = 0, to = 0; to < sentences.length; from = Math.max(from + 1, (from + to) >> 1)) {
      to = from;
      for (let words = 0; to < sentences.length && words < PASSAGE_WORDS; to++) words += lengths[to];
      yield sentences.slice(from, to);
    }
  }
}

/** Stemmers keep "dense" from "density" and "absorb" from "absorption", which share nearly all of the shorter stem. */
export function related(a: string, b: string): boolean {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return (
    a === b || (shared >= PREFIX && shared >= Math.min(a.length, b.length) - (shared > PREFIX ? 1 : 0) && !/\d/.test(a))
  );
}
