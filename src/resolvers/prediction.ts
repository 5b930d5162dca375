import { Arg, Ctx, ID, Query, Resolver } from "type-graphql";
import type { Estimate } from "../domain/analysis.js";
import type { Context } from "../services/context.js";
import { MAX_DRAFTS, predictDifficulties } from "../services/predictions.js";
import { EstimateType } from "./difficulty.js";
import { QuestionDraftInput } from "./question-input.js";
import { doc } from "./support/describe.js";
import { localId } from "./support/ids.js";

@Resolver()
export class PredictionResolver {
  @Query(() => [EstimateType], doc("Estimates questions that are not saved, in the order given. It stores nothing."))
  difficultyPredictions(
    @Ctx() ctx: Context,
    @Arg("courseId", () => ID, doc("The course whose model and scale to use.")) courseId: string,
    @Arg("drafts", () => [QuestionDraftInput], doc(`At most ${MAX_DRAFTS}.`)) drafts: QuestionDraftInput[],
  ): Promise<Estimate[]> {
    return predictDifficulties(ctx, localId("Course", courseId, "courseId"), drafts);
  }
}
