import { Args, ArgsType, Ctx, Field, GraphQLISODateTime, ID, ObjectType, Query, Resolver, Root } from "type-graphql";
import type { AccessAction, StudentDataKind } from "../domain/privacy.js";
import type { Course } from "../entities/index.js";
import { type AccessView, listAccess } from "../services/access-log.js";
import type { Context } from "../services/context.js";
import { courses } from "../services/courses.js";
import { CourseType } from "./course.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { globalId, optionalId } from "./support/ids.js";
import { one } from "./support/loaders.js";

const ActionEnum = describeEnum<AccessAction>("AccessAction", "What was done with students' data.", {
  VIEWED: "It was read through the API or a page. One entry stands for a caller's like views in ten minutes.",
  EXPORTED: "It was downloaded as a file.",
  ERASED: "Students were erased.",
});
const DataEnum = describeEnum<StudentDataKind>("StudentDataKind", "A kind of students' data.", {
  STUDENTS: "Who they are: names and ids.",
  ANSWERS: "Attempts, answers and marks.",
  RESULTS: "Totals and abilities.",
  EVERYTHING: "All that is stored about them.",
});
const ActorEnum = describeEnum("AccessActor", "Who reached students' data.", {
  ADMIN: "The installation's admin.",
  INSTRUCTOR: "An instructor of the course.",
  ASSISTANT: "An assistant of the course.",
  JOB: "The server itself, enforcing the retention time.",
});

@ObjectType("AccessEntry", doc("Someone viewed, exported or erased students' data."))
class AccessEntryType {
  @Field(() => GraphQLISODateTime, doc("When."))
  createdAt!: Date;

  @Field(() => ActionEnum, doc("What they did."))
  action!: AccessAction;

  @Field(() => DataEnum, doc("With what."))
  data!: StudentDataKind;

  @Field(() => ActorEnum, doc("In what role."))
  role!: string;

  @Field(() => String, optional("The person's name, where names are kept, or the API token's."))
  name!: string | null;

  @Field(() => String, optional("The person's id in the LMS's launches."))
  subject!: string | null;

  @Field(() => ID, {
    name: "studentId",
    ...optional("The one student whose data was exported, until they are erased."),
  })
  exported(@Root() { studentId }: AccessView): string | null {
    return studentId === null ? null : globalId("Student", studentId);
  }

  @Field(() => CourseType, optional("Null where the admin asked for something that does not exist."))
  course(@Root() { courseId }: AccessView, @Ctx() ctx: Context): Promise<Course | null> {
    return one(ctx, courses, courseId);
  }
}
const AccessEntryConnection = connectionType("AccessEntry", () => AccessEntryType);

@ArgsType()
class AccessLogArgs extends PageArgs {
  @Field(() => ID, optional("Only this course's."))
  courseId?: string | null;

  @Field(() => ActionEnum, optional("Only those of this action."))
  action?: AccessAction | null;
}

@Resolver()
export class AccessLogResolver {
  @Query(
    () => AccessEntryConnection,
    doc("Who reached students' data in your courses, newest first. Needs `COURSE_MANAGE`."),
  )
  accessLog(@Ctx() ctx: Context, @Args(() => AccessLogArgs) args: AccessLogArgs): Connection<AccessView> {
    const courseId = optionalId("Course", args.courseId, "courseId");
    return connection(ctx, "Query.accessLog", 0, args, () => listAccess(ctx, { courseId, action: args.action }));
  }
}
