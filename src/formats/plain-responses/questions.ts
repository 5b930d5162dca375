import type { DatasetBuilder } from "../../domain/dataset-builder.js";
import { questionContent, type QuestionContent } from "../../domain/question.js";

/** A question that a plain file knows only by its id. A file of questions with that id fills it in. */
export function addPlainQuestion(builder: DatasetBuilder, id: string, fields: Partial<QuestionContent> = {}): number {
  const content = questionContent({ name: id, ...fields });
  const question = builder.addQuestion({ id, aliases: [`plain:${id}`], content, placeholder: true });
  builder.addItem(0, { question, label: id, guessed: true });
  return question;
}

/** Where the file states no maximum, the highest mark stands in for it; marks between 0 and 1 are out of 1. */
export function setMaximum(builder: DatasetBuilder, question: number, highest: number, stated: number | null): void {
  const item = builder.quizzes[0].items[question];
  item.maxScore = builder.questions[question].content.maxScore = Math.max(highest, stated || 1);
  item.guessed = !stated;
}
