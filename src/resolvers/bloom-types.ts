import { Field, Float, Int, ObjectType, Root } from "type-graphql";
import type {
  Bloom,
  BloomKnowledge,
  BloomLevels,
  BloomProcess,
  InferredLevel,
  InstructionalContext,
  Passage,
} from "../domain/bloom.js";
import { describeEnum, doc, optional } from "./support/describe.js";

export const BloomProcessEnum = describeEnum<BloomProcess>("BloomProcess", "What a question asks a student to do.", {
  REMEMBER: "Recall or recognise.",
  UNDERSTAND: "Explain, summarise, classify or compare.",
  APPLY: "Use a rule or a procedure in a given case.",
  ANALYZE: "Take apart, and find how the parts relate.",
  EVALUATE: "Judge by criteria.",
  CREATE: "Make something new.",
});

export const BloomKnowledgeEnum = describeEnum<BloomKnowledge>(
  "BloomKnowledge",
  "What kind of knowledge a question needs.",
  {
    FACTUAL: "Terms and details.",
    CONCEPTUAL: "Categories, principles and models.",
    PROCEDURAL: "Methods and algorithms.",
    METACOGNITIVE: "Knowledge of one's own learning.",
  },
);

@ObjectType()
abstract class InferredLevelType {
  @Field(() => Float, doc("The model's probability for this level, from 0 to 1."))
  confidence!: number;

  @Field(() => [String], doc("The question's own words that decided it, the most telling first."))
  words!: string[];
}

@ObjectType("InferredProcess", doc("The cognitive process that a question's wording alone suggests."))
class InferredProcessType extends InferredLevelType {
  @Field(() => BloomProcessEnum, doc("The level."))
  level!: BloomProcess;
}

@ObjectType("InferredKnowledge", doc("The kind of knowledge that a question's wording alone suggests."))
class InferredKnowledgeType extends InferredLevelType {
  @Field(() => BloomKnowledgeEnum, doc("The level."))
  level!: BloomKnowledge;
}

@ObjectType("BloomLevels", doc("Levels that people gave."))
export class BloomLevelsType {
  @Field(() => BloomProcessEnum, optional("Null where none was given."))
  process!: BloomProcess | null;

  @Field(() => BloomKnowledgeEnum, optional("Null where none was given."))
  knowledge!: BloomKnowledge | null;
}

@ObjectType("Passage", doc("A piece of teaching material."))
class PassageType {
  @Field(() => String, doc("The name of its file."))
  material!: string;

  @Field(() => Int, doc("Its page or slide, from 1."))
  page!: number;

  @Field(() => String, doc("Plain text."))
  text!: string;
}

@ObjectType("InstructionalContext", doc("Whether the teaching material already gives a question's answer."))
class InstructionalContextType {
  @Field(() => Boolean, doc("Whether a slide, or up to three together, give it."))
  answerPresented!: boolean;

  @Field(() => Float, doc("The share of the answer's content, from 0 to 1, that the best passages hold."))
  coverage!: number;

  @Field(() => [PassageType], doc("Where the answer is given; empty where it is not."))
  passages!: Passage[];
}

@ObjectType("Bloom", doc("A question's place in Bloom's revised taxonomy."))
export class BloomType {
  @Field(() => BloomProcessEnum, doc("The level that counts: the raters', or else `processWithMaterial`."))
  process!: BloomProcess;

  @Field(() => BloomKnowledgeEnum, doc("The level that counts: the raters', or else the wording's."))
  knowledge!: BloomKnowledge;

  @Field(() => InferredProcessType, doc("From the wording alone."))
  processFromWording(@Root() bloom: Bloom): InferredLevel<BloomProcess> {
    return bloom.inferred.process;
  }

  @Field(() => InferredKnowledgeType, doc("From the wording alone."))
  knowledgeFromWording(@Root() bloom: Bloom): InferredLevel<BloomKnowledge> {
    return bloom.inferred.knowledge;
  }

  @Field(
    () => BloomProcessEnum,
    doc("The wording's level, but `REMEMBER` for `UNDERSTAND` where the material gives the answer."),
  )
  processWithMaterial!: BloomProcess;

  @Field(
    () => InstructionalContextType,
    optional("Null without material, or without a key or reference answer to look for."),
  )
  context!: InstructionalContext | null;

  @Field(() => BloomLevelsType, doc("What most raters gave; of equals, the latest."))
  overruled!: BloomLevels;

  @Field(() => String, doc("The model that read the wording."))
  model(@Root() bloom: Bloom): string {
    return bloom.inferred.model;
  }
}
