import {
  Arg,
  Args,
  Ctx,
  Field,
  FieldResolver,
  Float,
  GraphQLISODateTime,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { CalibrationMethod, Scale } from "../domain/calibration.js";
import type { AttemptRule } from "../domain/dataset.js";
import type { Notice } from "../domain/errors.js";
import type { Calibration, Course, Job } from "../entities/index.js";
import { calibrations, latestCalibrations } from "../services/calibration-results.js";
import { startCalibration } from "../services/calibrations.js";
import type { Context } from "../services/context.js";
import { CourseType } from "./course.js";
import { AttemptRuleEnum, CalibrationMethodEnum } from "./enums.js";
import { JobPayload } from "./job.js";
import { NoticeType } from "./notice.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { localId, Node } from "./support/ids.js";
import { one } from "./support/loaders.js";
import { CourseIdInput } from "./support/payload.js";

@ObjectType("Normal", doc("A normal distribution."))
export class NormalType {
  @Field(() => Float, doc("In logits."))
  mean!: number;

  @Field(() => Float, doc("The standard deviation, in logits."))
  sd!: number;
}

@ObjectType(
  "AndersenTest",
  doc("Whether the weaker and the stronger half of the students find the same questions hard."),
)
class AndersenTestType {
  @Field(() => Float, doc("Twice the gain in conditional log-likelihood from fitting the halves apart."))
  likelihoodRatio!: number;

  @Field(() => Int, doc("Its degrees of freedom."))
  df!: number;

  @Field(
    () => Float,
    doc("The chance of so large a ratio under the Rasch model. Large classes nearly always give a small one."),
  )
  p!: number;

  @Field(() => Int, doc("How many questions could be estimated in both halves, and so were tested."))
  questionCount!: number;
}

@ObjectType("InformationPoint", doc("How precisely some questions measure one ability."))
export class InformationPointType {
  @Field(() => Float, doc("In logits."))
  ability!: number;

  @Field(() => Float, doc("The Fisher information. One over its square root is the standard error, in logits."))
  information!: number;
}

@ObjectType("Scale", doc("A group of questions that shared students or shared questions link."))
export class ScaleType {
  @Field(() => String, { name: "name", description: "What a difficulty's `scale` holds." })
  id!: string;

  @Field(() => Int, doc("How many questions are on it."))
  questionCount!: number;

  @Field(() => Int, doc("How many students are on it."))
  studentCount!: number;

  @Field(() => NormalType, doc("Its students' abilities."))
  population!: NormalType;

  @Field(() => NormalType, doc("Its questions' difficulties."))
  difficulties!: NormalType;

  @Field(() => Float, optional("The share, from 0 to 1, of the variance in abilities that is not error."))
  reliability!: number | null;

  @Field(
    () => Float,
    optional("The same for the WLE abilities. It is negative where their errors outweigh their spread."),
  )
  wleReliability!: number | null;

  @Field(() => Float, doc("Marginal, conditional or joint, as the method is."))
  logLikelihood!: number;

  @Field(() => AndersenTestType, optional("Null with too few responses, or very many different sets of questions."))
  andersen!: AndersenTestType | null;

  @Field(() => Float, optional("The mean Q3 over all pairs of its questions, against which a single one is read."))
  meanQ3!: number | null;

  @Field(() => [InformationPointType], doc("The test information of all its questions, from -5 to 5 logits."))
  information!: InformationPointType[];
}

@ObjectType("Calibration", { implements: Node, description: "One analysis of a whole course." })
export class CalibrationType {
  @Field(() => GraphQLISODateTime, doc("When it was made."))
  createdAt!: Date;

  @Field(() => Boolean, doc("Whether responses, marks or settings have changed since."))
  outdated!: boolean;

  @Field(() => CalibrationMethodEnum, doc("The estimator."))
  method(@Root() { summary }: Calibration): CalibrationMethod {
    return summary.method;
  }

  @Field(() => AttemptRuleEnum, doc("Which attempts counted."))
  attemptRule(@Root() { summary }: Calibration): AttemptRule {
    return summary.attemptRule;
  }

  @Field(() => Int, doc("How many students counted."))
  studentCount(@Root() { summary }: Calibration): number {
    return summary.studentCount;
  }

  @Field(() => [ScaleType], doc("Its scales. Logits on two of them cannot be compared."))
  scales(@Root() { summary }: Calibration): Scale[] {
    return summary.scales;
  }

  @Field(() => [NoticeType], doc("What to keep in mind when reading its figures."))
  warnings(@Root() { summary }: Calibration): Notice[] {
    return summary.warnings;
  }
}
const CalibrationConnection = connectionType("Calibration", () => CalibrationType);

@Resolver(() => CourseType)
export class CalibrationResolver {
  @FieldResolver(() => CalibrationType, optional("Its latest calibration."))
  calibration(@Root() course: Course, @Ctx() ctx: Context): Promise<Calibration | null> {
    return one(ctx, latestCalibrations, course.id, "courseId");
  }

  @FieldResolver(() => CalibrationConnection, doc("Its calibrations, newest first."))
  calibrations(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<Calibration> {
    return connection(ctx, "Course.calibrations", course.id, args, () => ({
      rows: calibrations(ctx).andWhere(`it."courseId" = parent.id`),
      descending: true,
    }));
  }

  @Mutation(() => JobPayload, doc("Calibrates a course now. Imports and marks do so by themselves."))
  async calibrationStart(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseIdInput) { courseId }: CourseIdInput,
  ): Promise<{ job: Job }> {
    return { job: await startCalibration(ctx, localId("Course", courseId, "courseId")) };
  }
}
