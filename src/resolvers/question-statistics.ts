import { Ctx, Field, Float, Int, ObjectType, Root } from "type-graphql";
import type { FlagCode, QuestionStatistics } from "../domain/calibration.js";
import type { Notice } from "../domain/errors.js";
import type { Context } from "../services/context.js";
import { type CurrentQuestion, questions } from "../services/questions.js";
import { NoticeType } from "./notice.js";
import { QuestionType } from "./question.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { one } from "./support/loaders.js";

export const FlagCodeEnum = describeEnum<FlagCode>("FlagCode", "A kind of fault in a question.", {
  MISKEY: "The key is probably wrong.",
  NEGATIVE_DISCRIMINATION: "Stronger students do worse on it than weaker ones.",
  NO_DISCRIMINATION: "Stronger and weaker students do equally well on it.",
  MISFIT: "Success does not rise steadily with ability, or its marks are erratic.",
  DRIFT: "It has become easier or harder over time.",
  DIF: "It is harder for one section than for other students of the same ability.",
  DEPENDENT: "It and another question give each other away.",
  HIGH_VARIATION: "Its answers vary far more than those to other questions of its level.",
  MISUNDERSTOOD: "It is often skipped, or far harder than its wording suggests.",
});

@ObjectType("Flag", doc("A likely fault in a question. About one sound question in a hundred gets one by chance."))
export class FlagType {
  @Field(() => FlagCodeEnum, doc("What kind."))
  code!: FlagCode;

  @Field(() => String, doc("The reason, then the remedy."))
  message!: string;

  @Field(() => String, doc("The evidence, in plain words."))
  reason!: string;

  @Field(() => String, doc("What to do about it."))
  remedy!: string;

  @Field(
    () => [Int],
    optional("For `MISKEY`, the likely right options, by position from 0: `questionKeyCorrect`'s `correctOptions`."),
  )
  suggestedKey!: number[] | null;
}

@ObjectType("Measure", doc("A question's Rasch estimate, from its marked responses and no text model."))
class MeasureType {
  @Field(() => String, doc("Logits compare only within one scale."))
  scale!: string;

  @Field(() => Float, doc("Its difficulty in logits: the mean of its steps."))
  logit!: number;

  @Field(() => Float, doc("The standard error, in logits."))
  se!: number;

  @Field(() => Float, doc("The lower end of the 95% interval, in logits."))
  low!: number;

  @Field(() => Float, doc("The upper end of the 95% interval, in logits."))
  high!: number;

  @Field(() => [Float], doc("The abilities, in logits, at which each category is as likely as the next."))
  steps!: number[];

  @Field(() => [Float], doc("Their standard errors, in logits."))
  stepSe!: number[];

  @Field(() => [Float], doc("The share of the marks, from 0 to 1, that each category earns. One more than the steps."))
  credits!: number[];

  @Field(() => Float, doc("The share of the marks, from 0 to 1, that the scale's students are expected to lose."))
  errorRate!: number;
}

@ObjectType("AbilityGroup", doc("Students of similar ability, and how they did on one question."))
class AbilityGroupType {
  @Field(() => Float, doc("Their mean ability on the other questions, in logits."))
  ability!: number;

  @Field(() => Float, doc("The mean share of the marks that they earned, from 0 to 1."))
  share!: number;

  @Field(() => Int, doc("How many they are; at least five."))
  count!: number;
}

@ObjectType("OptionStatistics", doc("Who chose one option."))
class OptionStatisticsType {
  @Field(() => Int, doc("How many students."))
  count!: number;

  @Field(() => Float, doc("Their share, from 0 to 1, of those whose choice is known or who left the question blank."))
  share!: number;

  @Field(() => [Float], {
    nullable: "items",
    description: "The share in the weakest, middle and strongest third of the students; null for a third with nobody.",
  })
  shareByAbility!: (number | null)[];

  @Field(() => Float, optional("Their mean WLE ability, in logits."))
  meanAbility!: number | null;

  @Field(() => Float, optional("The correlation of choosing it with the marks on the other questions."))
  restCorrelation!: number | null;
}

@ObjectType(
  "GroupComparison",
  doc("A Mantel-Haenszel comparison of one group with other students of the same ability."),
)
class GroupComparisonType {
  @Field(() => String, doc("The name of the section or the sitting."))
  group!: string;

  @Field(() => Int, doc("How many of its students answered."))
  responses!: number;

  @Field(
    () => Float,
    doc("The share, from 0 to 1, who were right; with partial credit, in the better half of the marks."),
  )
  successRate!: number;

  @Field(() => Float, doc("The same for the other students, weighted to the group's abilities."))
  othersSuccessRate!: number;

  @Field(() => Float, optional("The others' odds of success over the group's; null where it is zero or infinite."))
  oddsRatio!: number | null;

  @Field(
    () => Float,
    optional("ETS's delta, -2.35 times the log odds ratio. Negative where it is harder for the group."),
  )
  delta!: number | null;

  @Field(() => Float, optional("The standard error of the log odds ratio."))
  seLogOdds!: number | null;

  @Field(() => Float, doc("With the continuity correction, on one degree of freedom."))
  chiSquare!: number;

  @Field(() => Float, doc("The chance of so large a difference if there were none."))
  p!: number;
}

@ObjectType("ClosestQuestion", doc("The question whose residuals most clearly follow another's."))
class ClosestQuestionType {
  @Field(() => Float, doc("Yen's Q3, from -1 to 1. Read it against the scale's `meanQ3`."))
  q3!: number;

  @Field(() => QuestionType, optional("That question; null if it has been deleted."))
  question(
    @Root() { questionId }: NonNullable<QuestionStatistics["closest"]>,
    @Ctx() ctx: Context,
  ): Promise<CurrentQuestion | null> {
    return one(ctx, questions, Number(questionId));
  }
}

@ObjectType("QuestionStatistics", {
  ...doc("What the marked responses to a question's current wording say."),
  simpleResolvers: true,
})
export class QuestionStatisticsType {
  @Field(() => Int, doc("How many responses were used."))
  responses!: number;

  @Field(() => MeasureType, optional("Null with no responses, or where a plain method set the question aside."))
  measure!: MeasureType | null;

  @Field(() => Float, optional("The mean share of the marks earned, from 0 to 1."))
  facility!: number | null;

  @Field(() => Float, optional("The correlation of its marks with the sum of the student's other marks."))
  itemRest!: number | null;

  @Field(
    () => Float,
    optional("The weighted mean square over each student's posterior. 1 is expected; more is noisier."),
  )
  infit!: number | null;

  @Field(() => Float, optional("The unweighted mean square, which surprising answers sway more."))
  outfit!: number | null;

  @Field(
    () => [AbilityGroupType],
    doc("The points of its success curve: up to six groups of about equal size, weakest first."),
  )
  abilityGroups!: AbilityGroupType[];

  @Field(() => [OptionStatisticsType], doc("In the order of the options; empty where the choices are unknown."))
  options!: OptionStatisticsType[];

  @Field(() => [GroupComparisonType], doc("Each section with ten responses or more, against all other students."))
  sections!: GroupComparisonType[];

  @Field(() => [GroupComparisonType], doc("Each quiz and term that asked it, oldest first, against the others."))
  sittings!: GroupComparisonType[];

  @Field(() => ClosestQuestionType, optional("Null where it shares fewer than ten students with any other."))
  closest!: ClosestQuestionType | null;

  @Field(() => [NoticeType], doc("Milder observations than flags, which ask for no action."))
  notes!: Notice[];
}
