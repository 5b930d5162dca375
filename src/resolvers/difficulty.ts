import {
  Args,
  Ctx,
  Field,
  FieldResolver,
  Float,
  GraphQLISODateTime,
  Int,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { Estimate, TextPrediction } from "../domain/analysis.js";
import type { Bloom } from "../domain/bloom.js";
import { type Difficulty, type DifficultyBasis, interval } from "../domain/difficulty.js";
import type { AnswerVariation, SourceEstimate } from "../domain/evidence.js";
import type { Question, QuestionEstimate } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { estimates } from "../services/estimates.js";
import { BloomType } from "./bloom-types.js";
import { AnswerVariationType, SourceEstimateType } from "./evidence-types.js";
import { QuestionType } from "./question.js";
import { fromEstimate, type Soon } from "./support/bank.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";

const DifficultyBasisEnum = describeEnum<DifficultyBasis>("DifficultyBasis", "What an estimate mainly rests on.", {
  MEASURED: "Students' marked responses.",
  PREDICTED: "The question's text, its unmarked answers, or responses to an earlier wording.",
  STATED: "An error rate or level that its file stated.",
  UNINFORMED: "Next to nothing about this question. It is the spread of questions in general, so the interval is wide.",
});

// Its fields are plain values, which compiled queries then read without a call.
@ObjectType("Difficulty", { ...doc("How hard a question is."), simpleResolvers: true })
export class DifficultyType {
  @Field(() => Float, doc("The Rasch difficulty in logits. Higher is harder."))
  logit!: number;

  @Field(() => Float, doc("The lower end of the 95% interval, in logits."))
  low!: number;

  @Field(() => Float, doc("The upper end of the 95% interval, in logits."))
  high!: number;

  @Field(() => Float, doc("The share of the marks, from 0 to 1, that this course's students are expected to lose."))
  errorRate!: number;

  @Field(() => Int, doc("From 1 (very easy) to 5 (very hard), cut from the error rate at the course's `levelCuts`."))
  level!: number;

  @Field(() => DifficultyBasisEnum, doc("What it mainly rests on."))
  basis!: DifficultyBasis;

  @Field(() => String, optional("Logits compare only within one scale. Null while the course has none."))
  scale!: string | null;
}

@ObjectType("DifficultyPrediction", doc("What a question's text alone says of its difficulty."))
export class DifficultyPredictionType {
  @Field(() => Float, { name: "logit", description: "The predicted difficulty in logits." })
  mean!: number;

  @Field(() => Float, doc("The lower end of the 95% interval, in logits."))
  low(@Root() prediction: TextPrediction): number {
    return interval(prediction).low;
  }

  @Field(() => Float, doc("The upper end of the 95% interval, in logits."))
  high(@Root() prediction: TextPrediction): number {
    return interval(prediction).high;
  }

  @Field(() => [Float], doc("The chance of each level from 1 to 5, at the course's `levelCuts`. They sum to 1."))
  levelProbabilities!: number[];

  @Field(() => Int, doc("The best single guess at its level, allowing for how far off a wrong one would be."))
  level!: number;

  @Field(() => String, doc("The model that made it."))
  model!: string;
}

@ObjectType("Estimate", doc("A difficulty with the evidence behind it."))
export class EstimateType {
  @Field(() => DifficultyType, doc("The estimate."))
  difficulty!: Difficulty;

  @Field(() => DifficultyPredictionType, optional("From the text alone. Null for a question with no wording."))
  prediction!: TextPrediction | null;

  @Field(() => [SourceEstimateType], doc("Each source's own estimate, and its part in this one."))
  sources(@Root() { evidence }: Estimate): SourceEstimate[] {
    return evidence.sources;
  }

  @Field(() => BloomType, optional("The Bloom levels that it used. Null for a question with no wording."))
  bloom(@Root() { evidence }: Estimate): Bloom | null {
    return evidence.bloom;
  }

  @Field(() => AnswerVariationType, optional("The variation that it used. Null with fewer than two written answers."))
  answerVariation(@Root() { evidence }: Estimate): AnswerVariation | null {
    return evidence.variation;
  }
}

@ObjectType("QuestionEstimate", doc("A question's estimate at one time."))
export class QuestionEstimateType extends EstimateType {
  @Field(() => GraphQLISODateTime, doc("When it was made."))
  createdAt!: Date;

  @Field(() => Int, doc("How many marked responses it rested on."))
  responseCount(@Root() { statistics }: QuestionEstimate): number {
    return statistics?.responses ?? 0;
  }
}
const QuestionEstimateConnection = connectionType("QuestionEstimate", () => QuestionEstimateType);

@Resolver(() => QuestionType)
export class DifficultyResolver {
  @FieldResolver(
    () => DifficultyType,
    optional("How hard it is. Null only between its import and the calibration that follows."),
  )
  difficulty(@Root() question: Question, @Ctx() ctx: Context): Soon<Difficulty | null> {
    return fromEstimate(ctx, question, (estimate) => estimate?.difficulty ?? null);
  }

  @FieldResolver(
    () => DifficultyPredictionType,
    optional("What its text alone says, from a model that never saw its responses."),
  )
  prediction(@Root() question: Question, @Ctx() ctx: Context): Soon<TextPrediction | null> {
    return fromEstimate(ctx, question, (estimate) => estimate?.prediction ?? null);
  }

  @FieldResolver(
    () => [SourceEstimateType],
    doc("Each source's own estimate of its difficulty, and its part in the joined one."),
  )
  difficultySources(@Root() question: Question, @Ctx() ctx: Context): Soon<SourceEstimate[]> {
    return fromEstimate(ctx, question, (estimate) => estimate?.evidence.sources ?? []);
  }

  @FieldResolver(() => AnswerVariationType, optional("How alike its written answers are. Null with fewer than two."))
  answerVariation(@Root() question: Question, @Ctx() ctx: Context): Soon<AnswerVariation | null> {
    return fromEstimate(ctx, question, (estimate) => estimate?.evidence.variation ?? null);
  }

  @FieldResolver(() => QuestionEstimateConnection, doc("How its estimate has moved, newest first."))
  estimates(
    @Root() question: Question,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<QuestionEstimate> {
    return connection(ctx, "Question.estimates", question.id, args, () => ({
      rows: estimates(ctx).andWhere(`it."questionId" = parent.id`),
      descending: true,
    }));
  }
}
