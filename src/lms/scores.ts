import { z } from "zod";
import type { Notice } from "../domain/errors.js";
import type { LmsProduct } from "../domain/lms.js";
import type { LmsError } from "./http.js";
import type { Protocol } from "./ltijs.js";
import { idSchema } from "./person.js";

export interface ScoreReport {
  subject: string;
  /** Null for work that is handed in but not marked. */
  score: number | null;
  maxScore: number;
  timestamp: Date;
  submittedAt: string;
  /** Whether the LMS has yet to hear of this submission. */
  newSubmission: boolean;
  /** Whether a score that we sent earlier is to be erased. */
  withdraws: boolean;
}

/** It never holds a comment: Canvas adds one for each post, and feedback waits for the activity's release. */
export function scoreMessage(product: LmsProduct, report: ScoreReport): object {
  const { subject, score, maxScore, timestamp, submittedAt, newSubmission, withdraws } = report;
  return {
    userId: subject,
    timestamp: timestamp.toISOString(),
    activityProgress: score === null ? "Submitted" : "Completed",
    gradingProgress: score === null ? "PendingManual" : "FullyGraded",
    ...(score !== null && { scoreGiven: score, scoreMaximum: maxScore }),
    submission: { submittedAt },
    ...(product === "CANVAS" && {
      "https://canvas.instructure.com/lti/submission": {
        new_submission: newSubmission,
        submitted_at: submittedAt,
        preserve_score: score === null && !withdraws,
      },
    }),
  };
}

/** Whether the LMS refused a score because the one that it holds is no older. */
export function isOutdated({ status, detail }: LmsError): boolean {
  return status === 409 || (status === 400 && /timestamp/i.test(detail) && /before|earlier/i.test(detail));
}

const resultsSchema = z.array(
  z.object({ userId: idSchema, resultScore: z.number().nullish(), resultMaximum: z.number().nullish() }),
);

/** The share of the marks that a gradebook shows. Null is no mark, which a reply that cannot be read does not prove. */
export type HeldShare = number | null | "UNKNOWN";

export async function heldShare(protocol: Protocol, lineItemUrl: string, subject: string): Promise<HeldShare> {
  const { data: results } = resultsSchema.safeParse(await protocol.results(lineItemUrl, subject));
  if (!results) return "UNKNOWN";
  const { resultScore, resultMaximum } = results.find(({ userId }) => userId === subject) ?? {};
  return typeof resultScore === "number" ? resultScore / (resultMaximum || 1) : null;
}

const REMEDIES: Record<number, string> = {
  400: "Check that this person is still a student of the course.",
  401: "Ask the admin to check that the tool is on, may send grades, and that the LMS can reach Itemwise's keys.",
  403: "Ask the admin to check that the tool is available in this course.",
  404: "The activity or its gradebook column may have been deleted, or the course may have ended.",
  412: "The column belongs to another tool or link. Add the activity to the course again.",
  422:
    "Check that the course and the assignment are published, that this person is a student, and that the " +
    "assignment's attempts are not used up.",
};

export function explainRefusal(error: LmsError): Notice {
  if (error.transient) return { code: "LMS_UNAVAILABLE", message: error.message };
  return { code: "LMS_REFUSED", message: `${error.message} ${REMEDIES[error.status!] ?? ""}`.trim() };
}
