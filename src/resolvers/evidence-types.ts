import { Field, Float, Int, ObjectType } from "type-graphql";
import type { EvidenceSource } from "../domain/evidence.js";
import { describeEnum, doc, optional } from "./support/describe.js";

export const EvidenceSourceEnum = describeEnum<EvidenceSource>(
  "EvidenceSource",
  "Something that tells of a difficulty.",
  {
    TEXT_MODEL: "The model that the course trained on its other questions' text.",
    TEXT_LENGTH: "The length of the reference answer.",
    BLOOM: "The Bloom levels, given the teaching material.",
    VARIATION: "How much the written answers vary, marked or not.",
    EARLIER_RESPONSES: "Responses to an earlier wording, or in the course that this one was copied from.",
    STATED: "An error rate or level that the question's file stated.",
    RESPONSES: "The marked responses.",
  },
);

@ObjectType("SourceEstimate", doc("One source's part in a difficulty."))
export class SourceEstimateType {
  @Field(() => EvidenceSourceEnum, doc("The source."))
  source!: EvidenceSource;

  @Field(() => Float, doc("The difficulty, in logits, that this source gives by itself."))
  logit!: number;

  @Field(
    () => Float,
    doc("How much of that is believed: 0 is nothing and 1 is all. Sources overlap, so weights need not add to 1."),
  )
  weight!: number;

  @Field(
    () => Float,
    doc("The logits by which it moves the estimate. The shifts add up to its distance from the scale's mean."),
  )
  shift!: number;
}

@ObjectType(
  "AnswerVariation",
  doc("How alike a question's written answers are, by Greedy String Tiling. It needs no marks."),
)
export class AnswerVariationType {
  @Field(() => Int, doc("How many answers were not empty."))
  answers!: number;

  @Field(() => Float, doc("The mean over pairs of answers, from 0 (nothing shared) to 1 (all the same)."))
  similarity!: number;

  @Field(() => Float, doc("What sampling the pairs leaves uncertain in `similarity`; 0 where every pair was compared."))
  standardError!: number;

  @Field(() => Float, optional("The same mean between each answer and its closest reference answer. Null without one."))
  referenceSimilarity!: number | null;
}
