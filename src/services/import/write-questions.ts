import { In } from "typeorm";
import { imageHashes } from "../../domain/question.js";
import { Image, Question, QuestionAlias, QuestionVersion, Quiz, QuizItem, type UndoLog } from "../../entities/index.js";
import type { Context } from "../context.js";
import { storeImages } from "../files.js";
import type { ImportPlan } from "./plan.js";
import { updateRows } from "./update-rows.js";

/** Writes the questions, and fills in the ids of the plan's wordings. */
export async function writeQuestions(ctx: Context, courseId: number, plan: ImportPlan, log: UndoLog): Promise<void> {
  const { db } = ctx;
  const { writes, wordings, removed } = plan.questions;
  const fresh = writes.filter(({ before }) => before === null);
  const added = await db.insert(
    Question,
    fresh.map(({ fields }) => ({ courseId, ...fields })),
  );
  const ids = new Map(fresh.map((write, index) => [write, added[index].id]));
  const changed = writes.flatMap(({ before, fields }) => (before ? [{ id: before.id, ...fields }] : []));
  await updateRows(db, Question, changed);
  log.added.questions = [...ids.values()];
  log.before.questions = [...writes.flatMap(({ before }) => before ?? []), ...removed];
  for (const write of writes) {
    for (const wording of write.wordings) wordings[wording].questionId = write.before?.id ?? ids.get(write)!;
  }

  const versions = writes.flatMap((write) => write.versions);
  const stored = await db.insert(
    QuestionVersion,
    versions.map(({ wording, ...version }) => {
      return { courseId, questionId: wordings[wording].questionId, wordingHash: wordings[wording].hash, ...version };
    }),
  );
  versions.forEach(({ wording }, index) => (wordings[wording].versionId = stored[index].id));
  log.added.versions = stored.map(({ id }) => id);

  log.before.aliases = await db.query<QuestionAlias>(
    `DELETE FROM question_alias WHERE "questionId" = ANY($1) RETURNING *`,
    [log.before.questions.map(({ id }) => id)],
  );
  const aliases = writes.flatMap(({ aliases, wordings: [wording] }) =>
    aliases.map((value) => ({ courseId, value, questionId: wordings[wording].questionId })),
  );
  await db.insert(QuestionAlias, [...new Map(aliases.map((alias) => [alias.value, alias])).values()]);

  const used = new Set(versions.flatMap(({ content }) => imageHashes(content)));
  const held = await db.manager.find(Image, { select: { hash: true }, where: { courseId } });
  for (const { hash } of held) used.delete(hash);
  const images = plan.dataset.images.filter(({ hash }) => used.has(hash));
  await storeImages(ctx, courseId, images);
  log.added.images = images.map(({ hash }) => hash);
}

/** Writes the quizzes, and fills in their ids. */
export async function writeQuizzes({ db }: Context, courseId: number, plan: ImportPlan, log: UndoLog): Promise<void> {
  const ids = plan.ids.quizzes;
  const changedIds = plan.quizzes.map((index) => ids[index]).filter(Boolean);
  log.before.quizzes = await db.manager.findBy(Quiz, { id: In(changedIds) });
  log.before.items = await db.query<QuizItem>(`DELETE FROM quiz_item WHERE "quizId" = ANY($1) RETURNING *`, [
    changedIds,
  ]);
  for (const index of plan.quizzes) {
    const { name, source, aliases, items } = plan.dataset.quizzes[index];
    if (ids[index] === 0) {
      [{ id: ids[index] }] = await db.insert(Quiz, [{ courseId, name, source, aliases }]);
      log.added.quizzes.push(ids[index]);
    } else await db.manager.update(Quiz, ids[index], { name, aliases });
    await db.insert(
      QuizItem,
      items.map(({ question, slot, label, maxScore }) => {
        return {
          courseId,
          quizId: ids[index],
          questionId: plan.questions.wordings[question].questionId,
          slot,
          label,
          maxScore,
        };
      }),
    );
  }
}

/** Call it once their responses have moved. */
export async function removeQuestions({ db }: Context, plan: ImportPlan, log: UndoLog): Promise<void> {
  const ids = plan.questions.removed.map(({ id }) => id);
  log.before.versions = await db.query<QuestionVersion>(`SELECT * FROM question_version WHERE "questionId" = ANY($1)`, [
    ids,
  ]);
  await db.query("DELETE FROM question WHERE id = ANY($1)", [ids]);
}
