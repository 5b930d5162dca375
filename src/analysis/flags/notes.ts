import type { QuestionStatistics } from "../../domain/calibration.js";
import type { DatasetQuestion } from "../../domain/dataset.js";
import type { Notice } from "../../domain/errors.js";
import { listed } from "../../domain/phrases.js";
import { type Categories, varies } from "../calibration/categories.js";
import { optionLabel, percent } from "./wording.js";

/** With fewer responses, a very easy question or an unused option may well be chance. */
const ENOUGH = 25;

/** What is worth knowing about a question but asks for no action. */
export function questionNotes(
  question: DatasetQuestion,
  categories: Categories | null,
  statistics: QuestionStatistics,
): Notice[] {
  const notes: Notice[] = [];
  const note = (code: string, message: string): number => notes.push({ code, message });
  if (question.excluded) note("EXCLUDED", "Excluded: it counts towards no ability and no other question's figures.");
  if (!categories) {
    note("NO_RESPONSES", "It has no marked response yet.");
    return notes;
  }
  const { measure, responses, options } = statistics;
  const facility = statistics.facility!;
  if (!varies(categories)) {
    if (facility > 0.99)
      note("ALL_RIGHT", "Everyone got it right, so the responses show only that it is easy, not how easy.");
    else if (facility < 0.01)
      note("ALL_WRONG", "Nobody got it right, so the responses show only that it is hard. Its key is worth a look.");
    else note("SAME_MARK", `Everyone earned ${percent(facility)} of its marks.`);
  } else if (responses >= ENOUGH && facility >= 0.95)
    note("VERY_EASY", `Students earned ${percent(facility)} of its marks.`);
  else if (responses >= ENOUGH && facility <= 0.1)
    note("VERY_HARD", `Students earned only ${percent(facility)} of its marks.`);

  if (!measure && !question.excluded) {
    note("SET_ASIDE", "This method has no finite estimate for it, and set it aside. The Bayesian method has one.");
  }
  if (categories.rounded)
    note("MARKS_ROUNDED", "It has many different marks, which were rounded to tenths of its maximum.");
  if (measure && varies(categories) && (measure.credits.length < categories.credits.length || hasGap(categories))) {
    const marks = measure.credits.map(percent).join(", ");
    const bias = logitBias(measure.credits);
    const caution = bias ? ` So its logit ${bias} its difficulty: read its error rate.` : "";
    note("CATEGORIES_COLLAPSED", `Unused marks were collapsed. Its steps run between ${marks} of the marks.${caution}`);
  }
  const unused = options.flatMap(({ count }, option) =>
    count === 0 && !question.content.options[option].correct ? optionLabel(question.content.options, option) : [],
  );
  if (responses >= ENOUGH && unused.length > 0 && varies(categories))
    note("UNUSED_OPTION", `Nobody chose ${listed(unused)}.`);
  return notes;
}

/** A logit measures only the steps between the marks earned, and misses those that everybody took, or nobody. */
export function logitBias(credits: number[]): "overstates" | "understates" | null {
  const [below, above] = [credits[0], 1 - credits.at(-1)!];
  if (Math.abs(below - above) < 0.05) return null;
  return below > above ? "overstates" : "understates";
}

/** Whether the marks earned fail to run evenly from none to all. */
function hasGap({ credits, rounded }: Categories): boolean {
  if (rounded) return credits.length < 11;
  return credits.some((credit, category) => Math.abs(credit - category / (credits.length - 1)) > 0.02);
}
