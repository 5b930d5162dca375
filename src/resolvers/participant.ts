import {
  Arg,
  Args,
  ArgsType,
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
  Resolver,
  Root,
} from "type-graphql";
import type { Notice } from "../domain/errors.js";
import type { PassbackStatus } from "../domain/lms.js";
import type { Activity, Attempt, Participant, Student } from "../entities/index.js";
import {
  attemptsAtActivities,
  listParticipants,
  type ReceiptedAttempt,
  retryPassback,
  setException,
} from "../services/activities/participants.js";
import type { Context } from "../services/context.js";
import { students } from "../services/students.js";
import { ActivityType, LimitFields } from "./activity.js";
import { AttemptType } from "./attempt.js";
import { NoticeType } from "./notice.js";
import { StudentType } from "./student.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, optionalId } from "./support/ids.js";
import { many, one } from "./support/loaders.js";
import { Payload, payloadType } from "./support/payload.js";

const PassbackStatusEnum = describeEnum<PassbackStatus>("PassbackStatus", "How far a grade is on its way to the LMS.", {
  NOT_SUBMITTED: "The student has submitted nothing.",
  AWAITING_MARKS: "No attempt of theirs is fully marked.",
  PENDING: "It is being sent, or waits to be tried again.",
  SENT: "The LMS has it.",
  SUPERSEDED: "The LMS holds a newer mark, which was left alone.",
  NO_COLUMN: "The link that they used has no gradebook column, or the tool may not send grades.",
  NOT_GRADED: "The LMS keeps no mark for them: a test student, or staff trying the activity.",
  FAILED: "The LMS refused it, or stayed out of reach for two days.",
});

@ObjectType("Passback", doc("A student's grade on its way to the LMS."))
class PassbackType {
  @Field(() => PassbackStatusEnum, doc("How far it is."))
  status!: PassbackStatus;

  @Field(() => NoticeType, optional("What went wrong last, in the LMS's words, and what to do."))
  problem!: Notice | null;

  @Field(() => GraphQLISODateTime, optional("When the LMS last accepted something."))
  sentAt!: Date | null;

  @Field(() => GraphQLISODateTime, optional("When it will be tried again."))
  nextTryAt!: Date | null;
}

@ObjectType("ActivityException", doc("One student's own limits. Where one is null, the activity's holds."))
class ActivityExceptionType extends LimitFields {}

@ObjectType("Submission", doc("An attempt at an activity."))
class SubmissionType {
  @Field(() => AttemptType, doc("The attempt, with its responses once it is submitted."))
  attempt(@Root() attempt: ReceiptedAttempt): ReceiptedAttempt {
    return attempt;
  }

  @Field(() => GraphQLISODateTime, optional("When it was submitted, or its time ran out; null while it is under way."))
  submittedAt!: Date | null;

  @Field(() => String, optional("The code that the student was given on submitting."))
  receipt!: string | null;
}

@ObjectType("Participant", doc("A student who has opened an activity, or has an exception for it."))
class ParticipantType {
  @Field(() => StudentType, doc("The student."))
  student(@Root() participant: Participant, @Ctx() ctx: Context): Promise<Student | null> {
    return one(ctx, students, participant.studentId);
  }

  @Field(() => Float, optional("The marks of their best fully marked attempt, which is what the LMS is sent."))
  score(@Root() { outcome }: Participant): number | null {
    return outcome?.score ?? null;
  }

  @Field(() => [SubmissionType], doc("Their attempts, oldest first."))
  async submissions(@Root() { studentId, activityId }: Participant, @Ctx() ctx: Context): Promise<ReceiptedAttempt[]> {
    return (await many(ctx, attemptsAtActivities, "studentId", studentId)).filter(
      (each) => each.activityId === activityId,
    );
  }

  @Field(() => ActivityExceptionType, optional("Their own limits, if they have any."))
  exception(@Root() participant: Participant): Participant | null {
    const { opensAt, closesAt, timeLimitMinutes, attemptLimit } = participant;
    return (opensAt ?? closesAt ?? timeLimitMinutes ?? attemptLimit) ? participant : null;
  }

  @Field(() => PassbackType, doc("Whether the LMS has their grade."))
  passback(@Root() participant: Participant): Participant {
    return participant;
  }
}
const ParticipantConnection = connectionType("Participant", () => ParticipantType);
const ParticipantPayload = payloadType("Participant", "participant", () => ParticipantType);

@ArgsType()
class ParticipantListArgs extends PageArgs {
  @Field(() => [PassbackStatusEnum], optional("Only those whose grade has one of these statuses."))
  statuses?: PassbackStatus[] | null;
}

@InputType(doc("One student's own limits, which replace any that they had. Where one is null, the activity's holds."))
class ActivityExceptionSetInput extends LimitFields {
  @Field(() => ID, doc("The activity."))
  activityId!: string;

  @Field(() => ID, doc("The student."))
  studentId!: string;
}

@InputType(doc("The grades to send again."))
class PassbackRetryInput {
  @Field(() => ID, doc("The activity."))
  activityId!: string;

  @Field(() => ID, optional("One student; null for all."))
  studentId?: string | null;

  @Field(() => Boolean, {
    description: "Sends the `SUPERSEDED` ones instead, replacing the LMS's newer marks.",
    defaultValue: false,
  })
  overwrite!: boolean;
}

@ObjectType(doc("The outcome of sending grades again."))
class PassbackRetryPayload extends Payload {
  @Field(() => Int, optional("How many were queued."))
  queued!: number;
}

@Resolver(() => ActivityType)
export class ParticipantResolver {
  @FieldResolver(() => ParticipantConnection, doc("Its students, by name. Needs `STUDENTS_READ`."))
  participants(
    @Root() activity: Activity,
    @Ctx() ctx: Context,
    @Args(() => ParticipantListArgs) args: ParticipantListArgs,
  ): Connection<Participant> {
    return connection(ctx, "Activity.participants", activity.id, args, () => listParticipants(ctx, args.statuses));
  }

  @Mutation(
    () => ParticipantPayload,
    doc("Gives one student other times or limits. It applies to an attempt under way."),
  )
  async activityExceptionSet(
    @Ctx() ctx: Context,
    @Arg("input", () => ActivityExceptionSetInput) { activityId, studentId, ...limits }: ActivityExceptionSetInput,
  ): Promise<{ participant: Participant }> {
    const activity = localId("Activity", activityId, "activityId");
    return { participant: await setException(ctx, activity, localId("Student", studentId, "studentId"), limits) };
  }

  @Mutation(() => PassbackRetryPayload, doc("Sends again, now, the grades that have not reached the LMS."))
  async passbackRetry(
    @Ctx() ctx: Context,
    @Arg("input", () => PassbackRetryInput) { activityId, studentId, overwrite }: PassbackRetryInput,
  ): Promise<PassbackRetryPayload> {
    const which = { studentId: optionalId("Student", studentId, "studentId"), overwrite };
    return { queued: await retryPassback(ctx, localId("Activity", activityId, "activityId"), which) };
  }
}

@Resolver(() => AttemptType)
export class SubmissionResolver {
  @FieldResolver(
    () => SubmissionType,
    optional("When it was submitted, with its receipt; null unless it is at an activity."),
  )
  submission(@Root() attempt: Attempt, @Ctx() ctx: Context): Promise<ReceiptedAttempt | null> {
    return one(ctx, attemptsAtActivities, attempt.id);
  }
}
