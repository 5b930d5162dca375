import type { Option, QuestionContent } from "../domain/question.js";

/** What is left of a text once an LMS has flattened it: bold turns to capitals, italics gain underscores. */
export function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s_*]+/g, "");
}

/** Equal for a question as one line of a report, however its options were shuffled. */
export function summaryKey(summary: string): string {
  return fold(summary)
    .split(/->|[:;{}]/)
    .filter(Boolean)
    .sort()
    .join("\n");
}

/** A question as Moodle's Responses report would show it. */
export function summaryOf({ text: stem, options, pairs, gaps, type }: QuestionContent): string {
  const text = stem.replace(/\[\[(\d+)\]\]/g, (written, number) => {
    const gap = gaps?.[number - 1];
    if (gap === undefined) return written;
    return gap.kind.endsWith("CHOICE") ? `{${gap.answers.map((answer) => answer.text).join("; ")}}` : "___";
  });
  const choices = type === "TRUE_FALSE" ? [] : options.map((option) => option.text);
  const matches = new Set(pairs.map((pair) => pair.match));
  return [text, ...choices, ...pairs.map((pair) => pair.prompt ?? ""), ...matches].join("; ");
}

/** Equal even where formats differ in how they show images, gaps, lists and punctuation. */
export function looseKey(summary: string): string {
  const bare = summary.replace(/\[\[\d+\]\]|(?<!\\)\[[^[\]]*\]/g, " ");
  const parts = fold(bare).split(/->|[:;{}]/);
  return parts
    .map((part) => part.replace(/[^\p{L}\p{M}\p{N}+=<>-]|-(?!\d)/gu, ""))
    .filter(Boolean)
    .sort()
    .join("\n");
}

/** The share of their words that two texts have in common, from 0 to 1 (Dice's coefficient). */
export function similarity(a: string, b: string): number {
  const [first, second] = [a, b].map(
    (text) => new Set(text.toUpperCase().match(/\p{Ideographic}|[\p{L}\p{M}]+|\p{N}+/gu)),
  );
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared === 0 ? 0 : (2 * shared) / (first.size + second.size);
}

const TRUE =
  /^(true|wahr|richtig|vrai|verdadero|verdadeiro|vero|waar|cert|prawda|pravda|sant|sand|tosi|igaz|doğru|верно|правильно|σωστό|صح|صواب|对|對|正确|○|참|benar|đúng)$/iu;
const FALSE =
  /^(false|falsch|faux|falso|onwaar|fals|fałsz|nepravda|falskt|falsk|usant|epätosi|hamis|yanlış|неверно|неправильно|λάθος|خطأ|错|錯|错误|×|거짓|salah|sai)$/iu;

/** Students answer a true/false question in their own language. Null for any other word. */
export function truthOf(word: string): boolean | null {
  return TRUE.test(word) ? true : FALSE.test(word) ? false : null;
}

/**
 * The options that an answer names, as bits; 0 unless it names options and nothing else. An answer joins options with
 * a semicolon or a comma, which an option may itself contain.
 */
export function chosenBits(options: Pick<Option, "text">[], answer: string): number {
  const texts = options.slice(0, 32).map((option) => option.text);
  const unescaped = answer.replaceAll("\\,", ",");
  // Letter case comes first, as it can be all that tells two options apart ("Aa", "AA").
  for (const form of [(text: string) => text.replace(/\s+/g, ""), fold]) {
    const forms = texts.map(form);
    for (const candidate of new Set([answer, unescaped])) {
      const bits = spell(forms, form(candidate));
      if (bits !== 0) return bits;
    }
  }
  const truth = texts.length === 2 ? truthOf(answer.trim()) : null;
  const index = truth === null ? -1 : texts.findIndex((text) => truthOf(text) === truth);
  return index < 0 ? 0 : 1 << index;
}

function spell(options: string[], answer: string): number {
  const whole = options.indexOf(answer);
  if (answer === "" || whole !== options.lastIndexOf(answer)) return 0;
  if (whole >= 0) return (1 << whole) >>> 0;
  /** By position in the answer: the options that spell it up to there. */
  const reached = new Map([[0, 0]]);
  for (const [at, bits] of reached) {
    for (const [index, option] of options.entries()) {
      const end = at + option.length;
      if (option === "" || bits & (1 << index) || !answer.startsWith(option, at)) continue;
      if (end === answer.length) return (bits | (1 << index)) >>> 0;
      if (";,".includes(answer[end]) && !reached.has(end + 1)) reached.set(end + 1, bits | (1 << index));
    }
  }
  return 0;
}

/** The same choice among the options as another version lists them; 0 if one of those chosen is gone. */
export function movedBits(bits: number, from: Option[], to: Option[]): number {
  if (bits === 0 || from === to) return bits;
  let moved = 0;
  for (const [index, { text, html }] of from.slice(0, 32).entries()) {
    if (!(bits & (1 << index))) continue;
    const unmoved = to[index]?.text === text && (to[index].html === html || !to.some((option) => option.html === html));
    const bit = unmoved ? 1 << index : chosenBits(to, text);
    if (bit === 0) return 0;
    moved |= bit;
  }
  return moved >>> 0;
}
