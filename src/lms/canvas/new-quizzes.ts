import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Dataset } from "../../domain/dataset.js";
import { richText } from "../../formats/html/rich-text.js";
import { QuestionFile } from "../../formats/question-file.js";
import { LmsError } from "../http.js";
import { idSchema } from "../person.js";
import { type CanvasClient, parse } from "./client.js";
import { download } from "./file-host.js";
import { addCanvasQuestion, optionalNumber, optionalText, questionSchema } from "./questions.js";

const REPORT_MS = 10 * 60_000;

const listOf = <Item>(item: z.ZodType<Item>) => z.array(item).catch([]);
const choicesSchema = listOf(z.object({ id: optionalText, item_body: optionalText }));
const entrySchema = z.object({
  title: optionalText,
  item_body: optionalText,
  interaction_type_slug: z.string(),
  interaction_data: z
    .object({
      choices: choicesSchema,
      true_choice: optionalText,
      false_choice: optionalText,
      questions: choicesSchema,
      answers: listOf(z.string()),
      blanks: listOf(z.object({ id: optionalText, answer_type: optionalText, choices: choicesSchema })),
      word_bank_choices: choicesSchema,
    })
    .nullish(),
  scoring_data: z.object({ value: z.unknown().optional() }).nullish(),
  feedback: z.object({ neutral: optionalText }).nullable().catch(null),
  answer_feedback: z.record(z.string(), optionalText).catch({}),
});
type Entry = z.output<typeof entrySchema>;
const itemSchema = z.object({
  id: idSchema,
  position: optionalNumber,
  points_possible: optionalNumber,
  // A question from a bank lies one level down. A stimulus or a whole bank has no question.
  entry: z
    .union([entrySchema, z.object({ entry: entrySchema }).transform(({ entry }) => entry)])
    .nullable()
    .catch(null),
});
const numbersSchema = listOf(
  z.object({
    value: optionalNumber,
    margin: optionalNumber,
    margin_type: optionalText,
    precision: optionalNumber,
    precision_type: optionalText,
    start: optionalNumber,
    end: optionalNumber,
  }),
);
const gapKeysSchema = listOf(
  z.object({ id: optionalText, scoring_data: z.object({ value: z.unknown().optional(), blank_text: optionalText }) }),
);
const bareProgress = z.object({
  id: idSchema,
  workflow_state: z.string(),
  results: z.object({ url: z.string() }).nullable().catch(null),
});
const progressSchema = z.union([
  bareProgress,
  z.object({ progress: bareProgress }).transform(({ progress }) => progress),
]);

function quizPath(courseId: string, assignmentId: string): string {
  return `/api/quiz/v1/courses/${encodeURIComponent(courseId)}/quizzes/${encodeURIComponent(assignmentId)}`;
}

/** The quiz's own questions. Those that it draws from a bank are known only from its report. */
export async function fetchNewQuiz(canvas: CanvasClient, courseId: string, id: string, name: string): Promise<Dataset> {
  const items = await canvas.list(`${quizPath(courseId, id)}/items`, itemSchema);
  const file = new QuestionFile(name);
  const quiz = file.addQuiz({ name, source: "CANVAS", aliases: [`canvas:new-quiz:${id}`] });
  for (const { id, entry, points_possible } of items.sort((a, b) => (a.position ?? 0) - (b.position ?? 0))) {
    if (!entry) continue;
    const common = { id, points_possible, question_name: entry.title, question_text: entry.item_body };
    const classic = questionSchema.parse({
      ...common,
      neutral_comments_html: entry.feedback?.neutral,
      ...asClassic(entry),
    });
    // A report knows the question by another id.
    const question = addCanvasQuestion(file, classic, `canvas:quiz-entry:${id}`);
    const notes = entry.scoring_data?.value;
    if (entry.interaction_type_slug === "essay" && typeof notes === "string" && notes.trim() !== "") {
      file.questions[question].content.referenceAnswers = [richText(notes).text];
    }
    file.addItem(quiz, { question, maxScore: points_possible ?? undefined });
  }
  return file.build();
}

/** The Student Analysis, as the file that an instructor would download. Only that holds the answers. */
export async function fetchReport(canvas: CanvasClient, courseId: string, id: string): Promise<Buffer> {
  const request = { quiz_report: { report_type: "student_analysis", format: "csv" } };
  let progress = parse(progressSchema, await canvas.change("POST", `${quizPath(courseId, id)}/reports`, request));
  const deadline = Date.now() + REPORT_MS;
  for (let wait = 250; progress.workflow_state !== "failed" && !progress.results; wait = Math.min(2 * wait, 8000)) {
    if (Date.now() > deadline || progress.workflow_state === "completed") break;
    await sleep(wait);
    progress = await canvas.get(`/api/v1/progress/${encodeURIComponent(progress.id)}`, progressSchema);
  }
  if (!progress.results) throw new LmsError(200, "it could not make the quiz's Student Analysis report");
  return download(canvas, progress.results.url);
}

function asClassic({ interaction_type_slug: slug, interaction_data: data, ...entry }: Entry): object {
  const key = entry.scoring_data?.value;
  const weigh = (right: boolean): number => (right ? 100 : 0);
  switch (slug) {
    case "choice":
    case "multi-answer":
      return {
        question_type: slug === "choice" ? "multiple_choice_question" : "multiple_answers_question",
        answers: data?.choices.map(({ id, item_body }) => {
          return {
            id,
            html: item_body,
            weight: weigh([key].flat().includes(id)),
            comments_html: entry.answer_feedback[id],
          };
        }),
      };
    case "true-false":
      return {
        question_type: "true_false_question",
        answers: [
          { id: "true", text: data?.true_choice || "True", weight: weigh(key === true) },
          { id: "false", text: data?.false_choice || "False", weight: weigh(key === false) },
        ],
      };
    case "matching": {
      const matches = z.record(z.string(), z.string()).catch({}).parse(key);
      return {
        question_type: "matching_question",
        answers: data?.questions.map(({ id, item_body }) => ({ id, left: item_body, match_id: matches[id] })),
        matches: [...new Set(data?.answers)].map((text) => ({ match_id: text, text })),
      };
    }
    case "numeric":
      return { question_type: "numerical_question", answers: numbersSchema.parse(key).map(classicNumber) };
    case "rich-fill-blank":
      return {
        question_type: "fill_in_multiple_blanks_question",
        question_text: entry.item_body.replace(/<span id="blank_([\w-]+)"><\/span>/g, "[$1]"),
        answers: gapKeysSchema.parse(key).flatMap(({ id: blank_id, scoring_data: { value, blank_text } }) => {
          const { answer_type = "openEntry", choices = [] } = data?.blanks.find(({ id }) => id === blank_id) ?? {};
          const menu = (choices.length > 0 ? choices : data?.word_bank_choices)?.map(({ item_body }) => item_body);
          const typed = answer_type === "openEntry";
          return ((typed ? [value].flat() : menu) ?? []).map((text, at) => {
            return {
              id: `${blank_id}-${at}`,
              blank_id,
              answer_type,
              text,
              weight: weigh(typed || text === blank_text),
            };
          });
        }),
      };
    default:
      return { question_type: `${slug}_question` };
  }
}

function classicNumber(key: z.output<typeof numbersSchema>[number]): object {
  const { value, margin, precision } = key;
  if (value === null) return { ...key, numerical_answer_type: "range_answer" };
  if (precision === null)
    return { exact: value, margin: (margin ?? 0) * (key.margin_type === "percent" ? Math.abs(value) / 100 : 1) };
  if (key.precision_type === "decimals") return { exact: value, margin: 10 ** -precision / 2 };
  return { numerical_answer_type: "precision_answer", approximate: value, precision };
}
