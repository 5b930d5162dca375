import { Arg, Ctx, Field, FieldResolver, Float, ID, ObjectType, Query, Resolver, Root } from "type-graphql";
import type { ConfusableOptions, PredictionReasons, SimilarQuestion } from "../domain/analysis.js";
import { cached } from "../domain/collections.js";
import type { QuestionContent } from "../domain/question.js";
import type { Context } from "../services/context.js";
import { type DraftEstimate, MAX_DRAFTS, predictDifficulties, predictionReasons } from "../services/predictions.js";
import { type CurrentQuestion, questions } from "../services/questions.js";
import { EstimateType } from "./difficulty.js";
import { QuestionDraftInput } from "./question-input.js";
import { QuestionType } from "./question.js";
import { doc } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { batched, one } from "./support/loaders.js";

@ObjectType("SimilarQuestion", doc("A calibrated question that is worded like another."))
class SimilarQuestionType {
  @Field(() => QuestionType, doc("That question."))
  question!: CurrentQuestion;

  @Field(() => Float, doc("From 0 to 1, by the words that they share; rare words count for more."))
  similarity!: number;
}

@ObjectType("ConfusableOptions", doc("A key, and a distractor that reads much like it."))
class ConfusableOptionsType {
  @Field(() => String, doc("The key's text."))
  key!: string;

  @Field(() => String, doc("The distractor's text."))
  distractor!: string;

  @Field(() => Float, doc("From 0 to 1."))
  similarity!: number;
}

@ObjectType("PredictionReasons", doc("What an instructor can weigh a prediction against."))
class PredictionReasonsType {
  @Field(() => [SimilarQuestionType], doc("Up to three of those that the model learned from, the most alike first."))
  async similarQuestions(@Root() { similar }: PredictionReasons, @Ctx() ctx: Context): Promise<SimilarQuestionType[]> {
    const load = async ({ id, similarity }: SimilarQuestion): Promise<SimilarQuestionType[]> => {
      const question = await one(ctx, questions, Number(id));
      return question ? [{ question, similarity }] : [];
    };
    return (await Promise.all(similar.map(load))).flat();
  }

  @Field(() => [ConfusableOptionsType], {
    name: "confusableOptions",
    description: "Up to three, the most alike first.",
  })
  confusable!: ConfusableOptions[];
}

function reasonsOf(
  ctx: Context,
  courseId: number,
  content: QuestionContent,
  id: number | null,
): Promise<PredictionReasons> {
  return batched(ctx, [predictionReasons, String(courseId)], { content, id }, (subjects) =>
    predictionReasons(ctx, courseId, [...subjects]),
  );
}

const draftReasons = new WeakMap<QuestionContent, Promise<PredictionReasons>>();

@ObjectType("DraftEstimate", doc("The estimate of a question that is not saved."))
class DraftEstimateType extends EstimateType {
  @Field(() => PredictionReasonsType, doc("Like questions, and options that are easily confused."))
  reasons(@Root() { courseId, content }: DraftEstimate, @Ctx() ctx: Context): Promise<PredictionReasons> {
    // The query's cost does not count the drafts, so aliases of this field must add no work.
    return cached(draftReasons, content, () => reasonsOf(ctx, courseId, content, null));
  }
}

@Resolver(() => QuestionType)
export class PredictionResolver {
  @Query(
    () => [DraftEstimateType],
    doc("Estimates questions that are not saved, in the order given. It stores nothing."),
  )
  difficultyPredictions(
    @Ctx() ctx: Context,
    @Arg("courseId", () => ID, doc("The course whose model and scale to use.")) courseId: string,
    @Arg("drafts", () => [QuestionDraftInput], doc(`At most ${MAX_DRAFTS}.`)) drafts: QuestionDraftInput[],
  ): Promise<DraftEstimate[]> {
    return predictDifficulties(ctx, localId("Course", courseId, "courseId"), drafts);
  }

  @FieldResolver(() => PredictionReasonsType, doc("Like questions, and options that are easily confused."))
  predictionReasons(
    @Root() { courseId, content, id }: CurrentQuestion,
    @Ctx() ctx: Context,
  ): Promise<PredictionReasons> {
    return reasonsOf(ctx, courseId, content, id);
  }
}
