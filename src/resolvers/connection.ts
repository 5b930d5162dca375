import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  GraphQLISODateTime,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { ConnectedQuiz, ConnectedQuizKind, Course, Job, Quiz } from "../entities/index.js";
import { connectionOf, type CourseConnection, type MarkCounts, syncNow } from "../services/connections/status.js";
import type { Context } from "../services/context.js";
import { updateCourse } from "../services/courses.js";
import { quizzes } from "../services/quizzes.js";
import { CoursePayload, CourseType } from "./course.js";
import { JobPayload } from "./job.js";
import { QuizType } from "./quiz.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { one } from "./support/loaders.js";
import { CourseIdInput } from "./support/payload.js";

export const NativeQuizKindEnum = describeEnum<ConnectedQuizKind>("NativeQuizKind", "An LMS's own kind of quiz.", {
  MOODLE: "A Moodle quiz.",
  CANVAS_CLASSIC: "A Classic Quiz.",
  CANVAS_NEW: "A New Quiz, to which Canvas lets no mark be written.",
});

@ObjectType("MarkDeliveryCounts", doc("What has become of the marks that were given or approved here."))
class MarkCountsType {
  @Field(() => Int, doc("Still to be written."))
  waiting!: number;

  @Field(() => Int, doc("In the LMS's attempts."))
  written!: number;

  @Field(() => Int, doc("Not written, since someone has given a mark by hand there."))
  kept!: number;

  @Field(() => Int, doc("Refused by the LMS. `connectionSync` tries them again."))
  refused!: number;

  @Field(() => Int, doc("For attempts or questions that the LMS no longer has."))
  missing!: number;
}

@ObjectType("ConnectedQuiz", doc("A native quiz that comes in through a connection."))
class ConnectedQuizType {
  @Field(() => NativeQuizKindEnum, doc("Its kind."))
  kind!: ConnectedQuizKind;

  @Field(() => String, doc("Its id in the LMS."))
  lmsId!: string;

  @Field(() => String, doc("Its name in the LMS."))
  name!: string;

  @Field(() => QuizType, optional("Null until it has been brought in."))
  quiz(@Root() { quizId }: ConnectedQuiz, @Ctx() ctx: Context): Promise<Quiz | null> | null {
    return quizId === null ? null : one(ctx, quizzes, quizId);
  }

  @Field(() => GraphQLISODateTime, optional("When it was last brought in."))
  syncedAt!: Date | null;

  @Field(() => String, optional("Why the last try failed."))
  problem!: string | null;

  @Field(() => MarkCountsType, doc("Its marks on their way back."))
  marks!: MarkCounts;
}

@ObjectType("MoodleConnection", doc("A course's tie to the Moodle plugin."))
class MoodleConnectionType {
  @Field(() => Boolean, doc("Whether the site's connector may reach this course."))
  allowed!: boolean;

  @Field(() => Boolean, doc("Whether the course has opted in, and the plugin has been in touch in the last day."))
  active!: boolean;

  @Field(() => GraphQLISODateTime, optional("When the plugin was last in touch."))
  contactedAt!: Date | null;
}

@ObjectType("CanvasConnection", doc("A course's tie to Canvas's API."))
class CanvasConnectionType {
  @Field(() => Boolean, doc("Whether the admin has given the school's API key, with `canvasKeySet`."))
  available!: boolean;

  @Field(() => String, optional("The instructor in whose name Itemwise acts; null while nobody has connected."))
  connectedAs!: string | null;
}

@ObjectType("NativeQuizzes", doc("How a course gets its LMS's own quizzes without files."))
class CourseConnectionType {
  @Field(() => MoodleConnectionType, optional("Null unless the course is in Moodle."))
  moodle!: CourseConnection["moodle"];

  @Field(() => CanvasConnectionType, optional("Null unless the course is in Canvas."))
  canvas!: CourseConnection["canvas"];

  @Field(() => [ConnectedQuizType], doc("The connected quizzes, oldest first."))
  quizzes!: CourseConnection["quizzes"];
}

@InputType(doc("Opens a course to its site's Moodle plugin, or closes it."))
class ConnectorAllowInput extends CourseIdInput {
  @Field(() => Boolean, doc("Whether the plugin may import, read difficulties and collect marks."))
  allowed!: boolean;
}

@Resolver(() => CourseType)
export class ConnectionResolver {
  @FieldResolver(() => CourseConnectionType, optional("Its connection; null unless it is in Moodle or Canvas."))
  nativeQuizzes(@Root() course: Course, @Ctx() ctx: Context): Promise<CourseConnection | null> | null {
    return course.siteId === null ? null : connectionOf(ctx, course.id);
  }

  @Mutation(() => CoursePayload, doc("Says whether the Moodle plugin may reach a course."))
  async connectorAllow(
    @Ctx() ctx: Context,
    @Arg("input", () => ConnectorAllowInput) { courseId, allowed }: ConnectorAllowInput,
  ): Promise<{ course: Course }> {
    return { course: await updateCourse(ctx, localId("Course", courseId, "courseId"), { connected: allowed }) };
  }

  @Mutation(() => JobPayload, doc("Tries failed marks again, and syncs with Canvas now. With Moodle there is no job."))
  async connectionSync(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseIdInput) { courseId }: CourseIdInput,
  ): Promise<{ job: Job | null }> {
    return { job: await syncNow(ctx, localId("Course", courseId, "courseId")) };
  }
}
