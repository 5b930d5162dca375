import {
  Arg,
  Args,
  ArgsType,
  Ctx,
  Field,
  FieldResolver,
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { Course, Response, ReviewRequest } from "../entities/index.js";
import type { OwnActivity } from "../services/activities/student-view.js";
import type { Context } from "../services/context.js";
import { responses } from "../services/responses.js";
import { answerReview, listReviewRequests, requestReview } from "../services/review-requests.js";
import { CourseType } from "./course.js";
import { ResponseType } from "./response.js";
import { StudentActivityPayload } from "./student-activity.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { localId, responseKey } from "./support/ids.js";
import { ofResponse } from "./support/loaders.js";
import { payloadType } from "./support/payload.js";

@ObjectType("ReviewRequest", doc("A student's request that a person look again at one mark."))
class ReviewRequestType {
  @Field(() => String, doc("What the student wrote; it may be empty."))
  message!: string;

  @Field(() => GraphQLISODateTime, doc("When they asked."))
  createdAt!: Date;

  @Field(() => Float, doc("The mark that stood then, in the response's marks."))
  score!: number;

  @Field(() => Boolean, doc("Whether that mark was an approved suggestion."))
  suggested!: boolean;

  @Field(() => String, optional("What the student was told; null while they wait."))
  reply!: string | null;

  @Field(() => GraphQLISODateTime, optional("When it was answered."))
  answeredAt!: Date | null;

  @Field(() => ResponseType, doc("The answer, with its present mark."))
  async response(@Root() request: ReviewRequest, @Ctx() ctx: Context): Promise<Response> {
    return (await ofResponse(ctx, responses, request))[0];
  }
}
const ReviewRequestConnection = connectionType("ReviewRequest", () => ReviewRequestType);
const ReviewRequestPayload = payloadType("ReviewRequest", "reviewRequest", () => ReviewRequestType);

@ArgsType()
class ReviewRequestArgs extends PageArgs {
  @Field(() => Boolean, optional("Only those that are answered, or only those that wait."))
  answered?: boolean | null;
}

@InputType(doc("Names one of your marks to be looked at again."))
class ReviewRequestCreateInput {
  @Field(() => ID, doc("Your attempt."))
  attemptId!: string;

  @Field(() => Int, doc("The question's `position`."))
  position!: number;

  @Field(() => String, { description: "Why, if you want to say.", defaultValue: "" })
  message!: string;
}

@InputType(doc("The outcome of a review."))
class ReviewRequestAnswerInput {
  @Field(() => ID, doc("The response that was asked about."))
  responseId!: string;

  @Field(() => Float, doc("Its mark from now on, changed or not, from 0 to its `maxScore`."))
  score!: number;

  @Field(() => String, doc("For the student, who sees it at once."))
  reply!: string;
}

@Resolver(() => CourseType)
export class ReviewRequestResolver {
  @FieldResolver(
    () => ReviewRequestConnection,
    doc("Students' requests for a review, newest first; with `answered: false`, oldest first. Needs `STUDENTS_READ`."),
  )
  reviewRequests(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Args(() => ReviewRequestArgs) args: ReviewRequestArgs,
  ): Connection<ReviewRequest> {
    return connection(ctx, "Course.reviewRequests", course.id, args, () => listReviewRequests(ctx, args.answered));
  }

  @Mutation(
    () => StudentActivityPayload,
    doc("Asks, as a student, that a person look again at a mark. Once an answer."),
  )
  async reviewRequestCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => ReviewRequestCreateInput) { attemptId, position, message }: ReviewRequestCreateInput,
  ): Promise<{ activity: OwnActivity }> {
    return { activity: await requestReview(ctx, localId("Attempt", attemptId, "attemptId"), position, message) };
  }

  @Mutation(() => ReviewRequestPayload, doc("Answers a request for a review, and gives the mark. Needs `MARK`."))
  async reviewRequestAnswer(
    @Ctx() ctx: Context,
    @Arg("input", () => ReviewRequestAnswerInput) input: ReviewRequestAnswerInput,
  ): Promise<{ reviewRequest: ReviewRequest }> {
    return { reviewRequest: await answerReview(ctx, responseKey(input.responseId, "responseId"), input) };
  }
}
