import {
  Arg,
  Args,
  Ctx,
  Field,
  FieldResolver,
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Course, Quiz } from "../entities/index.js";
import { activities, createActivity, type NamedActivity, updateActivity } from "../services/activities/activities.js";
import type { Context } from "../services/context.js";
import { quizzes } from "../services/quizzes.js";
import { CourseType } from "./course.js";
import { QuizType } from "./quiz.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { localId, Node } from "./support/ids.js";
import { byGlobalId, one } from "./support/loaders.js";
import { payloadType } from "./support/payload.js";

@ObjectType()
@InputType("LimitsInput")
export abstract class LimitFields {
  @Field(() => GraphQLISODateTime, optional("No attempt begins before this."))
  opensAt?: Date | null;

  @Field(() => GraphQLISODateTime, optional("No attempt begins after this, and one under way is submitted then."))
  closesAt?: Date | null;

  @Field(() => Int, optional("The minutes that an attempt may take."))
  timeLimitMinutes?: number | null;

  @Field(() => Int, optional("How many attempts a student may make. The best one is their grade."))
  attemptLimit?: number | null;
}

@ObjectType("Activity", {
  implements: Node,
  description:
    "A quiz that students answer in Itemwise, inside their LMS. A null limit is none. It goes with its quiz.",
})
export class ActivityType extends LimitFields {
  @Field(() => String, doc("Its quiz's name."))
  name!: string;

  @Field(() => Float, doc("The marks that can be earned."))
  maxScore!: number;

  @Field(() => Int, doc("How many questions it has."))
  questionCount!: number;

  @Field(() => Boolean, doc("Whether each attempt shows the options in an order of its own."))
  shuffleOptions!: boolean;

  @Field(() => Boolean, doc("Whether students who have submitted see keys and feedback, which ends their attempts."))
  released!: boolean;

  @Field(() => QuizType, doc("Its questions, attempts and statistics."))
  quiz(@Root() activity: NamedActivity, @Ctx() ctx: Context): Promise<Quiz | null> {
    return one(ctx, quizzes, activity.quizId);
  }
}
const ActivityConnection = connectionType("Activity", () => ActivityType);
const ActivityPayload = payloadType("Activity", "activity", () => ActivityType);

@InputType(doc("A new activity. A null limit is none. With `attemptLimit` left out, there is one attempt."))
class ActivityCreateInput extends LimitFields {
  @Field(() => ID, doc("The course."))
  courseId!: string;

  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => [ID], doc("Its questions, in order: choice, true/false, numeric, short answer or essay."))
  questionIds!: string[];

  @Field(() => Boolean, {
    description: "Whether each attempt shows the options in an order of its own.",
    defaultValue: true,
  })
  shuffleOptions!: boolean;
}

@InputType(doc("Changes to an activity. A field that is left out stays as it is, and a null limit is none."))
class ActivityUpdateInput extends LimitFields {
  @Field(() => ID, doc("The activity."))
  id!: string;

  @Field(() => String, optional("Its name."))
  name?: string;

  @Field(() => [ID], optional("Its questions, in order. They are fixed once a student has begun."))
  questionIds?: string[] | null;

  @Field(() => Boolean, optional("Whether each attempt shows the options in an order of its own."))
  shuffleOptions?: boolean;

  @Field(() => Boolean, optional("Whether students who have submitted see keys and feedback. Needs `COURSE_MANAGE`."))
  released?: boolean;
}

const questionId = (id: string): number => localId("Question", id, "questionIds");

@Resolver(() => CourseType)
export class ActivityResolver {
  @FieldResolver(() => ActivityConnection, doc("Its activities, newest first."))
  activities(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<NamedActivity> {
    return connection(ctx, "Course.activities", course.id, args, () => ({
      rows: activities(ctx).andWhere(`it."courseId" = parent.id`),
      descending: true,
    }));
  }

  @Query(() => ActivityType, optional("One activity; null if you reach none with this id."))
  activity(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<NamedActivity | null> {
    return byGlobalId(ctx, activities, "Activity", id);
  }

  @Mutation(
    () => ActivityPayload,
    doc("Makes an activity from the course's bank. `deepLinkCreate` puts it in the LMS."),
  )
  async activityCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => ActivityCreateInput) { courseId, questionIds, ...settings }: ActivityCreateInput,
  ): Promise<{ activity: NamedActivity }> {
    const input = { ...settings, questionIds: questionIds.map(questionId) };
    return { activity: await createActivity(ctx, localId("Course", courseId, "courseId"), input) };
  }

  @Mutation(() => ActivityPayload, doc("Changes an activity, or releases its answers."))
  async activityUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => ActivityUpdateInput) { id, questionIds, ...settings }: ActivityUpdateInput,
  ): Promise<{ activity: NamedActivity }> {
    const input = { ...settings, questionIds: questionIds?.map(questionId) };
    return { activity: await updateActivity(ctx, localId("Activity", id), input) };
  }
}
