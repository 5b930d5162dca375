import { isStaff } from "../../domain/access.js";
import { groupBy } from "../../domain/collections.js";
import { UserError } from "../../domain/errors.js";
import { imageHashes } from "../../domain/question.js";
import {
  Activity,
  type Course,
  LmsCourse,
  Member,
  Question,
  QuestionVersion,
  Quiz,
  QuizItem,
} from "../../entities/index.js";
import { jobCaller } from "../access.js";
import { activities, type NamedActivity } from "../activities/activities.js";
import type { Context } from "../context.js";
import { evidenceChanged } from "../courses.js";
import { type CurrentQuestion, questions } from "../questions.js";
import { quizItems } from "../quizzes.js";

type SourceQuestion = CurrentQuestion &
  Pick<QuestionVersion, "editedHere" | "provisional"> & { measure: Question["inherited"] };

/**
 * Only someone who can read both banks may bring questions from one to the other. A launch proves no more than who
 * makes it: its history and its activity key are custom parameters, which whoever edits a link may be able to set.
 */
async function mayCopy(ctx: Context, { role, subject }: Member, sourceId: number): Promise<boolean> {
  if (!isStaff(role) || subject === null) return false;
  const there = await ctx.db.manager.findOneBy(Member, { courseId: sourceId, subject });
  return there !== null && isStaff(there.role);
}

/** Gives a copied course the questions, activities and materials of its nearest source that Itemwise knows, once. */
export async function adoptHistory(
  ctx: Context,
  course: Course,
  lms: LmsCourse,
  member: Member,
  history: string[],
): Promise<void> {
  if (history.length === 0) return;
  // A course that was never opened here, or that holds nothing, passes its own source on.
  const [source] = await ctx.db.query<Course>(
    `SELECT * FROM course WHERE "siteId" = $1 AND "contextId" = ANY($2) AND id <> $3
       AND EXISTS (SELECT FROM question WHERE "courseId" = course.id)
     ORDER BY array_position($2, "contextId") LIMIT 1`,
    [course.siteId, history, course.id],
  );
  if (!source || lms.copiedFrom.includes(source.id) || !(await mayCopy(ctx, member, source.id))) return;
  await copy(ctx, source.id, course.id, null);
  await ctx.db.query(
    `INSERT INTO material ("courseId", name, pages) SELECT $1, name, pages FROM material
     WHERE "courseId" = $2 AND name NOT IN (SELECT name FROM material WHERE "courseId" = $1) ORDER BY id`,
    [course.id, source.id],
  );
  await ctx.db.manager.update(LmsCourse, { courseId: course.id }, { copiedFrom: [...lms.copiedFrom, source.id] });
}

/** The course's own activity for a link. One from another course is copied, from the nearest that has it. */
export async function linkedActivity(
  ctx: Context,
  course: Course,
  member: Member,
  key: string,
  history: string[],
): Promise<Activity> {
  const find = (): Promise<Activity | null> => ctx.db.manager.findOneBy(Activity, { courseId: course.id, key });
  const own = await find();
  if (own) return own;
  const sources = await ctx.db.query<{ id: number }>(
    `SELECT course.id FROM activity JOIN course ON course.id = activity."courseId"
     WHERE activity.key = $1 AND course."siteId" = $2 ORDER BY array_position($3::text[], "contextId"), course.id DESC`,
    [key, course.siteId, history],
  );
  for (const source of sources) {
    if (!(await mayCopy(ctx, member, source.id))) continue;
    await copy(ctx, source.id, course.id, key);
    return (await find())!;
  }
  throw new UserError(
    "UNKNOWN_ACTIVITY",
    "This link leads to an activity that has been deleted, or that is still in the course from which the link was " +
      "copied. An instructor of that course, or an admin of the LMS, can bring it here by opening Itemwise there and " +
      "then this link. Otherwise, an instructor must edit the link and select its content again.",
  );
}

/** Copies the whole bank with every activity, or else the one activity with `key`. No student's data goes with it. */
async function copy(ctx: Context, sourceId: number, courseId: number, key: string | null): Promise<void> {
  const source = { ...ctx, caller: jobCaller(sourceId) };
  const held = new Set((await activities(ctx).getRawMany<Activity>()).map((activity) => activity.key));
  const wanted = (await activities(source).orderBy("it.id").getRawMany<NamedActivity>()).filter(
    (activity) => !held.has(activity.key) && activity.key === (key ?? activity.key),
  );
  const items = await quizItems(source)
    .andWhere(`it."quizId" = ANY(:quizIds)`, { quizIds: wanted.map(({ quizId }) => quizId) })
    .getRawMany<QuizItem>();

  const bank = questions(source)
    .addSelect(`v."editedHere"`, "editedHere")
    .addSelect("v.provisional", "provisional")
    .addSelect(
      `(SELECT statistics->'measure' FROM question_estimate
        WHERE "questionId" = it.id AND statistics->>'measure' IS NOT NULL ORDER BY id DESC LIMIT 1)`,
      "measure",
    )
    .andWhere("(it.id = ANY(:used) OR (:all AND NOT it.placeholder))", {
      used: items.map(({ questionId }) => questionId),
      all: key === null,
    });
  const copies = await copyQuestions(ctx, sourceId, courseId, await bank.orderBy("it.id").getRawMany<SourceQuestion>());

  const itemsOf = groupBy(items, (item) => item.quizId);
  for (const { key, name, quizId, opensAt, closesAt, timeLimitMinutes, attemptLimit, shuffleOptions } of wanted) {
    const [quiz] = await ctx.db.insert(Quiz, [{ courseId, name, source: "ITEMWISE" }]);
    await ctx.db.insert(
      QuizItem,
      (itemsOf.get(quizId) ?? []).map(({ questionId, slot, label, maxScore }) => {
        return { courseId, quizId: quiz.id, questionId: copies.get(questionId), slot, label, maxScore };
      }),
    );
    // Last term's dates stay, so that a copied exam is closed until its instructor opens it.
    const settings = { opensAt, closesAt, timeLimitMinutes, attemptLimit, shuffleOptions };
    await ctx.db.insert(Activity, [{ courseId, quizId: quiz.id, key, ...settings }]);
  }
  await evidenceChanged(ctx, courseId);
}

/** Returns each question's id in the course. One that the course has already, word for word, is not copied again. */
async function copyQuestions(
  ctx: Context,
  sourceId: number,
  courseId: number,
  bank: SourceQuestion[],
): Promise<Map<number, number>> {
  const held = groupBy(await questions(ctx).getRawMany<CurrentQuestion>(), ({ content }) => JSON.stringify(content));
  const copies = new Map<number, number>();
  for (const { id, content } of bank) {
    const twin = held.get(JSON.stringify(content))?.pop();
    if (twin) copies.set(id, twin.id);
  }

  const fresh = bank.filter(({ id }) => !copies.has(id));
  const added = await ctx.db.insert(
    Question,
    fresh.map(({ sourceId, known, measure, inherited }) => ({
      courseId,
      sourceId,
      known,
      inherited: measure ? { logit: measure.logit, se: measure.se, errorRate: measure.errorRate } : inherited,
    })),
  );
  fresh.forEach(({ id }, index) => copies.set(id, added[index].id));
  await ctx.db.insert(
    QuestionVersion,
    fresh.map(({ id, content, wordingHash, editedHere, provisional }) => {
      return { courseId, questionId: copies.get(id), number: 1, content, wordingHash, editedHere, provisional };
    }),
  );
  await ctx.db.query(
    `INSERT INTO question_alias ("courseId", value, "questionId")
     SELECT $1, value, copy.id FROM question_alias JOIN unnest($2::int[], $3::int[]) AS copy(source, id) ON source = "questionId"
     ON CONFLICT DO NOTHING`,
    [courseId, [...copies.keys()], [...copies.values()]],
  );
  await ctx.db.query(
    `INSERT INTO bloom_rating ("courseId", "questionId", "raterKey", rater, process, knowledge)
     SELECT $1, copy.id, "raterKey", rater, process, knowledge
     FROM bloom_rating JOIN unnest($2::int[], $3::int[]) AS copy(source, id) ON source = "questionId"
     ORDER BY bloom_rating.id`,
    [courseId, fresh.map(({ id }) => id), added.map(({ id }) => id)],
  );
  await ctx.db.query(
    `INSERT INTO image ("courseId", hash, "mediaType", bytes)
     SELECT $1, hash, "mediaType", bytes FROM image WHERE "courseId" = $2 AND hash = ANY($3) ON CONFLICT DO NOTHING`,
    [courseId, sourceId, fresh.flatMap(({ content }) => imageHashes(content))],
  );
  return copies;
}
