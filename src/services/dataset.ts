import type { Dataset, DatasetQuestion, StudentAlias } from "../domain/dataset.js";
import { groupBy } from "../domain/collections.js";
import * as entities from "../entities/index.js";
import type { Context } from "./context.js";
import { courses } from "./courses.js";
import { loadResponses, type ResponseOptions, type VersionPlace } from "./dataset-responses.js";
import { inCourse, requireRow, scoped } from "./scope.js";
import { loadAttempts, students as studentRows } from "./students.js";

/** A course as a dataset, with the stored row behind each of its indexes. */
export interface StoredDataset {
  course: entities.Course;
  dataset: Dataset;
  /** The latest version of each wording. Earlier wordings follow all the current ones. */
  versions: entities.QuestionVersion[];
  quizIds: number[];
  studentIds: number[];
  attemptIds: number[];
}

export interface DatasetOptions extends ResponseOptions {
  /** Whether to hold the attempts of observers and test students. */
  uncounted?: boolean;
}

/**
 * Reads a course, without its images; an EMAIL alias holds the keyed hash. Outside a transaction the responses are read
 * in short queries that let other requests through, and may then be newer than `course.revision`.
 */
export async function loadDataset(
  ctx: Context,
  courseId: number,
  options: DatasetOptions = {},
): Promise<StoredDataset> {
  const rows = await ctx.db.transaction(() => loadRows(ctx, courseId), "REPEATABLE READ");
  const { questions, versions, places } = wordings(rows);
  const quizIndex = indexById(rows.quizzes);
  const studentIndex = indexById(rows.students);
  const attempts = rows.attempts.filter(
    ({ studentId }) => options.uncounted || !rows.students[studentIndex.get(studentId)!].uncounted,
  );

  const wordingsOf = groupBy([...versions.keys()], (index) => versions[index].questionId);
  const itemsOf = groupBy(rows.items, (item) => item.quizId);
  const quizzes = rows.quizzes.map(({ id, name, source, aliases }) => ({
    name,
    source,
    aliases,
    items: (itemsOf.get(id) ?? [])
      .sort((a, b) => a.slot - b.slot)
      .flatMap(({ questionId, slot, label, maxScore }) =>
        wordingsOf.get(questionId)!.map((question) => ({ question, slot, label, maxScore })),
      ),
  }));

  const aliasesOf = groupBy(rows.studentAliases, (alias) => alias.studentId);
  const sectionNames = new Map(rows.sections.map(({ id, name }) => [id, name]));
  const structure = {
    questions,
    quizzes,
    students: rows.students.map(({ id, name, sectionIds }) => ({
      id: String(id),
      name,
      aliases: (aliasesOf.get(id) ?? []).map(({ kind, value }): StudentAlias => ({ kind, value })),
      sections: sectionIds.map((sectionId) => sectionNames.get(sectionId)!),
    })),
    attempts: attempts.map(({ quizId, studentId, number, finished, startedAt, zoneless }) => ({
      quiz: quizIndex.get(quizId)!,
      student: studentIndex.get(studentId)!,
      number,
      finished,
      startedAt,
      zoneless,
    })),
  };
  const attemptIds = attempts.map(({ id }) => id);
  const responses = await loadResponses(ctx, courseId, structure, attemptIds, places, options);
  return {
    course: rows.course,
    dataset: { ...structure, responses, images: [], warnings: [] },
    versions,
    quizIds: [...quizIndex.keys()],
    studentIds: [...studentIndex.keys()],
    attemptIds,
  };
}

type CourseRows = Awaited<ReturnType<typeof loadRows>>;

async function loadRows(ctx: Context, courseId: number) {
  const all = <Row extends object>(entity: new () => Row, order = "it.id"): Promise<Row[]> =>
    inCourse(scoped(ctx, entity), courseId).orderBy(order).getRawMany<Row>();
  return {
    course: await requireRow(courses(ctx), courseId, "courseId"),
    questions: await all(entities.Question),
    questionAliases: await all(entities.QuestionAlias, "it.value"),
    versions: await all(entities.QuestionVersion),
    answeredVersions: await ctx.db.query<{ id: number }>(
      `SELECT v.id FROM question_version v JOIN question q ON q.id = v."questionId" AND q.version <> v.number
       WHERE v."courseId" = $1 AND EXISTS (SELECT FROM response WHERE "questionId" = q.id AND "versionId" = v.id)`,
      [courseId],
    ),
    quizzes: await all(entities.Quiz),
    items: await all(entities.QuizItem),
    sections: await all(entities.Section),
    students: await inCourse(studentRows(ctx), courseId)
      .orderBy("it.id")
      .getRawMany<entities.Student & { sectionIds: number[] }>(),
    studentAliases: await all(entities.StudentAlias, "it.value"),
    attempts: await loadAttempts(ctx, courseId),
  };
}

interface Wordings {
  questions: DatasetQuestion[];
  versions: entities.QuestionVersion[];
  /** By version id. */
  places: Map<number, VersionPlace>;
}

/** One dataset question for each current wording, and for each earlier one that someone answered. */
function wordings(rows: CourseRows): Wordings {
  const versionsOf = groupBy(rows.versions, (version) => version.questionId);
  const aliasesOf = groupBy(rows.questionAliases, (alias) => alias.questionId);
  const displayId = displayIdsAmong(rows.questions);
  const answered = new Set(rows.answeredVersions.map(({ id }) => id));

  const versions = rows.questions.map(({ id, version }) =>
    versionsOf.get(id)!.find(({ number }) => number === version)!,
  );
  const questions = rows.questions.map(({ id, placeholder, excluded, known, inherited }, index): DatasetQuestion => ({
    id: displayId.get(id)!,
    aliases: (aliasesOf.get(id) ?? []).map((alias) => alias.value),
    content: versions[index].content,
    placeholder,
    supersededBy: null,
    excluded,
    known,
    inherited,
  }));

  const places = new Map<number, VersionPlace>();
  rows.questions.forEach(({ id }, current) => {
    for (const [hash, alike] of groupBy(versionsOf.get(id)!, (version) => version.wordingHash)) {
      let question = current;
      if (hash !== versions[current].wordingHash) {
        if (!alike.some((version) => answered.has(version.id))) continue;
        const latest = alike.at(-1)!;
        const earlier = { id: `${questions[current].id}@${latest.number}`, aliases: [], content: latest.content };
        question = questions.push({ ...questions[current], ...earlier, supersededBy: current, known: null }) - 1;
        versions.push(latest);
      }
      for (const version of alike) places.set(version.id, { question, options: version.content.options });
    }
  });
  return { questions, versions, places };
}

/** By row id, what results call each question: its file's id, and its row's too where that is missing or shared. */
export function displayIdsAmong(questions: Pick<entities.Question, "id" | "sourceId">[]): Map<number, string> {
  const namesakes = groupBy(questions, ({ sourceId }) => sourceId);
  return new Map(
    questions.map(({ id, sourceId }) => [
      id,
      sourceId !== null && namesakes.get(sourceId)!.length === 1 ? sourceId : `${sourceId ?? ""}#${id}`,
    ]),
  );
}

function indexById(rows: { id: number }[]): Map<number, number> {
  return new Map(rows.map(({ id }, index) => [id, index]));
}
