import {
  Arg,
  Args,
  Ctx,
  Field,
  FieldResolver,
  Float,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { FlagCode } from "../domain/calibration.js";
import type { Normal } from "../domain/difficulty.js";
import type { Attempt, Quiz, Response, Student } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { setExcluded, setFlagDismissed, setPrior } from "../services/question-review.js";
import type { CurrentQuestion } from "../services/questions.js";
import type { Regrading } from "../services/regrading.js";
import { correctKey, listRescored, type MarkChange, type Rescoring } from "../services/rescoring.js";
import { attempts, students } from "../services/students.js";
import { AttemptType } from "./attempt.js";
import { NormalType } from "./calibration.js";
import { AcceptedAnswerInput } from "./question-input.js";
import { FlagCodeEnum } from "./question-statistics.js";
import { QuestionPayload, QuestionType } from "./question.js";
import { QuizType } from "./quiz.js";
import { ResponseConnection } from "./response.js";
import { StudentType } from "./student.js";
import { type Connection, connection, PageArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { one } from "./support/loaders.js";
import { IdInput, Payload } from "./support/payload.js";

@ObjectType("Regrading", doc("What is left to do in the LMS. Itemwise cannot change the grades of a quiz taken there."))
class RegradingType {
  @Field(() => QuizType, doc("The quiz."))
  quiz!: Quiz;

  @Field(() => String, doc("Says that no grade has changed there."))
  message!: string;

  @Field(() => [String], doc("How to regrade it there, in order."))
  steps!: string[];

  @Field(() => [StudentType], doc("The students affected. Needs `STUDENTS_READ`."))
  async students(@Root() { studentIds }: Regrading, @Ctx() ctx: Context): Promise<Student[]> {
    return (await Promise.all(studentIds.map((id) => one(ctx, students, id)))).filter((student) => student !== null);
  }
}

@ObjectType("MarkChange", doc("A mark that a corrected key changes."))
class MarkChangeType {
  @Field(() => AttemptType, doc("The attempt, which leads to the student and the quiz."))
  attempt(@Root() { attemptId }: MarkChange, @Ctx() ctx: Context): Promise<Attempt | null> {
    return one(ctx, attempts, attemptId);
  }

  @Field(() => Float, doc("The old mark, out of `maxScore`."))
  before!: number;

  @Field(() => Float, doc("The new mark, out of `maxScore`."))
  after!: number;

  @Field(() => Float, doc("The marks that could be earned."))
  maxScore!: number;
}

@ObjectType(doc("The outcome of excluding a question."))
class QuestionExcludePayload extends Payload {
  @Field(() => QuestionType, optional("The question as it now is."))
  question!: CurrentQuestion;

  @Field(() => [RegradingType], optional("One for each quiz, taken elsewhere, in which students are affected."))
  regradings!: Regrading[];
}

@ObjectType(doc("The outcome of correcting a key."))
class QuestionKeyCorrectPayload extends QuestionExcludePayload {
  @Field(() => [MarkChangeType], optional("Every mark that changed, or in a dry run would change."))
  changes!: MarkChange[];

  @Field(() => Int, optional("How many marks were left because the answer behind them was never imported."))
  unknownAnswers!: number;

  @Field(() => Int, optional("How many marks were left because a person gave them in Itemwise."))
  markedByHand!: number;
}

@InputType(doc("Names a question and one of its flags."))
class QuestionFlagDismissInput extends IdInput {
  @Field(() => FlagCodeEnum, doc("The flag."))
  code!: FlagCode;

  @Field(() => Boolean, { description: "False brings the flag back.", defaultValue: true })
  dismissed!: boolean;
}

@InputType(doc("Names a question to leave out."))
class QuestionExcludeInput extends IdInput {
  @Field(() => Boolean, { description: "False counts it again.", defaultValue: true })
  excluded!: boolean;
}

@InputType(doc("A question's right answers. With neither kind given, its responses are rescored by the key it has."))
class QuestionKeyCorrectInput extends IdInput {
  @Field(() => [Int], optional("The right options, by position from 0. A single-choice question may accept several."))
  correctOptions?: number[] | null;

  @Field(() => [AcceptedAnswerInput], optional("The whole key of a short-answer or numeric question."))
  acceptedAnswers?: AcceptedAnswerInput[] | null;

  @Field(() => Boolean, { description: "Shows what would change, and changes nothing.", defaultValue: false })
  dryRun!: boolean;
}

@InputType(doc("A normal distribution."))
class NormalInput {
  @Field(() => Float, doc("In logits."))
  mean!: number;

  @Field(() => Float, doc("The standard deviation, in logits."))
  sd!: number;
}

@InputType(doc("A belief about a question's difficulty."))
class QuestionPriorSetInput extends IdInput {
  @Field(() => NormalInput, optional("On the question's scale. Null removes it."))
  prior?: Normal | null;
}

@Resolver(() => QuestionType)
export class QuestionReviewResolver {
  @FieldResolver(() => NormalType, { name: "prior", ...optional("What `questionPriorSet` gave it.") })
  priorBelief(@Root() question: CurrentQuestion): Normal | null {
    return question.prior;
  }

  @FieldResolver(
    () => ResponseConnection,
    doc("Its responses whose mark, after a corrected key, differs from the source's. Needs `STUDENTS_READ`."),
  )
  rescoredResponses(
    @Root() question: CurrentQuestion,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<Response> {
    return connection(ctx, "Question.rescoredResponses", question.id, args, () => listRescored(ctx));
  }

  @Mutation(() => QuestionPayload, doc("Sets a flag aside as no fault, until the question is reworded."))
  async questionFlagDismiss(
    @Ctx() ctx: Context,
    @Arg("input", () => QuestionFlagDismissInput) { id, code, dismissed }: QuestionFlagDismissInput,
  ): Promise<{ question: CurrentQuestion }> {
    return { question: await setFlagDismissed(ctx, localId("Question", id), code, dismissed) };
  }

  @Mutation(
    () => QuestionExcludePayload,
    doc("Leaves a question out of abilities and of other questions' figures. No mark changes."),
  )
  questionExclude(
    @Ctx() ctx: Context,
    @Arg("input", () => QuestionExcludeInput) { id, excluded }: QuestionExcludeInput,
  ): Promise<QuestionExcludePayload> {
    return setExcluded(ctx, localId("Question", id), excluded);
  }

  @Mutation(
    () => QuestionKeyCorrectPayload,
    doc("Saves a corrected key and rescores the answers, through the log of marks. Needs `STUDENTS_WRITE`."),
  )
  questionKeyCorrect(
    @Ctx() ctx: Context,
    @Arg("input", () => QuestionKeyCorrectInput) { id, ...correction }: QuestionKeyCorrectInput,
  ): Promise<Rescoring> {
    return correctKey(ctx, localId("Question", id), correction);
  }

  @Mutation(
    () => QuestionPayload,
    doc("Gives the Bayesian method a prior for one question, in place of the common one."),
  )
  async questionPriorSet(
    @Ctx() ctx: Context,
    @Arg("input", () => QuestionPriorSetInput) { id, prior }: QuestionPriorSetInput,
  ): Promise<{ question: CurrentQuestion }> {
    return { question: await setPrior(ctx, localId("Question", id), prior ? { ...prior } : null) };
  }
}
