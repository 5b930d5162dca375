import { Args, Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import type { Course, Job } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { courses } from "../services/courses.js";
import { listJobs } from "../services/jobs.js";
import { CourseType } from "./course.js";
import { JobConnection, JobListArgs, JobType } from "./job.js";
import { type Connection, connection } from "./support/connection.js";
import { doc } from "./support/describe.js";
import { one } from "./support/loaders.js";

@Resolver(() => JobType)
export class JobListResolver {
  @Query(() => JobConnection, doc("The jobs of all the courses that you reach, newest first."))
  jobs(@Ctx() ctx: Context, @Args(() => JobListArgs) args: JobListArgs): Connection<Job> {
    return connection(ctx, "Query.jobs", 0, args, () => listJobs(ctx, args, "all"));
  }

  @FieldResolver(() => CourseType, doc("Its course."))
  course(@Root() job: Job, @Ctx() ctx: Context): Promise<Course | null> {
    return one(ctx, courses, job.courseId);
  }
}
