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
  ObjectType,
  Query,
  Resolver,
  Root,
  Subscription,
} from "type-graphql";
import type { Notice } from "../domain/errors.js";
import type { Course, Job, JobKind, JobStatus } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { jobs, listJobs, watchJob } from "../services/jobs.js";
import { CourseType } from "./course.js";
import { NoticeType } from "./notice.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, Node } from "./support/ids.js";
import { byGlobalId } from "./support/loaders.js";
import { payloadType } from "./support/payload.js";

const JobKindEnum = describeEnum<JobKind>("JobKind", "What a job does.", {
  GRADING: "Has the language models read a quiz's free-text answers, for better suggested marks.",
  CALIBRATION: "Estimates the difficulty of all of a course's questions.",
  PASSBACK: "Sends students' grades to the LMS.",
  ROSTER: "Reads the course's students and sections from the LMS.",
  CANVAS_SYNC: "Writes marks to Canvas's quizzes, and brings in their questions and answers.",
  TRAINING: "Trains the course's difficulty model.",
  IMPORT: "Reads uploaded files, and previews or stores them.",
});

const JobStatusEnum = describeEnum<JobStatus>("JobStatus", "How far a job is.", {
  QUEUED: "It has not started.",
  RUNNING: "It is under way, or waits to be tried again.",
  SUCCEEDED: "It is done.",
  FAILED: "It has stopped for good; `error` says why.",
});

@ObjectType("Job", { implements: Node, description: "Long work that runs in the background and survives a restart." })
export class JobType {
  @Field(() => JobKindEnum, doc("What it does."))
  kind!: JobKind;

  @Field(() => JobStatusEnum, doc("How far it is."))
  status!: JobStatus;

  @Field(() => Float, doc("The share done, from 0 to 1."))
  progress!: number;

  @Field(() => String, optional("What it is doing now."))
  step!: string | null;

  @Field(() => NoticeType, optional("Why it failed."))
  error!: Notice | null;

  @Field(() => GraphQLISODateTime, doc("When it was queued."))
  createdAt!: Date;

  @Field(() => GraphQLISODateTime, optional("When it ended."))
  finishedAt!: Date | null;
}
export const JobConnection = connectionType("Job", () => JobType);
export const JobPayload = payloadType("Job", "job", () => JobType);

@ArgsType()
export class JobListArgs extends PageArgs {
  @Field(() => [JobStatusEnum], optional("Only those with one of these statuses."))
  statuses?: JobStatus[] | null;

  @Field(() => JobKindEnum, optional("Only those of this kind."))
  kind?: JobKind | null;
}

@Resolver(() => CourseType)
export class JobResolver {
  @FieldResolver(() => JobConnection, doc("Its jobs, newest first."))
  jobs(@Root() course: Course, @Ctx() ctx: Context, @Args(() => JobListArgs) args: JobListArgs): Connection<Job> {
    return connection(ctx, "Course.jobs", course.id, args, () => listJobs(ctx, args));
  }

  @Query(() => JobType, optional("One job; null if you reach none with this id."))
  job(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<Job | null> {
    return byGlobalId(ctx, jobs, "Job", id);
  }

  @Subscription(() => JobType, {
    description: "The job as it is now, then at each change, until it ends.",
    subscribe: ({ context, args }) => watchJob(context as Context, localId("Job", args.id as string)),
  })
  jobProgress(@Root() job: Job, @Arg("id", () => ID) _id: string): Job {
    return job;
  }
}
