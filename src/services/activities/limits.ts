import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import type { Limits } from "../../entities/index.js";

const time = z.date().min(new Date(0)).max(new Date("2200-01-01"), "Give a time before the year 2200.").nullable();
const count = (most: number) => z.int().min(1, "Give 1 or more.").max(most, `Give ${most} at most.`).nullable();

export const limitsSchema = z
  .object({ opensAt: time, closesAt: time, timeLimitMinutes: count(100_000), attemptLimit: count(1000) })
  .partial();

export function checkOrder({ opensAt, closesAt }: Partial<Limits>): void {
  if (opensAt && closesAt && closesAt <= opensAt) {
    throw new UserError("INVALID_INPUT", "The activity must close after it opens.", "closesAt");
  }
}

/** The limits that hold for one student. */
export function limitsFor(activity: Limits, exception: Partial<Limits>): Limits {
  return {
    opensAt: exception.opensAt ?? activity.opensAt,
    closesAt: exception.closesAt ?? activity.closesAt,
    timeLimitMinutes: exception.timeLimitMinutes ?? activity.timeLimitMinutes,
    attemptLimit: exception.attemptLimit ?? activity.attemptLimit,
  };
}

/** An answer sent in the last second is still on its way when time runs out. */
export const GRACE_SECONDS = 5;

/**
 * Attempts, each with its `deadline`. That is never stored, so that more time granted during an attempt applies to it.
 */
export const TIMED_SHEETS = `
  SELECT sheet.*, attempt.number, attempt."studentId", attempt."startedAt", activity.id AS "activityId",
    LEAST(
      COALESCE(participant."closesAt", activity."closesAt"),
      attempt."startedAt" + make_interval(mins => COALESCE(participant."timeLimitMinutes", activity."timeLimitMinutes"))
    ) AS deadline
  FROM answer_sheet AS sheet
    JOIN attempt ON attempt.id = sheet."attemptId"
    JOIN activity ON activity."quizId" = attempt."quizId"
    JOIN participant ON (participant."activityId", participant."studentId") = (activity.id, attempt."studentId")`;
