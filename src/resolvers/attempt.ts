import {
  Args,
  ArgsType,
  Ctx,
  Field,
  FieldResolver,
  GraphQLISODateTime,
  Int,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { Attempt, Quiz, Student } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { quizzes } from "../services/quizzes.js";
import { listAttempts, students } from "../services/students.js";
import { QuizType } from "./quiz.js";
import { StudentType } from "./student.js";
import { type Connection, connection, connectionType, PageArgs } from "./support/connection.js";
import { doc, optional } from "./support/describe.js";
import { Node } from "./support/ids.js";
import { one } from "./support/loaders.js";

@ObjectType("Attempt", { implements: Node, description: "One student's go at a quiz." })
export class AttemptType {
  @Field(() => Int, doc("From 1, in order of time, for this student and quiz."))
  number!: number;

  @Field(() => Boolean, doc("Whether it was submitted. Only finished attempts enter statistics."))
  finished!: boolean;

  @Field(() => GraphQLISODateTime, optional("When it began."))
  startedAt!: Date | null;

  @Field(() => Boolean, doc("Whether `startedAt` is a wall-clock time of unknown zone, given as if it were UTC."))
  zoneless!: boolean;

  @Field(() => QuizType, doc("The quiz."))
  quiz(@Root() attempt: Attempt, @Ctx() ctx: Context): Promise<Quiz | null> {
    return one(ctx, quizzes, attempt.quizId);
  }

  @Field(() => StudentType, doc("The student."))
  student(@Root() attempt: Attempt, @Ctx() ctx: Context): Promise<Student | null> {
    return one(ctx, students, attempt.studentId);
  }
}
const AttemptConnection = connectionType("Attempt", () => AttemptType);

@ArgsType()
class AttemptListArgs extends PageArgs {
  @Field(() => Boolean, optional("Only the finished, or only the unfinished."))
  finished?: boolean | null;
}

@Resolver(() => QuizType)
export class QuizAttemptResolver {
  @FieldResolver(() => AttemptConnection, doc("The attempts at it. Needs `STUDENTS_READ`."))
  attempts(
    @Root() quiz: Quiz,
    @Ctx() ctx: Context,
    @Args(() => AttemptListArgs) args: AttemptListArgs,
  ): Connection<Attempt> {
    return connection(ctx, "Quiz.attempts", quiz.id, args, () => listAttempts(ctx, "quizId", args.finished));
  }
}

@Resolver(() => StudentType)
export class StudentAttemptResolver {
  @FieldResolver(() => AttemptConnection, doc("Their attempts."))
  attempts(
    @Root() student: Student,
    @Ctx() ctx: Context,
    @Args(() => AttemptListArgs) args: AttemptListArgs,
  ): Connection<Attempt> {
    return connection(ctx, "Student.attempts", student.id, args, () => listAttempts(ctx, "studentId", args.finished));
  }
}
