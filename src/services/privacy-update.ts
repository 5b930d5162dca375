import { z } from "zod";
import { Installation } from "../entities/index.js";
import { requirePermission } from "./access.js";
import type { Context } from "./context.js";
import { removeNames } from "./names.js";
import { type PrivacySettings, privacySettings } from "./privacy-settings.js";
import { retentionSchema } from "./retention.js";
import { given, validate } from "./validation.js";

const changesSchema = z
  .object({ keepNames: z.boolean(), suggestMarks: z.boolean(), retentionDays: retentionSchema.nullable() })
  .partial();

export async function updatePrivacy(ctx: Context, input: Partial<PrivacySettings>): Promise<PrivacySettings> {
  requirePermission(ctx.caller, "ADMINISTER");
  const changes = given(validate(changesSchema, input));
  await ctx.db.transaction(async () => {
    // It waits for the imports and launches under way, whose names could not be seen yet.
    if (changes.keepNames === false) await ctx.db.query("LOCK TABLE course IN EXCLUSIVE MODE");
    if (Object.keys(changes).length > 0) await ctx.db.manager.update(Installation, 1, changes);
    if (changes.keepNames === false) await removeNames(ctx);
  });
  ctx.log.info(changes, "The privacy settings were changed");
  return privacySettings(ctx);
}
