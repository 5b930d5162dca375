import { Arg, Ctx, Field, InputType, Int, Mutation, ObjectType, Query, Resolver } from "type-graphql";
import type { Context } from "../services/context.js";
import { type PrivacySettings, privacySettings } from "../services/privacy-settings.js";
import { updatePrivacy } from "../services/privacy-update.js";
import { countExpired } from "../services/retention.js";
import { STORED_DATA, type StoredCategory, type StoredKind } from "../services/stored-data.js";
import { describeEnum, doc, optional } from "./support/describe.js";
import { payloadType } from "./support/payload.js";

const kinds = Object.entries<StoredKind>(STORED_DATA);
const CategoryEnum = describeEnum(
  "StoredCategory",
  "A kind of stored data.",
  Object.fromEntries(kinds.map(([category, { description }]) => [category, description])),
);
const SubjectEnum = describeEnum<StoredKind["about"]>("DataSubject", "Whom stored data is about.", {
  STUDENTS: "Single students.",
  STAFF: "Those who sign in.",
  NOBODY: "No single person.",
});

@ObjectType(doc("One kind of data that the server stores."))
class StoredData {
  @Field(() => CategoryEnum, doc("Which."))
  category!: StoredCategory;

  @Field(() => SubjectEnum, doc("Whom it is about."))
  about!: StoredKind["about"];

  @Field(() => String, doc("What it holds, fit to show."))
  description!: string;

  @Field(() => [String], doc("Its tables in the database."))
  tables!: string[];
}

@ObjectType("Privacy", doc("The installation's privacy settings, and what it stores."))
class PrivacyType {
  @Field(() => Boolean, doc("Whether people's names are stored."))
  keepNames!: boolean;

  @Field(() => Boolean, doc("Whether marks are suggested. If not, `marking` fails with `SUGGESTIONS_OFF`."))
  suggestMarks!: boolean;

  @Field(
    () => Int,
    optional("How many days after their last activity in a course a student is erased; null for never."),
  )
  retentionDays!: number | null;

  @Field(() => [StoredData], doc("All that is stored."))
  stored(@Ctx() { db }: Context): StoredData[] {
    return kinds.map(([category, { entities, ...kind }]) => ({
      ...kind,
      category: category as StoredCategory,
      tables: entities.map((entity) => db.source.getMetadata(entity).tableName),
    }));
  }
}
const PrivacyPayload = payloadType("Privacy", "privacy", () => PrivacyType);

@InputType(doc("Changes to the privacy settings. A field that is left out stays as it is."))
class PrivacyUpdateInput {
  @Field(() => Boolean, optional("False also removes every stored name, for good, and the waiting uploads."))
  keepNames?: boolean;

  @Field(() => Boolean, optional("False stops new suggestions. Approved ones stay."))
  suggestMarks?: boolean;

  @Field(
    () => Int,
    optional("From 30, or null for never. Erasure begins within ten minutes: ask `expiredStudentCount` first."),
  )
  retentionDays?: number | null;
}

@Resolver()
export class PrivacySettingsResolver {
  @Query(() => PrivacyType, doc("The privacy settings, and what is stored. Any token may read them."))
  privacy(@Ctx() ctx: Context): Promise<PrivacySettings> {
    return privacySettings(ctx);
  }

  @Query(() => Int, doc("How many students this retention time would erase now. Needs `ADMINISTER`."))
  expiredStudentCount(@Ctx() ctx: Context, @Arg("retentionDays", () => Int) retentionDays: number): Promise<number> {
    return countExpired(ctx, retentionDays);
  }

  @Mutation(() => PrivacyPayload, doc("Changes the privacy settings of all courses. Needs `ADMINISTER`."))
  async privacyUpdate(
    @Ctx() ctx: Context,
    @Arg("input", () => PrivacyUpdateInput) input: PrivacyUpdateInput,
  ): Promise<{ privacy: PrivacySettings }> {
    return { privacy: await updatePrivacy(ctx, input) };
  }
}
