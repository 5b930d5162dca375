import { Ctx, Field, Float, InterfaceType, ObjectType, Root } from "type-graphql";
import type { AcceptedAnswer, Gap, MatchingPair, Option, QuestionContent, QuestionType } from "../domain/question.js";
import type { Context } from "../services/context.js";
import { withImageLinks } from "../services/files.js";
import { QuestionTypeEnum } from "./enums.js";
import { describeEnum, doc, optional } from "./support/describe.js";

interface Worded {
  courseId: number;
  content: QuestionContent;
}
type CourseOption = Option & { courseId: number };

@ObjectType("Option", doc("An option of a choice question."))
export class OptionType {
  @Field(() => String, doc("As plain text."))
  text!: string;

  @Field(() => String, {
    name: "html",
    ...optional("As sanitised HTML, its images behind links that last an hour; null if it is plain."),
  })
  linkedHtml(@Root() { courseId, html }: CourseOption, @Ctx() ctx: Context): Promise<string | null> {
    return withImageLinks(ctx, courseId, html);
  }

  @Field(() => Boolean, doc("Whether the key counts it as right."))
  correct!: boolean;

  @Field(() => Float, doc("The share of the marks that choosing it earns, from -1 to 1."))
  credit!: number;

  @Field(() => String, optional("What a student who chose it is told."))
  feedback?: string;
}

@ObjectType("AcceptedAnswer", doc("An entry in the key of a short-answer or numeric question."))
class AcceptedAnswerType {
  @Field(() => String, doc("The answer. `*` stands for any run of characters."))
  text!: string;

  @Field(() => Float, doc("The share of the marks that it earns, from 0 to 1."))
  credit!: number;

  @Field(() => Float, optional("How far a number may be off, in its own units."))
  tolerance!: number | null;
}

@ObjectType("MatchingPair", doc("A pair of a matching question."))
class MatchingPairType {
  @Field(() => String, optional("Null for a distractor that matches nothing."))
  prompt!: string | null;

  @Field(() => String, doc("What goes with the prompt."))
  match!: string;
}

const GapKindEnum = describeEnum<Gap["kind"]>("GapKind", "How a gap is filled.", {
  TEXT: "By typing words.",
  NUMBER: "By typing a number.",
  SINGLE_CHOICE: "By choosing one of its answers.",
  MULTIPLE_CHOICE: "By ticking any number of its answers.",
});

@ObjectType("Gap", doc("A gap of a cloze question."))
class GapType {
  @Field(() => GapKindEnum, doc("How it is filled."))
  kind!: Gap["kind"];

  @Field(() => Float, doc("Its part of the marks, relative to the other gaps."))
  weight!: number;

  @Field(() => [AcceptedAnswerType], doc("Its key or, for a choice, every option."))
  answers!: AcceptedAnswer[];
}

@InterfaceType("QuestionContent", { description: "What a question says.", autoRegisterImplementations: false })
export abstract class QuestionContentType {
  @Field(() => QuestionTypeEnum, doc("How it is answered."))
  type(@Root() { content }: Worded): QuestionType {
    return content.type;
  }

  @Field(() => String, doc("A short name for instructors. It may be empty."))
  name(@Root() { content }: Worded): string {
    return content.name;
  }

  @Field(() => String, doc("The stem as plain text, with formulas in TeX. Empty for a placeholder."))
  text(@Root() { content }: Worded): string {
    return content.text;
  }

  @Field(
    () => String,
    optional("The stem as sanitised HTML, its images behind links that last an hour; null if it is plain."),
  )
  html(@Root() { courseId, content }: Worded, @Ctx() ctx: Context): Promise<string | null> {
    return withImageLinks(ctx, courseId, content.html);
  }

  @Field(() => [OptionType], doc("A choice question's options."))
  options(@Root() { courseId, content }: Worded): CourseOption[] {
    return content.options.map((option) => ({ ...option, courseId }));
  }

  @Field(() => [AcceptedAnswerType], doc("The key of a short-answer or numeric question."))
  acceptedAnswers(@Root() { content }: Worded): AcceptedAnswer[] {
    return content.acceptedAnswers;
  }

  @Field(() => Boolean, doc("Whether letter case matters to that key."))
  caseSensitive(@Root() { content }: Worded): boolean {
    return content.caseSensitive;
  }

  @Field(() => [MatchingPairType], doc("A matching question's pairs."))
  pairs(@Root() { content }: Worded): MatchingPair[] {
    return content.pairs;
  }

  @Field(() => [GapType], doc("A cloze question's gaps, which stand in the stem as `[[1]]`, `[[2]]` and so on."))
  gaps(@Root() { content }: Worded): Gap[] {
    return content.gaps ?? [];
  }

  @Field(() => [String], doc("Model answers or a rubric, for marking free text."))
  referenceAnswers(@Root() { content }: Worded): string[] {
    return content.referenceAnswers;
  }

  @Field(() => String, optional("Why the answer is what it is."))
  explanation(@Root() { content }: Worded): string | null {
    return content.explanation;
  }

  @Field(() => [String], doc("Its tags."))
  keywords(@Root() { content }: Worded): string[] {
    return content.keywords;
  }

  @Field(() => String, optional("Its chapter, category or bank."))
  chapter(@Root() { content }: Worded): string | null {
    return content.chapter;
  }

  @Field(() => Float, doc("The marks that it is worth, unless a quiz says otherwise."))
  maxScore(@Root() { content }: Worded): number {
    return content.maxScore;
  }

  @Field(() => String, optional("Its language, as a BCP 47 tag."))
  language(@Root() { content }: Worded): string | null {
    return content.language;
  }
}
