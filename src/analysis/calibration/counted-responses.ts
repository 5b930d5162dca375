import type { CalibrationSettings } from "../../domain/calibration.js";
import { type AttemptRule, type Dataset, ResponseStatus } from "../../domain/dataset.js";
import { offsets, type ResponseMatrix } from "../../psychometrics/response-matrix.js";
import { type Categories, categoriesOf, LEVELS } from "./categories.js";
import type { CountedAttempts } from "./counted-attempts.js";

/** The responses that statistics use. */
export interface CountedResponses {
  /** Its items are the dataset's questions, its scores are categories, and its origins are the dataset's response rows. */
  matrix: ResponseMatrix;
  /** By person. Where all attempts count, a student's second answers to the same questions are another person. */
  studentOf: number[];
  /** By question; null where it has no response. */
  categories: (Categories | null)[];
  /** By question: the most that it is worth in any quiz. */
  worth: Float64Array;
  /** By question: the expected errors of its approved suggestions, in shares of its marks. */
  markErrors: Float64Array;
}

/** A blank earns 0, and so does a negative mark. What awaits a mark, or is worth nothing, is missing. */
export function countedResponses(
  dataset: Dataset,
  attempts: CountedAttempts,
  { method, attemptRule }: CalibrationSettings,
  withOrigins: boolean,
): CountedResponses {
  const rows = new Rows(dataset, withOrigins);
  const studentOf: number[] = [];
  const start = [0];
  for (let student = 0; student < dataset.students.length; student++) {
    for (let repeat = 0, more = true; more; repeat++) {
      more = rows.add(attempts, student, attemptRule, repeat);
      if (rows.size === start[studentOf.length]) break;
      start.push(rows.size);
      studentOf.push(student);
    }
  }

  const categories = dataset.questions.map((_, question) =>
    categoriesOf(
      rows.levelCounts.subarray(question * LEVELS, (question + 1) * LEVELS),
      rows.levelShares.subarray(question * LEVELS, (question + 1) * LEVELS),
      method === "BAYES",
    ),
  );
  const categoryOf = new Uint8Array(categories.length * LEVELS);
  categories.forEach((own, question) => own && categoryOf.set(own.ofLevel, question * LEVELS));
  const item = rows.question.subarray(0, rows.size);
  const score = rows.level.subarray(0, rows.size);
  for (let entry = 0; entry < score.length; entry++) score[entry] = categoryOf[item[entry] * LEVELS + score[entry]];

  const worth = new Float64Array(categories.length);
  for (const { items } of dataset.quizzes) {
    for (const { question, maxScore } of items) worth[question] = Math.max(worth[question], maxScore);
  }
  const stepStart = offsets(categories.map((own) => (own ? own.credits.length - 1 : 0)));
  const origin = rows.origin && rows.origin.subarray(0, rows.size);
  const matrix = { stepStart, start: Uint32Array.from(start), item, score, origin };
  return {
    matrix,
    studentOf,
    categories,
    markErrors: rows.markErrors,
    worth: worth.map((most, index) => most || dataset.questions[index].content.maxScore),
  };
}

/** What each question is worth in each quiz. */
export function worthByQuiz({ quizzes, questions }: Dataset): Float64Array[] {
  const usual = Float64Array.from(questions, ({ content }) => content.maxScore);
  return quizzes.map(({ items }) => {
    const worth = usual.slice();
    for (const { question, maxScore } of items) worth[question] = maxScore;
    return worth;
  });
}

class Rows {
  size = 0;
  readonly question: Uint32Array;
  readonly level: Uint8Array;
  readonly origin: Uint32Array | null;
  /** For each question and level: how many responses, and the sum of their exact shares. */
  readonly levelCounts: Uint32Array;
  readonly levelShares: Float64Array;
  readonly markErrors: Float64Array;

  private readonly worth: Float64Array[];
  /** By question, for the person in hand. */
  private readonly meetings: Uint32Array;
  private readonly keptRow: Int32Array;
  private readonly keptShare: Float64Array;
  private readonly met: Uint32Array;

  constructor(
    private readonly dataset: Dataset,
    withOrigins: boolean,
  ) {
    const room = dataset.responses.question.length;
    const questions = dataset.questions.length;
    this.question = new Uint32Array(room);
    this.level = new Uint8Array(room);
    this.origin = withOrigins ? new Uint32Array(room) : null;
    this.levelCounts = new Uint32Array(questions * LEVELS);
    this.levelShares = new Float64Array(questions * LEVELS);
    this.markErrors = new Float64Array(questions);
    this.worth = worthByQuiz(dataset);
    this.meetings = new Uint32Array(questions);
    this.keptRow = new Int32Array(questions);
    this.keptShare = new Float64Array(questions);
    this.met = new Uint32Array(questions);
  }

  /**
   * Adds one person. A question that the student met more than once, as in two quizzes, follows the attempt rule too.
   * Says whether there are further repeats to add.
   */
  add(attempts: CountedAttempts, student: number, rule: AttemptRule, repeat: number): boolean {
    const { responses } = this.dataset;
    const { meetings, keptRow, keptShare, met } = this;
    const [last, best] = [rule === "LAST", rule === "BEST"];
    let count = 0;
    let ordered = true;
    for (let place = attempts.start[student]; place < attempts.start[student + 1]; place++) {
      const attempt = attempts.attempt[place];
      const worth = this.worth[this.dataset.attempts[attempt].quiz];
      for (let row = responses.start[attempt], end = responses.start[attempt + 1]; row < end; row++) {
        const question = responses.question[row];
        if (responses.status[row] === ResponseStatus.AWAITING_MARK || !(worth[question] > 0)) continue;
        const share = Math.min(1, Math.max(0, responses.score[row] / worth[question]));
        const meeting = meetings[question]++;
        if (meeting === 0) {
          if (count > 0 && met[count - 1] > question) ordered = false;
          met[count++] = question;
        }
        if (meeting === repeat || last || (best && share > keptShare[question])) {
          keptRow[question] = row;
          keptShare[question] = share;
        }
      }
    }
    if (!ordered) met.subarray(0, count).sort();

    let more = false;
    let size = this.size;
    for (let index = 0; index < count; index++) {
      const question = met[index];
      const times = meetings[question];
      meetings[question] = 0;
      if (times <= repeat) continue;
      if (times > repeat + 1) more = true;
      const level = (keptShare[question] * (LEVELS - 1) + 0.500001) | 0;
      this.levelCounts[question * LEVELS + level]++;
      this.levelShares[question * LEVELS + level] += keptShare[question];
      if (responses.expectedError) this.markErrors[question] += responses.expectedError[keptRow[question]];
      this.question[size] = question;
      if (this.origin) this.origin[size] = keptRow[question];
      this.level[size++] = level;
    }
    this.size = size;
    return more && rule === "ALL";
  }
}
