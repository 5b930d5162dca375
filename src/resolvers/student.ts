import { Args, ArgsType, Ctx, Field, FieldResolver, ID, ObjectType, Resolver, Root } from "type-graphql";
import type { Course, Section } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { listStudents, type SectionedStudent, sections } from "../services/students.js";
import { CourseType } from "./course.js";
import { type Connection, connection, connectionType, PageArgs, SearchArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { Node, optionalId } from "./support/ids.js";
import { one } from "./support/loaders.js";

@ObjectType("Section", { implements: Node, description: "A section or group of a course's students." })
export class SectionType {
  @Field(() => String, doc("Its name."))
  name!: string;
}
const SectionConnection = connectionType("Section", () => SectionType);

@ObjectType("Student", { implements: Node, description: "A student of one course." })
export class StudentType {
  @Field(() => String, optional("Their name, where a source gave one. Two students can share it."))
  name!: string | null;

  @Field(() => String, optional("The id that a file or the school's records gave them."))
  sourceId!: string | null;

  @Field(() => [SectionType], doc("Their sections."))
  sections(@Root() student: SectionedStudent, @Ctx() ctx: Context): Promise<(Section | null)[]> {
    return Promise.all(student.sectionIds.map((id) => one(ctx, sections, id)));
  }
}
const StudentConnection = connectionType("Student", () => StudentType);

@ArgsType()
class StudentListArgs extends SearchArgs {
  @Field(() => ID, optional("Only those in this section."))
  sectionId?: string | null;
}

@Resolver(() => CourseType)
export class StudentResolver {
  @FieldResolver(() => StudentConnection, doc("Its students, by name. Needs `STUDENTS_READ`."))
  students(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Args(() => StudentListArgs) args: StudentListArgs,
  ): Connection<SectionedStudent> {
    const filter = { search: args.search, sectionId: optionalId("Section", args.sectionId, "sectionId") };
    return connection(ctx, "Course.students", course.id, args, () => listStudents(ctx, filter));
  }

  @FieldResolver(() => SectionConnection, doc("Its sections, by name."))
  sections(@Root() course: Course, @Ctx() ctx: Context, @Args(() => PageArgs) args: PageArgs): Connection<Section> {
    return connection(ctx, "Course.sections", course.id, args, () => ({
      rows: sections(ctx).andWhere(`it."courseId" = parent.id`),
      order: ["it.name"],
    }));
  }
}
