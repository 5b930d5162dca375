import { Arg, Ctx, Field, ID, InputType, Mutation, Resolver } from "type-graphql";
import type { Section } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { createSection, deleteSection, updateSection } from "../services/sections.js";
import { SectionType } from "./student.js";
import { doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { CourseIdInput, DeletePayload, IdInput, payloadType } from "./support/payload.js";

const SectionPayload = payloadType("Section", "section", () => SectionType);

@InputType(doc("A new section."))
class SectionCreateInput extends CourseIdInput {
  @Field(() => String, doc("Its name, which no other section of the course has."))
  name!: string;

  @Field(() => [ID], optional("Its students. A student may be in several sections."))
  studentIds?: string[] | null;
}

@InputType(doc("Changes to a section."))
class SectionUpdateInput extends IdInput {
  @Field(() => String, optional("A new name."))
  name?: string | null;

  @Field(() => [ID], optional("Students to put in it."))
  addStudentIds?: string[] | null;

  @Field(() => [ID], optional("Students to take out of it."))
  removeStudentIds?: string[] | null;
}

const studentIds = (ids: string[] | null | undefined, field: string): number[] =>
  (ids ?? []).map((id) => localId("Student", id, field));

@Resolver()
export class SectionResolver {
  @Mutation(() => SectionPayload, doc("Makes a group of students. Each question is then checked for fairness to it."))
  async sectionCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => SectionCreateInput) input: SectionCreateInput,
  ): Promise<{ section: Section }> {
    const courseId = localId("Course", input.courseId, "courseId");
    return { section: await createSection(ctx, courseId, input.name, studentIds(input.studentIds, "studentIds")) };
  }

  @Mutation(() => SectionPayload, doc("Renames a section, or changes who is in it."))
  async sectionUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => SectionUpdateInput) input: SectionUpdateInput,
  ): Promise<{ section: Section }> {
    return {
      section: await updateSection(ctx, localId("Section", input.id), {
        name: input.name,
        addStudentIds: studentIds(input.addStudentIds, "addStudentIds"),
        removeStudentIds: studentIds(input.removeStudentIds, "removeStudentIds"),
      }),
    };
  }

  @Mutation(() => DeletePayload, doc("Deletes a section. Its students stay in the course."))
  async sectionDelete(@Ctx() ctx: Context, @Arg("input", () => IdInput) { id }: IdInput): Promise<DeletePayload> {
    await deleteSection(ctx, localId("Section", id));
    return { deletedId: id };
  }
}
