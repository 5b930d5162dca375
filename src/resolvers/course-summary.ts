import { Arg, Ctx, Field, FieldResolver, Float, ID, Int, ObjectType, Query, Resolver, Root } from "type-graphql";
import type { Course, Quiz } from "../entities/index.js";
import type { Context } from "../services/context.js";
import {
  awaitingMarkCounts,
  BIN_LOGITS,
  type DifficultyGroup,
  difficultyGroups,
  type MapBin,
  talliesOf,
  wrightMapsOf,
} from "../services/course-summary.js";
import { mapQuestions, MAX_MAPPED, type QuestionMap } from "../services/question-map.js";
import { CourseType } from "./course.js";
import { QuestionType } from "./question.js";
import { QuizType } from "./quiz.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { batched } from "./support/loaders.js";

const GROUPINGS = { CHAPTER: "chapter", TYPE: "type", BLOOM_PROCESS: "process" } as const;
const GroupingEnum = describeEnum<keyof typeof GROUPINGS>("QuestionGrouping", "What to group questions by.", {
  CHAPTER: "Their chapter.",
  TYPE: "Their `QuestionType`.",
  BLOOM_PROCESS: "Their `BloomProcess`.",
});
const LEVEL_COUNTS = "How many questions are at each level, from 1 to 5. `UNINFORMED` estimates are left out.";

@ObjectType("DifficultyGroup", doc("How hard the questions of one chapter, type or Bloom level are."))
class DifficultyGroupType {
  @Field(() => String, optional("The chapter's name, or the enum's value; null for the questions that have none."))
  key!: string | null;

  @Field(() => Int, doc("How many questions it holds."))
  questionCount!: number;

  @Field(() => [Int], doc(LEVEL_COUNTS))
  levelCounts!: number[];

  @Field(() => Float, optional("The mean error rate of those, from 0 to 1; null if there are none."))
  errorRate!: number | null;
}

@ObjectType(doc(`The students and the questions in a stretch of one scale that is ${BIN_LOGITS} logits wide.`))
class WrightMapBin {
  @Field(() => String, doc("The scale."))
  scale!: string;

  @Field(() => Float, doc("The middle of the stretch, in logits."))
  logit!: number;

  @Field(() => Int, doc("How many students have an EAP ability in it."))
  studentCount!: number;

  @Field(() => [Int], doc(LEVEL_COUNTS))
  levelCounts!: number[];
}

@ObjectType(doc("A question's place among the others. The axes have no units."))
class QuestionMapPoint {
  @Field(() => QuestionType, doc("The question."))
  question!: unknown;

  @Field(() => Float, doc("On the first principal component."))
  x!: number;

  @Field(() => Float, doc("On the second."))
  y!: number;
}

@ObjectType("QuestionMap", doc("Questions on a plane, where those that ask about like things lie close."))
class QuestionMapType {
  @Field(() => Boolean, doc("Whether the encoder placed them. Without it, shared words do."))
  byMeaning!: boolean;

  @Field(() => [QuestionMapPoint], doc(`The questions that have a text, or a fixed sample of ${MAX_MAPPED} of them.`))
  points!: unknown;
}

@Resolver(() => CourseType)
export class CourseSummaryResolver {
  @FieldResolver(() => [DifficultyGroupType], doc("Its questions' difficulty in groups, ordered by key."))
  async difficultyGroups(
    @Root() course: Course,
    @Ctx() ctx: Context,
    @Arg("by", () => GroupingEnum) by: keyof typeof GROUPINGS,
  ): Promise<DifficultyGroup[]> {
    return ctx.bank.read(
      ctx.caller,
      course,
      `groups ${by}`,
      async () =>
        difficultyGroups(await batched(ctx, [talliesOf, ""], course.id, (ids) => talliesOf(ctx, ids)), GROUPINGS[by]),
      (groups) => 4 * JSON.stringify(groups).length,
    );
  }

  @FieldResolver(
    () => [WrightMapBin],
    doc("Abilities against difficulties: the bins that are not empty, lowest first."),
  )
  wrightMap(@Root() course: Course, @Ctx() ctx: Context): Promise<MapBin[]> {
    return batched(ctx, [wrightMapsOf, ""], course.id, (ids) => wrightMapsOf(ctx, ids));
  }

  @Query(() => QuestionMapType, doc("A map of a course's questions by what they ask about."))
  questionMap(@Ctx() ctx: Context, @Arg("courseId", () => ID) courseId: string): Promise<QuestionMap> {
    return mapQuestions(ctx, localId("Course", courseId, "courseId"));
  }
}

@Resolver(() => QuizType)
export class QuizSummaryResolver {
  @FieldResolver(() => Int, doc("How many responses in finished attempts await a mark. Needs `STUDENTS_READ`."))
  awaitingMarkCount(@Root() quiz: Quiz, @Ctx() ctx: Context): Promise<number> {
    return batched(ctx, [awaitingMarkCounts, ""], quiz.id, (ids) => awaitingMarkCounts(ctx, ids));
  }
}
