import type { DatasetBuilder } from "../../domain/dataset-builder.js";
import { questionContent } from "../../domain/question.js";

/** Named alike whatever the site's language, so that every export of a quiz gives the same result. */
export function addPlaceholder(builder: DatasetBuilder, label: string, maxScore: number, name?: string): number {
  const content = questionContent({ name: name ?? `Question ${label}`, maxScore });
  return builder.addQuestion({ id: name ?? `Q${label}`, content, placeholder: true });
}
