import { createHash } from "node:crypto";
import { groupBy } from "../../domain/collections.js";
import type { Dataset, DatasetQuiz, StudentAlias } from "../../domain/dataset.js";
import type { ImportSummary } from "../../domain/import.js";
import { counted } from "../../domain/phrases.js";
import { gapsIn } from "../../formats/join/gaps.js";
import { joinDatasets, type Joined } from "../../formats/join/join.js";
import type { HeldCourse } from "./held-course.js";
import { isSame, planQuestions, type QuestionPlan, type Wording } from "./plan-questions.js";
import { planResponses, type ResponsePlan } from "./plan-responses.js";

/** What a student gains. */
export interface StudentWrite {
  student: number;
  named: boolean;
  aliases: StudentAlias[];
  sections: string[];
}

/** The rows that an import writes. Indexes are the joined dataset's, and an id is 0 until its row is written. */
export interface ImportPlan {
  dataset: Dataset;
  summary: Omit<ImportSummary, "files">;
  questions: QuestionPlan;
  responses: ResponsePlan;
  ids: Record<"quizzes" | "students" | "attempts", number[]>;
  /** The new and the changed. */
  quizzes: number[];
  students: StudentWrite[];
  attempts: number[];
  /** Ids of stored students who prove to be one. */
  merges: { kept: number; gone: number }[];
  /** All that the files are about. */
  about: Record<"quizzes" | "questions", number[]>;
}

/**
 * Works out what importing a dataset into a course would change. It runs on a worker thread and stores nothing. `older`
 * lists the quizzes of which the course has had a later export.
 */
export function planImport(held: HeldCourse, files: Dataset, quizId: number | null, older: number[] = []): ImportPlan {
  const incoming = storable(files);
  const quiz = quizId === null ? undefined : held.quizIds.indexOf(quizId);
  const joined = joinDatasets(held.dataset, incoming, { together: false, quiz });
  const { dataset } = joined;
  const questions = planQuestions(held, incoming, joined);
  const responses = planResponses(held, joined, questions.wordings, older);
  const { studentIds, students, merges } = planStudents(held, joined);
  const ids = {
    quizzes: dataset.quizzes.map((_, index) => held.quizIds[index] ?? 0),
    students: studentIds,
    attempts: dataset.attempts.map((_, index) => held.attemptIds[index] ?? 0),
  };
  const quizzes = [...dataset.quizzes.keys()].filter((index) =>
    isQuizChanged(held, dataset.quizzes[index], index, questions.wordings),
  );
  const attempts = [...dataset.attempts.keys()].filter((index) => {
    const [was, is] = [held.dataset.attempts[index], dataset.attempts[index]];
    return (
      !was ||
      was.number !== is.number ||
      was.finished !== is.finished ||
      was.startedAt !== is.startedAt ||
      was.zoneless !== is.zoneless
    );
  });

  const changes = {
    ...questions.counts,
    ...responses.counts,
    studentsAdded: studentIds.filter((id) => id === 0).length,
    studentsMerged: merges.length,
    attemptsAdded: dataset.attempts.length - held.attemptIds.length,
  };
  const warnings = [...dataset.warnings, ...gapsIn(dataset, joined.incomingQuizzes)];
  if (changes.marksKept > 0) {
    const message = `The files give another mark for ${counted(changes.marksKept, "answer")} marked in Itemwise. The marks given here are kept.`;
    warnings.push({ code: "KEPT_OUR_MARKS", message });
  }
  if (responses.outdated > 0) {
    const message = `The files are older than an export that the course already has, so the later mark is kept for ${counted(responses.outdated, "answer")}. To go back to these marks, undo the later import first.`;
    warnings.push({ code: "OLDER_EXPORT", message });
  }
  if (merges.length > 0) {
    const message = `The files show that ${counted(merges.length, "student is", "students are")} in the course twice. Their records are merged.`;
    warnings.push({ code: "STUDENTS_MERGED", message });
  }
  const attemptsOf = groupBy(dataset.attempts, (attempt) => attempt.quiz);
  const written = [questions.writes, questions.removed, responses.writes, quizzes, students, attempts, merges];
  const summary = {
    quizzes: joined.incomingQuizzes.map((index) => ({
      quizId: ids.quizzes[index] || null,
      name: dataset.quizzes[index].name,
      isNew: ids.quizzes[index] === 0,
      questions: new Set(dataset.quizzes[index].items.map((item) => item.question)).size,
      attempts: attemptsOf.get(index)?.length ?? 0,
    })),
    changes,
    changesNothing: changes.responsesAdded === 0 && written.every((list) => list.length === 0),
    holdsStudents: incoming.students.length > 0,
    warnings,
  };
  const about = { quizzes: joined.incomingQuizzes, questions: joined.incomingQuestions.filter((index) => index >= 0) };
  return { dataset, summary, questions, responses, ids, quizzes, students, attempts, merges, about };
}

function planStudents(
  held: HeldCourse,
  { dataset, baseStudents }: Joined,
): Pick<ImportPlan, "students" | "merges"> & { studentIds: number[] } {
  const heldOf = groupBy(baseStudents.keys(), (index) => baseStudents[index]);
  const students: StudentWrite[] = [];
  const merges: ImportPlan["merges"] = [];
  const studentIds = dataset.students.map((is, student) => {
    const own = heldOf.get(student) ?? [];
    const were = own.map((index) => held.dataset.students[index]);
    const [kept = 0, ...others] = own.map((index) => held.studentIds[index]);
    merges.push(...others.map((gone) => ({ kept, gone })));
    const had = were.flatMap((was) => was.aliases);
    const aliases = is.aliases.filter(
      ({ kind, value }) => !had.some((alias) => alias.kind === kind && alias.value === value),
    );
    const sections = is.sections.filter((name) => !were.some((was) => was.sections.includes(name)));
    const named = is.name !== null && were.every((was) => was.name === null);
    if (kept === 0 || named || aliases.length + sections.length > 0)
      students.push({ student, named, aliases, sections });
    return kept;
  });
  return { studentIds, students, merges };
}

function isQuizChanged(held: HeldCourse, is: DatasetQuiz, index: number, wordings: Wording[]): boolean {
  const was = held.dataset.quizzes[index] as DatasetQuiz | undefined;
  const stored = ({ name, aliases, items }: DatasetQuiz, idOf: (question: number) => number): unknown => [
    name,
    aliases,
    items.map(({ question, slot, label, maxScore }) => [slot, idOf(question), label, maxScore].join()).sort(),
  ];
  return (
    !was ||
    !isSame(
      stored(was, (question) => held.versions[question].questionId),
      stored(is, (question) => wordings[question].questionId),
    )
  );
}

/** PostgreSQL holds neither NUL nor half a surrogate pair, and indexes no value of thousands of characters. */
function storable({ responses, images, attempts, ...rest }: Dataset): Dataset {
  const clean = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
  const short = (id: string): string =>
    id.length > 300 ? id.slice(0, 200) + createHash("sha256").update(id).digest("hex") : id;
  const json = JSON.stringify(rest);
  const parts: typeof rest = /\\u(0000|d[89a-f])/.test(json)
    ? JSON.parse(json, (_, value) => (typeof value === "string" ? clean(value) : value))
    : rest;
  return {
    ...parts,
    questions: parts.questions.map((question) => ({
      ...question,
      aliases: question.aliases.map((alias) => clean(short(alias))),
    })),
    students: parts.students.map((student) => ({
      ...student,
      aliases: student.aliases.map(({ kind, value }) => ({ kind, value: clean(short(value)) })),
      sections: [...new Set(student.sections.map((name) => clean(name.slice(0, 300))))],
    })),
    attempts,
    images,
    responses: { ...responses, text: responses.text?.map((text) => text && clean(text)) ?? null },
  };
}
