import { z } from "zod";
import { cached, groupBy } from "../../domain/collections.js";
import { type Dataset, type DatasetStudent, ResponseStatus, type StudentAlias } from "../../domain/dataset.js";
import { UserError } from "../../domain/errors.js";
import type { Option } from "../../domain/question.js";
import { richText } from "../../formats/html/rich-text.js";
import { QuestionFile } from "../../formats/question-file.js";
import { idSchema, textSchema } from "../person.js";
import type { CanvasClient } from "./client.js";
import { addCanvasQuestion, type CanvasQuestion, htmlOf, optionalNumber, questionSchema } from "./questions.js";

export const CLASSIC_QUESTION = "canvas:question:";

export const quizSchema = z.object({
  id: idSchema,
  title: textSchema,
  quiz_type: z.string(),
  assignment_id: idSchema.nullish(),
});
const groupSchema = z.object({ pick_count: optionalNumber, question_points: optionalNumber });
const sectionSchema = z.object({
  name: textSchema,
  students: z.array(z.object({ id: idSchema, name: textSchema, sis_user_id: textSchema })).nullish(),
});
/** Beside these, it has a field for each part of the answer. */
const answerSchema = z.looseObject({ question_id: idSchema, points: optionalNumber, correct: z.unknown() });
const versionSchema = z.object({
  /** The quiz submission's, not the assignment submission's. */
  id: idSchema.nullish(),
  attempt: z.number().nullish(),
  submitted_at: z.string().nullish(),
  // While an attempt is under way, this is an object of what has been typed so far.
  submission_data: z.union([z.array(answerSchema), z.record(z.string(), z.unknown()).transform(() => null)]).nullish(),
});
export const submissionSchema = z.object({
  user_id: idSchema.nullish(),
  submission_history: z.array(versionSchema).optional(),
});

export type GivenAnswer = z.output<typeof answerSchema>;
export interface ClassicAttempt {
  userId: string;
  submissionId: string;
  number: number;
  submittedAt: number;
  answers: GivenAnswer[];
}

export function coursePath(courseId: string, ...parts: string[]): string {
  return `/api/v1/courses/${[courseId, ...parts].map(encodeURIComponent).join("/")}`;
}

/** The finished ones. The history lists every saved version, of which the last is the attempt as it stands. */
export function attemptsOf({ user_id, submission_history }: z.output<typeof submissionSchema>): ClassicAttempt[] {
  if (!submission_history) {
    throw new UserError(
      "LMS_REFUSED",
      'Canvas left out the students\' answers. Ask its admin to tick "Allow Include Parameters" on the API key.',
    );
  }
  const attempts = new Map<number, ClassicAttempt>();
  for (const { id, attempt: number, submitted_at, submission_data: answers } of submission_history) {
    const submittedAt = Date.parse(submitted_at ?? "");
    if (!user_id || !id || !number || !answers || Number.isNaN(submittedAt)) continue;
    attempts.set(number, { userId: user_id, submissionId: id, number, submittedAt, answers });
  }
  return [...attempts.values()].sort((a, b) => a.number - b.number);
}

/** Canvas gives an essay 0 points until it is marked. */
export function pointsOf({ correct, points }: GivenAnswer): number | null {
  return correct === "undefined" ? null : points;
}

export async function fetchClassicQuiz(canvas: CanvasClient, courseId: string, quizId: string): Promise<Dataset> {
  const path = coursePath(courseId, "quizzes", quizId);
  const { title, assignment_id } = await canvas.get(path, quizSchema);
  const questions = new Map((await canvas.list(`${path}/questions`, questionSchema)).map((one) => [one.id, one]));
  // A practice quiz has no assignment, and only through that does Canvas give answers.
  const students = assignment_id ? await fetchStudents(canvas, courseId) : new Map<string, DatasetStudent>();
  const history = `${coursePath(courseId, "assignments", assignment_id ?? "", "submissions")}?include[]=submission_history`;
  const submissions = assignment_id ? await canvas.list(history, submissionSchema) : [];
  // A submission that arrives while we page can push another onto a second page.
  const attempts = [...new Map(submissions.map((one) => [one.user_id, one])).values()]
    .flatMap(attemptsOf)
    .filter(({ userId }) => students.has(userId));

  // Questions that are drawn from a bank, or have since been deleted, are listed only for an attempt that had them.
  const asked = new Set(questions.keys());
  for (const { submissionId, number, answers } of attempts) {
    if (answers.every(({ question_id }) => asked.has(question_id))) continue;
    const query = new URLSearchParams({ quiz_submission_id: submissionId, quiz_submission_attempt: String(number) });
    for (const one of await canvas.list(`${path}/questions?${query}`, questionSchema))
      cached(questions, one.id, () => one);
    for (const { question_id } of answers) asked.add(question_id);
  }

  const file = new QuestionFile(title ?? `Quiz ${quizId}`);
  const quiz = file.addQuiz({ name: file.name, source: "CANVAS", aliases: [`canvas:classic-quiz:${quizId}`] });
  const indexes = new Map<string, number>();
  const asking = [...questions.values()].filter(({ question_type }) => question_type !== "text_only_question");
  for (const members of groupBy(asking, (one) => one.quiz_group_id ?? one).values()) {
    const groupId = members[0].quiz_group_id;
    const group = groupId ? await canvas.get(`${path}/groups/${encodeURIComponent(groupId)}`, groupSchema) : null;
    const maxScore = group?.question_points ?? members[0].points_possible ?? 0;
    for (const one of members) indexes.set(one.id, addCanvasQuestion(file, one, CLASSIC_QUESTION + one.id));
    const picks = Math.min(group?.pick_count ?? 1, members.length);
    for (let pick = 0; pick < picks; pick++) {
      const slot = (file.quizzes[quiz].items.at(-1)?.slot ?? 0) + 1;
      for (const { id } of picks === members.length ? [members[pick]] : members)
        file.addItem(quiz, { question: indexes.get(id)!, slot, maxScore });
    }
  }

  const added = new Map<string, number>();
  for (const { userId, number, submittedAt, answers } of attempts) {
    const student = cached(added, userId, () => file.addStudent(students.get(userId)!));
    // As in Canvas's reports, which give no start.
    const attempt = file.addAttempt({ quiz, student, number, startedAt: submittedAt });
    for (const answer of answers.toSorted(
      (a, b) => (indexes.get(a.question_id) ?? 0) - (indexes.get(b.question_id) ?? 0),
    )) {
      const question = indexes.get(answer.question_id);
      if (question === undefined) continue;
      const given = responseOf(questions.get(answer.question_id)!, file.questions[question].content.options, answer);
      const points = pointsOf(answer);
      const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;
      const status = given.text === null && !points ? BLANK : points === null ? AWAITING_MARK : MARKED;
      file.responses.add(attempt, question, status, points ?? 0, given);
    }
  }
  return file.finish("Questions that are drawn from a bank appear once a student has answered them.");
}

/** Sections list only real students, so the Test Student is left out. */
async function fetchStudents(canvas: CanvasClient, courseId: string): Promise<Map<string, DatasetStudent>> {
  const students = new Map<string, DatasetStudent>();
  for (const section of await canvas.list(`${coursePath(courseId, "sections")}?include[]=students`, sectionSchema)) {
    for (const { id, name, sis_user_id } of section.students ?? []) {
      const aliases: StudentAlias[] = [{ kind: "LMS_ID", value: id }];
      if (sis_user_id) aliases.push({ kind: "SIS_ID", value: sis_user_id });
      const { sections } = cached(students, id, () => ({ id, name, aliases, sections: [] as string[] }));
      if (section.name) sections.push(section.name);
    }
  }
  return students;
}

/** In the words of Canvas's reports. */
function responseOf(
  { question_type: type, answers, matches }: CanvasQuestion,
  options: Option[],
  given: GivenAnswer,
): { text: string | null; chosen: number } {
  const field = (name: string): string => String(given[name] ?? "").trim();
  if (options.length > 0) {
    const picked = answers
      .filter(({ id }) => field("answer_id") === id || field(`answer_${id}`) === "1")
      .map((answer) => richText(htmlOf(answer)).text);
    const chosen = options.slice(0, 32).reduce((bits, { text }, at) => bits + (picked.includes(text) ? 2 ** at : 0), 0);
    // The option may have been deleted since.
    return { text: picked.join(",") || field("answer_id") || null, chosen };
  }
  const parts =
    type === "matching_question"
      ? answers.flatMap(({ id, left }) =>
          matches.filter(({ match_id }) => match_id === field(`answer_${id}`)).map(({ text }) => `${left}=>${text}`),
        )
      : [...groupBy(answers, ({ blank_id }) => blank_id)].map(([blank, own]) => {
          const entry = field(`answer_for_${blank}`);
          return type === "multiple_dropdowns_question" ? own.find(({ id }) => id === entry)?.text : entry;
        });
  const typed = type === "essay_question" ? richText(field("text")).text : field("text");
  return { text: parts.filter(Boolean).join(",") || typed || (field("attachment_ids") && "[file]") || null, chosen: 0 };
}
