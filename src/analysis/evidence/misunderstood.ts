import type { Flag, Measure, Scale } from "../../domain/calibration.js";
import { type AttemptRule, type Dataset, ResponseStatus } from "../../domain/dataset.js";
import { expectedErrorRate } from "../../psychometrics/error-rate.js";
import { incompleteBeta } from "../../psychometrics/linear-model.js";
import { sum } from "../../psychometrics/statistics.js";
import type { Normal } from "../../domain/difficulty.js";
import { countedAttempts } from "../calibration/counted-attempts.js";
import { THRESHOLDS } from "../flags/thresholds.js";
import { flag, percent } from "../flags/wording.js";
import { isWritten } from "./gather.js";
import type { Target } from "./targets.js";

// Padó (2017, §3.1) found a question that students had misunderstood by these two signs.

const REMEDY = "Students may have misunderstood it. Check its wording, and that its topic was taught.";
/** Fewer questions than this give no idea of how hard a question in this course should be. */
const FEWEST_QUESTIONS = 5;
/** The share of students who skip a sound question, at the least. Far more skip one that has to be written. */
const USUAL_SKIPS = { written: 0.2, other: 0.1 };

export interface HardQuestion {
  measure: Measure;
  responses: number;
  prior: Normal;
  target: Target;
  scale: Scale;
}

export function tooHardFlag({ measure, responses, prior, target, scale }: HardQuestion): Flag | null {
  const { questionCount: count } = scale;
  if (responses < THRESHOLDS.responses || count < FEWEST_QUESTIONS || measure.errorRate < THRESHOLDS.hardErrorRate)
    return null;
  // An outlier raises its scale's mean and widens its spread, and would so hide itself.
  const own = (measure.logit - target.scale.mean) ** 2 / count;
  const narrowed = Math.max(0.5, 1 - own / target.scale.sd ** 2) * prior.sd ** 2;
  const gap = ((target.logit - prior.mean) * count) / (count - 1);
  if (gap / Math.sqrt(narrowed * (1 + 2 / count) + target.se ** 2) < THRESHOLDS.surpriseZ) return null;
  const steps = measure.steps.map((step) => step - measure.logit + prior.mean);
  const expected = expectedErrorRate(steps, scale.population, measure.credits);
  const reason = `It is far harder than predicted: students lose ${percent(measure.errorRate)} of its marks, where about ${percent(expected)} was expected.`;
  return flag("MISUNDERSTOOD", reason, REMEDY);
}

export function oftenSkippedFlags(dataset: Dataset, rule: AttemptRule): (Flag | null)[] {
  if (!dataset.responses.status.includes(ResponseStatus.BLANK)) return dataset.questions.map(() => null);
  const { reached, skipped } = countSkips(dataset, rule);
  const written = dataset.questions.map(({ content }) => isWritten(content));
  const totals = [false, true].map((kind) =>
    [skipped, reached].map((counts) => sum(counts.filter((_, question) => written[question] === kind))),
  );
  return written.map((kind, question) => {
    const [skips, students] = [skipped[question], reached[question]];
    if (students < THRESHOLDS.responses || skips < THRESHOLDS.skippedShare * students) return null;
    const [allSkips, allReached] = totals[Number(kind)];
    const elsewhere = (allSkips - skips) / Math.max(1, allReached - students);
    const plausible = Math.max(2 * elsewhere, kind ? USUAL_SKIPS.written : USUAL_SKIPS.other);
    if (plausible >= 1 || incompleteBeta(plausible, skips, students - skips + 1) > THRESHOLDS.skippedP) return null;
    const others = allReached > students ? `, against ${percent(elsewhere)} for other questions of its kind` : "";
    return flag("MISUNDERSTOOD", `${skips} of ${students} students skipped it${others}.`, REMEDY);
  });
}

/** A student who left the last few questions blank probably ran out of time, and never reached them. */
function countSkips(dataset: Dataset, rule: AttemptRule): { reached: Uint32Array; skipped: Uint32Array } {
  const { start, question, status } = dataset.responses;
  const reached = new Uint32Array(dataset.questions.length);
  const skipped = new Uint32Array(dataset.questions.length);
  const slotsByQuiz = dataset.quizzes.map(({ items }) => {
    const slots = new Uint32Array(dataset.questions.length);
    for (const item of items) slots[item.question] = item.slot;
    return slots;
  });
  for (const attempt of countedAttempts(dataset, rule).attempt) {
    const slots = slotsByQuiz[dataset.attempts[attempt].quiz];
    const [from, to] = [start[attempt], start[attempt + 1]];
    let lastAnswered = -1;
    for (let row = from; row < to; row++) {
      if (status[row] !== ResponseStatus.BLANK) lastAnswered = Math.max(lastAnswered, slots[question[row]]);
    }
    let trailing = 0;
    for (let row = from; row < to; row++) if (slots[question[row]] > lastAnswered) trailing++;
    for (let row = from; row < to; row++) {
      if (trailing > 1 && slots[question[row]] > lastAnswered) continue;
      reached[question[row]]++;
      if (status[row] === ResponseStatus.BLANK) skipped[question[row]]++;
    }
  }
  return { reached, skipped };
}
