import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  Float,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import { bloomOf, consensus } from "../analysis/evidence/bloom.js";
import type { Bloom, BloomKnowledge, BloomProcess } from "../domain/bloom.js";
import type { BloomRating, Course } from "../entities/index.js";
import { bloomRatings, type RaterAgreement, raterAgreement, rateQuestion } from "../services/bloom-ratings.js";
import type { Context } from "../services/context.js";
import type { CurrentQuestion } from "../services/questions.js";
import { BloomKnowledgeEnum, BloomLevelsType, BloomProcessEnum, BloomType } from "./bloom-types.js";
import { CourseType } from "./course.js";
import { QuestionPayload, QuestionType } from "./question.js";
import { currentEstimate } from "./support/bank.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { many } from "./support/loaders.js";

const BloomDimensionEnum = describeEnum<RaterAgreement["dimension"]>("BloomDimension", "A side of Bloom's taxonomy.", {
  PROCESS: "The cognitive process.",
  KNOWLEDGE: "The kind of knowledge.",
});

@ObjectType("BloomRating", doc("One person's levels for a question."))
class BloomRatingType extends BloomLevelsType {
  @Field(() => String, doc("Who gave them."))
  rater!: string;
}

@ObjectType("RaterAgreement", doc("How far two raters agree on one dimension."))
class RaterAgreementType {
  @Field(() => [String], doc("The two raters."))
  raters!: string[];

  @Field(() => BloomDimensionEnum, doc("What they rated."))
  dimension!: string;

  @Field(() => Int, doc("How many questions both rated."))
  questions!: number;

  @Field(() => Float, doc("The share of those, from 0 to 1, to which they gave the same level."))
  agreement!: number;

  @Field(
    () => Float,
    optional("Cohen's κ: 1 is full agreement and 0 is chance. Null where both only ever gave one level."),
  )
  kappa!: number | null;
}

@InputType(doc("A rater's levels for a question. A level that is left out stays as it is, and null withdraws it."))
class BloomRatingSetInput {
  @Field(() => ID, doc("The question."))
  questionId!: string;

  @Field(() => BloomProcessEnum, optional("Its cognitive process."))
  process?: BloomProcess | null;

  @Field(() => BloomKnowledgeEnum, optional("Its kind of knowledge."))
  knowledge?: BloomKnowledge | null;

  @Field(() => String, optional("A colleague's name, to enter their rating. By default the rating is your own."))
  rater?: string | null;
}

@Resolver(() => QuestionType)
export class BloomResolver {
  @FieldResolver(() => BloomType, optional("Its Bloom levels. Null while it has no wording."))
  async bloom(@Root() question: CurrentQuestion, @Ctx() ctx: Context): Promise<Bloom | null> {
    const [estimate, ratings] = await Promise.all([currentEstimate(ctx, question), this.bloomRatings(question, ctx)]);
    return bloomOf(question.content, { context: estimate?.evidence.bloom?.context, overruled: consensus(ratings) });
  }

  @FieldResolver(() => [BloomRatingType], doc("The levels that people gave it, oldest first."))
  bloomRatings(@Root() question: CurrentQuestion, @Ctx() ctx: Context): Promise<BloomRating[]> {
    return many(ctx, bloomRatings, "questionId", question.id);
  }

  @Mutation(
    () => QuestionPayload,
    doc("Overrules a question's Bloom levels. Its difficulty follows at the next calibration."),
  )
  async bloomRatingSet(
    @Ctx() ctx: Context,
    @Arg("input", () => BloomRatingSetInput) { questionId, ...rating }: BloomRatingSetInput,
  ): Promise<{ question: CurrentQuestion }> {
    return { question: await rateQuestion(ctx, localId("Question", questionId, "questionId"), rating) };
  }
}

@Resolver(() => CourseType)
export class RaterAgreementResolver {
  @FieldResolver(
    () => [RaterAgreementType],
    doc("For each two raters of Bloom levels who share a question, and each dimension."),
  )
  async bloomAgreement(@Root() course: Course, @Ctx() ctx: Context): Promise<RaterAgreement[]> {
    return raterAgreement(await many(ctx, bloomRatings, "courseId", course.id));
  }
}
