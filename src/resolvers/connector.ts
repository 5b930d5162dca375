import {
  Arg,
  Ctx,
  Field,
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
import type { Notice } from "../domain/errors.js";
import type { Difficulty } from "../domain/difficulty.js";
import type { DeliveryStatus } from "../entities/index.js";
import {
  closeCourse,
  type Difficulties,
  difficultiesFor,
  type EntryDifficulty,
  importPackage,
  marksFor,
  openCourse,
  reportMarks,
} from "../services/connections/connector.js";
import type { WaitingMark } from "../services/connections/deliveries.js";
import type { Context } from "../services/context.js";
import { DifficultyType } from "./difficulty.js";
import { NoticeType } from "./notice.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { globalId, localId } from "./support/ids.js";
import { CourseIdInput, Payload } from "./support/payload.js";

const DeliveryStatusEnum = describeEnum<DeliveryStatus>("MarkDeliveryStatus", "What became of a mark in the LMS.", {
  WRITTEN: "It is in the attempt.",
  KEPT: "Someone has given a mark by hand there, which stays.",
  REFUSED: "The LMS does not let its marker give it.",
  MISSING: "The LMS has no such attempt or question.",
});

@InputType(doc("A Moodle course that has opted in."))
class ConnectorCourseOpenInput {
  @Field(() => String, doc("Moodle's address, which must be the one that the token's site launches from."))
  siteUrl!: string;

  @Field(() => String, doc("The hash by which the site's backups name it."))
  siteKey!: string;

  @Field(() => String, doc("The course's id in Moodle."))
  contextId!: string;

  @Field(() => String, doc("Its name, should it be new here."))
  name!: string;
}

@ObjectType(doc("The outcome of finding a Moodle course."))
class ConnectorCourseOpenPayload extends Payload {
  @Field(() => ID, optional("Null until an instructor has allowed the connection with `connectorAllow`."))
  courseId!: string | null;
}

@ObjectType(doc("The outcome of a connector's report or import."))
class ConnectorPayload extends Payload {}

@InputType(doc("Questions, and at most one quiz with some of its attempts."))
class ConnectorImportInput {
  @Field(() => ID, doc("From `POST /files`: a zip that is laid out as a Moodle backup."))
  uploadId!: string;
}

@ObjectType("ConnectorDifficulty", doc("What the question bank's column shows of one entry."))
class EntryDifficultyType {
  @Field(() => String, doc("The question bank entry's id in Moodle."))
  entryId!: string;

  @Field(() => String, doc("The question's page, as it stands after `/#` in an address."))
  route(@Root() { courseId, questionId }: EntryDifficulty): string {
    return `/courses/${globalId("Course", courseId)}/questions/${globalId("Question", questionId)}`;
  }

  @Field(() => DifficultyType, doc("How hard it is."))
  difficulty!: Difficulty;

  @Field(() => Int, doc("How many marked responses that rests on."))
  responseCount!: number;

  @Field(() => [NoticeType], doc("Its flags, without those that were dismissed."))
  flags!: Notice[];
}

@ObjectType("ConnectorDifficulties", doc("The difficulties of the questions that came from a Moodle site."))
class DifficultiesType {
  @Field(() => String, doc("Changes when they do."))
  digest!: string;

  @Field(() => Boolean, doc("Whether newer ones are on their way."))
  calibrating!: boolean;

  @Field(() => [EntryDifficultyType], optional("Null where the caller's digest is the current one."))
  questions!: EntryDifficulty[] | null;
}

@ObjectType("ConnectorMark", doc("A mark that a person gave or approved, and its place in Moodle's own ids."))
class WaitingMarkType {
  @Field(() => Int, doc("Names it in `connectorMarksReport`."))
  markId!: number;

  @Field(() => String, doc("The quiz."))
  quizId!: string;

  @Field(() => String, doc("The student."))
  userId!: string;

  @Field(() => String, { name: "entryId", description: "The question bank entry." })
  questionId!: string;

  @Field(() => GraphQLISODateTime, optional("When the attempt began, at least to the minute."))
  startedAt!: Date | null;

  @Field(() => Int, doc("Which of the student's attempts it is, from 1."))
  attemptNumber!: number;

  @Field(() => Float, optional("The share of the question's marks, from 0 to 1. Null withdraws an earlier mark."))
  share!: number | null;

  @Field(() => Float, optional("The share in Moodle that its marker saw and meant to replace."))
  replaces!: number | null;

  @Field(() => String, optional("A comment for the student, as plain text."))
  feedback!: string | null;

  @Field(() => String, optional("The user who gave it; null if they came with an API token."))
  markerId!: string | null;

  @Field(() => GraphQLISODateTime, doc("When it was given."))
  givenAt!: Date;
}

@InputType(doc("What became of one mark."))
class MarkOutcomeInput {
  @Field(() => Int, doc("From `connectorMarks`."))
  markId!: number;

  @Field(() => DeliveryStatusEnum, doc("What became of it."))
  status!: DeliveryStatus;
}

@InputType(doc("What became of some marks."))
class ConnectorMarksReportInput extends CourseIdInput {
  @Field(() => [MarkOutcomeInput], doc("One for each mark."))
  outcomes!: MarkOutcomeInput[];
}

@Resolver()
export class ConnectorResolver {
  @Query(() => DifficultiesType, doc("For a site's connector: what to show in the question bank."))
  connectorDifficulties(
    @Ctx() ctx: Context,
    @Arg("courseId", () => ID, doc("The course.")) courseId: string,
    @Arg("digest", () => String, optional("Of those that the caller has.")) digest?: string | null,
  ): Promise<Difficulties> {
    return difficultiesFor(ctx, localId("Course", courseId, "courseId"), digest ?? null);
  }

  @Query(() => [WaitingMarkType], doc("For a site's connector: the next 200 marks that it has not reported on."))
  connectorMarks(
    @Ctx() ctx: Context,
    @Arg("courseId", () => ID, doc("The course.")) courseId: string,
  ): Promise<WaitingMark[]> {
    return marksFor(ctx, localId("Course", courseId, "courseId"));
  }

  @Mutation(() => ConnectorCourseOpenPayload, doc("For a site's connector: finds or creates a Moodle course's course."))
  async connectorCourseOpen(
    @Ctx() ctx: Context,
    @Arg("input", () => ConnectorCourseOpenInput) input: ConnectorCourseOpenInput,
  ): Promise<ConnectorCourseOpenPayload> {
    const courseId = await openCourse(ctx, input);
    return { courseId: courseId === null ? null : globalId("Course", courseId) };
  }

  @Mutation(() => ConnectorPayload, doc("For a site's connector: says that a course has opted out. Its data stays."))
  connectorCourseClose(@Ctx() ctx: Context, @Arg("input", () => CourseIdInput) input: CourseIdInput): Promise<void> {
    return closeCourse(ctx, localId("Course", input.courseId, "courseId"));
  }

  @Mutation(() => ConnectorPayload, doc("For a site's connector: imports a package at once, and deletes the upload."))
  connectorImport(
    @Ctx() ctx: Context,
    @Arg("input", () => ConnectorImportInput) { uploadId }: ConnectorImportInput,
  ): Promise<void> {
    return importPackage(ctx, localId("Upload", uploadId, "uploadId"));
  }

  @Mutation(
    () => ConnectorPayload,
    doc("For a site's connector: says what became of marks, which are then not offered again."),
  )
  connectorMarksReport(
    @Ctx() ctx: Context,
    @Arg("input", () => ConnectorMarksReportInput) { courseId, outcomes }: ConnectorMarksReportInput,
  ): Promise<void> {
    return reportMarks(ctx, localId("Course", courseId, "courseId"), outcomes);
  }
}
