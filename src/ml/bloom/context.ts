import type { InstructionalContext, TeachingMaterial } from "../../domain/bloom.js";
import type { QuestionContent } from "../../domain/question.js";
import { questionParts } from "../difficulty/question-parts.js";
import { Language, languageOf } from "../grading/language.js";
import { PassageIndex, related } from "./passages.js";

const TOPIC_WEIGHT = 0.25;
/** A long scenario has more words than any slide could hold. */
const LONGEST_TOPIC = 8;
const MOST_PASSAGES = 3;
/** Words that set the task or hold a sentence together, and that slides leave out. */
const EMPTY_WORDS = `explain describe following purpose role function two three mean give briefly difference advantage
  benefit make provide cause need lead let use allow therefore thus hence whether once every only more most much not
  without again both all same
  erklären erläutern beschreiben warum wozu folgenden zwei drei kurz dient aufgabe vorteil deshalb daher sodass nicht`;

interface Query {
  /** The answer's terms that the question does not give away. */
  answer: string[];
  /** Those that the answer negates. */
  denied: Set<string>;
  asked: string[];
}

interface Finding {
  coverage: number;
  presented: boolean;
  passages: number[];
}

/**
 * For each question, whether a slide, or a few together, would earn its marks (Padó 2017, §3.3). That is judged by the
 * words of the answer that the question itself does not give away. Null where there is no answer to look for.
 */
export function findContexts(
  questions: QuestionContent[],
  materials: TeachingMaterial[],
): (InstructionalContext | null)[] {
  const indexes = new Map<string, PassageIndex>();
  const sample = materials.flatMap(({ pages }) => pages);
  const usual = languageOf(null, [...questions.slice(0, 50).map(({ text }) => text), ...sample]);
  return questions.map((question) => {
    if (question.text === "") return null;
    const { keys } = questionParts(question);
    const own = languageOf(question.language, [question.text, ...keys]);
    const code = question.language || ["en", "de"].includes(own) ? own : usual;
    if (!indexes.has(code)) indexes.set(code, new PassageIndex(materials, new Language(code)));
    return contextOf(question, keys, indexes.get(code)!);
  });
}

function contextOf(question: QuestionContent, keys: string[], index: PassageIndex): InstructionalContext | null {
  const empty = index.terms(EMPTY_WORDS);
  const telling = (text: string): string[] => index.terms(text).filter((term) => !empty.includes(term));
  const asked = telling(question.text);
  // Any one reference answer will do, but all the right options and pairs are needed.
  const answers = question.options.length + question.pairs.length > 0 ? [keys.join("\n")] : keys;
  const findings = answers.flatMap((answer) => {
    const own =
      question.type === "TRUE_FALSE"
        ? asked
        : telling(answer).filter((term) => !asked.some((each) => related(term, each)));
    return own.length > 0 ? search(index, { answer: own, denied: index.denied(answer), asked }) : [];
  });
  if (findings.length === 0) return null;
  const [best] = findings.sort((a, b) => Number(b.presented) - Number(a.presented) || b.coverage - a.coverage);
  const passages = (best.presented ? best.passages : []).sort((a, b) => a - b).map((at) => index.passages[at]);
  return {
    answerPresented: best.presented,
    coverage: best.coverage,
    passages: passages.map(({ material, page, text }) => ({ material, page, text })),
  };
}

/** Takes the passage on the topic that holds the most of the answer, then those that add a real part of the rest. */
function search(index: PassageIndex, query: Query): Finding {
  const { answer, denied, asked } = query;
  const stating = (term: string): Set<number> => (denied.has(term) ? index.holding(term) : index.affirming(term));
  const topicHits = tally(asked.map((term) => index.holding(term)));
  const topicSize = Math.min(asked.length, LONGEST_TOPIC);
  const passages: number[] = [];
  let missing = answer;
  while (missing.length > 0 && passages.length < MOST_PASSAGES) {
    const fewest = passages.length === 0 ? 1 : Math.max(2, answer.length / 4);
    let best = { passage: -1, merit: 0 };
    for (const [passage, count] of tally(missing.map(stating))) {
      const topic = Math.min(1, (topicHits.get(passage) ?? 0) / topicSize);
      const onTopic = topic > 0 || passages.some((chosen) => adjacent(index, chosen, passage));
      const merit = count / answer.length + TOPIC_WEIGHT * topic;
      if (count >= fewest && onTopic && merit > best.merit) best = { passage, merit };
    }
    if (best.passage < 0) break;
    passages.push(best.passage);
    missing = missing.filter((term) => !stating(term).has(best.passage));
  }
  const coverage = 1 - missing.length / answer.length;
  const named = asked.filter((term) => passages.some((passage) => index.holding(term).has(passage)));
  const topic = Math.min(1, named.length / topicSize);
  const headed = passages.some((passage) => index.heading(passage).some((h) => asked.some((term) => related(term, h))));
  return { coverage, presented: coverage >= coverageNeeded(query, topic, headed), passages };
}

/**
 * A slide on a rival subject, such as price floors for price ceilings, uses nearly the same words. So the less of the
 * question that the passages name, the more of the answer they must hold. Set on bench/context/development.txt.
 */
function coverageNeeded({ answer, asked }: Query, topic: number, headed: boolean): number {
  // An answer of a word or two turns up anywhere.
  if (answer.length <= 2) return topic >= 0.6 ? 1 : Infinity;
  // A true-or-false statement is its own answer.
  if (topic < 0.4 || answer === asked) return 0.9;
  return headed ? 0.55 : 0.7;
}

/** In how many of the sets each passage is. */
function tally(sets: Set<number>[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const set of sets) for (const passage of set) counts.set(passage, (counts.get(passage) ?? 0) + 1);
  return counts;
}

function adjacent({ passages }: PassageIndex, a: number, b: number): boolean {
  return passages[a].source === passages[b].source && Math.abs(a - b) <= 2;
}
