import { ResponseStatus } from "../domain/dataset.js";
import { Response } from "../entities/index.js";
import type { Context } from "./context.js";
import type { Listing } from "./listing.js";
import { notFound, type Rows, sourceOf } from "./scope.js";

export type ResponseKey = Pick<Response, "attemptId" | "questionId">;

export const responses = sourceOf(Response);

export function listResponses(ctx: Context, of: keyof ResponseKey, status?: number | null): Listing<Response> {
  const rows = responses(ctx).andWhere(`it."${of}" = parent.id`);
  if (typeof status === "number") rows.andWhere("it.status = :status", { status });
  return { rows, order: [`it."attemptId"`, `it."questionId"`] };
}

/** A quiz's, question by question. */
export function listAwaiting(ctx: Context): Listing<Response> {
  const rows = responses(ctx)
    .andWhere(`it."attemptId" IN (SELECT id FROM attempt WHERE "quizId" = parent.id AND finished)`)
    .andWhere(`it.status = ${ResponseStatus.AWAITING_MARK}`);
  return { rows, order: [`it."questionId"`, `it."attemptId"`] };
}

/** Narrows responses, or the rows that belong to them, to these. */
export function ofResponses<Row extends ResponseKey>(rows: Rows<Row>, keys: readonly ResponseKey[]): Rows<Row> {
  return rows.andWhere(
    `(it."attemptId", it."questionId") IN (SELECT * FROM unnest(CAST(:attemptIds AS int[]), CAST(:questionIds AS int[])))`,
    { attemptIds: keys.map((key) => key.attemptId), questionIds: keys.map((key) => key.questionId) },
  );
}

export async function requireResponse(ctx: Context, key: ResponseKey, field: string): Promise<Response> {
  const response = await ofResponses(responses(ctx), [key]).getRawOne<Response>();
  if (!response) throw notFound("Response", field);
  return response;
}
