import type { DatabaseError } from "pg";
import { QueryFailedError } from "typeorm";
import { z } from "zod";
import { UserError } from "../domain/errors.js";

export const nameSchema = z.string().trim().min(1, "Give a name.").max(300, "Keep the name under 300 characters.");

/** Checks an input, and names the field at fault. */
export function validate<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [{ message, path }] = result.error.issues;
  throw new UserError("INVALID_INPUT", message, path.join(".") || null);
}

/** The fields that an update names. */
export function given<T extends object>(input: T): Partial<T> {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** PostgreSQL's codes for text that holds a NUL character, in a `text` and in a JSON value. */
const UNSTORABLE_TEXT = ["22021", "22P05"];

/** The mistake behind an error, if the user made one. */
export function asUserError(error: unknown): UserError | null {
  if (error instanceof UserError) return error;
  if (UNSTORABLE_TEXT.includes(sqlState(error))) {
    return new UserError("INVALID_INPUT", "Some text holds a NUL character, which cannot be stored. Remove it.");
  }
  return null;
}

/** PostgreSQL's code for a failed query; empty for any other error. */
export function sqlState(error: unknown): string {
  return (error instanceof QueryFailedError && (error.driverError as DatabaseError).code) || "";
}
