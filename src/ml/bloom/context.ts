import { hash } from "node:crypto";
import type { InstructionalContext, TeachingMaterial } from "../../domain/bloom.js";
import type { QuestionContent } from "../../domain/question.js";
import { questionParts } from "../difficulty/question-parts.js";
import { Language, languageOf } from "../grading/language.js";
import { PassageIndex, related } from "./passages.js";

const TOPIC_WEIGHT = 0.25;
/** A long scenario has more words than any slide could hold. */
const LONGEST_TOPIC = 8;
const MOST_PASSAGES = 3;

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

/** Someone who is writing a question asks about the same material again and again. By language. */
let latest: { key: string; indexes: Map<string, PassageIndex> } | undefined;

/**
 * For each question, whether a slide, or a few together, would earn its marks (Padó 2017, §3.3). That is judged by the
 * words of the answer that the question itself does not give away. Null where there is no answer to look for.
 */
export function findContexts(
  questions: QuestionContent[],
  materials: TeachingMaterial[],
): (InstructionalContext | null)[] {
  const key = hash("sha256", JSON.stringify(materials));
  if (latest?.key !== key) latest = { key, indexes: new Map() };
  const { indexes } = latest;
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
  const asked = index.terms(question.text);
  // Any one reference answer will do, but all the right options and pairs are needed.
  const answers = question.options.length + question.pairs.length > 0 ? [keys.join("\n")] : keys;
  const findings = answers.flatMap((answer) => {
    const own =
      question.type === "TRUE_FALSE"
        ? asked
        : index.terms(answer).filter((term) => !asked.some((each) => related(term, each)));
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
    const fewest = passages.length === 0 ? 1 : Math.max(2, answer.length / 5);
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
  const signs = signsOf(index, query, passages, missing);
  return { coverage: signs.coverage, presented: givesAnswer(signs, query), passages };
}

/** What tells a slide that gives the answer from one that only uses its words. Each is from 0 to 1. */
interface Signs {
  /** The share of the answer's terms that the passages hold. */
  coverage: number;
  /** The share of its neighbouring terms that stand together in one line. */
  cohesion: number;
  /** In the lines that hold any of it, the share of the terms that are the question's or the answer's. */
  focus: number;
  /** The share of the question's terms that the passages hold. */
  topic: number;
  /** Whether they have the opposite of a term that they lack, as a slide on price floors has for price ceilings. */
  opposed: number;
}

function signsOf(index: PassageIndex, { answer, asked }: Query, passages: number[], missing: string[]): Signs {
  const lines = passages
    .flatMap((passage) => index.passages[passage].text.split("\n"))
    .map((line) => index.terms(line));
  const words = [...new Set(lines.flat())];
  const holds = (line: string[], term: string): boolean => line.some((word) => index.matches(term, word));
  const together = (term: string, next: string): boolean =>
    !missing.includes(term) && !missing.includes(next) && lines.some((line) => holds(line, term) && holds(line, next));
  const share = <Item>(items: Item[], test: (item: Item, at: number) => boolean): number =>
    items.filter(test).length / Math.max(1, items.length);
  const sought = [...asked, ...answer];
  const unnamed = asked.filter((term) => !holds(words, term));
  const coverage = 1 - missing.length / answer.length;
  const rivals = [...missing, ...unnamed].flatMap((term) => index.oppositesOf(term));
  return {
    coverage,
    cohesion: answer.length === 1 ? coverage : share(answer.slice(1), (next, at) => together(answer[at], next)),
    focus: share([...new Set(lines.filter((line) => answer.some((term) => holds(line, term))).flat())], (word) =>
      sought.some((term) => index.matches(term, word)),
    ),
    topic: Math.min(1, (asked.length - unnamed.length) / Math.max(1, Math.min(asked.length, LONGEST_TOPIC))),
    opposed: Number(rivals.some((rival) => words.includes(rival) && !sought.includes(rival))),
  };
}

/** A logistic regression on bench/context/development.txt, cut where more than nine in ten of its findings were right. */
function givesAnswer({ coverage, cohesion, focus, topic, opposed }: Signs, { answer, asked }: Query): boolean {
  // An answer of a word or two turns up anywhere, and a true-or-false statement is its own answer.
  if (answer.length <= 2) return coverage === 1 && topic >= 0.6;
  if (answer === asked && coverage < 0.9) return false;
  return -3.9 + 2.9 * coverage + 5 * cohesion + 1.4 * focus - 4.8 * opposed >= 1;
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
