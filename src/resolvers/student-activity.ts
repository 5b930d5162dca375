import {
  Arg,
  Ctx,
  Field,
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { QuestionType } from "../domain/question.js";
import { requireOwn, saveAnswers, startAttempt, submitAttempt } from "../services/activities/answering.js";
import {
  type Availability,
  ownActivities,
  type OwnActivity,
  type OwnAttempt,
  type OwnQuestion,
  ownQuestions,
  type Review,
} from "../services/activities/student-view.js";
import type { Context } from "../services/context.js";
import { LimitFields } from "./activity.js";
import { QuestionTypeEnum } from "./enums.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { globalId, localId, parseId } from "./support/ids.js";
import { ifSelected, Payload, payloadType } from "./support/payload.js";

const AvailabilityEnum = describeEnum<Availability>("Availability", "What a student can do in an activity now.", {
  NOT_OPEN: "Nothing yet.",
  OPEN: "Begin an attempt.",
  IN_PROGRESS: "Go on with their latest attempt.",
  CLOSED: "No more attempts: it has closed.",
  NO_ATTEMPTS_LEFT: "No more attempts: they have used them all.",
  RELEASED: "Review their attempts with the keys, and make no more.",
});

@ObjectType("StudentOption", doc("An option, as a student sees it."))
class StudentOptionType {
  @Field(() => String, doc("As plain text."))
  text!: string;

  @Field(() => String, optional("As sanitised HTML; null if it is plain."))
  html!: string | null;
}

@ObjectType("AnswerReview", doc("What a student is told of one answer, once the instructor has released it."))
class AnswerReviewType {
  @Field(() => Float, optional("Its marks; null while it awaits them."))
  score!: number | null;

  @Field(() => [String], doc("The marker's comment, and what the question says of the chosen options."))
  feedback!: string[];

  @Field(() => [Int], doc("The positions, from 0, of the right options."))
  correctOptions!: number[];

  @Field(() => [String], doc("The accepted answers and the reference answers."))
  rightAnswers!: string[];

  @Field(() => String, optional("Why the answer is what it is."))
  explanation!: string | null;
}

@ObjectType("StudentReviewRequest", doc("The calling student's request that a person look again at a mark."))
class StudentReviewRequestType {
  @Field(() => String, doc("What they wrote."))
  message!: string;

  @Field(() => String, optional("The instructor's answer; null until there is one."))
  reply!: string | null;
}

@ObjectType("StudentQuestion", doc("A question as one attempt shows it, with the student's answer."))
class StudentQuestionType {
  @Field(() => Int, doc("Its place in the attempt, from 0."))
  position!: number;

  @Field(() => QuestionTypeEnum, doc("How it is answered."))
  type!: QuestionType;

  @Field(() => String, doc("The stem as plain text, with formulas in TeX."))
  text!: string;

  @Field(() => String, optional("The stem as sanitised HTML; null if it is plain."))
  html!: string | null;

  @Field(() => Float, doc("The marks that it is worth."))
  maxScore!: number;

  @Field(() => [StudentOptionType], doc("Its options, in this attempt's order."))
  options!: OwnQuestion["options"];

  @Field(() => [Int], doc("The positions, from 0, of the options that the student chose."))
  chosen!: number[];

  @Field(() => String, doc("What the student typed."))
  answer!: string;

  @Field(() => AnswerReviewType, optional("Null until the answers are released."))
  review!: Review | null;

  @Field(() => Boolean, doc("Whether its mark was suggested by software, and approved by an instructor."))
  markSuggested!: boolean;

  @Field(() => Boolean, doc("Whether `reviewRequestCreate` takes it: once, for a suggested or a released mark."))
  canRequestReview!: boolean;

  @Field(() => StudentReviewRequestType, optional("Null unless they have asked for a review."))
  reviewRequest!: OwnQuestion["reviewRequest"];
}

function secondsUntil(deadline: Date | null): number | null {
  return deadline && Math.max(0, (deadline.getTime() - Date.now()) / 1000);
}

@ObjectType("StudentAttempt", doc("One of the calling student's attempts."))
class StudentAttemptType {
  @Field(() => ID, { name: "id", description: "What `answersSave` and `attemptSubmit` take." })
  attemptId(@Root() { id }: OwnAttempt): string {
    return globalId("Attempt", id);
  }

  @Field(() => Int, doc("From 1."))
  number!: number;

  @Field(() => GraphQLISODateTime, doc("When it began."))
  startedAt!: Date;

  @Field(() => Float, optional("By the server's clock; null with no deadline, or once it is submitted."))
  secondsLeft(@Root() { deadline, submittedAt }: OwnAttempt): number | null {
    return submittedAt ? null : secondsUntil(deadline);
  }

  @Field(() => GraphQLISODateTime, optional("When it was submitted, or its time ran out."))
  submittedAt!: Date | null;

  @Field(() => String, optional("A code that proves the submission. The instructor sees the same."))
  receipt!: string | null;

  @Field(() => Float, optional("Its total marks, as sent to the gradebook; null until every answer is marked."))
  score!: number | null;

  @Field(() => Float, doc("The marks that could be earned."))
  maxScore!: number;

  @Field(() => [StudentQuestionType], doc("Its questions, in order."))
  questions(@Root() attempt: OwnAttempt, @Ctx() ctx: Context): Promise<OwnQuestion[]> {
    return ownQuestions(ctx, attempt);
  }
}

@ObjectType("StudentActivity", doc("An activity as the calling student sees it, with any exception of theirs applied."))
class StudentActivityType extends LimitFields {
  @Field(() => ID, { name: "id", description: "The activity's id." })
  activityId(@Root() { id }: OwnActivity): string {
    return globalId("Activity", id);
  }

  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => Float, doc("The marks that can be earned."))
  maxScore!: number;

  @Field(() => Int, doc("How many questions it has."))
  questionCount!: number;

  @Field(() => AvailabilityEnum, doc("What the student can do now."))
  availability!: Availability;

  @Field(() => [StudentAttemptType], doc("Their attempts, oldest first."))
  attempts!: OwnAttempt[];
}
export const StudentActivityPayload = payloadType("StudentActivity", "activity", () => StudentActivityType);

@InputType(doc("Names the activity to attempt."))
class AttemptStartInput {
  @Field(() => ID, doc("The activity."))
  activityId!: string;
}

@InputType(doc("Names one of your attempts."))
class AttemptSubmitInput {
  @Field(() => ID, doc("The attempt."))
  attemptId!: string;
}

@InputType(doc("An answer to one question, which replaces the one saved before."))
class AnswerInput {
  @Field(() => Int, doc("The question's `position`."))
  position!: number;

  @Field(() => [Int], { description: "The positions, from 0, of the chosen options.", defaultValue: [] })
  chosen!: number[];

  @Field(() => String, { description: "A number or free text.", defaultValue: "" })
  text!: string;
}

@InputType(doc("Answers to save in a draft."))
class AnswersSaveInput extends AttemptSubmitInput {
  @Field(() => [AnswerInput], doc("The answers that have changed."))
  answers!: AnswerInput[];
}

@ObjectType(doc("The outcome of saving answers."))
class AnswersSavePayload extends Payload {
  @Field(() => Float, optional("The time that the attempt has left; null with no deadline."))
  secondsLeft!: number | null;
}

@Resolver()
export class StudentActivityResolver {
  @Query(() => [StudentActivityType], doc("The activities that you, a student, have opened from your LMS."))
  myActivities(@Ctx() ctx: Context): Promise<OwnActivity[]> {
    return ownActivities(ctx);
  }

  @Query(() => StudentActivityType, optional("One of `myActivities`; null if none has this id."))
  async myActivity(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<OwnActivity | null> {
    const parsed = parseId(id);
    return parsed?.type === "Activity" ? ((await ownActivities(ctx, parsed.key[0]))[0] ?? null) : null;
  }

  @Mutation(() => StudentActivityPayload, doc("Begins your next attempt, or leaves you in the one under way."))
  async attemptStart(
    @Ctx() ctx: Context,
    @Arg("input", () => AttemptStartInput) { activityId }: AttemptStartInput,
  ): Promise<{ activity: PromiseLike<OwnActivity> }> {
    const id = localId("Activity", activityId, "activityId");
    await startAttempt(ctx, id);
    return { activity: ifSelected(() => requireOwn(ctx, id)) };
  }

  @Mutation(() => AnswersSavePayload, doc("Saves answers in your draft."))
  async answersSave(
    @Ctx() ctx: Context,
    @Arg("input", () => AnswersSaveInput) { attemptId, answers }: AnswersSaveInput,
  ): Promise<AnswersSavePayload> {
    const { deadline } = await saveAnswers(ctx, localId("Attempt", attemptId, "attemptId"), answers);
    return { secondsLeft: secondsUntil(deadline) };
  }

  @Mutation(() => StudentActivityPayload, doc("Submits your draft as it is saved. Doing so again changes nothing."))
  async attemptSubmit(
    @Ctx() ctx: Context,
    @Arg("input", () => AttemptSubmitInput) { attemptId }: AttemptSubmitInput,
  ): Promise<{ activity: PromiseLike<OwnActivity> }> {
    const id = await submitAttempt(ctx, localId("Attempt", attemptId, "attemptId"));
    return { activity: ifSelected(() => requireOwn(ctx, id)) };
  }
}
