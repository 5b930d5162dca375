import {
  Arg,
  Args,
  Ctx,
  Field,
  FieldResolver,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { Course } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { createMaterial, deleteMaterial, materials, type MaterialSummary } from "../services/materials.js";
import { CourseType } from "./course.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { doc } from "./support/describe.js";
import { localId, Node } from "./support/ids.js";
import { CourseIdInput, DeletePayload, IdInput, payloadType } from "./support/payload.js";

@ObjectType("Material", { implements: Node, description: "Slides or notes that a course was taught from." })
class MaterialType {
  @Field(() => String, doc("Its file's name."))
  name!: string;

  @Field(() => Int, doc("How many pages or slides it has."))
  pageCount!: number;

  @Field(() => GraphQLISODateTime, doc("When it was stored."))
  createdAt!: Date;
}
const MaterialConnection = connectionType("Material", () => MaterialType);
const MaterialPayload = payloadType("Material", "material", () => MaterialType);

@InputType(doc("New teaching material."))
class MaterialCreateInput extends CourseIdInput {
  @Field(() => ID, doc("From `POST /files`: a PDF, PPTX, DOCX, Markdown or text file."))
  uploadId!: string;
}

@Resolver(() => CourseType)
export class MaterialResolver {
  @FieldResolver(() => MaterialConnection, doc("Its teaching material, oldest first."))
  materials(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<MaterialSummary> {
    return connection(ctx, "Course.materials", course.id, args, () => ({
      rows: materials(ctx).andWhere(`it."courseId" = parent.id`),
    }));
  }

  @Mutation(
    () => MaterialPayload,
    doc("Keeps a file's text, and queues a calibration that looks for each answer in it."),
  )
  async materialCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => MaterialCreateInput) { courseId, uploadId }: MaterialCreateInput,
  ): Promise<{ material: MaterialSummary }> {
    const course = localId("Course", courseId, "courseId");
    return { material: await createMaterial(ctx, course, localId("Upload", uploadId, "uploadId")) };
  }

  @Mutation(() => DeletePayload, doc("Deletes teaching material, and queues a calibration without it."))
  async materialDelete(@Ctx() ctx: Context, @Arg("input", () => IdInput) { id }: IdInput): Promise<DeletePayload> {
    await deleteMaterial(ctx, localId("Material", id));
    return { deletedId: id };
  }
}
