import { ResponseStatus } from "../../domain/dataset.js";
import { MARK_ORIGINS } from "../../domain/mark.js";
import type { ResponseBefore } from "../../entities/index.js";
import type { Joined } from "../../formats/join/join.js";
import type { HeldCourse } from "./held-course.js";
import type { Wording } from "./plan-questions.js";

/** A stored response as it is to be. Its question and text are those of `row`. */
export interface ResponseWrite {
  /** Of the joined dataset. */
  row: number;
  attempt: number;
  before: ResponseBefore;
  status: number;
  score: number | null;
  sourceScore: number | null;
  maxScore: number;
  /** The source gives a mark that it had not, or another. */
  remarked: boolean;
  /** The source has changed a mark that it gave before, which goes into the log of marks. */
  regraded: boolean;
}

export interface ResponsePlan {
  writes: ResponseWrite[];
  /** By joined response: 1 where it is new. */
  isNew: Uint8Array;
  /** By joined response. */
  slots: Uint16Array;
  /** The quizzes in which the files lack a mark, or the end of an attempt, that the course has. */
  behind: Set<number>;
  /** The marks left as they are because the files are older than they. */
  outdated: number;
  counts: { responsesAdded: number; responsesUpdated: number; marksChanged: number; marksKept: number };
}

const { MARKED, BLANK } = ResponseStatus;
const FROM_LMS = MARK_ORIGINS.indexOf("LMS") + 1;

/** In the `older` quizzes the files change no mark that the source has given. */
export function planResponses(held: HeldCourse, joined: Joined, wordings: Wording[], older: number[]): ResponsePlan {
  const { attempts, quizzes, questions, responses } = joined.dataset;
  const { rows, dataset } = held;
  const worth = quizzes.map(({ items }) => new Map(items.map((item) => [item.question, item.maxScore])));
  const counts = { responsesAdded: 0, responsesUpdated: 0, marksChanged: 0, marksKept: 0 };
  const isNew = new Uint8Array(responses.question.length);
  const writes: ResponseWrite[] = [];
  let outdated = 0;

  attempts.forEach(({ quiz }, attempt) => {
    for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
      const old = joined.baseRows[row];
      if (old < 0) {
        isNew[row] = 1;
        counts.responsesAdded++;
        continue;
      }
      const question = responses.question[row];
      const version = held.versions[dataset.responses.question[old]];
      const outOf = worth[quiz].get(questions[question].supersededBy ?? question) ?? rows.maxScore[old];
      const logged = rows.origin[old] !== 0;
      const ours = logged && rows.origin[old] !== FROM_LMS;
      // Moodle's exports differ in scale. A response with marks in the log keeps the scale that they were given on.
      const scaled = quizzes[quiz].source === "MOODLE" && outOf > 0 && rows.maxScore[old] > 0;
      const maxScore = scaled && logged ? rows.maxScore[old] : outOf;
      const offered = responses.status[row] === MARKED ? responses.score[row] * (scaled ? maxScore / outOf : 1) : null;
      const earlier =
        rows.status[old] === BLANK ? NaN : rows.sourceScore[old] * (scaled ? maxScore / rows.maxScore[old] : 1);
      const differs = offered !== null && !(Math.abs(offered - earlier) < 1e-9);
      const stale = differs && !Number.isNaN(earlier) && older.includes(quiz);
      if (stale) outdated++;
      const sourceScore = stale ? earlier : offered;
      const remarked = differs && !stale;
      const status = ours ? rows.status[old] : responses.status[row];
      const hadText = (dataset.responses.text?.[old] ?? null) !== null;

      const moved =
        wordings[question].questionId !== version.questionId || wordings[question].hash !== version.wordingHash;
      const told =
        (responses.chosen?.[row] ?? 0) !== dataset.responses.chosen![old] ||
        hadText !== ((responses.text?.[row] ?? null) !== null);
      if (!(moved || told || remarked || status !== rows.status[old] || maxScore !== rows.maxScore[old])) continue;

      if (remarked && ours) counts.marksKept += Number(!(Math.abs(offered - rows.score[old]) < 1e-9));
      else if (remarked) counts.marksChanged++;
      else counts.responsesUpdated++;
      const before = {
        attemptId: held.attemptIds[attempt],
        questionId: version.questionId,
        versionId: rows.versionId[old],
        status: rows.status[old],
        score: orNull(rows.score[old]),
        sourceScore: orNull(rows.sourceScore[old]),
        maxScore: rows.maxScore[old],
        origin: MARK_ORIGINS[rows.origin[old] - 1] ?? null,
        chosen: rows.chosen[old],
        slot: rows.slot[old] || null,
        hadText,
      };
      const score = ours ? before.score : status === BLANK ? 0 : sourceScore;
      writes.push({
        row,
        attempt,
        before,
        status,
        score,
        sourceScore,
        maxScore,
        remarked,
        regraded: remarked && !ours && !Number.isNaN(earlier),
      });
    }
  });
  return { writes, isNew, slots: joined.slots, behind: joined.behind, outdated, counts };
}

function orNull(number: number): number | null {
  return Number.isNaN(number) ? null : number;
}
