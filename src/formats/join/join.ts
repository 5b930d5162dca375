import type { Dataset, DatasetQuestion } from "../../domain/dataset.js";
import { joinAttempts } from "./attempts.js";
import { inferKeys } from "./chosen.js";
import type { JoinContext, JoinOptions } from "./context.js";
import { identifyAnywhere, identifyByLmsId, identifyByPlainId, identifyInQuiz } from "./identify.js";
import { joinQuiz, type JoinedQuiz } from "./items.js";
import { QuestionPool } from "./pool.js";
import { quizViews } from "./quiz-view.js";
import { joinResponses } from "./responses.js";
import { joinKnownQuestions } from "./same-questions.js";
import { matchQuizzes } from "./same-quizzes.js";
import { joinStudents } from "./students.js";

/** Two datasets as one, and where the parts of each went. The base's quizzes and attempts keep their indexes. */
export interface Joined {
  dataset: Dataset;
  /** By the base's question; -1 for a placeholder whose responses all found their questions. */
  baseQuestions: number[];
  baseStudents: number[];
  incomingQuestions: number[];
  incomingQuizzes: number[];
  /** By joined response: the base's row, or -1. */
  baseRows: Int32Array;
  /** By joined response. */
  slots: Uint16Array;
  /** The quizzes in which the incoming side lacks a mark, or the end of an attempt, that the base has. */
  behind: Set<number>;
}

/**
 * Joins what a file says to what is known already, whether from other files or from a stored course. Neither is
 * changed, and joining the same thing again adds nothing.
 */
export function joinDatasets(base: Dataset, incoming: Dataset, options: JoinOptions): Joined {
  const students = joinStudents(base.students, incoming.students);
  const pool = new QuestionPool(base, incoming);
  const context: JoinContext = {
    base: { data: base, offset: 0, students: students.base },
    incoming: { data: incoming, offset: pool.baseCount, students: students.incoming },
    pool,
    options,
    warnings: [...base.warnings, ...incoming.warnings],
  };
  const [bases, arrivals] = [context.base, context.incoming].map(quizViews);

  joinKnownQuestions(context);
  identifyByLmsId(context);
  const matches = matchQuizzes(context, bases, arrivals);
  const strangers = arrivals.filter((view) => !matches.has(view));
  for (const match of matches.values()) identifyInQuiz(context, match);
  identifyByPlainId(context, bases, strangers);
  identifyAnywhere(context, [...bases, ...arrivals]);

  const matchOf = new Map([...matches.values()].map((match) => [match.base, match]));
  const quizzes = [
    ...bases.map((view) => joinQuiz(pool, view, matchOf.get(view)?.incoming ?? null)),
    ...strangers.map((view) => joinQuiz(pool, null, view)),
  ];
  const paired = new Map([...matches.values()].map((match) => [quizzes[match.base.index], match.attempts]));
  const attempts = joinAttempts(context, quizzes, paired);
  const { table, baseRow, slot, answered, behind } = joinResponses(context, quizzes, attempts);
  for (const quiz of quizzes) quiz.items = quiz.items.filter((item) => answered.has(item) || !quiz.doubtful.has(item));

  const order = questionOrder(pool, quizzes, table.question);
  const places = pool.questions.map(() => -1);
  order.forEach((question, place) => (places[question] = place));
  for (let row = 0; row < table.question.length; row++) table.question[row] = places[table.question[row]];
  const dataset: Dataset = {
    questions: withDistinctIds(
      order.map((index) => {
        const question = pool.questions[index];
        return { ...question, supersededBy: question.supersededBy === null ? null : places[pool.current(index)] };
      }),
    ),
    quizzes: quizzes.map(({ base: _base, incoming: _incoming, aligned: _aligned, doubtful: _doubtful, ...quiz }) => ({
      ...quiz,
      items: quiz.items
        .map((item) => ({ ...item, question: places[item.question] }))
        .sort((a, b) => a.slot - b.slot || a.question - b.question),
    })),
    students: students.students,
    attempts: attempts.attempts,
    responses: table,
    images: [...new Map([...base.images, ...incoming.images].map((image) => [image.hash, image])).values()],
    warnings: context.warnings,
  };
  inferKeys(dataset);
  const placed = pool.questions.map((_, index) => places[pool.resolve(index)]);
  return {
    dataset,
    baseQuestions: placed.slice(0, pool.baseCount),
    baseStudents: students.base,
    incomingQuestions: placed.slice(pool.baseCount),
    incomingQuizzes: arrivals.map((view) => quizzes.findIndex((quiz) => quiz.incoming === view)),
    baseRows: baseRow,
    slots: slot,
    behind,
  };
}

/** The questions that remain: in quiz order, then in file order, then earlier wordings. */
function questionOrder(pool: QuestionPool, quizzes: JoinedQuiz[], responded: Uint32Array): number[] {
  const inQuizzes = quizzes.flatMap((quiz) => quiz.items.map((item) => item.question));
  const dropped = new Set(quizzes.flatMap((quiz) => [...quiz.doubtful].map((item) => item.question)));
  const answered = new Uint8Array(pool.questions.length);
  for (let row = 0; row < responded.length; row++) answered[responded[row]] = 1;
  const all = [...pool.questions.keys()];
  const today = all
    .map((index) => pool.current(index))
    .filter((index) => answered[index] || !(pool.questions[index].placeholder && dropped.has(index)));
  // Plain files list their questions themselves, and a table of answers may meet them in any order.
  const ordered = quizzes.every((quiz) => quiz.source === "FILE") ? [...today, ...inQuizzes] : [...inQuizzes, ...today];
  const earlier = all.filter((index) => {
    return (
      pool.resolve(index) === index && pool.current(index) !== index && (answered[index] || index < pool.baseCount)
    );
  });
  return [...new Set([...ordered, ...earlier])];
}

export function withDistinctIds(questions: DatasetQuestion[]): DatasetQuestion[] {
  const taken = new Set(questions.map((question) => question.id));
  const copies = new Map<string, number>();
  return questions.map((question) => {
    let copy = copies.get(question.id) ?? 0;
    let id = question.id;
    if (copy++ > 0) while (taken.has((id = `${question.id} (${copy})`))) copy++;
    copies.set(question.id, copy);
    return id === question.id ? question : { ...question, id };
  });
}
