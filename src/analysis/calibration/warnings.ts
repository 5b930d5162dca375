import type { CourseCalibration } from "../../domain/calibration.js";
import type { Dataset } from "../../domain/dataset.js";
import type { Notice } from "../../domain/errors.js";
import { counted, listed, quoted } from "../../domain/phrases.js";
import { logitBias } from "../flags/notes.js";
import { Links } from "../../psychometrics/linking.js";
import { indices } from "../../psychometrics/response-matrix.js";
import { labelOf } from "../flags/wording.js";
import type { ScaleChoice } from "./anchoring.js";

type Results = Omit<CourseCalibration, "warnings">;

/** What a reader must know before comparing or trusting the figures. */
export function calibrationWarnings(
  dataset: Dataset,
  results: Results,
  choices: ScaleChoice[],
  pooled: number,
): Notice[] {
  const warnings: Notice[] = [];
  const warn = (code: string, message: string): number => warnings.push({ code, message });
  const labels = (keep: (question: number) => boolean): string[] =>
    indices(dataset.questions.length)
      .filter(keep)
      .map((question) => labelOf(dataset.questions[question]));
  const noted = (code: string): string[] =>
    labels((question) => results.questions[question].notes.some((note) => note.code === code));
  const { scales, studentCount } = results;

  if (scales.length > 1) {
    const groups = scales.slice(0, 5).map(({ id, questionCount, studentCount }) => {
      const example = labels((question) => results.questions[question].measure?.scale === id).sort()[0];
      return `${counted(questionCount, "question")} (such as ${example}) with ${counted(studentCount, "student")}`;
    });
    warn(
      "UNLINKED_SCALES",
      `The questions fall into ${scales.length} groups that no shared student or question links: ${groups.join("; ")}` +
        `${scales.length > groups.length ? "; and others" : ""}. Each has its own scale, and logits cannot be compared ` +
        "between them. To link them, put a few of the same questions in both quizzes.",
    );
  }
  if (pooled > 0) {
    warn(
      "ASSUMED_ALIKE",
      `No student is known to have answered any of ${counted(pooled, "question")} together with another, so nothing links them. ` +
        "Comparing them assumes that equally able students answered each. Student ids in the answers would remove the assumption.",
    );
  }
  for (const names of quizzesLinkedByStudents(dataset, results)) {
    warn(
      "LINKED_BY_STUDENTS",
      `Only their students link ${listed(names.map(quoted))}. Comparing their questions assumes that the students ` +
        "have not learned in between; if they have, the later questions look easier than they are.",
    );
  }
  if (choices.some(({ merged }) => merged.length > 0)) {
    warn(
      "SCALES_MERGED",
      "New responses link questions that were on separate scales. The smaller scale's logits have moved onto the larger.",
    );
  }
  const setAside = noted("SET_ASIDE");
  if (setAside.length > 0) {
    warn(
      "SET_ASIDE",
      `${results.method} has no finite estimate for ${listed(setAside)}, which it set aside. The Bayesian method has one for every question.`,
    );
  }
  const collapsed = noted("CATEGORIES_COLLAPSED");
  if (collapsed.length > 0) {
    const isBiased = results.questions.some(({ measure }) => measure && logitBias(measure.credits));
    const caution = isBiased
      ? " Where nobody earned the lowest marks, a logit overstates the difficulty, and where nobody earned the highest it may understate it: read the error rate."
      : "";
    warn(
      "CATEGORIES_COLLAPSED",
      `Some marks went unused in ${listed(collapsed)}. Those categories were collapsed.${caution}`,
    );
  }
  if (studentCount === 0 && dataset.attempts.length > 0) {
    warn("NO_MARKED_RESPONSES", "No finished attempt has a marked response yet, so nothing could be calibrated.");
  } else if (studentCount === 1) {
    warn("ONE_STUDENT", "Only one student has marked responses, which says very little about any question.");
  }
  if (scales.some(({ questionCount }) => questionCount === 1)) {
    warn(
      "ONE_QUESTION",
      "A question that is alone on its scale has a logit of 0, with nothing to compare it to. Read its error rate.",
    );
  }
  const silent = dataset.students.length - studentCount - stillWorking(dataset);
  if (silent > 0 && studentCount > 0) {
    warn(
      "STUDENTS_NOT_COUNTED",
      `Left out, with no marked response in a finished attempt: ${counted(silent, "student")}.`,
    );
  }
  return warnings;
}

/** How many students have only unfinished attempts, which is no cause for a warning. */
function stillWorking({ attempts }: Dataset): number {
  const working = new Set<number>();
  for (const { student, finished } of attempts) if (!finished) working.add(student);
  if (working.size > 0) for (const { student, finished } of attempts) if (finished) working.delete(student);
  return working.size;
}

/** For each scale that shared questions alone would not hold together, one quiz from each of its parts. */
function quizzesLinkedByStudents({ quizzes, attempts, questions }: Dataset, results: Results): string[][] {
  const taken = new Set<number>();
  for (const { quiz, finished } of attempts) if (finished) taken.add(quiz);
  const links = new Links(quizzes.length);
  const firstQuiz = new Map<number, number>();
  for (const quiz of taken) {
    for (const { question } of quizzes[quiz].items) {
      if (!results.questions[question].measure || questions[question].excluded) continue;
      if (firstQuiz.has(question)) links.join(firstQuiz.get(question)!, quiz);
      else firstQuiz.set(question, quiz);
    }
  }
  const partsByScale = new Map<string, Set<number>>();
  for (const [question, quiz] of firstQuiz) {
    const { scale } = results.questions[question].measure!;
    partsByScale.set(scale, (partsByScale.get(scale) ?? new Set<number>()).add(links.root(quiz)));
  }
  const firstName = (root: number): string => quizzes[quizzes.findIndex((_, quiz) => links.root(quiz) === root)].name;
  return [...partsByScale.values()]
    .filter((parts) => parts.size > 1)
    .map((parts) => [...parts].sort((a, b) => a - b).map(firstName));
}
