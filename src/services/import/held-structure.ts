import { groupBy } from "../../domain/collections.js";
import type { Dataset, DatasetQuestion } from "../../domain/dataset.js";
import * as entities from "../../entities/index.js";
import type { Context } from "../context.js";
import { inCourse, scoped } from "../scope.js";
import { loadAttempts, students as studentRows } from "../students.js";

/** A stored course but for its responses, with the row behind each index. */
export interface HeldStructure {
  dataset: Pick<Dataset, "questions" | "quizzes" | "students" | "attempts">;
  /** By the dataset's question: the latest version with that wording. */
  versions: entities.QuestionVersion[];
  questions: entities.Question[];
  quizIds: number[];
  studentIds: number[];
  attemptIds: number[];
}

/** Unlike an analysis, an import needs every wording, so that it knows an old file for what it is. */
export async function loadHeldStructure(
  ctx: Context,
  courseId: number,
): Promise<HeldStructure & { everyVersion: entities.QuestionVersion[] }> {
  const all = <Row extends object>(entity: new () => Row, order = "it.id"): Promise<Row[]> =>
    inCourse(scoped(ctx, entity), courseId).orderBy(order).getRawMany<Row>();
  const rows = await all(entities.Question);
  const everyVersion = await all(entities.QuestionVersion);
  const versionsOf = groupBy(everyVersion, (version) => version.questionId);
  const aliasesOf = groupBy(await all(entities.QuestionAlias, "it.value"), (alias) => alias.questionId);
  const versions = rows.map((row) => versionsOf.get(row.id)!.find(({ number }) => number === row.version)!);
  const questions = rows.map(({ id, sourceId, placeholder, excluded, known }, index): DatasetQuestion => {
    const { content, provisional, editedHere } = versions[index];
    const aliases = (aliasesOf.get(id) ?? []).map((alias) => alias.value);
    return {
      id: sourceId ?? "",
      aliases,
      content,
      placeholder,
      provisional,
      editedHere,
      supersededBy: null,
      excluded,
      known,
    };
  });
  // What a report pieced together was never a wording, unless responses still point to it.
  const answered = await ctx.db.query<{ id: number }>(
    `SELECT id FROM question_version v WHERE id = ANY($1)
       AND EXISTS (SELECT FROM response WHERE "questionId" = v."questionId" AND "versionId" = v.id)`,
    [
      rows.flatMap((row) =>
        versionsOf
          .get(row.id)!
          .filter((version) => version.number !== row.version && isVague(version))
          .map(({ id }) => id),
      ),
    ],
  );
  const answeredIds = new Set(answered.map(({ id }) => id));
  rows.forEach(({ id }, today) => {
    const earlier = versionsOf.get(id)!.filter((version) => {
      return version.wordingHash !== versions[today].wordingHash && (!isVague(version) || answeredIds.has(version.id));
    });
    for (const version of new Map(earlier.map((one) => [one.wordingHash, one])).values()) {
      const plain = { aliases: [], placeholder: false, excluded: false, known: null };
      questions.push({ ...plain, id: `@${version.id}`, content: version.content, supersededBy: today });
      versions.push(version);
    }
  });

  const quizzes = await all(entities.Quiz);
  const itemsOf = groupBy(await all(entities.QuizItem), (item) => item.quizId);
  const sections = new Map((await all(entities.Section)).map(({ id, name }) => [id, name]));
  const students = await inCourse(studentRows(ctx), courseId)
    .orderBy("it.id")
    .getRawMany<entities.Student & { sectionIds: number[] }>();
  const studentAliasesOf = groupBy(await all(entities.StudentAlias, "it.value"), (alias) => alias.studentId);
  const attempts = await loadAttempts(ctx, courseId);
  const [questionAt, quizAt, studentAt] = [rows, quizzes, students].map(
    (list) => new Map(list.map(({ id }, at) => [id, at])),
  );
  const dataset = {
    questions,
    quizzes: quizzes.map(({ id, name, source, aliases }) => {
      const items = (itemsOf.get(id) ?? []).map(({ questionId, slot, label, maxScore }) => {
        return { question: questionAt.get(questionId)!, slot, label, maxScore };
      });
      return { name, source, aliases, items };
    }),
    students: students.map(({ id, name, sectionIds }) => ({
      id: "",
      name,
      aliases: (studentAliasesOf.get(id) ?? []).map(({ kind, value }) => ({ kind, value })),
      sections: sectionIds.map((sectionId) => sections.get(sectionId)!),
    })),
    attempts: attempts.map(({ quizId, studentId, number, finished, startedAt, zoneless }) => {
      const [quiz, student] = [quizAt.get(quizId)!, studentAt.get(studentId)!];
      return { quiz, student, number, finished, startedAt, zoneless };
    }),
  };
  const ids = {
    quizIds: [...quizAt.keys()],
    studentIds: [...studentAt.keys()],
    attemptIds: attempts.map(({ id }) => id),
  };
  return { dataset, versions, everyVersion, questions: rows, ...ids };
}

function isVague({ provisional, content }: entities.QuestionVersion): boolean {
  return provisional || content.text === "";
}
