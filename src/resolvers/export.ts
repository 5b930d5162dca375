import { Arg, Ctx, Field, GraphQLISODateTime, ID, InputType, ObjectType, Query, Resolver, Root } from "type-graphql";
import type { Notice } from "../domain/errors.js";
import type { ExportFormat } from "../formats/export-formats.js";
import type { Context } from "../services/context.js";
import { createExportLink, type ExportLink } from "../services/export-links.js";
import { buildExport, type ExportRequest, MAX_CHOSEN } from "../services/exports.js";
import { NoticeType } from "./notice.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, optionalId } from "./support/ids.js";
import { CourseIdInput } from "./support/payload.js";

type Export = ExportLink & { request: ExportRequest };

const ExportFormatEnum = describeEnum<ExportFormat>("ExportFormat", "A kind of file to download.", {
  CSV: "Results: a row for each question.",
  XLSX: "Results as a workbook. It also lists students' abilities, for a caller who may see students.",
  HTML: "Results as one self-contained page with charts. It names no student.",
  MOODLE_XML: "Questions for Moodle's question bank, with the difficulty in their tags.",
  CANVAS_QTI: "Questions as a QTI 1.2 zip for Canvas, with the difficulty in their titles.",
});

@InputType(doc("What to export. With neither `quizId` nor `questionIds`, it is every question in the course."))
class ExportInput extends CourseIdInput {
  @Field(() => ExportFormatEnum, doc("The kind of file."))
  format!: ExportFormat;

  @Field(() => ID, optional("A quiz of the course: its questions in order, at its marks."))
  quizId?: string | null;

  @Field(() => [ID], optional(`At most ${MAX_CHOSEN} questions in order, such as an assembled test.`))
  questionIds?: string[] | null;

  @Field(() => String, optional("The title of the report or test. By default, the quiz's or the course's name."))
  name?: string | null;
}

@ObjectType("Export", doc("A file that is ready to download."))
class ExportType {
  @Field(
    () => String,
    doc("A signed link that needs no token, so share it with nobody. It gives the course as it then is."),
  )
  url!: string;

  @Field(() => String, doc("The name that the download has."))
  fileName!: string;

  @Field(() => String, doc("Its media type."))
  mediaType!: string;

  @Field(() => GraphQLISODateTime, doc("When the link stops working: after ten minutes."))
  expiresAt!: Date;

  @Field(() => [NoticeType], doc("What the format cannot hold, such as partial credit in Canvas."))
  async warnings(@Root() { request }: Export, @Ctx() ctx: Context): Promise<Notice[]> {
    const ofQuestions = request.format === "MOODLE_XML" || request.format === "CANVAS_QTI";
    return ofQuestions ? (await buildExport(ctx, request)).warnings : [];
  }
}

@Resolver()
export class ExportResolver {
  @Query(() => ExportType, doc("A link to results or questions as a file. It stores nothing."))
  async export(@Ctx() ctx: Context, @Arg("input", () => ExportInput) input: ExportInput): Promise<Export> {
    const request = {
      courseId: localId("Course", input.courseId, "courseId"),
      format: input.format,
      quizId: optionalId("Quiz", input.quizId, "quizId"),
      questionIds: input.questionIds?.map((id) => localId("Question", id, "questionIds")) ?? null,
      name: input.name ?? null,
    };
    return { ...(await createExportLink(ctx, request)), request };
  }
}
