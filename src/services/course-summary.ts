import type { BloomProcess } from "../domain/bloom.js";
import { groupBy } from "../domain/collections.js";
import { ResponseStatus } from "../domain/dataset.js";
import type { QuestionType } from "../domain/question.js";
import { calibrations } from "./calibration-results.js";
import type { Context } from "./context.js";
import { questions } from "./questions.js";
import { responses } from "./responses.js";
import { onlyCounted } from "./scope.js";

/** Questions that are alike in all that a summary tells apart. */
export interface Tally {
  courseId: number;
  chapter: string | null;
  type: QuestionType;
  process: BloomProcess | null;
  /** Null where nothing is known of the difficulty. */
  level: number | null;
  count: number;
  errorRateSum: number | null;
}

export interface DifficultyGroup {
  key: string | null;
  questionCount: number;
  levelCounts: number[];
  errorRate: number | null;
}

export interface MapBin {
  scale: string;
  logit: number;
  studentCount: number;
  levelCounts: number[];
}

export const BIN_LOGITS = 0.5;
const LEVELS = [1, 2, 3, 4, 5];
const WITH_ESTIMATE = `e."questionId" = it.id AND e.current`;
const INFORMED = `e.difficulty->>'basis' <> 'UNINFORMED'`;

/** For each course. */
export async function talliesOf(ctx: Context, courseIds: readonly number[]): Promise<Tally[][]> {
  const rows = await questions(ctx)
    .leftJoin("question_estimate", "e", WITH_ESTIMATE)
    .andWhere(`it."courseId" = ANY(:courseIds)`, { courseIds })
    .select(`it."courseId"`, "courseId")
    .addSelect("NULLIF(v.content->>'chapter', '')", "chapter")
    .addSelect("v.content->>'type'", "type")
    .addSelect("e.evidence->'bloom'->>'process'", "process")
    .addSelect(`CASE WHEN ${INFORMED} THEN (e.difficulty->>'level')::int END`, "level")
    .addSelect("count(*)::int", "count")
    .addSelect(`sum((e.difficulty->>'errorRate')::float8) FILTER (WHERE ${INFORMED})`, "errorRateSum")
    .groupBy(`it."courseId", "chapter", "type", "process", "level"`)
    .getRawMany<Tally>();
  const byCourse = groupBy(rows, ({ courseId }) => courseId);
  return courseIds.map((id) => byCourse.get(id) ?? []);
}

export function difficultyGroups(tallies: Tally[], by: "chapter" | "type" | "process"): DifficultyGroup[] {
  return Array.from(
    groupBy(tallies, (tally) => tally[by]),
    ([key, own]) => {
      const rated = total(own.filter(({ level }) => level !== null));
      const errorRateSum = own.reduce((sum, tally) => sum + (tally.errorRateSum ?? 0), 0);
      return {
        key,
        questionCount: total(own),
        levelCounts: levelCounts(own),
        errorRate: rated > 0 ? errorRateSum / rated : null,
      };
    },
  ).sort(
    (a, b) =>
      Number(a.key === null) - Number(b.key === null) || `${a.key}`.localeCompare(`${b.key}`, "en", { numeric: true }),
  );
}

/** For each course, its abilities and difficulties counted in bins. Counts name no student, so they need no more than questions do. */
export async function wrightMapsOf(ctx: Context, courseIds: readonly number[]): Promise<MapBin[][]> {
  const [reached, parameters] = calibrations(ctx)
    .select(`it."courseId"`)
    .andWhere(`it."courseId" = ANY(:courseIds)`, { courseIds })
    .getQueryAndParameters();
  const rows = await ctx.db.query<{
    courseId: number;
    scale: string;
    bin: number;
    level: number | null;
    count: number;
  }>(
    `SELECT "courseId", scale, round(logit::float8 / ${BIN_LOGITS})::int AS bin, level::int, count(*)::int FROM (
       SELECT "courseId", ability->>'scale' AS scale, ability->>'eap' AS logit, NULL AS level FROM student_ability
       UNION ALL
       SELECT "courseId", difficulty->>'scale', difficulty->>'logit', difficulty->>'level'
       FROM question_estimate e WHERE current AND ${INFORMED}
     ) AS placed
     WHERE "courseId" IN (${reached}) AND scale IS NOT NULL
     GROUP BY 1, 2, 3, 4 ORDER BY 2, 3`,
    parameters,
  );
  const byCourse = groupBy(rows, ({ courseId }) => courseId);
  return courseIds.map((id) =>
    Array.from(groupBy(byCourse.get(id) ?? [], ({ scale, bin }) => `${bin} ${scale}`).values(), (own) => ({
      scale: own[0].scale,
      logit: own[0].bin * BIN_LOGITS,
      studentCount: total(own.filter(({ level }) => level === null)),
      levelCounts: levelCounts(own),
    })),
  );
}

/** For each quiz, among the students whom the caller may see. */
export async function awaitingMarkCounts(ctx: Context, quizIds: readonly number[]): Promise<number[]> {
  const rows = await onlyCounted(ctx, responses(ctx))
    .innerJoin("attempt", "a", `a.id = it."attemptId"`)
    .andWhere(`a."quizId" = ANY(:quizIds) AND a.finished AND it.status = ${ResponseStatus.AWAITING_MARK}`, { quizIds })
    .select(`a."quizId"`, "quizId")
    .addSelect("count(*)::int", "count")
    .groupBy(`a."quizId"`)
    .getRawMany<{ quizId: number; count: number }>();
  const counts = new Map(rows.map(({ quizId, count }) => [quizId, count]));
  return quizIds.map((id) => counts.get(id) ?? 0);
}

function levelCounts(tallies: { level: number | null; count: number }[]): number[] {
  return LEVELS.map((level) => total(tallies.filter((tally) => tally.level === level)));
}

function total(tallies: { count: number }[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}
