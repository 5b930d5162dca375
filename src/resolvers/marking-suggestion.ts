import { Ctx, Field, Float, Int, ObjectType, Root } from "type-graphql";
import { isTeaching, marksOf } from "../analysis/marking/loop.js";
import type { Response } from "../entities/index.js";
import { DOUBTS, type Doubt } from "../ml/grading/guards.js";
import { partsOf } from "../ml/grading/prepare.js";
import type { Verdict } from "../ml/grading/verdicts.js";
import type { Context } from "../services/context.js";
import { scoreOf, type Suggested } from "../services/marking/state.js";
import { responses } from "../services/responses.js";
import { ResponseType } from "./response.js";
import { connectionType } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { ofResponse } from "./support/loaders.js";

const VerdictEnum = describeEnum<Verdict>("ReferenceVerdict", "What an answer does with a part of the reference.", {
  COVERED: "It says this.",
  MISSING: "It leaves this out.",
  CONTRADICTED: "It says the opposite.",
});

const DoubtEnum = describeEnum<Doubt>("AnswerDoubt", "Why an answer cannot pass without a person's mark.", DOUBTS);

@ObjectType("ReferencePart", doc("A sentence of the reference answer, or a point of the rubric."))
class ReferencePartType {
  @Field(() => String, doc("What it says."))
  text!: string;

  @Field(() => Float, optional("The marks that the rubric gives it."))
  marks!: number | null;

  @Field(() => VerdictEnum, doc("What the answer does with it."))
  verdict!: Verdict;
}

@ObjectType("GradeSuggestion", doc("The grader's mark for a response. It counts for nothing until it is approved."))
export class GradeSuggestionType {
  @Field(() => ResponseType, { name: "response", description: "The response." })
  async stored(@Root() { response }: Suggested, @Ctx() ctx: Context): Promise<Response> {
    return (await ofResponse(ctx, responses, response))[0];
  }

  @Field(() => Float, doc("Out of the response's `maxScore`."))
  score(@Root() suggested: Suggested): number {
    return scoreOf(suggested);
  }

  @Field(
    () => Float,
    doc("The chance that a person would agree on whether it is correct, which is 80% of the marks or more."),
  )
  confidence!: number;

  @Field(
    () => Boolean,
    doc("Whether the exact mark is very likely right. A partial mark needs spot checks to show that."),
  )
  confident!: boolean;

  @Field(() => DoubtEnum, optional("Why it fails, however like the reference it is."))
  doubt!: Doubt | null;

  @Field(() => [ReferencePartType], doc("The parts of the closest reference; empty where there is none."))
  parts(@Root() { question, response }: Suggested): ReferencePartType[] {
    return partsOf(question.grader.question, response.answer);
  }

  @Field(() => ResponseType, optional("The marked response that is most like it, if you may see that student."))
  async nearestMarked(@Root() { question, nearest }: Suggested, @Ctx() ctx: Context): Promise<Response | null> {
    const marked = question.responses.find(
      (each) => each.answer === nearest?.answer && each.share === nearest.share && isTeaching(each),
    );
    return marked ? ((await ofResponse(ctx, responses, marked))[0] ?? null) : null;
  }
}
export const GradeSuggestionConnection = connectionType("GradeSuggestion", () => GradeSuggestionType);

@ObjectType("MarkingComment", doc("Feedback that has been given on a question before."))
export class MarkingCommentType {
  @Field(() => String, doc("The feedback."))
  text!: string;

  @Field(() => Float, doc("The mark that most often went with it, out of what the question is worth in this quiz."))
  score(@Root() { share, maxScore }: { share: number; maxScore: number }): number {
    return marksOf(share, maxScore);
  }

  @Field(() => Int, doc("How many responses have had it."))
  uses!: number;
}
