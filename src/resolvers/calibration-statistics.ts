import { Args, ArgsType, Ctx, Field, FieldResolver, Float, ID, Int, ObjectType, Resolver, Root } from "type-graphql";
import type { FieldDifficulty } from "../analysis/calibration/field-difficulty.js";
import type { Ability, Flag, QuestionStatistics, QuizStatistics } from "../domain/calibration.js";
import type { Question, Quiz, Student } from "../entities/index.js";
import { fieldsOf, latestCalibrations } from "../services/calibration-results.js";
import type { Context } from "../services/context.js";
import { abilities } from "../services/students.js";
import { InformationPointType } from "./calibration.js";
import { FlagType, QuestionStatisticsType } from "./question-statistics.js";
import { QuestionType } from "./question.js";
import { QuizType } from "./quiz.js";
import { StudentType } from "./student.js";
import { currentEstimate, fromEstimate, type Soon } from "./support/bank.js";
import { doc, optional } from "./support/describe.js";
import { localId, optionalId } from "./support/ids.js";
import { batched, one } from "./support/loaders.js";

@ObjectType("QuizStatistics", doc("How well a quiz measures."))
class QuizStatisticsType {
  @Field(() => Float, optional("Cronbach's alpha over its slots: at most 1, and higher is more consistent."))
  alpha!: number | null;

  @Field(() => Int, doc("How many counted attempts have a mark in every slot. Alpha rests on those."))
  completeAttempts!: number;

  @Field(
    () => [InformationPointType],
    doc("The test information of one attempt; empty unless its questions share a scale."),
  )
  information!: InformationPointType[];
}

@ObjectType("FieldDifficulty", doc("How hard a question is for particular students."))
class FieldDifficultyType {
  @Field(() => Float, doc("Its difficulty less their mean ability, in logits. Positive where it is above them."))
  logit!: number;

  @Field(() => Float, doc("The share of the marks, from 0 to 1, that they are expected to lose."))
  errorRate!: number;

  @Field(() => Int, doc("How many of them have an ability on the question's scale. The others are left out."))
  studentCount!: number;
}

@ArgsType()
class FieldDifficultyArgs {
  @Field(() => [ID], optional("These students."))
  studentIds?: string[] | null;

  @Field(() => ID, optional("The students of this section."))
  sectionId?: string | null;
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
  statistics(@Root() question: Question, @Ctx() ctx: Context): Soon<QuestionStatistics | null> {
    return fromEstimate(ctx, question, (estimate) => estimate?.statistics ?? null);
  }

  @FieldResolver(() => [FlagType], doc("Problems that ask the instructor to act, each with its reason and remedy."))
  flags(@Root() question: Question, @Ctx() ctx: Context): Soon<Flag[]> {
    return fromEstimate(ctx, question, (estimate) => estimate?.statistics?.flags ?? []);
  }

  @FieldResolver(() => [FlagType], doc("The flags that it would have, had an instructor not dismissed them."))
  dismissedFlags(@Root() question: Question, @Ctx() ctx: Context): Soon<Flag[]> {
    return fromEstimate(ctx, question, (estimate) => estimate?.statistics?.dismissedFlags ?? []);
  }

  @FieldResolver(
    () => FieldDifficultyType,
    optional(
      "How hard it is for the students who meet the arguments. Null if it is not measured, or none of them is on its scale. Needs `STUDENTS_READ`.",
    ),
  )
  async fieldDifficulty(
    @Root() question: Question,
    @Ctx() ctx: Context,
    @Args(() => FieldDifficultyArgs) args: FieldDifficultyArgs,
  ): Promise<FieldDifficulty | null> {
    const filter = {
      studentIds: args.studentIds?.map((id) => localId("Student", id, "studentIds")) ?? null,
      sectionId: optionalId("Section", args.sectionId, "sectionId"),
    };
    const [estimate, field] = await Promise.all([
      currentEstimate(ctx, question),
      batched(ctx, [fieldsOf, JSON.stringify(filter)], question.courseId, (courseIds) =>
        fieldsOf(ctx, courseIds, filter),
      ),
    ]);
    const measure = estimate?.statistics?.measure;
    return measure ? field.difficultyOf(measure) : null;
  }
}

@Resolver(() => QuizType)
export class QuizStatisticsResolver {
  @FieldResolver(() => QuizStatisticsType, optional("From the latest calibration; null if the quiz was made since."))
  async statistics(@Root() quiz: Quiz, @Ctx() ctx: Context): Promise<QuizStatistics | null> {
    const summary = (await one(ctx, latestCalibrations, quiz.courseId, "courseId"))?.summary;
    return summary?.quizzes[summary.quizIds.indexOf(quiz.id)] ?? null;
  }
}

@Resolver(() => StudentType)
export class AbilityResolver {
  @FieldResolver(() => AbilityType, optional("From the latest calibration; null if none of their attempts counted."))
  async ability(@Root() student: Student, @Ctx() ctx: Context): Promise<Ability | null> {
    return (await one(ctx, abilities, student.id, "studentId"))?.ability ?? null;
  }
}
