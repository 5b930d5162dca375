import {
  Arg,
  Args,
  Ctx,
  Field,
  FieldResolver,
  Float,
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
import type { QuizSource } from "../domain/dataset.js";
import type { Course, Quiz, QuizItem } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { courses } from "../services/courses.js";
import { type CurrentQuestion, questions } from "../services/questions.js";
import { createQuiz, deleteQuiz, listQuizItems, listQuizzes, quizzes, updateQuiz } from "../services/quizzes.js";
import { CourseType } from "./course.js";
import { QuizSourceEnum } from "./enums.js";
import { QuestionType } from "./question.js";
import { type Connection, connection, connectionType, PageArgs, SearchArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { localId, Node } from "./support/ids.js";
import { byGlobalId, one } from "./support/loaders.js";
import { CourseIdInput, DeleteInput, DeletePayload, IdInput, payloadType } from "./support/payload.js";

@ObjectType("QuizItem", doc("A question's place in a quiz."))
class QuizItemType {
  @Field(() => Int, doc("Its position, from 1. The questions of a random slot share one."))
  slot!: number;

  @Field(() => String, doc("The number that students saw."))
  label!: string;

  @Field(() => Float, doc("The marks that it is worth in this quiz."))
  maxScore!: number;

  @Field(() => QuestionType, doc("The question."))
  question(@Root() item: QuizItem, @Ctx() ctx: Context): Promise<CurrentQuestion | null> {
    return one(ctx, questions, item.questionId);
  }
}
const QuizItemConnection = connectionType("QuizItem", () => QuizItemType);

@ObjectType("Quiz", { implements: Node, description: "Questions that students answer together." })
export class QuizType {
  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => QuizSourceEnum, doc("Where it is taken."))
  source!: QuizSource;

  @Field(() => GraphQLISODateTime, doc("When it was first stored."))
  createdAt!: Date;

  @Field(() => CourseType, doc("Its course."))
  course(@Root() quiz: Quiz, @Ctx() ctx: Context): Promise<Course | null> {
    return one(ctx, courses, quiz.courseId);
  }

  @Field(() => QuizItemConnection, doc("Its questions, in order."))
  items(@Root() quiz: Quiz, @Ctx() ctx: Context, @Args(() => PageArgs) args: PageArgs): Connection<QuizItem> {
    return connection(ctx, "Quiz.items", quiz.id, args, () => listQuizItems(ctx));
  }
}
const QuizConnection = connectionType("Quiz", () => QuizType);
export const QuizPayload = payloadType("Quiz", "quiz", () => QuizType);

@InputType(doc("A new quiz."))
class QuizCreateInput extends CourseIdInput {
  @Field(() => String, doc("Its name."))
  name!: string;

  @Field(() => [ID], doc("Its questions, in order."))
  questionIds!: string[];
}

@InputType(doc("Changes to a quiz. A field that is left out stays as it is."))
class QuizUpdateInput extends IdInput {
  @Field(() => String, optional("Its name."))
  name?: string;

  @Field(() => [ID], optional("Its questions, in order. They are fixed once a student has attempted it."))
  questionIds?: string[] | null;
}

const questionId = (id: string): number => localId("Question", id, "questionIds");

@Resolver(() => CourseType)
export class QuizResolver {
  @FieldResolver(() => QuizConnection, doc("Its quizzes, oldest first."))
  quizzes(@Root() course: Course, @Ctx() ctx: Context, @Args(() => SearchArgs) args: SearchArgs): Connection<Quiz> {
    return connection(ctx, "Course.quizzes", course.id, args, () => listQuizzes(ctx, args.search));
  }

  @Query(() => QuizType, optional("One quiz; null if you reach none with this id."))
  quiz(@Ctx() ctx: Context, @Arg("id", () => ID) id: string): Promise<Quiz | null> {
    return byGlobalId(ctx, quizzes, "Quiz", id);
  }

  @Mutation(() => QuizPayload, doc("Makes a quiz from questions in the course's bank."))
  async quizCreate(
    @Ctx() ctx: Context,
    @Arg("input", () => QuizCreateInput) { courseId, name, questionIds }: QuizCreateInput,
  ): Promise<{ quiz: Quiz }> {
    return {
      quiz: await createQuiz(ctx, localId("Course", courseId, "courseId"), {
        name,
        questionIds: questionIds.map(questionId),
      }),
    };
  }

  @Mutation(() => QuizPayload, doc("Renames a quiz or changes its questions."))
  async quizUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => QuizUpdateInput) { id, name, questionIds }: QuizUpdateInput,
  ): Promise<{ quiz: Quiz }> {
    return { quiz: await updateQuiz(ctx, localId("Quiz", id), { name, questionIds: questionIds?.map(questionId) }) };
  }

  @Mutation(() => DeletePayload, doc("Deletes a quiz. Its questions stay in the bank."))
  async quizDelete(
    @Ctx() ctx: Context,
    @Arg("input", () => DeleteInput) { id, withResponses }: DeleteInput,
  ): Promise<DeletePayload> {
    await deleteQuiz(ctx, localId("Quiz", id), withResponses);
    return { deletedId: id };
  }
}
