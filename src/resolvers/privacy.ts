import { Arg, Ctx, Field, GraphQLISODateTime, ID, Mutation, ObjectType, Query, Resolver } from "type-graphql";
import type { Context } from "../services/context.js";
import { createCourseDataLink, createStudentDataLink } from "../services/data-export.js";
import { eraseStudent } from "../services/erasure.js";
import { doc } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { DeletePayload, IdInput } from "./support/payload.js";

@ObjectType(doc("Stored records, as a JSON file to download."))
class DataExport {
  @Field(() => String, doc("A signed link that needs no token, so share it with nobody."))
  url!: string;

  @Field(() => String, doc("The name that the download has."))
  fileName!: string;

  @Field(() => GraphQLISODateTime, doc("When the link stops working."))
  expiresAt!: Date;
}

@Resolver()
export class PrivacyResolver {
  @Query(() => DataExport, doc("All that is stored about one student. Needs `COURSE_MANAGE`."))
  studentData(@Ctx() ctx: Context, @Arg("studentId", () => ID) studentId: string): Promise<DataExport> {
    return createStudentDataLink(ctx, localId("Student", studentId, "studentId"));
  }

  @Query(() => DataExport, doc("All that is stored about one course. Needs `COURSE_MANAGE`."))
  courseData(@Ctx() ctx: Context, @Arg("courseId", () => ID) courseId: string): Promise<DataExport> {
    return createCourseDataLink(ctx, localId("Course", courseId, "courseId"));
  }

  @Mutation(
    () => DeletePayload,
    doc("Deletes a student with their answers and marks, for good. Later imports leave them out."),
  )
  async studentErase(@Ctx() ctx: Context, @Arg("input", () => IdInput) { id }: IdInput): Promise<DeletePayload> {
    await eraseStudent(ctx, localId("Student", id));
    return { deletedId: id };
  }
}
