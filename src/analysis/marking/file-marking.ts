import { cached } from "../../domain/collections.js";
import { ResponseStatus, type Dataset } from "../../domain/dataset.js";
import { FREE_TEXT_TYPES, type Depth, type MarkRow } from "../../domain/marking.js";
import type { Encodings, ClassAnswers } from "../../ml/grading/class.js";
import { prepareQuestion } from "../../ml/grading/prepare.js";
import { QuestionGrader } from "../../ml/grading/question-grader.js";
import { hashText } from "../../ml/text/ngrams.js";
import { Random } from "../../psychometrics/random.js";
import { worthByQuiz } from "../calibration/counted-responses.js";
import type { SpotCheck } from "./agreement.js";
import { MarkingLoop, SPOT_CHECKS, type LoopResponse, type Pending, type TaskKind } from "./loop.js";
import { planGrading } from "./plan.js";

/** A written answer in a dataset. */
export interface FileResponse extends LoopResponse {
  /** The file's own, or one made of the student's and the question's. */
  id: string;
  row: number;
  attempt: number;
  text: string;
  maxScore: number;
  /** What the grader said before this answer was marked as a spot check. */
  checked: SpotCheck | null;
}

export interface FileQuestion {
  index: number;
  depth: Depth;
  grader: QuestionGrader;
  responses: FileResponse[];
}

export type FileSuggestion = Pending<FileQuestion>;
export type Encode = (given: ClassAnswers, deep: boolean) => Promise<Encodings>;

/** How many answers a run asks for at once, for each question. */
const BATCH = 4;

/** By question index, those of finished attempts. */
export function writtenAnswers(dataset: Dataset): Map<number, FileResponse[]> {
  const { responses: table, attempts, students, questions, quizzes } = dataset;
  const worth = worthByQuiz(dataset);
  const written = new Map<number, FileResponse[]>();
  const uses = new Map<string, number>();
  attempts.forEach(({ quiz, student, finished }, attempt) => {
    for (let row = table.start[attempt]; finished && row < table.start[attempt + 1]; row++) {
      const [question, status, text] = [table.question[row], table.status[row], table.text?.[row] ?? null];
      const maxScore = worth[quiz][question];
      // An LMS has given a blank its 0 already, where a plain file still wants a mark for it.
      if (text === null || !(maxScore > 0) || (status === ResponseStatus.BLANK && quizzes[quiz].source !== "FILE"))
        continue;
      const ownId = table.id?.[row];
      const stem = ownId ?? `${students[student].id}/${questions[question].id}`;
      const use = uses.set(stem, (uses.get(stem) ?? 0) + 1).get(stem)!;
      const id = ownId ?? (use > 1 ? `${stem}/${use}` : stem);
      const share = status === ResponseStatus.MARKED ? Math.min(1, Math.max(0, table.score[row] / maxScore)) : null;
      const draw = new Random(hashText(`${id} ${questions[question].id}`) >>> 0).next();
      cached(written, question, () => []).push({
        id,
        row,
        attempt,
        text,
        maxScore,
        share,
        draw,
        origin: null,
        answer: -1,
        checked: null,
      });
    }
  });
  return new Map([...written].sort(([a], [b]) => a - b));
}

/** Prepares each question that has an answer without a mark. */
export async function fileQuestions(
  dataset: Dataset,
  written: Map<number, FileResponse[]>,
  encode: Encode,
  report: (done: number, total: number) => void,
): Promise<FileQuestion[]> {
  const open = [...written].filter(
    ([index, responses]) =>
      FREE_TEXT_TYPES.includes(dataset.questions[index].content.type) && responses.some(({ share }) => share === null),
  );
  const questions: FileQuestion[] = [];
  const waiting = open.entries();
  let done = 0;
  // Two at a time, so that one's features are worked out while the models read the other.
  const work = async (): Promise<void> => {
    for (const [at, [index, responses]] of waiting) {
      const content = { ...dataset.questions[index].content, maxScore: responses[0].maxScore };
      const { given, depth } = planGrading(
        content,
        responses.map(({ text }) => text),
        { errorRate: dataset.questions[index].known?.errorRate },
      );
      const grader = new QuestionGrader(prepareQuestion(given, await encode(given, depth.deep), depth.deep));
      responses.forEach((response, row) => (response.answer = given.indexOf[row]));
      questions[at] = { index, depth, grader, responses };
      report(++done, open.length);
    }
  };
  await Promise.all([work(), work()]);
  return questions;
}

/** The loop once a person's marks are in. New spot checks are held against what the grader says without them. */
export function loopWith(questions: FileQuestion[], marks: Map<FileResponse, MarkRow>): MarkingLoop<FileQuestion> {
  const checks: SpotCheck[] = [];
  const isNewCheck = ({ spotCheck, checked }: MarkRow): boolean => spotCheck && checked === null;
  for (const [response, mark] of marks) if (!isNewCheck(mark)) response.share = mark.score / response.maxScore;
  const before = [...marks.values()].some(isNewCheck) ? new MarkingLoop(questions, []).pending : [];
  for (const [response, { score, spotCheck, checked }] of marks) {
    const given = (response.share = score / response.maxScore);
    const then = checked
      ? { share: checked.score / response.maxScore, ...checked }
      : before.find((each) => each.response === response);
    if (spotCheck && then)
      checks.push((response.checked = { suggested: then.share, confidence: then.confidence, given }));
  }
  return new MarkingLoop(questions, checks);
}

/** What to mark before the next run. No two are alike, since one mark will teach the grader both. */
export function nextBatch(loop: MarkingLoop<FileQuestion>): Map<FileResponse, TaskKind> {
  const { action } = loop.advice();
  const batch = new Map<FileResponse, TaskKind>();
  if (action !== "MARK" && action !== "SPOT_CHECK") return batch;
  const size = action === "MARK" ? Math.min(100, BATCH * loop.questions.length) : SPOT_CHECKS - loop.agreement.checks;
  const taken = new Set<FileSuggestion>();
  const asked = new Map<FileQuestion, number>();
  while (batch.size < size) {
    const lead = loop.next(
      action,
      (each) => !taken.has(each) && (action === "SPOT_CHECK" || (asked.get(each.question) ?? 0) < BATCH),
    );
    if (!lead) break;
    batch.set(lead.response, action);
    asked.set(lead.question, (asked.get(lead.question) ?? 0) + 1);
    for (const each of action === "MARK" ? [...loop.copiesOf(lead), ...loop.alike(lead)] : [lead]) taken.add(each);
  }
  return batch;
}
