import { Field, FieldResolver, Float, Int, ObjectType, Resolver, Root } from "type-graphql";
import type { BloomKnowledge, BloomProcess } from "../domain/bloom.js";
import {
  type DifficultyModelName,
  type DifficultyStudy,
  type EvidenceSource,
  PRIOR_SOURCES,
} from "../domain/evidence.js";
import type { Calibration } from "../entities/index.js";
import { BloomKnowledgeEnum, BloomProcessEnum } from "./bloom-types.js";
import { CalibrationType } from "./calibration.js";
import { EvidenceSourceEnum } from "./evidence-types.js";
import { describeEnum, doc, optional } from "./support/describe.js";

const PredictorsEnum = describeEnum<DifficultyModelName>(
  "LinearModelName",
  "What a linear model explains difficulty by.",
  {
    PROCESS_FROM_WORDING: "The cognitive process, from the wording alone.",
    PROCESS: "The cognitive process that counts, given the material and the raters (Padó's Table 2).",
    KNOWLEDGE: "The kind of knowledge (Table 3).",
    PROCESS_AND_KNOWLEDGE: "Both dimensions (Table 5).",
    VARIATION: "The similarity of the answers, centred on its mean (Table 5).",
    PROCESS_KNOWLEDGE_AND_VARIATION: "Both dimensions and the similarity (Table 5).",
    ANSWER_PRESENTED: "Whether the material gives the answer.",
  },
);

@ObjectType("Coefficient", doc("One term of a linear model."))
class CoefficientType {
  @Field(() => String, doc("Such as `process:REMEMBER`. A second factor's levels are measured from its lowest."))
  term!: string;

  @Field(() => Float, doc("In logits."))
  estimate!: number;

  @Field(() => Float, doc("In logits."))
  standardError!: number;

  @Field(() => Float, doc("The estimate over its standard error."))
  t!: number;

  @Field(() => Float, doc("The two-sided p-value."))
  p!: number;
}

@ObjectType("LinearModel", doc("A least-squares model of Rasch difficulty, with no intercept, as R's `lm` fits it."))
class LinearModelType {
  @Field(() => PredictorsEnum, doc("Its predictors."))
  name!: DifficultyModelName;

  @Field(() => Int, doc("How many questions it rests on."))
  observations!: number;

  @Field(() => [CoefficientType], doc("A term that the earlier ones determine is left out."))
  coefficients!: CoefficientType[];

  @Field(() => Int, doc("The residual degrees of freedom."))
  residualDf!: number;

  @Field(() => Float, doc("The share, from 0 to 1, of the squared difficulties that it explains."))
  rSquared!: number;

  @Field(() => Float, doc("The same, allowing for the number of terms. It can be negative."))
  adjustedRSquared!: number;

  @Field(() => Float, doc("The F statistic of the whole model."))
  f!: number;

  @Field(() => Float, doc("The p-value of the whole model."))
  p!: number;
}

@ObjectType("MeanDifficulty", doc("A cell of the table of mean difficulties (Padó's Table 4)."))
class MeanDifficultyType {
  @Field(() => BloomProcessEnum, optional("Null for all levels together."))
  process!: BloomProcess | null;

  @Field(() => BloomKnowledgeEnum, optional("Null for all levels together."))
  knowledge!: BloomKnowledge | null;

  @Field(() => Int, doc("How many questions it holds."))
  questions!: number;

  @Field(() => Float, doc("In logits from the scale's mean."))
  mean!: number;
}

@ObjectType("RankCorrelation", doc("Spearman's ρ, as R's `cor.test` gives it."))
class RankCorrelationType {
  @Field(() => Int, doc("How many questions it rests on."))
  observations!: number;

  @Field(() => Float, doc("From −1 to 1."))
  rho!: number;

  @Field(() => Float, doc("The two-sided p-value."))
  p!: number;
}

@ObjectType("DifficultyStudy", doc("The analyses of Padó (2017), on difficulties from the responses alone."))
class DifficultyStudyType {
  @Field(() => [LinearModelType], doc("Those that the course has enough questions for."))
  models!: LinearModelType[];

  @Field(() => [MeanDifficultyType], doc("The cells that hold a question, and the margins."))
  means!: MeanDifficultyType[];

  @Field(() => RankCorrelationType, optional("Of difficulty with the answers' similarity to each other."))
  answerSimilarity!: RankCorrelationType | null;

  @Field(() => RankCorrelationType, optional("Of difficulty with the answers' similarity to the reference answer."))
  referenceSimilarity!: RankCorrelationType | null;
}

@ObjectType("SourceWeight", doc("How far a course believes one source before a question has responses."))
class SourceWeightType {
  @Field(() => EvidenceSourceEnum, doc("The source."))
  source!: EvidenceSource;

  @Field(() => Float, doc("What its estimates are multiplied by. It falls to 0 where they do not predict."))
  weight!: number;

  @Field(() => Int, doc("How many of the course's questions have tested it. At 0, the weight is the shipped one."))
  questions!: number;
}

@Resolver(() => CalibrationType)
export class StudyResolver {
  @FieldResolver(() => DifficultyStudyType, doc("How difficulty relates to Bloom levels and answer variation."))
  study(@Root() { summary }: Calibration): DifficultyStudy {
    return summary.study;
  }

  @FieldResolver(() => [SourceWeightType], doc("The weight of each source in this course's prior."))
  sourceWeights(@Root() { summary }: Calibration): SourceWeightType[] {
    return PRIOR_SOURCES.map((source) => ({ source, ...summary.prior.sources[source] }));
  }
}
