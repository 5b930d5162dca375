import { z } from "zod";
import { idSchema, textSchema } from "../person.js";
import { coursePath, quizSchema } from "./classic.js";
import type { CanvasClient } from "./client.js";

export interface CanvasQuiz {
  kind: "CANVAS_CLASSIC" | "CANVAS_NEW";
  lmsId: string;
  name: string;
  /** False for a practice quiz, of which Canvas gives only the questions. */
  hasAnswers: boolean;
}

const assignmentSchema = z.object({ id: idSchema, name: textSchema, is_quiz_lti_assignment: z.boolean().catch(false) });

/** By name. Surveys have no right answers, and are left out. */
export async function listQuizzes(canvas: CanvasClient, courseId: string): Promise<CanvasQuiz[]> {
  const classic = await canvas.list(coursePath(courseId, "quizzes"), quizSchema);
  const assignments = await canvas.list(coursePath(courseId, "assignments"), assignmentSchema);
  const quizzes: CanvasQuiz[] = [];
  for (const { id, title, quiz_type: type } of classic) {
    if (type.endsWith("survey")) continue;
    quizzes.push({ kind: "CANVAS_CLASSIC", lmsId: id, name: title ?? `Quiz ${id}`, hasAnswers: type === "assignment" });
  }
  for (const { id, name, is_quiz_lti_assignment: isQuiz } of assignments) {
    if (isQuiz) quizzes.push({ kind: "CANVAS_NEW", lmsId: id, name: name ?? `Quiz ${id}`, hasAnswers: true });
  }
  return quizzes.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}
