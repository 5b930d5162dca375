import { Args, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import type { Approval, Quiz, Response } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { listApprovals } from "../services/marking/approvals.js";
import { type Destination, destinationOf } from "../services/marking/gradebook.js";
import { listAwaiting } from "../services/responses.js";
import { requirePermission } from "../services/access.js";
import { ApprovalConnection } from "./marking-approval.js";
import { DestinationType } from "./marking-types.js";
import { QuizType } from "./quiz.js";
import { ResponseConnection } from "./response.js";
import { type Connection, connection, PageArgs } from "./support/connection.js";
import { doc } from "./support/describe.js";

/** What marking needs where suggestions are switched off. */
@Resolver(() => QuizType)
export class HandMarkingResolver {
  @FieldResolver(
    () => ResponseConnection,
    doc("The responses in its finished attempts that await a mark, question by question. Needs `STUDENTS_READ`."),
  )
  awaitingResponses(
    @Root() quiz: Quiz,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<Response> {
    return connection(ctx, "Quiz.awaitingResponses", quiz.id, args, () => listAwaiting(ctx));
  }

  @FieldResolver(
    () => ApprovalConnection,
    doc("The approvals of suggested marks, newest first, also while suggestions are off. Needs `STUDENTS_READ`."),
  )
  approvals(@Root() quiz: Quiz, @Ctx() ctx: Context, @Args(() => PageArgs) args: PageArgs): Connection<Approval> {
    return connection(ctx, "Quiz.approvals", quiz.id, args, () => listApprovals(ctx));
  }

  @FieldResolver(() => DestinationType, doc("Where its marks will go. Needs `MARK`."))
  markDestination(@Root() quiz: Quiz, @Ctx() ctx: Context): Promise<Destination> {
    requirePermission(ctx.caller, "MARK");
    return destinationOf(ctx, quiz);
  }
}
