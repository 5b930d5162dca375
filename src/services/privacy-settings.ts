import { UserError } from "../domain/errors.js";
import { Installation } from "../entities/index.js";
import type { App } from "./context.js";

export type PrivacySettings = Pick<Installation, "keepNames" | "suggestMarks" | "retentionDays">;

/** They live in the database, so that a change holds for every process at once. */
export function privacySettings(app: App): Promise<PrivacySettings> {
  return app.db.manager.findOneByOrFail(Installation, { id: 1 });
}

export async function requireSuggestions(app: App): Promise<void> {
  if ((await privacySettings(app)).suggestMarks) return;
  throw new UserError("SUGGESTIONS_OFF", "The admin has switched suggested marks off. Mark each answer by hand.");
}
