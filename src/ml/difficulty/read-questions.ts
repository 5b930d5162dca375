import type { QuestionContent } from "../../domain/question.js";
import type { Inference } from "../runtime/inference.js";
import type { Reading, Readings } from "../runtime/reading.js";
import type { Priority } from "../runtime/settings.js";
import { notesOf, questionParts } from "./question-parts.js";

/** More options than this say no more about a question's difficulty. */
const MAX_OPTIONS = 16;

/** The frozen layers read each part on its own, so an option that many questions share is read once. */
export interface QuestionReading {
  stem: Reading;
  notes: Reading | null;
  keys: Reading[];
  distractors: Reading[];
}

export type QuestionReadings = Omit<Readings, "texts"> & { questions: QuestionReading[] };

export function textsOf(question: QuestionContent): Record<keyof QuestionReading, string[]> {
  const { stem, keys, distractors } = questionParts(question);
  const notes = notesOf(question);
  return {
    stem: [stem],
    notes: notes === "" ? [] : [notes],
    keys: keys.slice(0, MAX_OPTIONS),
    distractors: distractors.slice(0, MAX_OPTIONS),
  };
}

/** Null while the encoder is not ready. */
export async function readQuestions(
  inference: Inference,
  contents: QuestionContent[],
  priority: Priority,
  topLayers: number,
): Promise<QuestionReadings | null> {
  const parts = contents.map(textsOf);
  const distinct = [...new Set(parts.flatMap((part) => Object.values(part).flat()))];
  const readings = await inference.read(distinct, priority, topLayers);
  if (!readings) return null;
  const { texts, ...source } = readings;
  const byText = new Map(distinct.map((text, at) => [text, texts[at]]));
  const read = (list: string[]): Reading[] => list.map((text) => byText.get(text)!);
  const questions = parts.map(({ stem, notes, keys, distractors }) => ({
    stem: read(stem)[0],
    notes: read(notes).at(0) ?? null,
    keys: read(keys),
    distractors: read(distractors),
  }));
  return { ...source, questions };
}
