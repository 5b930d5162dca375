import {
  Arg,
  Args,
  ArgsType,
  Ctx,
  Field,
  FieldResolver,
  Float,
  GraphQLISODateTime,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import { ResponseStatus } from "../domain/dataset.js";
import type { MarkOrigin } from "../domain/mark.js";
import type { Attempt, Mark, Question, QuestionVersion, Response } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { markResponse, marks } from "../services/marks.js";
import { questions, questionVersions } from "../services/questions.js";
import { listResponses } from "../services/responses.js";
import { attempts } from "../services/students.js";
import { AttemptType } from "./attempt.js";
import { MarkOriginEnum } from "./enums.js";
import { QuestionType, QuestionVersionType } from "./question.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { Node, responseKey } from "./support/ids.js";
import { ofResponse, one } from "./support/loaders.js";
import { IdInput, payloadType } from "./support/payload.js";

type StatusName = keyof typeof ResponseStatus;

const ResponseStatusEnum = describeEnum<StatusName>("ResponseStatus", "How a response counts.", {
  MARKED: "It has a mark.",
  BLANK: "The student left it empty. It counts as 0.",
  AWAITING_MARK: "Nobody has marked it yet. It counts as missing, never as 0.",
});
const STATUS_NAMES = new Map(
  Object.entries(ResponseStatus).map(([name, code]) => [code as number, name as StatusName]),
);

@ObjectType("Mark", doc("An entry in a response's log of marks."))
class MarkType {
  @Field(() => Float, optional("In the response's marks; null where this entry withdrew the mark."))
  score!: number | null;

  @Field(() => MarkOriginEnum, doc("How it came about."))
  origin!: MarkOrigin;

  @Field(() => String, optional("A comment for the student."))
  feedback!: string | null;

  @Field(() => GraphQLISODateTime, doc("When it was given."))
  createdAt!: Date;
}

@ObjectType("Response", {
  implements: Node,
  description: "One answer in one attempt. A question that was not shown has none.",
})
export class ResponseType {
  @Field(() => ResponseStatusEnum, { name: "status", description: "How it counts." })
  statusName(@Root() response: Response): StatusName {
    return STATUS_NAMES.get(response.status)!;
  }

  @Field(() => String, optional("The raw answer, where the source gave it."))
  text!: string | null;

  @Field(() => [Int], doc("The positions, from 0, of the options chosen among its version's; empty if unknown."))
  chosenOptions(@Root() { chosen }: Response): number[] {
    return Array.from({ length: 32 }, (_, index) => index).filter((index) => (chosen >>> index) & 1);
  }

  @Field(
    () => Float,
    optional("The mark that counts, out of `maxScore`. It can be negative; null while it awaits one."),
  )
  score!: number | null;

  @Field(() => Float, doc("The marks that could be earned."))
  maxScore!: number;

  @Field(() => Float, optional("The mark that the LMS or the file gave, out of `maxScore`."))
  sourceScore!: number | null;

  @Field(() => [MarkType], doc("Every mark given since it arrived, oldest first."))
  marks(@Root() response: Response, @Ctx() ctx: Context): Promise<Mark[]> {
    return ofResponse(ctx, marks, response);
  }

  @Field(() => AttemptType, doc("Its attempt."))
  attempt(@Root() response: Response, @Ctx() ctx: Context): Promise<Attempt | null> {
    return one(ctx, attempts, response.attemptId);
  }

  @Field(() => QuestionType, doc("The question, as it now is."))
  question(@Root() response: Response, @Ctx() ctx: Context): Promise<Question | null> {
    return one(ctx, questions, response.questionId);
  }

  @Field(() => QuestionVersionType, doc("The question, as the student saw it."))
  version(@Root() response: Response, @Ctx() ctx: Context): Promise<QuestionVersion | null> {
    return one(ctx, questionVersions, response.versionId);
  }
}
export const ResponseConnection = connectionType("Response", () => ResponseType);
export const ResponsePayload = payloadType("Response", "response", () => ResponseType);

@ArgsType()
class ResponseListArgs extends PageArgs {
  @Field(() => ResponseStatusEnum, optional("Only those with this status."))
  status?: StatusName | null;
}

@InputType(doc("A mark given by hand."))
class ResponseMarkInput extends IdInput {
  @Field(() => Float, doc("From 0 to the response's `maxScore`."))
  score!: number;

  @Field(() => String, optional("A comment for the student."))
  feedback?: string | null;
}

@Resolver(() => QuestionType)
export class ResponseResolver {
  @FieldResolver(() => ResponseConnection, doc("The responses to any of its versions. Needs `STUDENTS_READ`."))
  responses(
    @Root() question: Question,
    @Ctx() ctx: Context,
    @Args(() => ResponseListArgs) args: ResponseListArgs,
  ): Connection<Response> {
    return connection(ctx, "Question.responses", question.id, args, () =>
      listResponses(ctx, "questionId", args.status && ResponseStatus[args.status]),
    );
  }

  @Mutation(() => ResponsePayload, doc("Marks a response. Earlier marks stay in its log."))
  async responseMark(
    @Ctx() ctx: Context,
    @Arg("input", () => ResponseMarkInput) { id, ...mark }: ResponseMarkInput,
  ): Promise<{ response: Response }> {
    return { response: await markResponse(ctx, responseKey(id), mark) };
  }
}

@Resolver(() => AttemptType)
export class AttemptResponseResolver {
  @FieldResolver(() => ResponseConnection, doc("Its responses."))
  responses(
    @Root() attempt: Attempt,
    @Ctx() ctx: Context,
    @Args(() => ResponseListArgs) args: ResponseListArgs,
  ): Connection<Response> {
    return connection(ctx, "Attempt.responses", attempt.id, args, () =>
      listResponses(ctx, "attemptId", args.status && ResponseStatus[args.status]),
    );
  }
}
