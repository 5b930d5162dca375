import { expectedError } from "../../analysis/marking/agreement.js";
import { cached } from "../../domain/collections.js";
import { SELECTED_BY_CONTENT } from "../../domain/mark.js";
import type { App } from "../context.js";

interface PickedMark {
  attemptId: number;
  versionId: number;
  confidence: number | null;
  exactness: number | null;
}

/**
 * The responses that owe their mark to what they say, by attempt and version, each with that mark's expected error.
 * A correction of the LMS's mark is not among them. A mark that has been written back to the LMS still is.
 */
export async function loadPickedMarks(app: App, courseId: number): Promise<Map<number, Map<number, number>>> {
  const rows = await app.db.query<PickedMark>(
    `SELECT DISTINCT ON ("attemptId", "questionId") "attemptId", r."versionId", s.confidence, s.exactness
     FROM (SELECT DISTINCT "attemptId", "questionId" FROM mark
           WHERE "courseId" = $1 AND origin = ANY($2) AND replaces IS NULL) AS picked
       JOIN response r USING ("attemptId", "questionId")
       LEFT JOIN (SELECT id, "attemptId", "questionId", confidence, exactness, 'SUGGESTION' AS origin
                  FROM grade_suggestion WHERE "courseId" = $1) AS s USING ("attemptId", "questionId", origin)
     WHERE origin = ANY($2)
     ORDER BY "attemptId", "questionId", s.id DESC`,
    [courseId, SELECTED_BY_CONTENT],
  );
  const picked = new Map<number, Map<number, number>>();
  for (const { attemptId, versionId, confidence, exactness } of rows) {
    const error = confidence === null ? 0 : expectedError({ confidence, exactness: exactness! });
    cached(picked, attemptId, () => new Map()).set(versionId, error);
  }
  return picked;
}
