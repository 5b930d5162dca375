import {
  Arg,
  Args,
  ArgsType,
  Ctx,
  Field,
  FieldResolver,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { QuestionType as QuestionKind } from "../domain/question.js";
import type { Course, QuestionVersion } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { courses } from "../services/courses.js";
import {
  createQuestion,
  type CurrentQuestion,
  deleteQuestion,
  listQuestions,
  questions,
  type QuestionSort,
  questionVersions,
  updateQuestion,
} from "../services/questions.js";
import { CourseType } from "./course.js";
import { QuestionTypeEnum } from "./enums.js";
import { QuestionContentType } from "./question-content.js";
import { QuestionCreateInput, QuestionUpdateInput } from "./question-input.js";
import { bankConnection } from "./support/bank.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId, Node, optionalId } from "./support/ids.js";
import { byGlobalId, one } from "./support/loaders.js";
import { DeleteInput, DeletePayload, payloadType } from "./support/payload.js";

@ObjectType("QuestionVersion", { implements: [Node, QuestionContentType], description: "A question as it once was." })
export class QuestionVersionType {
  @Field(() => Int, doc("From 1."))
  number!: number;

  @Field(() => GraphQLISODateTime, doc("When it was stored."))
  createdAt!: Date;
}
const QuestionVersionConnection = connectionType("QuestionVersion", () => QuestionVersionType);

@ObjectType("Question", {
  implements: [Node, QuestionContentType],
  description: "A question as it now is. It keeps its id through every edit.",
})
export class QuestionType {
  @Field(() => String, optional("The id that its file gave it."))
  sourceId!: string | null;

  @Field(() => Int, doc("The number of its current version, from 1."))
  version!: number;

  @Field(() => Boolean, doc("Whether it is only a column of marks, until a later file says what was asked."))
  placeholder!: boolean;

  @Field(() => Boolean, doc("Whether it is left out of students' abilities and of other questions' estimates."))
  excluded!: boolean;

  @Field(() => GraphQLISODateTime, doc("When it was first stored."))
  createdAt!: Date;

  @Field(() => CourseType, doc("Its course."))
  course(@Root() question: CurrentQuestion, @Ctx() ctx: Context): Promise<Course | null> {
    return one(ctx, courses, question.courseId);
  }

  @Field(() => QuestionVersionConnection, doc("Its versions, newest first."))
  versions(
    @Root() question: CurrentQuestion,
    @Ctx() ctx: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Connection<QuestionVersion> {
    return connection(ctx, "Question.versions", question.id, args, () => ({
      rows: questionVersions(ctx).andWhere(`it."questionId" = parent.id`),
      descending: true,
    }));
  }
}
const QuestionConnection = connectionType("Question", () => QuestionType);
export const QuestionPayload = payloadType("Question", "question", () => QuestionType);

const QuestionSortEnum = describeEnum<QuestionSort>("QuestionSort", "An order of questions.", {
  CREATED: "As they were imported or written.",
  NAME: "By name, or by text where there is no name.",
  LOGIT: "By difficulty in logits.",
  ERROR_RATE: "By the share of the marks expected to be lost.",
  RESPONSES: "By the number of responses used.",
});

@InputType(doc("Conditions that a question must all meet."))
class QuestionFilter {
  @Field(() => String, optional("Its name, text or a keyword holds this, in any letter case."))
  search?: string | null;

  @Field(() => [QuestionTypeEnum], optional("It has one of these types."))
  types?: QuestionKind[] | null;

  @Field(() => [Int], optional("It has one of these levels, from 1 to 5."))
  levels?: number[] | null;

  @Field(() => String, optional("It is in this chapter."))
  chapter?: string | null;

  @Field(() => Boolean, optional("Whether it has a flag."))
  flagged?: boolean | null;

  @Field(() => Boolean, optional("Whether its difficulty comes from marked responses."))
  measured?: boolean | null;

  @Field(() => ID, optional("It is in this quiz."))
  quizId?: string | null;
}

@ArgsType()
class QuestionListArgs extends PageArgs {
  @Field(() => QuestionFilter, optional("Which questions to list."))
  filter?: QuestionFilter | null;

  @Field(() => QuestionSortEnum, {
    description: "Their order. Those with no estimate come last.",
    defaultValue: "CREATED",
  })
  sort!: QuestionSort;

  @Field(() => Boolean, { description: "Whether to reverse that order.", defaultValue: false })
  descending!: boolean;
}

@Resolver(() => CourseType)
export class QuestionResolver {
  @FieldResolver(() => QuestionConnection, doc("Its question bank."))
  questions(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Args(() => QuestionListArgs) args: QuestionListArgs,
  ): Connection<CurrentQuestion> {
    const filter = { ...args.filter, quizId: optionalId("Quiz", args.filter?.quizId, "filter.quizId") };
    return bankConnection(ctx, course, args, () => listQuestions(ctx, filter, args.sort, args.descending));
  }

  @Query(() => QuestionType, optional("One question; null if you reach none with this id."))
  question(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<CurrentQuestion | null> {
    return byGlobalId(ctx, questions, "Question", id);
  }

  @Mutation(() => QuestionPayload, doc("Adds a question to a course's bank, with a first estimate of its difficulty."))
  async questionCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => QuestionCreateInput) { courseId, ...draft }: QuestionCreateInput,
  ): Promise<{ question: CurrentQuestion }> {
    return { question: await createQuestion(ctx, localId("Course", courseId, "courseId"), draft) };
  }

  @Mutation(() => QuestionPayload, doc("Saves a new version. Responses keep their version and their marks."))
  async questionUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => QuestionUpdateInput) { id, expectedVersion, ...draft }: QuestionUpdateInput,
  ): Promise<{ question: CurrentQuestion }> {
    return { question: await updateQuestion(ctx, localId("Question", id), draft, expectedVersion ?? null) };
  }

  @Mutation(() => DeletePayload, doc("Deletes a question with all its versions, and takes it out of its quizzes."))
  async questionDelete(
    @Ctx() ctx: Context,
    @Arg("input", () => DeleteInput) { id, withResponses }: DeleteInput,
  ): Promise<DeletePayload> {
    await deleteQuestion(ctx, localId("Question", id), withResponses);
    return { deletedId: id };
  }
}
