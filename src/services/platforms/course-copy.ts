import { isStaff } from "../../domain/access.js";
import { groupBy } from "../../domain/collections.js";
import { UserError } from "../../domain/errors.js";
import { imageHashes } from "../../domain/question.js";
import {
  Activity,
  type Course,
  LmsCourse,
  type Member,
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

/** Gives a copied course the questions, activities and materials of its nearest source that Itemwise knows, once. */
export async function adoptHistory(ctx: Context, course: Course, lms: LmsCourse, history: string[]): Promise<void> {
  if (history.length === 0) return;
  // A course that was never opened here, or that holds nothing, passes its own source on.
  const [source] = await ctx.db.query<Course>(
    `SELECT * FROM course WHERE "siteId" = $1 AND "contextId" = ANY($2) AND id <> $3
       AND EXISTS (SELECT FROM question WHERE "courseId" = course.id)
     ORDER BY array_position($2, "contextId") LIMIT 1`,
    [course.siteId, history, course.id],
  );
  if (!source || lms.copiedFrom.includes(source.id)) return;
  await copy(ctx, source.id, course.id, null);
  await ctx.db.query(
    `INSERT INTO material ("courseId", name, pages) SELECT $1, name, pages FROM material
     WHERE "courseId" = $2 AND name NOT IN (SELECT name FROM material WHERE "courseId" = $1) ORDER BY id`,
    [course.id, source.id],
  );
  await ctx.db.manager.update(LmsCourse, { courseId: course.id }, { copiedFrom: [...lms.copiedFrom, source.id] });
}

/**
 * The course's own activity for a link. A link from another course is copied only if the LMS says that this course is
 * a copy of that one, or if this member teaches there: its students have seen the link, and may teach elsewhere.
 */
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
  const sources = await ctx.db.query<{ id: number; ancestor: boolean; role: Member["role"] | null }>(
    `SELECT course.id, "contextId" = ANY($3) AS ancestor, member.role
     FROM activity JOIN course ON course.id = activity."courseId"
       LEFT JOIN member ON member."courseId" = course.id AND member.subject = $4
     WHERE activity.key = $1 AND course."siteId" = $2 ORDER BY array_position($3, "contextId"), course.id DESC`,
    [key, course.siteId, history, member.subject],
  );
  const source = sources.find(({ ancestor, role }) => ancestor || (isStaff(member.role) && role && isStaff(role)));
  if (source) {
    await copy(ctx, source.id, course.id, key);
    return (await find())!;
  }
  throw new UserError(
    "UNKNOWN_ACTIVITY",
    "This link leads to an activity that has been deleted or that belongs to another course. An instructor of that " +
      "course can bring it here by opening this link once. Otherwise, an instructor must edit the link and select its content again.",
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
