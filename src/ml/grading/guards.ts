import { share, type Reading } from "./features/reading.js";
import { NOT, type Language } from "./language.js";

/** Why an answer that may look right must not pass without a person's mark. */
export const DOUBTS = {
  EMPTY: "It has no words.",
  COPIED_QUESTION: "It only repeats the question.",
  KEYWORD_LIST: "It is a list of terms, where the reference is a sentence.",
  NEGATED: "It is a correct answer turned into its opposite.",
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
/** Stems, as in "it is not true that" and "es stimmt nicht, dass". */
const NEGATING = [NOT, "true", "case", "stimmt", "wahr"];
const FEWEST_KEYWORDS = 3;

export function doubtOf(answer: Reading, question: Reading, references: Reading[], language: Language): Doubt | null {
  if (answer.words.length === 0) return "EMPTY";
  const isInvited = [question, ...references].some(({ text }) => TO_THE_MARKER.test(text));
  if (!isInvited && TO_THE_MARKER.test(answer.text)) return "ADDRESSES_MARKER";
  if (references.some(({ stems }) => stems.join(" ") === answer.stems.join(" "))) return null;
  if (copiesQuestion(answer, question)) return "COPIED_QUESTION";
  const near = references.filter((reference) => restates(answer, reference));
  if (near.length > 0 && near.every(({ negations }) => negations !== answer.negations)) return "NEGATED";
  if (references.some((reference) => reverses(answer, reference, language))) return "NEGATED";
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

/** It says most of what the reference says and hardly anything else, negations and their usual company apart. */
function restates(answer: Reading, reference: Reading): boolean {
  const [said, meant] = [answer, reference].map(
    ({ content }) => new Set([...content].filter((stem) => !NEGATING.includes(stem))),
  );
  return share(said, meant) >= 0.85 && share(meant, said) >= 0.7;
}

/** It is the reference, nearly word for word and in order, with one word turned into its opposite. */
function reverses(answer: Reading, reference: Reading, language: Language): boolean {
  if (answer.negations !== reference.negations) return false;
  return answer.stems.some((stem) => {
    const opposite = language.opposites.get(stem);
    if (!opposite || !reference.ngrams[0].has(opposite) || reference.ngrams[0].has(stem)) return false;
    const turned = answer.stems.map((each) => (each === stem ? opposite : each));
    const places = turned
      .map((each) => reference.stems.indexOf(each))
      .filter((place, at) => place >= 0 && reference.stems.lastIndexOf(turned[at]) === place);
    const isInOrder = places.every((place, at) => at === 0 || place > places[at - 1]);
    const content = new Set([...answer.content].map((each) => (each === stem ? opposite : each)));
    return isInOrder && restates({ ...answer, content }, reference);
  });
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
