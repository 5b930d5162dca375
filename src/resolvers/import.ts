import {
  Arg,
  Args,
  Ctx,
  Field,
  FieldResolver,
  GraphQLISODateTime,
  ID,
  InputType,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Notice } from "../domain/errors.js";
import type { ImportSummary } from "../domain/import.js";
import type { Course, ImportStatus, Job } from "../entities/index.js";
import type { Context } from "../services/context.js";
import {
  cancelImport,
  confirmImport,
  createImport,
  imports,
  type ImportView,
  listImports,
  undoImport,
} from "../services/imports.js";
import { jobs } from "../services/jobs.js";
import { CourseType } from "./course.js";
import { ImportSummaryType } from "./import-summary.js";
import { JobType } from "./job.js";
import { NoticeType } from "./notice.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, Node, optionalId } from "./support/ids.js";
import { byGlobalId, one } from "./support/loaders.js";
import { CourseIdInput, IdInput, payloadType } from "./support/payload.js";

const ImportStatusEnum = describeEnum<ImportStatus>("ImportStatus", "How far an import is.", {
  READING: "Its job is making the preview.",
  READY: "`summary` is the preview. Nothing is stored until `importCommit`.",
  COMMITTING: "Its job is storing it, all or nothing.",
  COMMITTED: "It is stored, and its files are deleted.",
  FAILED: "Nothing was stored; `error` says why.",
  CANCELLED: "It was cancelled, or left for six hours, and its files are deleted.",
  UNDONE: "It was stored and then taken back.",
});

@ObjectType("Import", { implements: Node, description: "Files on their way into a course, or the record of that." })
class ImportType {
  @Field(() => ImportStatusEnum, doc("How far it is."))
  status!: ImportStatus;

  @Field(() => [String], doc("The names of its files."))
  fileNames!: string[];

  @Field(
    () => ImportSummaryType,
    optional("The preview or, once committed, what it did. Null until the files are read."),
  )
  summary!: ImportSummary | null;

  @Field(() => NoticeType, optional("Why it failed: the file, the place and the cause."))
  error!: Notice | null;

  @Field(() => GraphQLISODateTime, doc("When it was started."))
  createdAt!: Date;

  @Field(() => GraphQLISODateTime, optional("When it was stored."))
  committedAt!: Date | null;

  @Field(() => JobType, optional("Its latest job, whose progress can be followed."))
  job(@Root() row: ImportView, @Ctx() ctx: Context): Promise<Job | null> {
    return one(ctx, jobs, row.jobId);
  }
}
const ImportConnection = connectionType("Import", () => ImportType);
const ImportPayload = payloadType("Import", "import", () => ImportType);
type Outcome = Promise<{ import: ImportView }>;

@InputType(doc("Files to import, in any order and any mix."))
class ImportCreateInput extends CourseIdInput {
  @Field(() => [ID], doc("The ids that `POST /files` gave."))
  uploadIds!: string[];

  @Field(() => ID, optional("The quiz that the files belong to. Needed only after a `QUIZ_KEPT_APART` warning."))
  quizId?: string | null;

  @Field(() => Boolean, { description: "Stores the files without stopping at the preview.", defaultValue: false })
  commit!: boolean;
}

@InputType(doc("Names an import to take back."))
class ImportUndoInput extends IdInput {
  @Field(() => Boolean, {
    description: "Confirms that marks given here to its answers go with it.",
    defaultValue: false,
  })
  discardMarks!: boolean;
}

@Resolver(() => CourseType)
export class ImportResolver {
  @FieldResolver(() => ImportConnection, doc("Its imports, newest first."))
  imports(@Root() course: Course, @Ctx() ctx: Context, @Args(() => PageArgs) args: PageArgs): Connection<ImportView> {
    return connection(ctx, "Course.imports", course.id, args, () => listImports(ctx));
  }

  @Query(() => ImportType, optional("One import; null if you reach none with this id."))
  import(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<ImportView | null> {
    return byGlobalId(ctx, imports, "Import", id);
  }

  @Mutation(() => ImportPayload, doc("Starts a job that reads uploaded files and previews what they would change."))
  async importCreate(@Ctx() ctx: Context, @Arg("input", () => ImportCreateInput) input: ImportCreateInput): Outcome {
    return {
      import: await createImport(ctx, localId("Course", input.courseId, "courseId"), {
        uploadIds: input.uploadIds.map((id) => localId("Upload", id, "uploadIds")),
        quizId: optionalId("Quiz", input.quizId, "quizId"),
        commit: input.commit,
      }),
    };
  }

  @Mutation(() => ImportPayload, doc("Starts a job that stores a previewed import. A calibration follows it."))
  async importCommit(@Ctx() ctx: Context, @Arg("input", () => IdInput) { id }: IdInput): Outcome {
    return { import: await confirmImport(ctx, localId("Import", id)) };
  }

  @Mutation(() => ImportPayload, doc("Drops an import that is not committed, and deletes its files."))
  async importCancel(@Ctx() ctx: Context, @Arg("input", () => IdInput) { id }: IdInput): Outcome {
    return { import: await cancelImport(ctx, localId("Import", id)) };
  }

  @Mutation(() => ImportPayload, doc("Takes a committed import back, unless a later one builds on it."))
  async importUndo(@Ctx() ctx: Context, @Arg("input", () => ImportUndoInput) input: ImportUndoInput): Outcome {
    return { import: await undoImport(ctx, localId("Import", input.id), input.discardMarks) };
  }
}
