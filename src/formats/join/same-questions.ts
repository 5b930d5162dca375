import { groupBy } from "../../domain/collections.js";
import { listed, quoted } from "../../domain/phrases.js";
import { imageHashes } from "../../domain/question.js";
import { similarity, summaryOf } from "../wording.js";
import { filledFrom, hasKey, inOrderOf, keyOf, withKeyOf } from "./content.js";
import type { JoinContext } from "./context.js";
import { haveOtherIds, isPositional, Known, type QuestionPool } from "./pool.js";

/** Finds the incoming questions that the base holds already, where both are fully known. */
export function joinKnownQuestions(context: JoinContext): void {
  const { pool } = context;
  const known = pool.currents().filter((index) => pool.known(index) === Known.FULLY);
  const base = known.filter((index) => index < pool.baseCount);
  const incoming = known.filter((index) => index >= pool.baseCount);
  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  const byId = pairById(context, base, incoming);
  for (const [question, same] of byId) {
    pairs.set(question, same);
    taken.add(same);
  }

  /** Pairs what is left, among the base's wordings with the same key. */
  function pairBy(keyFor: (index: number) => string, accept: (same: number, question: number) => boolean): void {
    if (pairs.size === incoming.length) return;
    const wordings = [...Array(pool.baseCount).keys()].filter((index) => pool.known(index) === Known.FULLY);
    const groups = groupBy(wordings, keyFor);
    for (const question of incoming) {
      if (pairs.has(question)) continue;
      const candidates = (groups.get(keyFor(question)) ?? []).slice(0, 500).map((index) => pool.current(index));
      const free = candidates.filter((same) => {
        return (
          !taken.has(same) && !haveOtherIds(pool.questions[same], pool.questions[question]) && accept(same, question)
        );
      });
      const same = free.find((index) => nameOf(index) === nameOf(question)) ?? free[0];
      if (same === undefined) continue;
      pairs.set(question, same);
      taken.add(same);
    }
  }
  const nameOf = (index: number): string => pool.questions[index].content.name;
  const contentOf = (index: number) => pool.questions[index].content;

  // Without options, one stem can serve many questions ("Spell the word that you hear"), and only keys tell them apart.
  pairBy(
    (index) => pool.keysOf(index).wording,
    (a, b) => contentOf(a).options.length > 2 || nameOf(a) === nameOf(b) || !keysDiffer(pool, a, b),
  );
  // One format drops the images that another keeps, or writes bold as capitals.
  const hasImages = (index: number): boolean => imageHashes(contentOf(index)).length > 0;
  const alike = new Set(pairs.keys());
  pairBy(
    (index) => pool.keysOf(index).loose,
    (a, b) => {
      if (keysDiffer(pool, a, b) || (hasImages(a) && hasImages(b))) return false;
      const named = nameOf(a) === nameOf(b) && !isPositional(nameOf(a));
      return named || hasImages(a) || hasImages(b) || pool.keysOf(a).summary === pool.keysOf(b).summary;
    },
  );
  const lossy = new Set([...pairs.keys()].filter((question) => !alike.has(question)));
  // Moodle XML and GIFT carry no lasting id. In a file that is mostly known, a known name with new words is an edit.
  if (pairs.size >= incoming.length / 2) {
    pairBy(nameOf, (a, b) => {
      const [before, after] = [contentOf(a), contentOf(b)];
      const placed = before.type === after.type && before.chapter === after.chapter;
      return placed && before.name !== "" && similarity(summaryOf(before), summaryOf(after)) >= 0.5;
    });
  }

  const wordings = wordingsByQuestion(pool);
  const kept: string[] = [];
  for (const [question, same] of pairs) {
    const richer =
      hasImages(question) ||
      (!hasImages(same) && pool.questions[question].aliases.length > pool.questions[same].aliases.length);
    if (lossy.has(question) && richer && !pool.questions[same].editedHere) replace(pool, same, question);
    else if (lossy.has(question)) pool.absorb(same, question);
    else if (joinVersions(context, same, question, byId.has(question), wordings)) kept.push(nameOf(same));
  }
  if (kept.length > 0) warnOfKept(context, kept);
}

export function warnOfKept({ warnings }: JoinContext, names: string[]): void {
  const message = `The files word or key ${listed(names.map(quoted))} differently. What was set in Itemwise is kept.`;
  warnings.push({ code: "KEPT_OUR_QUESTION", message });
}

function pairById({ pool, warnings }: JoinContext, base: number[], incoming: number[]): Map<number, number> {
  const holders = new Map(base.flatMap((index) => pool.questions[index].aliases.map((alias) => [alias, index])));
  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  const reused: string[] = [];
  for (const question of incoming) {
    const { aliases, content, id } = pool.questions[question];
    for (const alias of aliases.toSorted((a, b) => Number(isTyped(a)) - Number(isTyped(b)))) {
      const same = holders.get(alias);
      if (same === undefined || pairs.get(question) === same) continue;
      const holder = pool.questions[same];
      const unrelated =
        isTyped(alias) && !holder.editedHere && similarity(summaryOf(holder.content), summaryOf(content)) < 0.4;
      if (
        pairs.has(question) ||
        taken.has(same) ||
        (unrelated && pool.keysOf(same).wording !== pool.keysOf(question).wording)
      ) {
        holder.aliases = holder.aliases.filter((other) => other !== alias);
        if (unrelated) reused.push(id);
      } else {
        pairs.set(question, same);
        taken.add(same);
      }
    }
  }
  if (reused.length > 0) {
    const message = `The id ${listed(reused.map(quoted))} belonged to a question about something else. It now stands for the new one, and both are kept.`;
    warnings.push({ code: "REUSED_ID", message });
  }
  return pairs;
}

/** People type these ids, and use "q1" in every file. */
function isTyped(alias: string): boolean {
  return /^(plain|moodle:idnumber):/.test(alias);
}

function keysDiffer(pool: QuestionPool, a: number, b: number): boolean {
  const [first, second] = [a, b].map((index) => pool.questions[index].content);
  return hasKey(first) && hasKey(second) && keyOf(first) !== keyOf(second);
}

function replace(pool: QuestionPool, poorer: number, richer: number): void {
  pool.questions[richer].content = filledFrom(pool.questions[richer].content, pool.questions[poorer].content);
  pool.absorb(richer, poorer);
}

export function wordingsByQuestion(pool: QuestionPool): Map<number, number[]> {
  const standing = [...pool.questions.keys()].filter((index) => pool.resolve(index) === index);
  return groupBy(standing, (index) => pool.current(index));
}

/**
 * Makes one history of two accounts of a question. `authoritative` says that the incoming file holds all of it, name
 * and tags included. True if the file differs from what was set in Itemwise, which is kept.
 */
export function joinVersions(
  { pool, options }: JoinContext,
  same: number,
  question: number,
  authoritative: boolean,
  wordings: Map<number, number[]>,
): boolean {
  const [held, arrived] = [pool.questions[same], pool.questions[question]];
  const twinOf = (index: number): number | undefined =>
    [same, ...wordings.get(same)!].find((other) => pool.keysOf(other).wording === pool.keysOf(index).wording);
  const twin = twinOf(question);
  const rekeyed = keysDiffer(pool, same, question);
  const overruled = Boolean(held.editedHere) && (twin !== same || rekeyed);

  if (twin === same && !held.editedHere) {
    const later = authoritative && !options.together;
    let content = later ? filledFrom(arrived.content, held.content) : filledFrom(held.content, arrived.content);
    if (rekeyed && !options.together) content = withKeyOf(content, arrived.content);
    held.content = inOrderOf(content, held.content);
  }
  // A wording that is in the history already comes from an older file, and does not turn the clock back.
  if (twin !== undefined) pool.absorb(twin, question);
  else if (held.editedHere) pool.supersede(same, question);
  else {
    arrived.content = filledFrom(arrived.content, {
      ...held.content,
      options: [],
      acceptedAnswers: [],
      pairs: [],
      gaps: [],
    });
    pool.supersede(question, same);
  }
  for (const earlier of wordings.get(question)!) {
    const known = earlier === question ? undefined : twinOf(earlier);
    if (known !== undefined) pool.absorb(known, earlier);
  }
  return overruled;
}
