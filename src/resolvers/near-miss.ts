import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  Float,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { NearMissKind } from "../analysis/marking/near-misses.js";
import type { Context } from "../services/context.js";
import { acceptNearMisses, nearMissesOf, type StoredNearMiss } from "../services/marking/near-misses.js";
import type { CurrentQuestion } from "../services/questions.js";
import { QuestionPayload, QuestionType } from "./question.js";
import { describeEnum, doc } from "./support/describe.js";
import { localId } from "./support/ids.js";
import { batched } from "./support/loaders.js";

const KindEnum = describeEnum<NearMissKind>("NearMissKind", "How an answer differs from the key.", {
  FORM: "Only in spacing, punctuation, an article or the way that a number is written.",
  TYPING_SLIP: "By one wrong stroke.",
});

@ObjectType("NearMiss", doc("An answer that an exact-match key rejects, though it is plainly the key's."))
class NearMissType {
  @Field(() => String, doc("What the students wrote."))
  text!: string;

  @Field(() => String, doc("The entry of the key that it stands for."))
  accepted!: string;

  @Field(() => Float, doc("The share of the marks that this entry earns."))
  credit!: number;

  @Field(() => KindEnum, doc("How it differs."))
  kind!: NearMissKind;

  @Field(() => Int, doc("How many responses lost marks by it."))
  responseCount(@Root() { responses }: StoredNearMiss): number {
    return responses.length;
  }
}

@InputType(doc("Near misses to accept."))
class NearMissesAcceptInput {
  @Field(() => ID, doc("The question."))
  questionId!: string;

  @Field(() => [String], doc("The `text` of each."))
  texts!: string[];
}

@Resolver(() => QuestionType)
export class NearMissResolver {
  @FieldResolver(
    () => [NearMissType],
    doc("Answers that its key should have accepted, commonest first. Needs `STUDENTS_READ`."),
  )
  nearMisses(@Root() question: CurrentQuestion, @Ctx() ctx: Context): Promise<StoredNearMiss[]> {
    return batched(ctx, [nearMissesOf, ""], question, (asked) => nearMissesOf(ctx, asked));
  }

  @Mutation(
    () => QuestionPayload,
    doc("Gives the responses with these texts the key's credit. The key itself stays as it is."),
  )
  async nearMissesAccept(
    @Ctx() ctx: Context,
    @Arg("input", () => NearMissesAcceptInput) { questionId, texts }: NearMissesAcceptInput,
  ): Promise<{ question: CurrentQuestion }> {
    return { question: await acceptNearMisses(ctx, localId("Question", questionId, "questionId"), texts) };
  }
}
