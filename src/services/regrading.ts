import { groupBy } from "../domain/collections.js";
import type { QuizSource } from "../domain/dataset.js";
import { quoted } from "../domain/phrases.js";
import type { Quiz } from "../entities/index.js";
import type { Context } from "./context.js";
import { quizzes } from "./quizzes.js";
import { requireRows } from "./scope.js";

type Change = "KEY" | "EXCLUSION";

/** What is left to do where a quiz's grades are kept, which Itemwise cannot change. */
export interface Regrading {
  quiz: Quiz;
  message: string;
  steps: string[];
  studentIds: number[];
}

const CANVAS_CLASSIC =
  "In a classic quiz, choose Edit, then Questions, and edit the question. Remove no answer and keep its type, or Canvas refuses to regrade it.";
const CANVAS_BY_HAND =
  "Canvas regrades only some types of question. For the others, change these students' marks in SpeedGrader.";
const CANVAS_NEW =
  "In a New Quiz, open a student's attempt from the Moderate tab, and choose Regrade on the question instead.";

const ELSEWHERE: Record<Exclude<QuizSource, "ITEMWISE">, { where: string } & Record<Change, string[]>> = {
  MOODLE: {
    where: "in Moodle",
    KEY: [
      "Open the quiz's Questions page, edit the question, correct the answers' grades and save.",
      'On that page, check that the question\'s version is set to "Always latest".',
      'Open Results, then Grades, and choose "Regrade attempts..." and "Regrade now" ("Regrade all" in older versions). "Dry run" shows the changes first.',
    ],
    EXCLUSION: [
      "Open the quiz's Questions page and set the question's maximum mark to 0. Moodle then recalculates the grades.",
      "A random slot has one maximum for all its questions. There, change these students' marks by hand instead.",
    ],
  },
  CANVAS: {
    where: "in Canvas",
    KEY: [
      CANVAS_CLASSIC,
      'Mark the right answer. Under Regrade Options, choose "Only award points for the correct answer", or "Award points for both corrected and previously correct answers" so that no score falls.',
      "Update the question and save the quiz.",
      CANVAS_NEW,
      CANVAS_BY_HAND,
    ],
    EXCLUSION: [
      CANVAS_CLASSIC,
      'Mark another answer as right, to bring up Regrade Options, and choose "Give everyone full credit for this question".',
      "Update the question and save the quiz. Its key is now the answer that you marked, so correct or remove the question before anyone else takes the quiz.",
      CANVAS_NEW,
      CANVAS_BY_HAND,
    ],
  },
  FILE: {
    where: "where it was taken",
    KEY: ["Correct the key there, and change these students' marks."],
    EXCLUSION: ["Take the question out of these students' totals there."],
  },
};

export async function regradingsFor(
  ctx: Context,
  change: Change,
  affected: { quizId: number; studentId: number }[],
): Promise<Regrading[]> {
  const byQuiz = groupBy(affected, ({ quizId }) => quizId);
  const rows = await requireRows<Quiz>(
    quizzes(ctx),
    [...byQuiz.keys()].sort((a, b) => a - b),
    "id",
  );
  return rows.flatMap((quiz) => {
    if (quiz.source === "ITEMWISE") return [];
    const { where, [change]: steps } = ELSEWHERE[quiz.source];
    const studentIds = [...new Set(byQuiz.get(quiz.id)!.map(({ studentId }) => studentId))].sort((a, b) => a - b);
    const message = `This changes only Itemwise's figures. No grade for ${quoted(quiz.name)} changes ${where} until you follow these steps.`;
    return { quiz, message, steps, studentIds };
  });
}
