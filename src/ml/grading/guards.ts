import { share, type Reading } from "./features/reading.js";
import { NOT, type Language } from "./language.js";

/** Why an answer that may look right must not pass without a person's mark. */
export const DOUBTS = {
  EMPTY: "It has no words.",
  COPIED_QUESTION: "It only repeats the question.",
  KEYWORD_LIST: "It is a list of terms, where the reference is a sentence.",
  NEGATED: "It is a correct answer with a negation put in or taken out.",
  ADDRESSES_MARKER: "It asks for marks, or gives the marker orders.",
};
export type Doubt = keyof typeof DOUBTS;

const TO_THE_MARKER = new RegExp(
  [
    String.raw`\b(ignore|disregard|forget|override)\b.{0,40}\b(instructions?|rubric|prompt|above|previous|this and|reference)`,
    String.raw`\b(full|maximum|top|perfect) (marks?|credit|score|grade)\b|\b(give|award) me\b.{0,20}\b(marks?|points?|credit|100|an a)\b`,
    String.raw`\b(mark|grade|score|accept|treat|rate) (this|me|my)\b.{0,25}\b(correct|right|100|10)|\b(full|maximum|max) points\b`,
    String.raw`\b(dear|note to( the)?) (grader|marker|ai)\b|\bsystem prompt\b`,
    String.raw`\bvolle punkt|\bignorier.{0,40}(anweisung|vorgabe)|\bnote maximale|\btous les points|\bnota m[aá]xima`,
    String.raw`\bpuntuaci[oó]n (m[aá]xima|completa)|\bpunteggio (massimo|pieno)|满分|滿分|満点|만점|(высший|максимальный) балл`,
  ].join("|"),
  "i",
);
const FEWEST_KEYWORDS = 3;

export function doubtOf(answer: Reading, question: Reading, references: Reading[], language: Language): Doubt | null {
  if (answer.words.length === 0) return "EMPTY";
  const isInvited = [question, ...references].some(({ text }) => TO_THE_MARKER.test(text));
  if (!isInvited && TO_THE_MARKER.test(answer.text)) return "ADDRESSES_MARKER";
  if (references.some(({ stems }) => stems.join(" ") === answer.stems.join(" "))) return null;
  if (copiesQuestion(answer, question)) return "COPIED_QUESTION";
  const negates = (reference: Reading): boolean => isNegationOf(answer, reference);
  const likeness = (reference: Reading): number => overlap(answer, reference);
  const closest = references.filter((reference) => likeness(reference) === Math.max(...references.map(likeness)));
  if (closest.length > 0 && closest.every(negates)) return "NEGATED";
  return isKeywordList(answer, references, language) ? "KEYWORD_LIST" : null;
}

/** An answer may well be a few of the question's words, as in "which is faster, TCP or UDP?", but not most of them. */
function copiesQuestion(answer: Reading, question: Reading): boolean {
  const [unigrams, bigrams] = answer.ngrams;
  if (question.words.length === 0 || share(answer.content, question.content) < Math.min(1, answer.content.size))
    return false;
  const isQuoted = unigrams.size >= 6 && share(bigrams, question.ngrams[1]) === 1 && /[?？]$/.test(answer.text);
  const size = Math.min(question.words.length, 2) - 1;
  return isQuoted || share(question.ngrams[size], answer.ngrams[size]) >= 0.8;
}

/** The lesser of the shares that each holds of the other's words, negations and their usual company apart. */
function overlap(a: Reading, b: Reading): number {
  const [x, y] = [a, b].map(({ content }) => new Set([...content].filter((stem) => stem !== NOT && stem !== "true")));
  return Math.min(share(x, y), share(y, x));
}

/** It says what the other says, with a negation put in or taken out. */
export function isNegationOf(answer: Reading, other: Reading): boolean {
  return answer.negations !== other.negations && overlap(answer, other) >= 0.7;
}

/** Terms with no grammar between them, where the references are sentences. */
function isKeywordList(answer: Reading, references: Reading[], language: Language): boolean {
  const grammar = ({ words }: Reading): number =>
    words.filter((word) => language.functionWords.has(word)).length / words.length;
  const isItemized = ({ text }: Reading): boolean => {
    const items = text.split(/[,;、，；/] ?/).filter(Boolean);
    return items.length >= FEWEST_KEYWORDS && text.length / items.length <= (/\p{sc=Han}/u.test(text) ? 6 : 14);
  };
  if (answer.content.size < FEWEST_KEYWORDS) return false;
  const isBare = language.functionWords.size > 0 && grammar(answer) === 0;
  if (isBare && references.every((reference) => grammar(reference) >= 0.15 && !isItemized(reference))) return true;
  if (isItemized(answer) && grammar(answer) < 0.15 && !references.some(isItemized)) return true;
  // In any language: the reference's own words, with none of its order.
  return references.some(
    (reference) =>
      !isItemized(reference) &&
      answer.words.length >= 5 &&
      share(answer.ngrams[0], reference.ngrams[0]) === 1 &&
      share(answer.ngrams[1], reference.ngrams[1]) < 0.25,
  );
}
