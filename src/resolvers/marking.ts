import { Arg, Ctx, Field, Float, ID, InputType, Int, Mutation, ObjectType, Query, Resolver, Root } from "type-graphql";
import type { TaskKind } from "../analysis/marking/loop.js";
import type { Notice } from "../domain/errors.js";
import type { Job, Response } from "../entities/index.js";
import type { Context } from "../services/context.js";
import { exportGradebook } from "../services/marking/gradebook.js";
import { startMarking } from "../services/marking/graders.js";
import { loadMarking, type Marking, type Suggested } from "../services/marking/state.js";
import { nextTask, submitTask, type HandedTask } from "../services/marking/tasks.js";
import { quizzes } from "../services/quizzes.js";
import { responses } from "../services/responses.js";
import { JobPayload } from "./job.js";
import { GradeSuggestionType } from "./marking-suggestion.js";
import { MarkingType } from "./marking-types.js";
import { NoticeType } from "./notice.js";
import { ResponseType } from "./response.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { globalId, localId, optionalId, responseKey } from "./support/ids.js";
import { byGlobalId, ofResponse } from "./support/loaders.js";
import { Payload, payloadType } from "./support/payload.js";

const TaskKindEnum = describeEnum<TaskKind>("MarkingTaskKind", "Why an answer is to be marked.", {
  MARK: "The grader is least sure of it.",
  SPOT_CHECK: "It was drawn at random, to measure the grader.",
});

@ObjectType("MarkingTask", doc("An answer to mark. For ten minutes, no other marker is handed it or its like."))
class MarkingTaskType {
  @Field(() => ID, doc("Pass it to `markingSubmit`."))
  taskId(@Root() { id }: HandedTask): string {
    return globalId("MarkingTask", id);
  }

  @Field(() => TaskKindEnum, doc("Why this one."))
  kind!: TaskKind;

  @Field(() => ResponseType, doc("The response."))
  async response(@Root() task: HandedTask, @Ctx() ctx: Context): Promise<Response> {
    return (await ofResponse(ctx, responses, task))[0];
  }

  @Field(() => GradeSuggestionType, optional("Null in a spot check, where seeing it would sway the marker."))
  suggestion(@Root() { kind, lead }: HandedTask): Suggested | null {
    return kind === "MARK" ? lead : null;
  }

  @Field(() => Int, doc("How many other responses are the very same answer. They get the same mark."))
  copyCount(@Root() { copies }: HandedTask): number {
    return copies.length;
  }

  @Field(() => [ResponseType], {
    name: "alike",
    description: "Responses in nearly the same words, which may be given the same mark.",
  })
  async alikeResponses(@Root() { alike, questionId }: HandedTask, @Ctx() ctx: Context): Promise<Response[]> {
    const found = await Promise.all(alike.map((attemptId) => ofResponse(ctx, responses, { attemptId, questionId })));
    return found.flat().filter(({ score }) => score === null);
  }
}

export const MarkingPayload = payloadType("Marking", "marking", () => MarkingType);

@ObjectType(doc("The outcome of asking for an answer to mark."))
class MarkingNextPayload extends Payload {
  @Field(
    () => MarkingTaskType,
    optional("Null when every answer is marked, skipped by you, or held by another marker."),
  )
  task!: HandedTask | null;

  @Field(() => MarkingType, optional("The marking as it now is."))
  marking!: Marking;
}

@ObjectType(doc("A file of totals for the LMS's gradebook."))
class GradebookExportPayload extends Payload {
  @Field(() => String, optional("The file's content. Save it as UTF-8, with the extension `.csv`."))
  csv!: string;

  @Field(() => Int, optional("How many students it holds."))
  students!: number;

  @Field(() => String, optional("How to import it."))
  instructions!: string;

  @Field(() => [NoticeType], optional("Who is left out, and why."))
  warnings!: Notice[];
}

@InputType(doc("Names a quiz to mark."))
class MarkingInput {
  @Field(() => ID, doc("The quiz."))
  quizId!: string;
}

@InputType(doc("What kind of answer to be handed."))
class MarkingNextInput extends MarkingInput {
  @Field(() => ID, optional("Only from this question."))
  questionId?: string | null;

  @Field(() => TaskKindEnum, optional("By default, what the advice says; once it says to stop, more spot checks."))
  kind?: TaskKind | null;

  @Field(() => Boolean, { description: "Leaves the answer that you hold to other markers.", defaultValue: false })
  skip!: boolean;
}

@InputType(doc("One mark for a task's answer, its copies, and any of its like answers."))
class MarkingSubmitInput {
  @Field(() => ID, doc("The task."))
  taskId!: string;

  @Field(() => Float, doc("From 0 to the response's `maxScore`."))
  score!: number;

  @Field(() => String, optional("A comment for each of these students. It is kept for reuse."))
  feedback?: string | null;

  @Field(() => [ID], optional("Those of the task's `alike` responses that deserve the same."))
  alikeIds?: string[] | null;
}

@InputType(doc("A quiz whose totals to export."))
class GradebookExportInput extends MarkingInput {
  @Field(
    () => Float,
    optional("The quiz's maximum in the gradebook, where that is not the sum of its questions' marks."),
  )
  outOf?: number | null;

  @Field(
    () => ID,
    optional("An upload of the quiz's responses or grades, from which email addresses are read and not kept."),
  )
  rosterUploadId?: string | null;
}

const quizIdOf = (input: MarkingInput): number => localId("Quiz", input.quizId, "quizId");

@Resolver()
export class MarkingResolver {
  @Query(
    () => MarkingType,
    optional("A quiz's marking; null if you reach no quiz with this id. Needs `STUDENTS_READ`."),
  )
  async marking(@Ctx() ctx: Context, @Arg("quizId", () => ID) quizId: string): Promise<Marking | null> {
    const quiz = await byGlobalId(ctx, quizzes, "Quiz", quizId);
    return quiz && loadMarking(ctx, quiz.id);
  }

  @Mutation(
    () => JobPayload,
    doc("Has the language models read a quiz's free-text answers. Marking can begin at once."),
  )
  async markingStart(
    @Ctx() ctx: Context,
    @Arg("input", () => MarkingInput) input: MarkingInput,
  ): Promise<{ job: Job }> {
    return { job: await startMarking(ctx, quizIdOf(input)) };
  }

  @Mutation(
    () => MarkingNextPayload,
    doc("Hands you the most useful answer to mark; the same one until you mark or skip it."),
  )
  markingNext(
    @Ctx() ctx: Context,
    @Arg("input", () => MarkingNextInput) input: MarkingNextInput,
  ): Promise<MarkingNextPayload> {
    const questionId = optionalId("Question", input.questionId, "questionId");
    return nextTask(ctx, quizIdOf(input), { questionId, kind: input.kind ?? null, skip: input.skip });
  }

  @Mutation(() => MarkingPayload, doc("Marks a task's answer. The grader learns from it at once."))
  async markingSubmit(
    @Ctx() ctx: Context,
    @Arg("input", () => MarkingSubmitInput) { taskId, alikeIds, ...mark }: MarkingSubmitInput,
  ): Promise<{ marking: Marking }> {
    const alike = (alikeIds ?? []).map((id) => responseKey(id, "alikeIds"));
    const quizId = await submitTask(ctx, localId("MarkingTask", taskId, "taskId"), mark, alike);
    return { marking: await loadMarking(ctx, quizId) };
  }

  @Mutation(
    () => GradebookExportPayload,
    doc("Each fully marked student's best total, as a file that the LMS imports."),
  )
  gradebookExport(
    @Ctx() ctx: Context,
    @Arg("input", () => GradebookExportInput) input: GradebookExportInput,
  ): Promise<GradebookExportPayload> {
    const rosterId = optionalId("Upload", input.rosterUploadId, "rosterUploadId");
    return exportGradebook(ctx, quizIdOf(input), input.outOf ?? null, rosterId);
  }
}
