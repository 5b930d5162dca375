import { Ctx, Field, FieldResolver, Float, Int, ObjectType, Resolver, Root } from "type-graphql";
import type { Ability, QuestionStatistics } from "../domain/calibration.js";
import type { Notice } from "../domain/errors.js";
import type { Question, Student } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { abilities } from "../services/students.js";
import { currentEstimate } from "./difficulty.js";
import { NoticeType } from "./notice.js";
import { QuestionType } from "./question.js";
import { StudentType } from "./student.js";
import { doc, optional } from "./support/describe.js";
import { one } from "./support/loaders.js";

@ObjectType("QuestionStatistics", doc("What the marked responses to a question's current wording say."))
export class QuestionStatisticsType {
  @Field(() => Int, doc("How many responses were used."))
  responses!: number;

  @Field(() => Float, optional("The mean share of the marks earned, from 0 to 1."))
  facility!: number | null;

  @Field(() => [NoticeType], doc("Milder observations than flags, which ask for no action."))
  notes!: Notice[];
}

@ObjectType("Ability", doc("A student's ability, on the same scale as the difficulties."))
export class AbilityType {
  @Field(() => String, doc("The scale."))
  scale!: string;

  @Field(() => Float, doc("Warm's weighted likelihood estimate, in logits."))
  wle!: number;

  @Field(() => Float, doc("Its standard error, in logits."))
  wleSe!: number;

  @Field(() => Float, doc("The posterior mean, in logits."))
  eap!: number;

  @Field(() => Float, doc("The posterior standard deviation, in logits."))
  eapSe!: number;
}

@Resolver(() => QuestionType)
export class QuestionStatisticsResolver {
  @FieldResolver(() => QuestionStatisticsType, optional("From the latest calibration; null if it was written since."))
  async statistics(@Root() question: Question, @Ctx() ctx: Context): Promise<QuestionStatistics | null> {
    return (await currentEstimate(ctx, question))?.statistics ?? null;
  }

  @FieldResolver(() => [NoticeType], doc("Problems that ask the instructor to act, each with its reason and remedy."))
  async flags(@Root() question: Question, @Ctx() ctx: Context): Promise<Notice[]> {
    return (await currentEstimate(ctx, question))?.statistics?.flags ?? [];
  }
}

@Resolver(() => StudentType)
export class AbilityResolver {
  @FieldResolver(() => AbilityType, optional("From the latest calibration; null if none of their attempts counted."))
  async ability(@Root() student: Student, @Ctx() ctx: Context): Promise<Ability | null> {
    return (await one(ctx, abilities, student.id, "studentId"))?.ability ?? null;
  }
}
