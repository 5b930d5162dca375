import { hash } from "node:crypto";
import type { LoopResponse } from "../../analysis/marking/loop.js";
import { ResponseStatus } from "../../domain/dataset.js";
import type { MarkOrigin } from "../../domain/mark.js";
import { FREE_TEXT_TYPES } from "../../domain/marking.js";
import type { QuestionContent } from "../../domain/question.js";
import { shippedPrior } from "../../ml/grading/prior.js";
import { Random } from "../../psychometrics/random.js";
import type { App } from "../context.js";
import type { ResponseKey } from "../responses.js";

export interface SheetResponse extends ResponseKey, Omit<LoopResponse, "answer"> {
  maxScore: number;
}

/** The written answers that a quiz's finished attempts give to one wording of a question. */
export interface Sheet {
  questionId: number;
  wordingHash: string;
  /** The latest with that wording, so that a corrected reference answer counts. */
  versionId: number;
  /** Changes with anything that the grader's preparation depends on. */
  fingerprint: string;
  responses: SheetResponse[];
}

interface SheetRow extends Omit<Sheet, "responses"> {
  responses: [attemptId: number, score: number | null, maxScore: number, origin: MarkOrigin | null][];
}

/** In quiz order, those that need or have had a person's marks. Not scoped: the grader learns from the whole class. */
export async function loadSheets(app: App, quizId: number): Promise<Sheet[]> {
  const rows = await app.db.query<SheetRow>(
    `WITH version AS (
       SELECT v.id, v."questionId", v."wordingHash", item.slot,
         max(v.id) OVER (PARTITION BY v."questionId", v."wordingHash") AS latest
       FROM quiz_item item JOIN question_version v USING ("questionId")
       WHERE item."quizId" = $1 AND v.content->>'type' = ANY($2))
     SELECT v."questionId", v."wordingHash", v.latest AS "versionId",
       md5(string_agg(r."attemptId" || ' ' || length(r.text) || ' ' || r.text, '' ORDER BY r."attemptId")) AS fingerprint,
       json_agg(json_build_array(r."attemptId", r.score, r."maxScore", r.origin) ORDER BY r."attemptId") AS responses
     FROM version v
       JOIN response r ON r."questionId" = v."questionId" AND r."versionId" = v.id
       JOIN attempt ON attempt.id = r."attemptId" AND attempt."quizId" = $1 AND attempt.finished
     WHERE r.text IS NOT NULL AND r.status <> ${ResponseStatus.BLANK} AND r."maxScore" > 0
     GROUP BY v."questionId", v."wordingHash", v.latest, v.slot
     HAVING bool_or(r.status = ${ResponseStatus.AWAITING_MARK} OR (r."sourceScore" IS NULL AND r.origin <> 'KEY'))
     ORDER BY v.slot, v.latest`,
    [quizId, FREE_TEXT_TYPES],
  );
  return rows.map(({ fingerprint, responses, ...sheet }) => ({
    ...sheet,
    fingerprint: hash("sha256", `${shippedPrior().name} ${sheet.versionId} ${responses[0][2]} ${fingerprint}`),
    responses: responses.map(([attemptId, score, maxScore, origin]) => ({
      attemptId,
      questionId: sheet.questionId,
      maxScore,
      origin,
      share: score === null ? null : Math.min(1, Math.max(0, score / maxScore)),
      draw: new Random(attemptId * 2 ** 21 + (sheet.questionId % 2 ** 21)).next(),
    })),
  }));
}

/** The question, out of what it is worth in the quiz, and the answers in the sheet's order. */
export async function loadWriting(app: App, sheet: Sheet): Promise<{ content: QuestionContent; texts: string[] }> {
  const [{ content, texts }] = await app.db.query<{ content: QuestionContent; texts: string[] }>(
    `SELECT content, (
       SELECT json_agg(COALESCE(r.text, '') ORDER BY wanted.place)
       FROM unnest($3::int[]) WITH ORDINALITY AS wanted(id, place)
         LEFT JOIN response r ON (r."attemptId", r."questionId") = (wanted.id, $2)) AS texts
     FROM question_version WHERE id = $1`,
    [sheet.versionId, sheet.questionId, sheet.responses.map(({ attemptId }) => attemptId)],
  );
  return { content: { ...content, maxScore: sheet.responses[0].maxScore }, texts };
}
