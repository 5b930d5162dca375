import {
  Arg,
  Args,
  Ctx,
  Field,
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type { CalibrationMethod } from "../domain/calibration.js";
import type { AttemptRule } from "../domain/dataset.js";
import type { Course } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { courses, createCourse, deleteCourse, listCourses, updateCourse } from "../services/courses.js";
import { AttemptRuleEnum, CalibrationMethodEnum } from "./enums.js";
import { type Connection, connection, connectionType, SearchArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { globalId, localId, Node } from "./support/ids.js";
import { byGlobalId } from "./support/loaders.js";
import { DeletePayload, IdInput, payloadType } from "./support/payload.js";

@ObjectType("Course", { implements: Node, description: "Questions, quizzes and students. The boundary of all access." })
export class CourseType {
  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => Boolean, doc("Whether its students and their answers are simulated, as in the demo."))
  simulated!: boolean;

  @Field(() => [Float], doc("The error rates, from 0 to 1, at which levels 2, 3, 4 and 5 begin."))
  levelCuts!: number[];

  @Field(() => AttemptRuleEnum, doc("Which attempts count in its statistics."))
  attemptRule!: AttemptRule;

  @Field(() => CalibrationMethodEnum, doc("The estimator that calibrates it."))
  calibrationMethod!: CalibrationMethod;

  @Field(() => GraphQLISODateTime, doc("When it was created."))
  createdAt!: Date;
}
const CourseConnection = connectionType("Course", () => CourseType);
export const CoursePayload = payloadType("Course", "course", () => CourseType);

@InputType(doc("A new course."))
class CourseCreateInput {
  @Field(() => String, doc("Its name."))
  name!: string;
}

@InputType(doc("Changes to a course. A field that is left out stays as it is."))
class CourseUpdateInput extends IdInput {
  @Field(() => String, optional("Its name."))
  name?: string;

  @Field(() => [Float], optional("Four rising error rates, between 0 and 1, at which levels 2, 3, 4 and 5 begin."))
  levelCuts?: number[];

  @Field(() => AttemptRuleEnum, optional("Which attempts count in its statistics."))
  attemptRule?: AttemptRule;

  @Field(() => CalibrationMethodEnum, optional("The estimator that calibrates it."))
  calibrationMethod?: CalibrationMethod;
}

@Resolver()
export class CourseResolver {
  @Query(() => CourseConnection, doc("The courses that you reach, by name."))
  courses(@Ctx() ctx: Context, @Args(() => SearchArgs) args: SearchArgs): Connection<Course> {
    return connection(ctx, "Query.courses", 0, args, () => listCourses(ctx, args.search));
  }

  @Query(() => CourseType, optional("One course; null if you reach none with this id."))
  course(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<Course | null> {
    const fetch = (): Promise<Course | null> => byGlobalId(ctx, courses, "Course", id);
    const { token, courseStamp, permissions } = ctx.caller;
    const own = courseStamp && permissions.has("QUESTIONS_READ") && id === globalId("Course", token!.courseId!);
    // No mutation comes before a query's field, so the stamp that was read with the token still holds.
    return own ? ctx.bank.read(ctx.caller, { id: token!.courseId!, stamp: courseStamp }, "course", fetch) : fetch();
  }

  @Mutation(() => CoursePayload, doc("Creates an empty course that belongs to no LMS."))
  async courseCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseCreateInput) { name }: CourseCreateInput,
  ): Promise<{ course: Course }> {
    return { course: await createCourse(ctx, { name }) };
  }

  @Mutation(() => CoursePayload, doc("Changes a course, and recalibrates it if its statistics are affected."))
  async courseUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseUpdateInput) { id, ...settings }: CourseUpdateInput,
  ): Promise<{ course: Course }> {
    return { course: await updateCourse(ctx, localId("Course", id), settings) };
  }

  @Mutation(() => DeletePayload, doc("Deletes a course with all that it holds. This cannot be undone."))
  async courseDelete(@Ctx() ctx: Context, @Arg("input", () => IdInput) { id }: IdInput): Promise<DeletePayload> {
    await deleteCourse(ctx, localId("Course", id));
    return { deletedId: id };
  }
}
