import type { QuizItem } from "../../domain/dataset.js";
import { chosenBits, fold } from "../wording.js";
import { isPositional, Known, type QuestionPool } from "./pool.js";
import type { QuizView } from "./quiz-view.js";

/** Whether two quizzes ask the same questions. Null where too little is known of them. */
export function sameQuestions(pool: QuestionPool, base: QuizView, incoming: QuizView): boolean | null {
  const verdicts =
    base.quiz.source === "MOODLE"
      ? [...incoming.slots].map(([slot, items]) => anyAlike(pool, base.slots.get(slot) ?? [], items))
      : verdictsInAnyOrder(pool, base, incoming);
  const [agreeing, differing] = [true, false].map((kind) => verdicts.filter((verdict) => verdict === kind).length);
  if (differing > agreeing) return false;
  return agreeing >= Math.min(2, Math.max(1, verdicts.length)) && agreeing >= 0.7 * (agreeing + differing)
    ? true
    : null;
}

function anyAlike(pool: QuestionPool, held: QuizItem[], arrived: QuizItem[]): boolean | null {
  let verdict: boolean | null = null;
  // Pools can be large. A few of the questions that a report shows are enough to look for.
  const [fewer, more] = held.length <= arrived.length ? [held, arrived] : [arrived, held];
  for (const a of fewer.slice(0, 20)) {
    for (const b of more) {
      const one = alike(pool, pool.current(a.question), pool.current(b.question));
      if (one) return true;
      verdict ??= one;
    }
  }
  // Either side may show only a part of a pool.
  return held.length > 1 &&
    arrived.length > 1 &&
    [held, arrived].every(([{ question }]) => pool.known(question) < Known.FULLY)
    ? null
    : verdict;
}

function alike(pool: QuestionPool, a: number, b: number): boolean | null {
  if (a === b) return true;
  const [lesser, better] = pool.known(a) <= pool.known(b) ? [a, b] : [b, a];
  const { content } = pool.questions[better];
  if (pool.known(lesser) === Known.ID_ONLY) {
    const { name } = pool.questions[lesser].content;
    if (!isPositional(name) && !isPositional(content.name)) return fold(name) === fold(content.name);
    return content.options.length > 2 ? answersFit(pool, lesser, better) : null;
  }
  if (pool.keysOf(a).loose === pool.keysOf(b).loose) return true;
  // A calculated question, a plugin's or one with filters shows each student something other than its source.
  return content.type === "OTHER" || content.type === "CLOZE" || /\{[a-z]/i.test(content.text) ? null : false;
}

/** Whether the answers given to one question are options of another. Null without answers or options. */
export function answersFit(pool: QuestionPool, answered: number, question: number): boolean | null {
  const { options } = pool.questions[question].content;
  const answers = [...pool.answers[answered]];
  if (options.length === 0 || answers.length === 0) return null;
  return answers.filter((answer) => chosenBits(options, answer) !== 0).length > answers.length / 2;
}

/** Canvas reports list questions in no set order. The side that a report gave is looked for in the other. */
function verdictsInAnyOrder(pool: QuestionPool, base: QuizView, incoming: QuizView): (boolean | null)[] {
  const [sought, within] =
    base.attempts.length > 0 && incoming.attempts.length === 0 ? [base, incoming] : [incoming, base];
  const questions = new Set(within.items.map((item) => pool.current(item.question)));
  const stems = new Set([...questions].map((question) => pool.keysOf(question).stem));
  const bothReports = sought.attempts.length > 0 && within.attempts.length > 0;
  return sought.items.map((item) => {
    const question = pool.current(item.question);
    return questions.has(question) || (!bothReports && stems.has(pool.keysOf(question).stem));
  });
}

/** Null where a side does not say what its questions are worth. `telling` weights are not all equal. */
export function sameWeights(base: QuizView, incoming: QuizView): { telling: boolean } | false | null {
  const slots = [...incoming.slots].flatMap(([slot, [item]]) => {
    const held = base.slots.get(slot)?.[0];
    return held ? [[held, item]] : [];
  });
  if (slots.some(([a, b]) => a.label.replace(/\W/g, "").toLowerCase() !== b.label.replace(/\W/g, "").toLowerCase()))
    return false;
  if (slots.flat().some((item) => item.guessed && item.rounding === undefined)) return null;
  // A report scales every mark to the quiz's grade and rounds it, so one factor must explain them all.
  let [low, high] = [0, Infinity];
  for (const [a, b] of slots) {
    const [slackA, slackB] = [a, b].map((item) => (item.rounding ?? 0.005) + 1e-9);
    low = Math.max(low, (a.maxScore - slackA) / (b.maxScore + slackB));
    if (b.maxScore > slackB) high = Math.min(high, (a.maxScore + slackA) / (b.maxScore - slackB));
  }
  return low <= high && { telling: new Set(slots.map(([item]) => item.maxScore)).size > 1 };
}

/** Moodle names a report's file after its quiz. "Quiz 2" against "Quiz 1" is a contradiction; null is no sign. */
export function sameName(base: QuizView, incoming: QuizView): boolean | null {
  const wordsOf = (name: string): string =>
    ` ${name
      .toLowerCase()
      .match(/[\p{L}\p{M}]+|\p{N}+/gu)
      ?.join(" ")} `;
  const [a, b] = [base.quiz, incoming.quiz].map(({ name }) => wordsOf(name));
  if (base.quiz.namedAfterFile && incoming.quiz.namedAfterFile) return null;
  const within = (first: string, second: string): boolean => first.includes(second) || second.includes(first);
  if (within(a, b)) return true;
  return within(a.replace(/\p{N}+/gu, "#"), b.replace(/\p{N}+/gu, "#")) ? false : null;
}
