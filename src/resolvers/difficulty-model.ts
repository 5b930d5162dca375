import {
  Arg,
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
import type { Course, Job } from "../entities/index.js";
import type { ModelSummary, TrainingReport } from "../ml/difficulty/report.js";
import { latestCalibrations } from "../services/calibration-results.js";
import type { Context } from "../services/context.js";
import { modelSummaries } from "../services/difficulty-model.js";
import { MAX_TOP_LAYERS, startTraining, trainingAdvised, trainingReports } from "../services/training.js";
import { CourseType } from "./course.js";
import { JobPayload } from "./job.js";
import { doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { one } from "./support/loaders.js";
import { CourseIdInput } from "./support/payload.js";

@ObjectType("DifficultyModelMember", doc("One of the predictors that a model blends."))
class MemberType {
  @Field(() => String, doc("`ridge`, `neighbours` or `orms-bert`."))
  name!: string;

  @Field(() => Float, doc("What its prediction is multiplied by. It is 0 where cross-validation found it no help."))
  share!: number;

  @Field(() => Float, doc("Its own typical error on held-out questions, in logits."))
  rmse!: number;
}

@ObjectType(
  "DifficultyModel",
  doc("A model that predicts difficulty from text, with its figures on held-out questions."),
)
class DifficultyModelType {
  @Field(() => String, { name: "name", description: "As its predictions give it." })
  model!: string;

  @Field(() => String, optional("The text encoder that it needs. Without that, it predicts from words alone."))
  encoderName(@Root() { encoder }: ModelSummary): string | null {
    return encoder?.name ?? null;
  }

  @Field(() => Int, { name: "questionCount", description: "How many questions it learned from." })
  questions!: number;

  @Field(() => Float, doc("The typical error, in logits."))
  rmse!: number;

  @Field(() => Float, doc("The same for guessing the mean."))
  baselineRmse!: number;

  @Field(() => Float, optional("The rank correlation with the measured difficulties. Null where either does not vary."))
  spearman!: number | null;

  @Field(() => Float, doc("The share, from 0 to 1, of the questions inside their 95% interval."))
  coverage!: number;

  @Field(() => [MemberType], doc("The predictors that were tried."))
  members!: ModelSummary["members"];
}

@ObjectType("ModelComparison", doc("Two models on the same held-out questions."))
class ComparisonType {
  @Field(() => Int, { name: "questionCount", description: "How many questions both predicted." })
  questions!: number;

  @Field(() => Float, doc("The typical error of the model that was in use, in logits."))
  oldError!: number;

  @Field(() => Float, doc("The typical error of the new one, in logits."))
  newError!: number;
}

type DatedReport = TrainingReport & { createdAt: Date };

@ObjectType("TrainingRun", doc("What came of training a difficulty model."))
class TrainingRunType {
  @Field(() => GraphQLISODateTime, { name: "finishedAt", description: "When it ended." })
  createdAt!: Date;

  @Field(() => DifficultyModelType, doc("The model that it made."))
  candidate(@Root() report: DatedReport): ModelSummary {
    return report;
  }

  @Field(() => Boolean, doc("Whether that did better than the model in use, and took its place."))
  replaced!: boolean;

  @Field(() => ComparisonType, optional("Null where there was no model, or one of results that no longer stand."))
  compared!: TrainingReport["compared"];
}

@InputType("DifficultyModelTrainInput", doc("A course to train a model for."))
class TrainInput extends CourseIdInput {
  @Field(() => Int, {
    defaultValue: 0,
    description: `How many of the encoder's top layers ORMS-BERT trains, up to ${MAX_TOP_LAYERS}. Each takes far longer.`,
  })
  topLayers!: number;
}

async function latestRun(ctx: Context, course: Course): Promise<DatedReport | null> {
  const row = await one(ctx, trainingReports, course.id, "courseId");
  return row && { ...(JSON.parse(row.data) as TrainingReport), createdAt: row.createdAt };
}

@Resolver(() => CourseType)
export class DifficultyModelResolver {
  @FieldResolver(() => DifficultyModelType, optional("Its own text model. Null until it has ten calibrated questions."))
  async difficultyModel(@Root() course: Course, @Ctx() ctx: Context): Promise<ModelSummary | null> {
    const row = await one(ctx, modelSummaries, course.id, "courseId");
    return row && (JSON.parse(row.data) as ModelSummary);
  }

  @FieldResolver(() => TrainingRunType, optional("Its latest training run."))
  latestTraining(@Root() course: Course, @Ctx() ctx: Context): Promise<DatedReport | null> {
    return latestRun(ctx, course);
  }

  @FieldResolver(() => Boolean, doc("Whether enough questions were calibrated since then to make another worthwhile."))
  async trainingAdvised(@Root() course: Course, @Ctx() ctx: Context): Promise<boolean> {
    const [calibration, last] = await Promise.all([
      one(ctx, latestCalibrations, course.id, "courseId"),
      latestRun(ctx, course),
    ]);
    return trainingAdvised(calibration?.summary.trainableQuestions ?? 0, last);
  }

  @Mutation(() => JobPayload, doc("Trains the course's full text model, which is used only if it does better."))
  async difficultyModelTrain(
    @Ctx() ctx: Context,
    @Arg("input", () => TrainInput) { courseId, topLayers }: TrainInput,
  ): Promise<{ job: Job }> {
    return { job: await startTraining(ctx, localId("Course", courseId, "courseId"), topLayers) };
  }
}
