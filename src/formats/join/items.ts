import { groupBy } from "../../domain/collections.js";
import type { DatasetQuiz, QuizItem } from "../../domain/dataset.js";
import { Known, type QuestionPool } from "./pool.js";
import type { QuizView } from "./quiz-view.js";

/** A quiz of the join. Its items' `question` is today's wording, in the pool. */
export interface JoinedQuiz extends DatasetQuiz {
  base: QuizView | null;
  incoming: QuizView | null;
  /** Whether slots mean the same on both sides. */
  aligned: boolean;
  /** Items that stay only if somebody answered them. */
  doubtful: Set<QuizItem>;
}

export function joinQuiz(pool: QuestionPool, base: QuizView | null, incoming: QuizView | null): JoinedQuiz {
  const { source } = (base ?? incoming)!.quiz;
  const [held, arrived] = [base, incoming].map((view) =>
    (view?.items ?? []).map((item) => ({ ...item, question: pool.current(item.question) })),
  );
  const [heldDefines, arrivedDefines] = [base, incoming].map((view) => Boolean(view?.quiz.aliases.length));
  const aligned = source === "MOODLE" && !(heldDefines && arrivedDefines && base!.slotCount !== incoming!.slotCount);

  // The side that leads says where each question stands and what it is worth.
  const measured = arrived.some((item) => !item.guessed);
  const arrivedLeads = arrivedDefines || (source === "MOODLE" && !heldDefines && measured);
  const [leading, following] = arrivedLeads ? [arrived, held] : [held, arrived];
  const items = [...leading];
  const doubtful = new Set<QuizItem>();
  const places = groupBy(items, (item) => (aligned ? `${item.slot} ${item.question}` : item.question));
  const slots = groupBy(leading, (item) => item.slot);
  let lastSlot = leading.at(-1)?.slot ?? 0;
  for (const item of following) {
    const place = aligned ? `${item.slot} ${item.question}` : item.question;
    const twin = places.get(place)?.[0];
    if (twin) {
      if (source !== "MOODLE") joinWorth(twin, item, source === "CANVAS" && !arrivedLeads);
      continue;
    }
    const neighbour = aligned ? slots.get(item.slot)?.[0] : undefined;
    const slot = aligned || leading.length === 0 ? item.slot : ++lastSlot;
    const label = source === "FILE" || slot === item.slot ? item.label : String(slot);
    const added = { ...(neighbour ?? { ...item, slot, label }), question: item.question };
    items.push(added);
    places.set(place, [added]);
    if (arrivedDefines) doubtful.add(added);
  }

  const distinct = [...new Map(items.map((item) => [`${item.slot} ${item.question}`, item])).values()];
  for (const members of groupBy(distinct, (item) => item.slot).values()) {
    for (const item of members)
      if (members.length > 1 && pool.known(item.question) === Known.ID_ONLY) doubtful.add(item);
  }
  // A response names no slot, so a question that several slots can draw is worth the same in each.
  for (const [first, ...others] of groupBy(distinct, (item) => item.question).values()) {
    for (const other of others) other.maxScore = first.maxScore || other.maxScore;
    if (source !== "MOODLE") takeStatedWorth(pool, first, source);
  }
  return {
    ...naming(base?.quiz, incoming?.quiz, held, pool),
    source,
    items: distinct.sort((a, b) => a.slot - b.slot),
    base,
    incoming,
    aligned,
    doubtful,
  };
}

/** Outside Moodle, scores are in the question's own marks, whatever maximum a file guesses. */
function joinWorth(item: QuizItem, other: QuizItem, otherIsLater: boolean): void {
  if (other.guessed) item.maxScore = Math.max(item.maxScore, other.maxScore);
  else if (item.guessed || otherIsLater) item.maxScore = other.maxScore;
  else item.maxScore = Math.max(item.maxScore, other.maxScore);
  item.guessed &&= other.guessed;
  item.zeroMayBeUnmarked ||= other.zeroMayBeUnmarked;
}

function takeStatedWorth(pool: QuestionPool, item: QuizItem, source: DatasetQuiz["source"]): void {
  if (pool.known(item.question) < Known.FULLY || !(item.guessed || source === "FILE")) return;
  item.maxScore = Math.max(pool.questions[item.question].content.maxScore, item.maxScore === 1 ? 0 : item.maxScore);
  item.guessed = false;
}

function naming(
  held: DatasetQuiz | undefined,
  arrived: DatasetQuiz | undefined,
  heldItems: QuizItem[],
  pool: QuestionPool,
): Pick<DatasetQuiz, "name" | "namedAfterFile" | "aliases"> {
  const unidentified =
    held?.aliases.length === 0 &&
    (arrived?.aliases.length || heldItems.some((item) => pool.known(item.question) < Known.FULLY));
  const renamed = arrived && !arrived.namedAfterFile && (held?.namedAfterFile || unidentified);
  const { name, namedAfterFile } = renamed ? arrived : (held ?? arrived)!;
  return {
    name,
    ...(namedAfterFile && { namedAfterFile }),
    aliases: [...new Set([...(held?.aliases ?? []), ...(arrived?.aliases ?? [])])],
  };
}
