/** What the models read: one line, with no control or invisible characters. */
export function cleanText(text: string): string {
  // NFKC alone would turn 10² into 102.
  const raised = text.replace(/[⁰¹²³⁴-⁹⁺⁻]+/g, "^$&");
  return raised
    .normalize("NFKC")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\p{Cf}/gu, "")
    .trim();
}

/**
 * Equal for what a marker would call the same answer. A closing full stop never matters. Capitals matter only where
 * the question says so, or inside a word or symbol, where they tell CO from Co and mW from MW.
 */
export function answerKey(text: string, caseSensitive: boolean): string {
  const bare = cleanText(text).replace(/(?<![.。 ])[.。 ]+$/, "");
  if (caseSensitive) return bare;
  const isSymbol = (word: string): boolean => /^.\p{L}?\p{Lu}/u.test(word) && word.length <= 2;
  const isShort = bare.length <= SYMBOLIC_LENGTH;
  return bare.replace(/\p{L}+/gu, (word) => (isShort && isSymbol(word) ? word : word.toLowerCase()));
}

/** An answer this short may be no more than a formula or a quantity. */
const SYMBOLIC_LENGTH = 10;

export interface DistinctAnswers {
  /** One cleaned spelling of each, in an order that does not depend on the order given. */
  texts: string[];
  /** For each answer given, its index in `texts`. */
  indexOf: number[];
}

export function distinctAnswers(answers: string[], caseSensitive: boolean): DistinctAnswers {
  const keys = answers.map((answer) => answerKey(answer, caseSensitive));
  const spellings = new Map<string, string>();
  keys.forEach((key, at) => {
    const text = cleanText(answers[at]);
    if (!spellings.has(key) || text < spellings.get(key)!) spellings.set(key, text);
  });
  const places = new Map([...spellings.keys()].sort().map((key, at) => [key, at]));
  return { texts: [...places.keys()].map((key) => spellings.get(key)!), indexOf: keys.map((key) => places.get(key)!) };
}
