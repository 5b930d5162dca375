import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  GraphQLISODateTime,
  ID,
  InputType,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { LmsProduct } from "../domain/lms.js";
import type { Course, Job } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { replyToDeepLink } from "../services/platforms/deep-linking.js";
import { startRosterSync } from "../services/platforms/roster.js";
import { type LinkedCourse, lmsCourses } from "../services/platforms/sites.js";
import { CourseType } from "./course.js";
import { JobPayload } from "./job.js";
import { LmsProductEnum } from "./platform.js";
import { doc, optional } from "./support/describe.js";
import { localId, optionalId } from "./support/ids.js";
import { one } from "./support/loaders.js";
import { CourseIdInput, Payload } from "./support/payload.js";

@ObjectType("LmsCourse", doc("A course's tie to its LMS."))
class LmsCourseType {
  @Field(() => LmsProductEnum, doc("Which LMS it is."))
  product!: LmsProduct;

  @Field(() => String, doc("The school."))
  siteName!: string;

  @Field(() => Boolean, doc("Whether the LMS offers its roster."))
  hasRoster(@Root() { rosterUrl }: LinkedCourse): boolean {
    return rosterUrl !== null;
  }

  @Field(() => GraphQLISODateTime, optional("When its roster was last read."))
  rosterSyncedAt!: Date | null;
}

@InputType(doc("The answer to an LMS that has asked for content."))
class DeepLinkCreateInput {
  @Field(() => String, doc("The last part of the route on which the Deep Linking launch landed."))
  ticket!: string;

  @Field(() => ID, optional("The activity to add; null to add nothing."))
  activityId?: string | null;
}

@ObjectType(doc("A signed Deep Linking response. It is good for a minute."))
class DeepLinkPayload extends Payload {
  @Field(() => String, optional("Where the browser is to post the form."))
  returnUrl!: string;

  @Field(() => String, optional("The form's one field, `JWT`."))
  jwt!: string;
}

@Resolver(() => CourseType)
export class LmsCourseResolver {
  @FieldResolver(() => LmsCourseType, optional("Its LMS; null for a course that stands alone."))
  lms(@Root() course: Course, @Ctx() ctx: Context): Promise<LinkedCourse | null> {
    return one(ctx, lmsCourses, course.id, "courseId");
  }

  @Mutation(() => JobPayload, doc("Reads the roster from the LMS now. A launch by staff does so too, once an hour."))
  async rosterSync(
    @Ctx() ctx: Context,
    @Arg("input", () => CourseIdInput) { courseId }: CourseIdInput,
  ): Promise<{ job: Job }> {
    return { job: await startRosterSync(ctx, localId("Course", courseId, "courseId")) };
  }

  @Mutation(() => DeepLinkPayload, doc("Signs the message that adds an activity to the LMS's course."))
  deepLinkCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => DeepLinkCreateInput) { ticket, activityId }: DeepLinkCreateInput,
  ): Promise<DeepLinkPayload> {
    return replyToDeepLink(ctx, ticket, optionalId("Activity", activityId, "activityId"));
  }
}
