import { Arg, Ctx, Field, ID, InputType, Mutation, ObjectType, Query, Resolver } from "type-graphql";
import type { ConnectedQuizKind, Course, Job } from "../entities/index.js";
import { CANVAS_SCOPES } from "../lms/canvas/oauth.js";
import type { CanvasQuiz } from "../lms/canvas/quizzes.js";
import { disconnect, redirectUriOf, setCanvasKey, startConnecting } from "../services/connections/canvas-grants.js";
import { canvasQuizzes, pickQuizzes } from "../services/connections/canvas-sync.js";
import type { Context } from "../services/context.js";
import { NativeQuizKindEnum } from "./connection.js";
import { CoursePayload } from "./course.js";
import { JobPayload } from "./job.js";
import { doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { CourseIdInput, Payload } from "./support/payload.js";

@ObjectType("CanvasQuiz", doc("A quiz in Canvas that can be connected."))
class CanvasQuizType {
  @Field(() => NativeQuizKindEnum, doc("Its kind."))
  kind!: ConnectedQuizKind;

  @Field(() => String, doc("Its id in Canvas."))
  lmsId!: string;

  @Field(() => String, doc("Its title."))
  name!: string;

  @Field(() => Boolean, doc("False for a practice quiz, of which Canvas gives only the questions."))
  hasAnswers!: boolean;
}

@InputType(doc("A school's API developer key, which is not its LTI key."))
class CanvasKeySetInput {
  @Field(() => ID, doc("The school."))
  siteId!: string;

  @Field(() => String, doc("Its Canvas's address, which must be one that its launches have come from."))
  url!: string;

  @Field(() => String, doc("The key's id."))
  clientId!: string;

  @Field(() => String, doc("The key's secret. It is stored encrypted, and never shown."))
  clientSecret!: string;
}

@ObjectType(doc("What the key must allow."))
class CanvasKeyPayload extends Payload {
  @Field(() => String, optional("Its redirect URI."))
  redirectUri!: string;

  @Field(() => [String], optional("Its scopes, if it enforces any."))
  scopes!: string[];
}

@ObjectType(doc("The start of an OAuth2 consent."))
class CanvasConnectPayload extends Payload {
  @Field(() => String, optional("The page in Canvas to open in a new window. It is good for 15 minutes."))
  url!: string;
}

@InputType(doc("One of `canvasQuizzes`."))
class CanvasQuizInput {
  @Field(() => NativeQuizKindEnum, doc("Its kind."))
  kind!: ConnectedQuizKind;

  @Field(() => String, doc("Its id in Canvas."))
  lmsId!: string;
}

@InputType(doc("The quizzes to keep in step with Canvas."))
class CanvasQuizzesPickInput extends CourseIdInput {
  @Field(() => [CanvasQuizInput], doc("All of them. What was brought in of any other stays."))
  quizzes!: CanvasQuizInput[];
}

@Resolver()
export class CanvasResolver {
  @Query(() => [CanvasQuizType], doc("Asks Canvas for a connected course's quizzes, by name."))
  canvasQuizzes(
    @Ctx() ctx: Context,
    @Arg("courseId", () => ID, doc("The course.")) courseId: string,
  ): Promise<CanvasQuiz[]> {
    return canvasQuizzes(ctx, localId("Course", courseId, "courseId"));
  }

  @Mutation(() => CanvasKeyPayload, doc("Lets a school's instructors connect their courses to Canvas's API."))
  async canvasKeySet(
    @Ctx() ctx: Context,
    @Arg("input", () => CanvasKeySetInput) { siteId, ...key }: CanvasKeySetInput,
  ): Promise<CanvasKeyPayload> {
    await setCanvasKey(ctx, localId("Site", siteId, "siteId"), key);
    return { redirectUri: redirectUriOf(ctx), scopes: CANVAS_SCOPES };
  }

  @Mutation(
    () => CanvasConnectPayload,
    doc("Begins to connect a course to Canvas, in the name of the launched instructor."),
  )
  async canvasConnect(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseIdInput) { courseId }: CourseIdInput,
  ): Promise<CanvasConnectPayload> {
    return { url: await startConnecting(ctx, localId("Course", courseId, "courseId")) };
  }

  @Mutation(() => CoursePayload, doc("Gives up a course's Canvas token. What was brought in stays."))
  async canvasDisconnect(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseIdInput) { courseId }: CourseIdInput,
  ): Promise<{ course: Course }> {
    return { course: await disconnect(ctx, localId("Course", courseId, "courseId")) };
  }

  @Mutation(() => JobPayload, doc("Chooses the quizzes to keep in step with Canvas, and brings them in."))
  async canvasQuizzesPick(
    @Ctx() ctx: Context,
    @Arg("input", () => CanvasQuizzesPickInput) { courseId, quizzes }: CanvasQuizzesPickInput,
  ): Promise<{ job: Job }> {
    return { job: await pickQuizzes(ctx, localId("Course", courseId, "courseId"), quizzes) };
  }
}
