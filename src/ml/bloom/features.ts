import { BLOOM_PROCESSES } from "../../domain/bloom.js";
import { BEFORE_A_TASK_VERB, KNOWLEDGE_NOUNS, PROCESS_PHRASES, PROCESS_VERBS } from "./lexicon.js";

export interface Feature {
  name: string;
  value: number;
  /** The words that it stands for, as the question writes them. */
  words: string[];
}

/** A long case study states its task at its start or its end. */
const CHARACTERS_AT_EACH_END = 1000;
const SENTENCE_END = /(?<=[.?!。？！]["”“']?)\s+|\n+/;
const TOKEN = /[\p{L}\p{M}]+|\p{N}+(?:[.,]\p{N}+)*|_{2,}|\S/gu;
const NUMBERING = /^\s*(?:(?:question|frage|aufgabe|q)\s*)?\(?(?:\d+|[a-h])[.):]\s+/i;
/** "Give THREE (3) reasons" holds no number to work with. */
const REPEATED_COUNT = /\b(one|two|three|four|five|six|seven|eight|nine|ten)\s*\(\d+\)/gi;
const CLOZE_GAP = /\[\[\d+\]\]%?/g;
const OPERATOR = /^[=+×*^²³%$\\]$/;
/** What a sentence that only sets the scene counts for, beside one that sets a task. */
const SCENE_WEIGHT = 0.25;

/** One crude rule for English and German, so that no language need be detected. */
function stem(word: string): string {
  const lower = word.toLowerCase().replace(/([iy])z(?=e|ing|ation)/, "$1s");
  if (/^\p{N}/u.test(lower)) return "0";
  if (lower.startsWith("__")) return "_";
  return lower.length <= 3 ? lower : lower.replace(/(?<=...)(?:ing|en|ed|es|e|(?<=e[lr])n|(?<!s)s)$/, "");
}

function kindsOf(lists: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(lists).flatMap(([kind, list]) => list.split(/\s+/).map((word) => [stem(word), kind])));
}

const verbKinds = kindsOf(PROCESS_VERBS);
const nounKinds = kindsOf(KNOWLEDGE_NOUNS);
const beforeTaskVerb = new Set(BEFORE_A_TASK_VERB.split(/\s+/));

/** Anderson and Krathwohl read the process from the verb that sets the task, and the knowledge from its object. */
export function bloomFeatures(text: string): Feature[] {
  const features = new Map<string, Feature>();
  const add = (name: string, value: number, ...words: string[]): void => {
    if (value > (features.get(name)?.value ?? 0)) features.set(name, { name, value, words });
  };
  const sentences = sentencesOf(text).map((words) => ({ words, verbs: taskVerbs(words) }));
  const setsTask = sentences.map(({ words, verbs }) => verbs[0] <= 1 || words.includes("?"));
  if (!setsTask.includes(true)) setsTask[setsTask.length - 1] = true;

  let highest: { rank: number; word: string } | null = null;
  for (const [index, { words, verbs }] of sentences.entries()) {
    const weight = setsTask[index] ? 1 : SCENE_WEIGHT;
    const stems = words.map(stem);
    // The topic's words are many and say little, so together they weigh no more in a long sentence than in a short one.
    const wordWeight = weight * Math.min(0.7, 2 / Math.sqrt(words.length));
    stems.forEach((word, at) => {
      add(word, wordWeight, words[at]);
      if (at > 0) add(`${stems[at - 1]} ${word}`, wordWeight, words[at - 1], words[at]);
      if (verbKinds.has(word)) add(`verb:${verbKinds.get(word)}`, weight / 2, words[at]);
      if (nounKinds.has(word)) add(`noun:${nounKinds.get(word)}`, weight, words[at]);
      if (OPERATOR.test(word)) add("operator", 1, words[at]);
    });
    if (!setsTask[index]) continue;
    for (let length = 1; length <= Math.min(3, words.length); length++) {
      add(`^${stems.slice(0, length).join(" ")}`, 0.7, ...words.slice(0, length));
    }
    const sentence = words.join(" ");
    for (const [kind, phrase] of Object.entries(PROCESS_PHRASES)) {
      const found = phrase.exec(sentence)?.[0].split(" ");
      if (found) add(`phrase:${kind}`, 1.5, ...found.slice(-2));
    }
    for (const at of verbs) {
      const kind = verbKinds.get(stems[at])!;
      add(`task:${kind}`, 1, words[at]);
      add(`task:${stems[at]}`, 0.7, words[at]);
      const rank = BLOOM_PROCESSES.findIndex((level) => level === kind);
      if (rank > (highest?.rank ?? -1)) highest = { rank, word: words[at] };
    }
  }
  // A question that sets several tasks is as demanding as the most demanding of them.
  if (highest) add(`highest:${BLOOM_PROCESSES[highest.rank]}`, 1, highest.word);
  const numbers = sentences.flatMap(({ words }) => words.filter((word) => /^\p{N}/u.test(word)));
  if (numbers.length >= 2) add("numbers", 1, ...numbers.slice(0, 2));
  add("bias", 1);
  return [...features.values()];
}

function sentencesOf(text: string): string[][] {
  const ends =
    text.length > 2 * CHARACTERS_AT_EACH_END
      ? `${text.slice(0, CHARACTERS_AT_EACH_END)}\n${text.slice(-CHARACTERS_AT_EACH_END)}`
      : text;
  return ends
    .normalize("NFC")
    .replace(NUMBERING, "")
    .replace(CLOZE_GAP, "____")
    .replace(REPEATED_COUNT, "$1")
    .split(SENTENCE_END)
    .map((sentence): string[] => sentence.replace(NUMBERING, "").match(TOKEN) ?? [])
    .filter((words) => words.length > 0);
}

/** The positions of the verbs that stand where an instruction would. */
function taskVerbs(words: string[]): number[] {
  return words.flatMap((word, at) => {
    const placed = at === 0 || beforeTaskVerb.has(words[at - 1].toLowerCase()) || words[at + 1] === "Sie";
    const inflected = /(?:ing|ed|[^s]s)$/.test(word) && word.toLowerCase() !== "using";
    return placed && !inflected && verbKinds.has(stem(word)) ? [at] : [];
  });
}
