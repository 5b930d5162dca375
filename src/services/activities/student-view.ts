/**
 * All that a student is ever sent. It is built field by field from what they may see, and shares no type with the
 * instructor's API, so that no field added there can reach them.
 */
import type { QuestionContent, QuestionType } from "../../domain/question.js";
import type { DraftAnswer, Limits, Response, ReviewRequest } from "../../entities/index.js";
import { AccessError, jobCaller, requireSignedIn } from "../access.js";
import type { Context } from "../context.js";
import { withImageLinks } from "../files.js";
import { activities, type NamedActivity } from "./activities.js";
import { limitsFor, TIMED_SHEETS } from "./limits.js";
import { type Total, totalOf } from "./outcomes.js";
import { finishOverdue, type TimedSheet } from "./submission.js";

export type Availability = "NOT_OPEN" | "OPEN" | "IN_PROGRESS" | "CLOSED" | "NO_ATTEMPTS_LEFT" | "RELEASED";

export interface OwnActivity extends Limits, Pick<NamedActivity, "id" | "name" | "maxScore" | "questionCount"> {
  availability: Availability;
  attempts: OwnAttempt[];
}

export interface OwnAttempt extends Pick<TimedSheet, "number" | "startedAt" | "submittedAt" | "receipt" | "deadline"> {
  id: number;
  score: number | null;
  maxScore: number;
  sheet: TimedSheet;
  /** Whether keys, and each answer's mark, may be shown. */
  reviewable: boolean;
}

export interface OwnQuestion {
  position: number;
  type: QuestionType;
  text: string;
  html: string | null;
  maxScore: number;
  options: { text: string; html: string | null }[];
  chosen: number[];
  answer: string;
  review: Review | null;
  markSuggested: boolean;
  canRequestReview: boolean;
  reviewRequest: Pick<ReviewRequest, "message" | "reply"> | null;
}

export interface Review {
  score: number | null;
  feedback: string[];
  correctOptions: number[];
  rightAnswers: string[];
  explanation: string | null;
}

type OwnException = { [Limit in keyof Limits as `own${Capitalize<Limit>}`]: Limits[Limit] };

/** The calling student, and a context in which to work for them. Nothing read through it may go to them as it is. */
export function asStudent(ctx: Context): { studentId: number; courseId: number; system: Context } {
  requireSignedIn(ctx.caller);
  const { role, studentId, courseId } = ctx.caller.member ?? {};
  if (role !== "STUDENT" || !studentId || !courseId) {
    throw new AccessError("FORBIDDEN", "Only a student who has opened Itemwise from their LMS can answer an activity.");
  }
  return { studentId, courseId, system: { ...ctx, caller: jobCaller(courseId) } };
}

/** The activities that the caller has opened from their LMS, or just the one with `id`. Others have none. */
export async function ownActivities(ctx: Context, id: number | null = null): Promise<OwnActivity[]> {
  if (ctx.caller.member?.role !== "STUDENT" || !ctx.caller.member.studentId) return [];
  const { studentId, system } = asStudent(ctx);
  const rows = activities(system)
    .innerJoin("participant", "own", `own."activityId" = it.id`)
    .addSelect(`own."opensAt"`, "ownOpensAt")
    .addSelect(`own."closesAt"`, "ownClosesAt")
    .addSelect(`own."timeLimitMinutes"`, "ownTimeLimitMinutes")
    .addSelect(`own."attemptLimit"`, "ownAttemptLimit")
    .andWhere(`own."studentId" = :studentId AND own."resourceLinkId" IS NOT NULL`, { studentId })
    .orderBy("it.id");
  if (id !== null) rows.andWhere("it.id = :id", { id });
  const found = await rows.getRawMany<NamedActivity & OwnException>();
  const readSheets = (): Promise<(TimedSheet & Total)[]> =>
    ctx.db.query(
      `SELECT * FROM (${TIMED_SHEETS}) AS timed, LATERAL (${totalOf(`timed."attemptId"`)}) AS total
       WHERE "studentId" = $1 AND "activityId" = ANY($2) ORDER BY number`,
      [studentId, found.map(({ id }) => id)],
    );
  let sheets = await readSheets();
  if (sheets.some(({ submittedAt, deadline }) => !submittedAt && deadline && deadline < new Date())) {
    await finishOverdue(ctx, { studentId });
    sheets = await readSheets();
  }
  return found.map((activity) => {
    const limits = limitsFor(activity, {
      opensAt: activity.ownOpensAt,
      closesAt: activity.ownClosesAt,
      timeLimitMinutes: activity.ownTimeLimitMinutes,
      attemptLimit: activity.ownAttemptLimit,
    });
    const own = sheets.filter(({ activityId }) => activityId === activity.id);
    const availability = availabilityOf(limits, own, activity.released);
    const { id, name, maxScore, questionCount } = activity;
    const attempts = own.map((sheet): OwnAttempt => {
      const { attemptId, number, startedAt, submittedAt, receipt, deadline, score } = sheet;
      const outOf = sheet.maxScore ?? sheet.items.reduce((sum, item) => sum + item.maxScore, 0);
      const reviewable = availability === "RELEASED";
      return {
        id: attemptId,
        number,
        startedAt,
        submittedAt,
        receipt,
        deadline,
        score,
        maxScore: outOf,
        sheet,
        reviewable,
      };
    });
    return { id, name, maxScore, questionCount, ...limits, availability, attempts };
  });
}

/** Whoever can see the keys can no longer answer, and the other way round. */
function availabilityOf(
  { opensAt, closesAt, attemptLimit }: Limits,
  sheets: TimedSheet[],
  released: boolean,
): Availability {
  const now = new Date();
  if (sheets.some(({ submittedAt }) => submittedAt === null)) return "IN_PROGRESS";
  if (released && sheets.length > 0) return "RELEASED";
  if (opensAt && now < opensAt) return "NOT_OPEN";
  if (closesAt && now >= closesAt) return "CLOSED";
  return attemptLimit !== null && sheets.length >= attemptLimit ? "NO_ATTEMPTS_LEFT" : "OPEN";
}

interface ShownRow extends Pick<Response, "chosen" | "text" | "score" | "origin"> {
  versionId: number;
  content: QuestionContent;
  /** Of the latest version, which holds any correction. */
  latest: QuestionContent | null;
  feedback: string | null;
  request: OwnQuestion["reviewRequest"];
}

export async function ownQuestions(ctx: Context, { sheet, reviewable }: OwnAttempt): Promise<OwnQuestion[]> {
  const rows = await ctx.db.query<ShownRow>(
    `SELECT shown.id AS "versionId", shown.content, response.chosen, response.text, response.score, response.origin,
       (SELECT json_build_object('message', message, 'reply', reply) FROM review_request
        WHERE ("attemptId", "questionId") = ($1, shown."questionId")) AS request,
       (SELECT content FROM question_version WHERE "questionId" = shown."questionId" AND "wordingHash" = shown."wordingHash"
        ORDER BY number DESC LIMIT 1) AS latest,
       (SELECT feedback FROM mark WHERE ("attemptId", "questionId") = ($1, shown."questionId") ORDER BY id DESC LIMIT 1) AS feedback
     FROM question_version AS shown LEFT JOIN response ON (response."attemptId", response."questionId") = ($1, shown."questionId")
     WHERE shown.id = ANY($2)`,
    [sheet.attemptId, sheet.items.map(({ versionId }) => versionId)],
  );
  const byVersion = new Map(rows.map((row) => [row.versionId, row]));
  const linked = (html: string | null): Promise<string | null> => withImageLinks(ctx, sheet.courseId, html);
  const shown: OwnQuestion[] = [];
  for (const [position, { versionId, order, maxScore }] of sheet.items.entries()) {
    const row = byVersion.get(versionId);
    if (!row) continue;
    const { type, text, html, options } = row.content;
    const given = sheet.submittedAt ? submittedAnswer(row, order) : sheet.answers[position];
    // It is in the total, and so in the gradebook, before the answers are released.
    const markSuggested = row.origin === "SUGGESTION" && row.score !== null;
    shown.push({
      position,
      type,
      text,
      html: await linked(html),
      maxScore,
      options: await Promise.all(
        order.map(async (index) => ({ text: options[index].text, html: await linked(options[index].html) })),
      ),
      chosen: given?.chosen ?? [],
      answer: given?.text ?? "",
      review: reviewable ? reviewOf(row, order, given?.chosen ?? []) : null,
      markSuggested,
      canRequestReview: row.request === null && row.score !== null && (reviewable || markSuggested),
      reviewRequest: row.request,
    });
  }
  return shown;
}

function submittedAnswer({ chosen, text }: ShownRow, order: number[]): DraftAnswer {
  return {
    chosen: [...order.keys()].filter((place) => (chosen >>> order[place]) & 1),
    text: order.length > 0 ? "" : (text ?? ""),
  };
}

function reviewOf({ content, latest, score, feedback }: ShownRow, order: number[], chosen: number[]): Review {
  const key = latest ?? content;
  const options = order.map((index) => {
    const { text, html } = content.options[index];
    const same = (option: QuestionContent["options"][number] | undefined): boolean =>
      option?.text === text && option.html === html;
    return same(key.options[index]) ? key.options[index] : (key.options.find(same) ?? content.options[index]);
  });
  const accepted = key.acceptedAnswers.filter(({ credit }) => credit >= 1);
  return {
    score,
    feedback: [feedback, ...chosen.map((place) => options[place].feedback)].filter((text): text is string =>
      Boolean(text),
    ),
    correctOptions: [...options.keys()].filter((place) => options[place].correct),
    rightAnswers: [
      ...accepted.map(({ text, tolerance }) => (tolerance ? `${text} ± ${tolerance}` : text)),
      ...key.referenceAnswers,
    ],
    explanation: key.explanation,
  };
}
