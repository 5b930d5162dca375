import { groupBy } from "../../domain/collections.js";
import type { QuizItem } from "../../domain/dataset.js";
import { idKey } from "../reports.js";
import { fold, similarity, summaryOf } from "../wording.js";
import { hasKey, keyOf, withKeyOf } from "./content.js";
import type { JoinContext } from "./context.js";
import { answersFit } from "./likeness.js";
import { haveOtherIds, isPositional, Known, type Keys, type QuestionPool } from "./pool.js";
import type { QuizView } from "./quiz-view.js";
import { joinVersions, warnOfKept, wordingsByQuestion } from "./same-questions.js";
import { hasPositionalIds, type QuizMatch } from "./same-quizzes.js";

// How a question that is known only from a report, or only by its column, finds out which question it is.

/** By the ids that an LMS gave them. */
export function identifyByLmsId({ pool }: JoinContext): void {
  const holders = holdersOfAliases(pool);
  for (const question of pool.currents().filter((index) => index >= pool.baseCount)) {
    const alias = pool.questions[question].aliases.find((alias) => !alias.startsWith("plain:") && holders.has(alias));
    if (alias !== undefined) unite(pool, holders.get(alias)!, question);
  }
}

/** By their places in a quiz that both sides hold. */
export function identifyInQuiz(context: JoinContext, { base, incoming }: QuizMatch): void {
  const { pool } = context;
  const currents = (items: QuizItem[] = []): number[] => [...new Set(items.map((item) => pool.current(item.question)))];
  if (base.quiz.source === "FILE") {
    const columns = new Map(base.items.map((item) => [idKey(item.label), item.question]));
    for (const { label, question } of incoming.items) {
      if (!columns.has(idKey(label))) continue;
      // Another table's column of this name may hold the alias.
      if (pool.known(pool.current(question)) === Known.ID_ONLY) pool.questions[pool.current(question)].aliases = [];
      unite(pool, columns.get(idKey(label))!, question);
    }
  } else if (base.quiz.source === "MOODLE") {
    for (const [slot, items] of incoming.slots)
      identifyInSlot(context, currents(base.slots.get(slot)), currents(items));
  } else {
    const all = currents([...base.items, ...incoming.items]);
    const known = new Set(all.filter((index) => pool.known(index) === Known.FULLY));
    for (const question of all.filter((index) => pool.known(index) === Known.FROM_REPORT)) {
      const free = [...known].filter((other) => !haveOtherIds(pool.questions[other], pool.questions[question]));
      const same = closest(pool, question, free, "stem");
      if (same !== undefined && known.delete(same)) unite(pool, same, question);
    }
  }
}

function identifyInSlot(context: JoinContext, held: number[], arrived: number[]): void {
  const { pool } = context;
  const [oldOnes, newOnes] = [held, arrived].map((side) => side.filter((index) => pool.known(index) > Known.ID_ONLY));
  const [fewer, better] = bestKnown(pool, newOnes) > bestKnown(pool, oldOnes) ? [oldOnes, newOnes] : [newOnes, oldOnes];
  const fixed = better.length === 1 && pool.known(better[0]) === Known.FULLY;
  const reported = fewer.filter((index) => !better.includes(index) && pool.known(index) < Known.FULLY);
  if (fixed) {
    // If the report shows this very wording beside others, the question was edited while the quiz was open.
    const isSame = (index: number): boolean => pool.keysOf(index).loose === pool.keysOf(better[0]).loose;
    const edited = reported.some(isSame) && pool.questions[better[0]].content.type !== "OTHER";
    for (const question of reported) {
      if (edited && !isSame(question)) supersedeOnce(pool, better[0], question);
      else unite(pool, better[0], question);
    }
  } else {
    for (const question of reported) {
      // The one question of a slot is the same even if its key has been corrected.
      const only = better.length + fewer.length === 2 && pool.keysOf(better[0]).loose === pool.keysOf(question).loose;
      const same = only ? better[0] : closest(pool, question, better, "loose");
      if (same !== undefined) unite(pool, same, question);
    }
  }
  const [a, b] = [oldOnes, newOnes].map((side) => (side.length === 1 ? pool.current(side[0]) : -1));
  if (
    a >= 0 &&
    b >= 0 &&
    a !== b &&
    fixed &&
    pool.known(a) === pool.known(b) &&
    !haveOtherIds(pool.questions[a], pool.questions[b])
  ) {
    if (joinVersions(context, a, b, true, wordingsByQuestion(pool)))
      warnOfKept(context, [pool.questions[a].content.name]);
  }

  // A bare column is its slot's question. Where the slot has several, each response finds its own.
  const members = [...new Set([...held, ...arrived].map((index) => pool.current(index)))];
  const bare = members.filter((index) => pool.known(index) === Known.ID_ONLY);
  const others = members.filter((index) => !bare.includes(index));
  for (const question of bare) unite(pool, others.length === 1 ? others[0] : bare[0], question);
}

function supersedeOnce(pool: QuestionPool, today: number, earlier: number): void {
  const twin = pool.questions.findIndex(({ supersededBy }, index) => {
    return (
      supersededBy !== null && pool.current(index) === today && pool.keysOf(index).loose === pool.keysOf(earlier).loose
    );
  });
  if (twin >= 0) pool.absorb(pool.resolve(twin), earlier);
  else pool.supersede(today, earlier);
}

function bestKnown(pool: QuestionPool, questions: number[]): number {
  return questions.reduce((best, index) => Math.max(best, pool.known(index)), -1);
}

/** The one of a few candidates that reads like `question`, by the strictest test that leaves any. */
function closest(pool: QuestionPool, question: number, candidates: number[], key: keyof Keys): number | undefined {
  const { content } = pool.questions[question];
  const copy = candidates.find((other) => {
    const reported =
      pool.known(other) === Known.FROM_REPORT && pool.keysOf(other).wording === pool.keysOf(question).wording;
    return reported && keyOf(pool.questions[other].content) === keyOf(content);
  });
  if (copy !== undefined) return copy;
  for (const test of ["summary", key] as const) {
    const alike = candidates.filter((other) => pool.keysOf(other)[test] === pool.keysOf(question)[test]);
    if (alike.length > 0)
      return alike.length === 1 && pool.known(alike[0]) === Known.FULLY
        ? alike[0]
        : theOneThatFits(pool, question, alike);
  }
  const textOf = (index: number): string =>
    key === "stem" ? pool.questions[index].content.text : summaryOf(pool.questions[index].content);
  const [first, second] = candidates
    .filter((other) => pool.known(other) === Known.FULLY)
    .map((other) => ({ other, score: similarity(textOf(other), textOf(question)) }))
    .sort((a, b) => b.score - a.score);
  return first && first.score >= 0.6 && first.score - (second?.score ?? 0) >= 0.1 ? first.other : undefined;
}

/** Among questions that read alike, the answers given or the key may single one out. */
function theOneThatFits(pool: QuestionPool, question: number, alike: number[]): number | undefined {
  const { content } = pool.questions[question];
  const fitting = alike.filter((other) => {
    const theirs = pool.questions[other].content;
    if (answersFit(pool, question, other) === false) return false;
    if (!hasKey(content) || !hasKey(theirs)) return true;
    if (content.acceptedAnswers.length === 0) return alike.length === 1 || keyOf(content) === keyOf(theirs);
    return theirs.acceptedAnswers.some(
      ({ text }) => fold(text.replace(",", ".")) === fold(content.acceptedAnswers[0].text.replace(",", ".")),
    );
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** By the ids in plain files. `strangers` are the incoming tables that are no quiz of the base's. */
export function identifyByPlainId({ pool, options }: JoinContext, bases: QuizView[], strangers: QuizView[]): void {
  const exact = holdersOfAliases(pool);
  const holders = new Map([...exact].map(([alias, holder]) => [idKey(alias), holder]));
  const answered = new Set(bases.flatMap((view) => view.items.map((item) => pool.current(item.question))));
  const positional = new Set(
    strangers.filter(hasPositionalIds).flatMap((view) => view.items.map((item) => item.question)),
  );
  for (const question of pool.currents().filter((index) => index >= pool.baseCount)) {
    for (const alias of pool.questions[question].aliases.filter((alias) => holders.has(idKey(alias)))) {
      const holder = pool.current(exact.get(alias) ?? holders.get(idKey(alias))!);
      if (holder === pool.current(question)) continue;
      // Q1 of this test is not Q1 of the last, unless one file of questions came with both.
      const described = options.together && pool.known(holder) === Known.FULLY;
      if (positional.has(question) && pool.known(question) === Known.ID_ONLY && answered.has(holder) && !described) {
        pool.questions[question].aliases = [];
      } else unite(pool, holder, question);
    }
  }
}

/** By its words or its name alone, where just one question on the other side has them. */
export function identifyAnywhere({ pool, options }: JoinContext, views: QuizView[]): void {
  const quizzesOf = groupBy(
    views.flatMap((view) => view.items.map((item) => ({ view, item }))),
    ({ item }) => pool.current(item.question),
  );
  const viewsOf = (question: number): QuizView[] => (quizzesOf.get(question) ?? []).map(({ view }) => view);
  const all = pool.currents();
  if (all.every((index) => pool.known(index) === Known.FULLY)) return;
  const worded = all.filter((index) => pool.known(index) > Known.ID_ONLY);
  const [byLoose, byStem] = (["loose", "stem"] as const).map((key) =>
    groupBy(worded, (index) => pool.keysOf(index)[key]),
  );
  const byName = groupBy(worded, (index) => fold(pool.questions[index].content.name));

  for (const question of all) {
    const known = pool.known(question);
    if (known === Known.FULLY || pool.current(question) !== question) continue;
    const { content } = pool.questions[question];
    const source = viewsOf(question)[0]?.quiz.source;
    const namesIt = !isPositional(content.name) || (options.together && source === "FILE");
    const { loose, stem } = pool.keysOf(question);
    const alike = known === Known.ID_ONLY ? [] : ((source === "CANVAS" ? byStem.get(stem) : byLoose.get(loose)) ?? []);
    const named = (namesIt && source !== "CANVAS" && byName.get(fold(content.name))) || [];
    const opposite = alike.filter((other) => other < pool.baseCount !== question < pool.baseCount);
    const [byWords, byItsName] = [opposite, named].map((candidates) =>
      candidates.filter((other) => {
        const together = viewsOf(other).some((view) => viewsOf(question).includes(view));
        return (
          pool.current(other) === other &&
          !together &&
          pool.known(other) >= known &&
          !haveOtherIds(pool.questions[other], pool.questions[question])
        );
      }),
    );
    const exact = byWords.filter((other) => pool.keysOf(other).summary === pool.keysOf(question).summary);
    const full = byItsName.filter((other) => pool.known(other) === Known.FULLY);
    const same =
      theOneThatFits(pool, question, exact.length > 0 ? exact : byWords) ?? (full.length === 1 ? full[0] : undefined);
    if (same === undefined) continue;
    unite(pool, same, question);
    quizzesOf.set(pool.current(same), [...(quizzesOf.get(same) ?? []), ...(quizzesOf.get(question) ?? [])]);
  }
}

function holdersOfAliases(pool: QuestionPool): Map<string, number> {
  const base = [...Array(pool.baseCount).keys()].map((index) => pool.current(index));
  return new Map(base.flatMap((index) => pool.questions[index].aliases.map((alias) => [alias, index])));
}

/** Makes one question of two, of which at most one is fully known. */
function unite(pool: QuestionPool, a: number, b: number): void {
  const [kept, gone] = [pool.current(a), pool.current(b)].sort((x, y) => pool.known(y) - pool.known(x) || x - y);
  if (kept === gone || pool.known(gone) === Known.FULLY) return;
  const [heir, other] = [pool.questions[kept], pool.questions[gone]];
  if (pool.known(kept) < Known.FULLY && !heir.editedHere) {
    if (isPositional(heir.content.name) && !isPositional(other.content.name)) {
      heir.content = { ...heir.content, name: other.content.name };
      heir.id = other.id;
    }
    const later = pool.known(kept) === pool.known(gone) && hasKey(other.content);
    if (later && keyOf(heir.content) !== keyOf(other.content)) heir.content = withKeyOf(heir.content, other.content);
  }
  pool.absorb(kept, gone);
}
