import {
  Arg,
  Args,
  Ctx,
  Field,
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
import type { Approval, GradeSuggestion, Response } from "../entities/index.js";
import type { Context } from "../services/context.js";
import {
  approvedSuggestions,
  approveSuggestions,
  undoApproval,
  type ApprovalRequest,
} from "../services/marking/approvals.js";
import { responses } from "../services/responses.js";
import { ResponseType } from "./response.js";
import { connection, connectionType, PageArgs, type Connection } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, Node, optionalId, responseKey } from "./support/ids.js";
import { ofResponse } from "./support/loaders.js";
import { IdInput, payloadType } from "./support/payload.js";

const ScopeEnum = describeEnum<ApprovalRequest["scope"]>("ApprovalScope", "Which suggestions to approve.", {
  CONFIDENT: "Those that are `confident`.",
  ALL: "Every one. The advice says when that is sound.",
});

@ObjectType("ApprovedSuggestion", doc("A suggestion as it stood when it was approved."))
class ApprovedSuggestionType {
  @Field(() => ResponseType, doc("The response, as it now is."))
  async response(@Root() row: GradeSuggestion, @Ctx() ctx: Context): Promise<Response> {
    return (await ofResponse(ctx, responses, row))[0];
  }

  @Field(() => Float, doc("In the response's marks."))
  score!: number;

  @Field(() => Float, doc("The chance that a person would agree on whether it is correct."))
  confidence!: number;

  @Field(() => String, doc("The model that made it."))
  model!: string;

  @Field(() => Int, doc("How many marked responses the model had learned from."))
  sampleSize!: number;
}
const ApprovedSuggestionConnection = connectionType("ApprovedSuggestion", () => ApprovedSuggestionType);

@ObjectType("Approval", { implements: Node, description: "One act of approving suggested marks." })
class ApprovalType {
  @Field(() => GraphQLISODateTime, doc("When."))
  createdAt!: Date;

  @Field(() => String, doc("The name of the person or the token."))
  approvedBy!: string;

  @Field(() => Int, doc("How many suggestions it approved."))
  count!: number;

  @Field(() => Float, doc("Their mean confidence, from 0 to 1."))
  expectedAgreement!: number;

  @Field(() => Int, doc("How many spot checks had been marked by then."))
  checks!: number;

  @Field(() => Int, doc("In how many of those the grader had agreed."))
  checksAgreed!: number;

  @Field(() => GraphQLISODateTime, optional("When it was undone."))
  undoneAt!: Date | null;

  @Field(() => String, optional("Who undid it."))
  undoneBy!: string | null;

  @Field(() => ApprovedSuggestionConnection, doc("What it approved."))
  suggestions(
    @Root() { id }: Approval,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<GradeSuggestion> {
    return connection(ctx, "Approval.suggestions", id, args, () => ({
      rows: approvedSuggestions(ctx).andWhere(`it."approvalId" = parent.id`),
    }));
  }
}
export const ApprovalConnection = connectionType("Approval", () => ApprovalType);
const ApprovalPayload = payloadType("Approval", "approval", () => ApprovalType);

@InputType(doc("Suggestions to approve."))
class SuggestionsApproveInput {
  @Field(() => ID, doc("The quiz."))
  quizId!: string;

  @Field(() => String, doc("The `revision` of the marking that was shown. If it has changed, the error is `OUTDATED`."))
  revision!: string;

  @Field(() => ScopeEnum, { description: "Which of them.", defaultValue: "CONFIDENT" })
  scope!: ApprovalRequest["scope"];

  @Field(() => ID, optional("Only this question's."))
  questionId?: string | null;

  @Field(() => [ID], optional("Exactly these responses', whatever the scope."))
  responseIds?: string[] | null;
}

@Resolver()
export class ApprovalResolver {
  @Mutation(() => ApprovalPayload, doc("Turns suggestions into marks, which then count. For instructors."))
  async suggestionsApprove(
    @Ctx() ctx: Context,
    @Arg("input", () => SuggestionsApproveInput)
    { quizId, revision, scope, questionId, responseIds }: SuggestionsApproveInput,
  ): Promise<{ approval: Approval }> {
    const approval = await approveSuggestions(ctx, localId("Quiz", quizId, "quizId"), {
      revision,
      scope,
      questionId: optionalId("Question", questionId, "questionId"),
      responses: responseIds?.map((id) => responseKey(id, "responseIds")) ?? null,
    });
    return { approval };
  }

  @Mutation(
    () => ApprovalPayload,
    doc("Withdraws an approval's marks, apart from those that a person has since changed."),
  )
  async approvalUndo(
    @Ctx() ctx: Context,
    @Arg("input", () => IdInput) { id }: IdInput,
  ): Promise<{ approval: Approval }> {
    return { approval: await undoApproval(ctx, localId("Approval", id)) };
  }
}
