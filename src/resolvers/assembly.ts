import { Arg, Ctx, Field, Float, ID, InputType, Int, ObjectType, Query, Resolver } from "type-graphql";
import type { BloomProcess } from "../domain/bloom.js";
import type { Notice } from "../domain/errors.js";
import type { QuestionType as Kind } from "../domain/question.js";
import { assemble, type Assembly, MAX_FORMS, MAX_TEST_LENGTH } from "../services/assembly.js";
import type { Context } from "../services/context.js";
import type { CurrentQuestion } from "../services/questions.js";
import { BloomProcessEnum } from "./bloom-types.js";
import { QuestionTypeEnum } from "./enums.js";
import { NoticeType } from "./notice.js";
import { QuestionType } from "./question.js";
import { doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";

@InputType()
abstract class QuotaInput {
  @Field(() => Int, { description: "The fewest questions in each form.", defaultValue: 0 })
  min!: number;

  @Field(() => Int, optional("The most questions in each form."))
  max?: number | null;
}

@InputType(doc("How many questions come from one chapter."))
class ChapterQuotaInput extends QuotaInput {
  @Field(() => String, doc("The chapter's exact name."))
  chapter!: string;
}

@InputType(doc("How many questions are at one Bloom level."))
class ProcessQuotaInput extends QuotaInput {
  @Field(() => BloomProcessEnum, doc("The level."))
  process!: BloomProcess;
}

@InputType(doc("The test that is wanted."))
class BlueprintInput {
  @Field(() => Int, doc(`Questions in each form, at most ${MAX_TEST_LENGTH}.`))
  length!: number;

  @Field(() => Int, { description: `How many equally hard forms, at most ${MAX_FORMS}.`, defaultValue: 1 })
  forms!: number;

  @Field(() => Float, {
    description: "The share of the marks, from 0 to 1, that students should lose.",
    defaultValue: 0.35,
  })
  errorRate!: number;

  @Field(() => Float, { description: "The standard deviation of the difficulties, in logits.", defaultValue: 1 })
  spread!: number;

  @Field(() => [ChapterQuotaInput], { description: "Limits by chapter.", defaultValue: [] })
  chapters!: ChapterQuotaInput[];

  @Field(() => Boolean, {
    description: "Whether to leave out the chapters that `chapters` does not name.",
    defaultValue: false,
  })
  onlyListedChapters!: boolean;

  @Field(() => [ProcessQuotaInput], { description: "Limits by Bloom level.", defaultValue: [] })
  processes!: ProcessQuotaInput[];

  @Field(() => [QuestionTypeEnum], optional("Only questions of these types."))
  types?: Kind[] | null;

  @Field(() => [ID], { description: "In every form. The forms share no other question.", defaultValue: [] })
  requiredQuestionIds!: string[];

  @Field(() => [ID], { description: "In no form.", defaultValue: [] })
  excludedQuestionIds!: string[];

  @Field(() => Boolean, { description: "Whether flagged questions may be chosen.", defaultValue: false })
  allowFlagged!: boolean;

  @Field(() => Boolean, {
    description: "Whether a form may hold questions with nearly the same words.",
    defaultValue: false,
  })
  allowNearDuplicates!: boolean;

  @Field(() => Int, { description: "Another seed gives other questions for the same blueprint.", defaultValue: 1 })
  seed!: number;
}

@ObjectType("ExpectedScore", doc("What a student of some ability is expected to score."))
class ExpectedScoreType {
  @Field(() => Int, doc("The student's place in the class, from 0 (weakest) to 100."))
  percentile!: number;

  @Field(() => Float, doc("In marks."))
  score!: number;
}

@ObjectType("TestForm", doc("One form of a test, with what this course's students are expected to make of it."))
class TestFormType {
  @Field(() => [QuestionType], doc("Easiest first. `quizCreate` saves them as a quiz."))
  questions!: CurrentQuestion[];

  @Field(() => Float, doc("In marks."))
  maxScore!: number;

  @Field(() => Float, doc("The class's mean, in marks."))
  expectedScore!: number;

  @Field(() => Float, doc("The standard error of that, in marks, from the uncertainty of the difficulties."))
  expectedScoreSe!: number;

  @Field(() => Float, doc("The standard deviation of the students' scores, in marks."))
  scoreSd!: number;

  @Field(() => Float, doc("The share of the marks, from 0 to 1, that students are expected to lose."))
  errorRate!: number;

  @Field(() => Float, doc("The mean difficulty, in logits."))
  meanLogit!: number;

  @Field(() => Float, doc("The standard deviation of the difficulties, in logits."))
  spread!: number;

  @Field(() => Float, doc("The share, from 0 to 1, of the variance in scores that comes from ability."))
  reliability!: number;

  @Field(() => [ExpectedScoreType], doc("From weak students to strong."))
  scoresByAbility!: ExpectedScoreType[];
}

@ObjectType("TestAssembly", doc("A proposed test."))
class TestAssemblyType {
  @Field(() => [TestFormType], doc("Its forms."))
  forms!: TestFormType[];

  @Field(() => [NoticeType], doc("Where the bank fell short of the blueprint."))
  warnings!: Notice[];
}

@Resolver()
export class AssemblyResolver {
  @Query(
    () => TestAssemblyType,
    doc(
      "Chooses questions from a course's bank, and stores nothing. Fails with `NO_TEST_POSSIBLE` where a limit cannot be met.",
    ),
  )
  testAssembly(
    @Ctx() ctx: Context,
    @Arg("courseId", () => ID, doc("The course.")) courseId: string,
    @Arg("blueprint", () => BlueprintInput, doc("The test that is wanted.")) blueprint: BlueprintInput,
  ): Promise<Assembly> {
    const ids = (field: "requiredQuestionIds" | "excludedQuestionIds"): number[] =>
      blueprint[field].map((id) => localId("Question", id, field));
    return assemble(ctx, localId("Course", courseId, "courseId"), {
      ...blueprint,
      chapters: blueprint.chapters.map(({ chapter, ...limits }) => ({ kind: chapter, ...limits })),
      processes: blueprint.processes.map(({ process, ...limits }) => ({ kind: process, ...limits })),
      requiredQuestionIds: ids("requiredQuestionIds"),
      excludedQuestionIds: ids("excludedQuestionIds"),
    });
  }
}
