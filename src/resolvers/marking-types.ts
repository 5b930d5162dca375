import { Args, ArgsType, Ctx, Field, Float, Int, ObjectType, Root } from "type-graphql";
import type { Agreement } from "../analysis/marking/agreement.js";
import { SPOT_CHECKS, type Advice } from "../analysis/marking/loop.js";
import type { Depth } from "../domain/marking.js";
import type { Approval, Question } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { pageOf } from "../services/listing.js";
import { listApprovals, mayApprove } from "../services/marking/approvals.js";
import { destinationOf, type Destination } from "../services/marking/gradebook.js";
import { type Marking, type MarkingQuestion, type Suggested } from "../services/marking/state.js";
import { commentsOn } from "../services/marking/tasks.js";
import { questions } from "../services/questions.js";
import { ApprovalConnection } from "./marking-approval.js";
import { GradeSuggestionConnection, MarkingCommentType } from "./marking-suggestion.js";
import { QuestionType } from "./question.js";
import { QuizType } from "./quiz.js";
import { connection, connectionOf, PageArgs, type Connection } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { batched, one } from "./support/loaders.js";

const ActionEnum = describeEnum<Advice["action"]>("MarkingAction", "What to do next.", {
  MARK: "Mark the answers that the grader asks about.",
  SPOT_CHECK: "Mark answers drawn at random, to measure the grader.",
  APPROVE: "Stop marking, and approve the rest.",
  DONE: "Every written answer has a mark.",
});

const DepthBasisEnum = describeEnum<Depth["basis"]>("GradingDepthBasis", "What chose a question's features.", {
  DIFFICULTY: "Its measured difficulty.",
  BLOOM: "Its Bloom level.",
  VARIATION: "The variation among its answers.",
  UNSUPPORTED: "Deep features need a reference, in English or German.",
  PENDING: "Nothing yet: `markingStart` has not finished for these answers.",
});

const DestinationEnum = describeEnum<Destination["kind"]>("MarkDestinationKind", "How marks reach the LMS.", {
  PASSBACK: "They are written back automatically.",
  GRADEBOOK_FILE: "By importing the file from `gradebookExport`.",
});

@ObjectType("MarkingAdvice", doc("Whether to go on marking."))
class AdviceType {
  @Field(() => ActionEnum, doc("What to do next."))
  action!: Advice["action"];

  @Field(
    () => Float,
    optional("The agreement on correct or incorrect that is expected over all unmarked answers, from 0 to 1."),
  )
  expectedAgreement!: number | null;

  @Field(() => String, doc("The same in words, fit to show."))
  message!: string;
}

@ObjectType("MarkingAgreement", doc("What the quiz's random spot checks show."))
class AgreementType {
  @Field(() => Int, doc("How many have been marked."))
  checks!: number;

  @Field(() => Int, doc("How many are wanted before marking stops."))
  checksWanted(): number {
    return SPOT_CHECKS;
  }

  @Field(() => Int, doc("In how many the grader agreed on correct or incorrect."))
  agreed!: number;

  @Field(() => Int, doc("In how many it gave the exact mark."))
  exact!: number;

  @Field(() => Int, doc("How many incorrect answers it would have passed."))
  wronglyPassed!: number;

  @Field(() => Int, doc("How many correct answers it would have failed."))
  wronglyFailed!: number;

  @Field(() => Float, doc("The low end of the 95% interval of its agreement, from 0 to 1."))
  low!: number;

  @Field(() => Float, doc("The high end."))
  high!: number;
}

@ObjectType("MarkDestination", doc("Where approved marks will go. Show it before marking starts."))
export class DestinationType {
  @Field(() => DestinationEnum, doc("How they get there."))
  kind!: Destination["kind"];

  @Field(() => String, doc("The same in words, fit to show."))
  message!: string;

  @Field(() => Boolean, doc("Whether `gradebookExport` needs `rosterUploadId` to identify every student."))
  needsRoster!: boolean;
}

@ObjectType("GradingDepth", doc("Which features grade a question."))
class DepthType {
  @Field(() => Boolean, doc("Whether its answers are parsed and tested for entailment."))
  deep!: boolean;

  @Field(() => DepthBasisEnum, doc("What decided that."))
  basis!: Depth["basis"];

  @Field(() => String, doc("Why, in a sentence."))
  reason!: string;
}

@ArgsType()
class SuggestionListArgs extends PageArgs {
  @Field(() => Boolean, optional("Only those that are confident, or only those that are not."))
  confident?: boolean | null;
}

interface QuestionView extends MarkingQuestion {
  marking: Marking;
  own: Suggested[];
}

@ObjectType(
  "MarkingQuestion",
  doc("A free-text question in a quiz's marking. A rewritten one appears once for each wording."),
)
class MarkingQuestionType {
  @Field(() => QuestionType, doc("The question."))
  question(@Root() { questionId }: QuestionView, @Ctx() ctx: Context): Promise<Question | null> {
    return one(ctx, questions, questionId);
  }

  @Field(() => Float, doc("The marks that it is worth in this quiz."))
  maxScore(@Root() { grader }: QuestionView): number {
    return grader.question.maxScore;
  }

  @Field(() => DepthType, doc("Which features grade it, and why."))
  depth!: Depth;

  @Field(() => String, doc("The model that makes its suggestions, and the features that it had."))
  model(@Root() { grader }: QuestionView): string {
    return grader.question.model;
  }

  @Field(() => Int, doc("How many written answers it has."))
  answerCount(@Root() { marking, responses }: QuestionView): number {
    return responses.filter((response) => marking.isVisible(response)).length;
  }

  @Field(() => Int, doc("How many of them await a mark."))
  awaitingCount(@Root() { own }: QuestionView): number {
    return own.length;
  }

  @Field(() => GradeSuggestionConnection, doc("For those that await a mark, least confident first."))
  suggestions(
    @Root() { own }: QuestionView,
    @Args(() => SuggestionListArgs) args: SuggestionListArgs,
  ): Connection<Suggested> {
    const wanted = own.filter(({ confident }) => (args.confident ?? confident) === confident);
    return connectionOf(
      args,
      async () => pageOf(wanted, ({ confidence, response }) => [confidence, response.attemptId], args),
      async () => wanted.length,
    );
  }

  @Field(() => [MarkingCommentType], doc("Feedback to reuse, most used first."))
  async comments(@Root() { questionId, grader }: QuestionView, @Ctx() ctx: Context): Promise<object[]> {
    const comments = await batched(ctx, [commentsOn, ""], questionId, (ids) => commentsOn(ctx, ids));
    return comments.map((comment) => ({ ...comment, maxScore: grader.question.maxScore }));
  }
}

@ObjectType("Marking", doc("The marking of a quiz's free-text answers. Counts cover the students whom you may see."))
export class MarkingType {
  @Field(() => QuizType, doc("The quiz."))
  quiz!: unknown;

  @Field(() => String, doc("Changes with the suggestions. Pass it to `suggestionsApprove`."))
  revision!: string;

  @Field(() => Boolean, doc("False while `markingStart` has work to do. Until then, suggestions rest on words alone."))
  prepared(@Root() { loop }: Marking): boolean {
    return loop.pending.every(({ question }) => question.depth.basis !== "PENDING");
  }

  @Field(() => AdviceType, doc("Whether to go on marking."))
  advice(@Root() { loop }: Marking): Advice {
    return loop.advice();
  }

  @Field(() => AgreementType, doc("What the spot checks show."))
  agreement(@Root() { loop }: Marking): Agreement {
    return loop.agreement;
  }

  @Field(() => DestinationType, doc("Where approved marks will go."))
  destination(@Root() { quiz }: Marking, @Ctx() ctx: Context): Promise<Destination> {
    return destinationOf(ctx, quiz);
  }

  @Field(() => Int, doc("How many written answers await a mark."))
  awaitingCount(@Root() { suggestions }: Marking): number {
    return suggestions.length;
  }

  @Field(() => Int, doc("How many of those have a confident suggestion."))
  confidentCount(@Root() { suggestions }: Marking): number {
    return suggestions.filter(({ confident }) => confident).length;
  }

  @Field(() => Boolean, doc("Whether you may approve suggestions. An assistant may only mark."))
  canApprove(@Ctx() ctx: Context): boolean {
    return mayApprove(ctx);
  }

  @Field(() => [MarkingQuestionType], doc("Its free-text questions that need or have had a person's marks, in order."))
  questions(@Root() marking: Marking): QuestionView[] {
    return marking.loop.questions.map((question) => {
      return { ...question, marking, own: marking.suggestions.filter((each) => each.question === question) };
    });
  }

  @Field(() => ApprovalConnection, doc("The audit trail of approvals, newest first."))
  approvals(
    @Root() { quiz }: Marking,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<Approval> {
    return connection(ctx, "Marking.approvals", quiz.id, args, () => listApprovals(ctx));
  }
}
