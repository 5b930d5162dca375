import { Field, Float, ID, InputType, Int } from "type-graphql";
import type { QuestionType } from "../domain/question.js";
import { QuestionTypeEnum } from "./enums.js";
import { doc, optional } from "./support/describe.js";

@InputType(doc("An option of a choice question. Give `text` or `html`."))
class OptionInput {
  @Field(() => String, optional("As plain text."))
  text?: string | null;

  @Field(() => String, optional("As HTML, which is sanitised."))
  html?: string | null;

  @Field(() => Boolean, { description: "Whether it is right.", defaultValue: false })
  correct!: boolean;

  @Field(() => Float, optional("The share of the marks that it earns, from -1 to 1. By default it follows `correct`."))
  credit?: number | null;

  @Field(() => String, optional("What a student who chose it is told."))
  feedback?: string | null;
}

@InputType(doc("An entry in the key of a short-answer or numeric question."))
export class AcceptedAnswerInput {
  @Field(() => String, doc("The answer. `*` stands for any run of characters."))
  text!: string;

  @Field(() => Float, { description: "The share of the marks that it earns, from 0 to 1.", defaultValue: 1 })
  credit!: number;

  @Field(() => Float, optional("How far a number may be off, in its own units."))
  tolerance?: number | null;
}

@InputType(doc("A pair of a matching question."))
class MatchingPairInput {
  @Field(() => String, optional("Null for a distractor that matches nothing."))
  prompt?: string | null;

  @Field(() => String, doc("What goes with the prompt."))
  match!: string;
}

@InputType(doc("What a question says, saved or not."))
export class QuestionDraftInput {
  @Field(() => QuestionTypeEnum, optional("How it is answered. For a new question, the options decide by default."))
  type?: QuestionType;

  @Field(() => String, optional("A short name for instructors."))
  name?: string;

  @Field(() => String, optional("The stem as plain text."))
  text?: string;

  @Field(() => String, optional("The stem as HTML, which is sanitised and takes the place of `text`."))
  html?: string | null;

  @Field(() => [OptionInput], optional("A choice question's options, at most 32."))
  options?: OptionInput[];

  @Field(() => [AcceptedAnswerInput], optional("The key of a short-answer or numeric question."))
  acceptedAnswers?: AcceptedAnswerInput[];

  @Field(() => Boolean, optional("Whether letter case matters to that key."))
  caseSensitive?: boolean;

  @Field(() => [MatchingPairInput], optional("A matching question's pairs."))
  pairs?: MatchingPairInput[];

  @Field(() => [String], optional("Model answers or a rubric, for marking free text."))
  referenceAnswers?: string[];

  @Field(() => String, optional("Why the answer is what it is."))
  explanation?: string | null;

  @Field(() => [String], optional("Its tags."))
  keywords?: string[];

  @Field(() => String, optional("Its chapter, category or bank."))
  chapter?: string | null;

  @Field(() => Float, optional("The marks that it is worth; 1 for a new question by default."))
  maxScore?: number;

  @Field(() => String, optional("Its language, as a BCP 47 tag."))
  language?: string | null;
}

@InputType(doc("A new question."))
export class QuestionCreateInput extends QuestionDraftInput {
  @Field(() => ID, doc("Its course."))
  courseId!: string;
}

@InputType(doc("Changes to a question. A field that is left out stays as it is."))
export class QuestionUpdateInput extends QuestionDraftInput {
  @Field(() => ID, doc("The question."))
  id!: string;

  @Field(
    () => Int,
    optional("The version that you edited. If another is current, the edit fails with `EDIT_CONFLICT`."),
  )
  expectedVersion?: number | null;
}
