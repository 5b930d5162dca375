import { z } from "zod";
import { type BloomHints, consensus } from "../analysis/evidence/bloom.js";
import { BLOOM_KNOWLEDGE, BLOOM_PROCESSES } from "../domain/bloom.js";
import { groupBy } from "../domain/collections.js";
import { UserError } from "../domain/errors.js";
import { BloomRating } from "../entities/index.js";
import { cohensKappa } from "../psychometrics/kappa.js";
import { type Caller, memberName, requirePermission } from "./access.js";
import type { Context } from "./context.js";
import { changeCourse, evidenceChanged } from "./courses.js";
import type { StoredDataset } from "./dataset.js";
import { contextsOf } from "./materials.js";
import { namedRater } from "./names.js";
import { privacySettings } from "./privacy-settings.js";
import { type CurrentQuestion, questions } from "./questions.js";
import { inCourse, requireRow, sourceOf } from "./scope.js";
import { given, nameSchema, validate } from "./validation.js";

/** People rate many questions in a row, and one calibration can serve them all. */
const RECALIBRATION_DELAY_SECONDS = 10;

const ratingSchema = z.object({
  process: z.enum(BLOOM_PROCESSES).nullish(),
  knowledge: z.enum(BLOOM_KNOWLEDGE).nullish(),
  rater: nameSchema.nullish(),
});
export type RatingInput = z.input<typeof ratingSchema>;

export interface RaterAgreement {
  raters: [string, string];
  dimension: "PROCESS" | "KNOWLEDGE";
  questions: number;
  agreement: number;
  kappa: number | null;
}

export const bloomRatings = sourceOf(BloomRating);

/** A dimension that is left out stays as this rater had it, and null withdraws it. */
export async function rateQuestion(ctx: Context, questionId: number, input: RatingInput): Promise<CurrentQuestion> {
  requirePermission(ctx.caller, "QUESTIONS_WRITE");
  const { courseId } = await requireRow(questions(ctx), questionId, "questionId");
  const { rater: name, ...levels } = validate(ratingSchema, input);
  return changeCourse(ctx, courseId, "QUESTIONS_WRITE", async () => {
    const question = await requireRow(questions(ctx), questionId, "questionId");
    if (question.content.text.trim() === "") {
      throw new UserError("INVALID_INPUT", "This question has no wording yet. Import or write it first.", "questionId");
    }
    const rater = name ? namedRater(ctx, name, (await privacySettings(ctx)).keepNames) : raterOf(ctx.caller);
    const own = { questionId, raterKey: rater.raterKey };
    const before = await ctx.db.manager.findOneBy(BloomRating, own);
    const { process = null, knowledge = null } = { ...before, ...given(levels) };
    await ctx.db.manager.delete(BloomRating, own);
    if (process ?? knowledge)
      await ctx.db.insert(BloomRating, [{ courseId, questionId, ...rater, process, knowledge }]);
    await evidenceChanged(ctx, courseId, RECALIBRATION_DELAY_SECONDS);
    return question;
  });
}

function raterOf({ member, token }: Caller): Pick<BloomRating, "raterKey" | "rater"> {
  if (!member) return { raterKey: "admin", rater: "Administrator" };
  return { raterKey: `member:${member.id}`, rater: memberName(member, token) };
}

/** For each two raters and each dimension, over the questions that both rated. */
export function raterAgreement(ratings: BloomRating[]): RaterAgreement[] {
  const raters = [...groupBy(ratings, ({ raterKey }) => raterKey).values()];
  return raters.flatMap((first, at) =>
    raters.slice(at + 1).flatMap((second) => {
      const theirs = new Map(second.map((rating) => [rating.questionId, rating]));
      return (["process", "knowledge"] as const).flatMap((dimension): RaterAgreement[] => {
        const pairs = first.flatMap((rating) => {
          const [own, other] = [rating[dimension], theirs.get(rating.questionId)?.[dimension]];
          return own && other ? [[own, other] as const] : [];
        });
        if (pairs.length === 0) return [];
        const agreement = pairs.filter(([own, other]) => own === other).length / pairs.length;
        const names: [string, string] = [first.at(-1)!.rater, second.at(-1)!.rater];
        const upper = dimension === "process" ? "PROCESS" : "KNOWLEDGE";
        return [{ raters: names, dimension: upper, questions: pairs.length, agreement, kappa: cohensKappa(pairs) }];
      });
    }),
  );
}

/** By question id, oldest first. */
export async function ratingsByQuestion(ctx: Context, courseId: number): Promise<Map<number, BloomRating[]>> {
  const ratings = await inCourse(bloomRatings(ctx), courseId).orderBy("it.id").getRawMany<BloomRating>();
  return groupBy(ratings, ({ questionId }) => questionId);
}

export async function loadBloomHints(ctx: Context, { course, versions }: StoredDataset): Promise<BloomHints[]> {
  const ratings = await ratingsByQuestion(ctx, course.id);
  const contents = versions.map(({ content }) => content);
  const contexts = await contextsOf(ctx, course.id, contents);
  return versions.map(({ questionId }, index) => ({
    context: contexts[index],
    overruled: consensus(ratings.get(questionId) ?? []),
  }));
}
