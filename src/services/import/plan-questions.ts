import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../domain/collections.js";
import type { Dataset, DatasetQuestion } from "../../domain/dataset.js";
import { wordingHash } from "../../domain/question.js";
import type { Question, QuestionVersion } from "../../entities/index.js";
import type { Joined } from "../../formats/join/join.js";
import type { HeldCourse } from "./held-course.js";

/** Where the responses to one wording are stored. An id is 0 until its row is written. */
export interface Wording {
  questionId: number;
  versionId: number;
  hash: string;
}

export type NewVersion = Pick<QuestionVersion, "number" | "content" | "provisional" | "editedHere"> & {
  wording: number;
};

export interface QuestionWrite {
  /** Null for a new question. */
  before: Question | null;
  fields: Pick<Question, "sourceId" | "version" | "placeholder" | "excluded" | "known">;
  aliases: string[];
  /** All its wordings, as indexes of the joined dataset. */
  wordings: number[];
  versions: NewVersion[];
}

export interface QuestionPlan {
  /** By the joined dataset's question. */
  wordings: Wording[];
  writes: QuestionWrite[];
  /** Placeholders and the like, whose responses have all moved to other questions. */
  removed: Question[];
  counts: { questionsAdded: number; questionsUpdated: number; questionsIdentified: number; questionsUnchanged: number };
}

export function planQuestions(held: HeldCourse, incoming: Dataset, joined: Joined): QuestionPlan {
  const { questions } = joined.dataset;
  const todayOf = (index: number): number => (index < 0 ? index : (questions[index].supersededBy ?? index));
  const heldOf = groupBy(joined.baseQuestions.keys(), (index) => todayOf(joined.baseQuestions[index]));
  const arrivedOf = groupBy(joined.incomingQuestions.keys(), (index) => todayOf(joined.incomingQuestions[index]));
  const rows = new Map(held.questions.map((row) => [row.id, row]));
  const plan: QuestionPlan = {
    wordings: questions.map(({ content }) => ({ questionId: 0, versionId: 0, hash: wordingHash(content) })),
    writes: [],
    removed: [],
    counts: { questionsAdded: 0, questionsUpdated: 0, questionsIdentified: 0, questionsUnchanged: 0 },
  };

  for (const [today, wordings] of groupBy(questions.keys(), todayOf)) {
    const question = questions[today];
    // Of several stored questions that prove to be one, the best known keeps its id.
    const candidates = (heldOf.get(today) ?? []).filter((index) => held.dataset.questions[index].supersededBy === null);
    const [owner] = candidates.sort(
      (a, b) => vagueness(held.dataset.questions[a]) - vagueness(held.dataset.questions[b]),
    );
    const was = held.dataset.questions[owner] as DatasetQuestion | undefined;
    const before = was ? rows.get(held.versions[owner].questionId)! : null;
    if (before) rows.delete(before.id);

    const stored = (heldOf.get(today) ?? [])
      .map((index) => held.versions[index])
      .filter((version) => version.questionId === before?.id);
    const fresh: number[] = [];
    for (const index of wordings) {
      const version =
        index === today ? held.versions[owner] : stored.find((one) => one.wordingHash === plan.wordings[index].hash);
      Object.assign(plan.wordings[index], { questionId: before?.id ?? 0, versionId: version?.id ?? 0 });
      if (index !== today && !version) fresh.push(index);
    }
    const changed = !was || !isSame(was.content, question.content) || vagueness(was) !== vagueness(question);
    // The current version is always the last, so an earlier wording that comes late puts a copy of it on top.
    if (changed || fresh.length > 0) fresh.push(today);
    const versions = fresh.map((wording, at): NewVersion => {
      const { content, provisional = false, editedHere = false } = questions[wording];
      return { wording, number: (before?.version ?? 0) + at + 1, content, provisional, editedHere };
    });

    const identified = was !== undefined && vagueness(question) < vagueness(was);
    const arrived = (arrivedOf.get(today) ?? [])
      .map((index) => incoming.questions[index])
      .sort((a, b) => vagueness(a) - vagueness(b));
    const { placeholder, excluded, known, aliases } = question;
    const sourceId = (before && !identified ? before.sourceId : arrived[0]?.id) ?? before?.sourceId ?? null;
    const rewrite =
      versions.length > 0 ||
      !isSame(was!.known, known) ||
      was!.excluded !== excluded ||
      !isSame(was!.aliases.toSorted(), aliases.toSorted());
    if (rewrite) {
      const fields = { sourceId, version: versions.at(-1)?.number ?? before!.version, placeholder, excluded, known };
      plan.writes.push({ before, fields, aliases, wordings, versions });
    }
    const { counts } = plan;
    if (!was) counts.questionsAdded++;
    else if (identified || candidates.length > 1) counts.questionsIdentified++;
    else if (changed || !isSame(was.known, known)) counts.questionsUpdated++;
    else if (arrived.length > 0) counts.questionsUnchanged++;
  }
  plan.removed = [...rows.values()];
  return plan;
}

function vagueness({ placeholder, provisional }: DatasetQuestion): number {
  return placeholder ? 2 : provisional ? 1 : 0;
}

/** As they would be once stored as JSON. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
}
