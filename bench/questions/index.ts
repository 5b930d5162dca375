import { cpus, loadavg } from "node:os";
import { gzipSync } from "node:zlib";
import { parse as parseGift } from "gift-pegjs";
import { createTar } from "nanotar";
import { questionContent } from "../../src/domain/question.js";
import { EXPORT_FORMATS, type ExportFormat } from "../../src/formats/export-formats.js";
import { readFiles } from "../../src/formats/read-files.js";
import type { ResultQuestion, Results } from "../../src/formats/results/results.js";
import { writeExport } from "../../src/formats/write-export.js";

const WORDS = "which sample mean of a large population varies least when one value is far from the rest".split(" ");

function words(seed: number, count: number): string {
  return Array.from({ length: count }, (_, index) => WORDS[(seed * 7 + index * index) % WORDS.length]).join(" ");
}

/** Four-option questions, every fourth with formatting. */
function bank(count: number): Results {
  const questions = Array.from({ length: count }, (_, index): ResultQuestion => {
    const text = `${words(index, 20)} ${index}`;
    const options = [0, 1, 2, 3].map((option) => ({
      text: words(index + option, 5),
      html: null,
      correct: option === 0,
      credit: Number(option === 0),
    }));
    const html = index % 4 === 0 ? `<p><strong>${text}</strong></p>` : null;
    const logit = Math.sin(index) * 2;
    return {
      id: `q${index}`,
      aliases: [],
      content: questionContent({
        type: "SINGLE_CHOICE",
        name: `Q${index}`,
        text,
        html,
        options,
        chapter: `Unit ${index % 20}`,
      }),
      difficulty: { logit, low: logit - 1, high: logit + 1, errorRate: 0.3, level: 3, basis: "STATED", scale: null },
      statistics: null,
      evidence: null,
    };
  });
  return { name: "Bank", kind: "BANK", questions, images: [], createdAt: new Date(), summary: null, students: [] };
}

function gift({ questions }: Results): string {
  return questions
    .map(
      ({ content: { name, text, options } }) =>
        `::${name}::${text} {\n${options.map((option) => (option.correct ? "=" : "~") + option.text).join("\n")}\n}\n`,
    )
    .join("\n");
}

/** A backup with user data: each answer has three steps, as in a quiz with deferred feedback. */
function backup(students: number, questions: number): Uint8Array {
  const each = (count: number, xml: (id: number) => string): string =>
    Array.from({ length: count }, (_, index) => xml(index + 1)).join("\n");
  const step = (state: string, fraction: string, name: string): string =>
    `<step id="1"><sequencenumber>0</sequencenumber><state>${state}</state><fraction>${fraction}</fraction><timecreated>1</timecreated><userid>1</userid><response><variable><name>${name}</name><value>1</value></variable></response></step>`;
  const answers = (student: number): string =>
    each(
      questions,
      (id) =>
        `<question_attempt><slot>${id}</slot><questionid>${id}</questionid><questionsummary>${words(id, 40)}</questionsummary><responsesummary>True</responsesummary><steps>${step("todo", "", "_order")}${step("complete", "", "answer")}${step("gradedright", String((student + id) % 2), "-finish")}</steps></question_attempt>`,
    );
  const files = {
    "moodle_backup.xml":
      "<moodle_backup><information><contents><activities><activity><modulename>quiz</modulename><directory>q</directory></activity></activities></contents></information></moodle_backup>",
    "questions.xml": `<question_categories><question_category id="1"><questions>${each(questions, (id) => `<question id="${id}"><name>Q${id}</name><questiontext>${words(id, 20)} ${id}</questiontext><qtype>essay</qtype></question>`)}</questions></question_category></question_categories>`,
    "q/quiz.xml": `<activity><quiz id="1"><name>Quiz</name><question_instances>${each(questions, (id) => `<question_instance><slot>${id}</slot><questionid>${id}</questionid></question_instance>`)}</question_instances>
      <attempts>${each(students, (id) => `<attempt><userid>${id}</userid><state>finished</state><question_usage><question_attempts>${answers(id)}</question_attempts></question_usage></attempt>`)}</attempts></quiz></activity>`,
  };
  return gzipSync(createTar(Object.entries(files).map(([name, data]) => ({ name, data }))), { level: 1 });
}

/** The best of three runs. */
async function time<Result>(task: string, work: () => Result | Promise<Result>): Promise<Result> {
  const times: number[] = [];
  let result!: Result;
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    result = await work();
    times.push(performance.now() - start);
  }
  console.log(
    `${task.padEnd(52)} ${Math.min(...times)
      .toFixed(0)
      .padStart(6)} ms`,
  );
  return result;
}

async function timeReading(task: string, bytes: Uint8Array, count: number): Promise<void> {
  const { questions } = await time(task, () => readFiles([{ name: "file", bytes }]));
  if (questions.length !== count) throw new Error(`${task} gave ${questions.length} questions, not ${count}.`);
}

export async function run([size = "5000"]: string[]): Promise<void> {
  const count = Number(size);
  const results = bank(count);
  console.log(`${count} questions; ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
  for (const format of Object.keys(EXPORT_FORMATS) as ExportFormat[]) {
    const { bytes } = await time(`Write ${format}`, () => writeExport(format, results));
    if (format === "MOODLE_XML" || format === "CANVAS_QTI") await timeReading(`Read ${format}`, bytes, count);
  }
  const typed = gift(results);
  await timeReading("Read GIFT", Buffer.from(typed), count);
  await time("Parse the same GIFT with gift-pegjs", () => parseGift(typed));
  await timeReading("Read a backup of 500 students × 50 questions", backup(500, 50), 50);
}
