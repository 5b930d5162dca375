/** N-grams are hashed into this many buckets, which bounds a model's size in any language. */
export const NGRAM_BUCKETS = 2 ** 18;

/** A word, a number, a symbol, or one character of a script that is written without spaces. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}])+|\p{N}+|\S/gu;
const CHARACTER_GRAM = 4;

export function tokens(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(TOKEN) ?? [];
}

/** FNV-1a, going on from `seed`. */
export function hashText(text: string, seed = 0x811c9dc5, start = 0, end = text.length): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

export function bucketOf(hash: number): number {
  return (hash ^ (hash >>> 18)) & (NGRAM_BUCKETS - 1);
}

/** Adds the buckets of the words, of neighbouring pairs, and of the character 4-grams inside longer words. */
export function addNgrams(words: string[], field: string, buckets: Set<number>): void {
  const seed = hashText(field);
  const characterSeed = hashText("#", seed);
  let previous = hashText("^", seed);
  for (const word of words) {
    const hash = hashText(word, seed);
    buckets.add(bucketOf(hash));
    buckets.add(bucketOf(hashText(word, hashText(" ", previous))));
    previous = hash;
    if (word.length <= CHARACTER_GRAM) continue;
    for (let at = 0; at + CHARACTER_GRAM <= word.length; at++) {
      buckets.add(bucketOf(hashText(word, characterSeed, at, at + CHARACTER_GRAM)));
    }
  }
}
