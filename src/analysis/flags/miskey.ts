import type { Flag } from "../../domain/calibration.js";
import type { QuestionContent } from "../../domain/question.js";
import { listed } from "../../domain/phrases.js";
import {
  AbilityBins,
  FALLING,
  FLAT,
  logEvidence,
  RISING,
  type SlopePrior,
} from "../../psychometrics/response-curve.js";
import { indices } from "../../psychometrics/response-matrix.js";
import { dot, sum } from "../../psychometrics/statistics.js";
import type { ChoiceCounts, ChoiceHabits } from "./choice-habits.js";
import { THRESHOLDS } from "./thresholds.js";
import { flag, optionLabel } from "./wording.js";

/** From this many students on the key, their ability alone can clear it, however popular a misconception is. */
const CLEARS_KEY = 10;
/** How clearly an option that is less popular than such a key must rise with ability, unless the key falls. */
const MINORITY_BAYES_FACTOR = 100;
/** A response's choices are the bits of one 32-bit number. */
const MOST_OPTIONS = 32;
/** A question may have the right key and still not discriminate. That is another fault, with another remedy. */
const UNDER_RIGHT_KEY: SlopePrior = [
  ...RISING.map(({ slope, logWeight }) => ({ slope, logWeight: logWeight + Math.log(0.98) })),
  { slope: 0, logWeight: Math.log(0.02) },
];

/**
 * Weighs the key against each alternative. The right answer is chosen more often as ability rises, and wrong answers
 * spread over the other options. `chosen` and `rest` give each response's options and its student's ability elsewhere.
 */
export function miskeyFlag(
  content: QuestionContent,
  chosen: Uint32Array,
  rest: Float64Array,
  habits: ChoiceHabits,
): Flag | null {
  const answers = chosen.filter((bits) => bits !== 0);
  const { options } = content;
  if (answers.length < THRESHOLDS.responses || options.length > MOST_OPTIONS) return null;
  const key = indices(options.length).filter((option) => options[option].correct);
  if (key.length === 0) return null;
  const bins = new AbilityBins(rest.filter((_, index) => chosen[index] !== 0));
  const outcomes = new Uint8Array(answers.length);
  const choosers = options.map((_, option) => {
    for (let index = 0; index < answers.length; index++) outcomes[index] = (answers[index] >>> option) & 1;
    return bins.successes(outcomes);
  });
  if (content.type === "MULTIPLE_CHOICE") return wrongTicks(content, key, bins, choosers);
  return key.length < options.length ? wrongChoice(content, key, bins, choosers, habits) : null;
}

/** Null unless students choose one answer, among some that are right and some that are wrong. */
export function choiceCounts({ type, options }: QuestionContent, chosen: Uint32Array): ChoiceCounts | null {
  if (type === "MULTIPLE_CHOICE" || options.length > MOST_OPTIONS) return null;
  const counts = options.map((_, option) => chosen.reduce((count, bits) => count + ((bits >>> option) & 1), 0));
  const wrong = counts.filter((_, option) => !options[option].correct);
  return sum(counts) > 0 && wrong.length > 0 && wrong.length < options.length
    ? [sum(counts) - sum(wrong), ...wrong]
    : null;
}

function wrongChoice(
  { options }: QuestionContent,
  key: number[],
  bins: AbilityBins,
  choosers: number[][],
  habits: ChoiceHabits,
): Flag | null {
  const keyed = bins.size.map((_, bin) => sum(key.map((option) => choosers[option][bin])));
  const distractors = indices(options.length).filter((option) => !key.includes(option));
  const alternatives = [keyed, ...distractors.map((option) => choosers[option])];
  const counts = alternatives.map(sum);
  const evidence = (right: number, slopes: SlopePrior): number =>
    logEvidence(bins, alternatives[right], slopes, habits.easiness) +
    habits.logSplitChance(
      counts.filter((_, other) => other !== right),
      counts,
    );
  const overFlat = (option: number, slopes: SlopePrior): number =>
    logEvidence(bins, alternatives[option], slopes) - logEvidence(bins, alternatives[option], FLAT);
  const rivals = indices(alternatives.length).filter((rival) => {
    if (rival === 0 || counts[rival] === 0) return false;
    if (counts[0] < CLEARS_KEY) return true;
    if (trend(bins, alternatives[rival]) <= trend(bins, keyed)) return false;
    // Where students only guess, some little-chosen option always rises a bit by chance.
    return (
      counts[rival] > counts[0] || overFlat(0, FALLING) > 0 || overFlat(rival, RISING) > Math.log(MINORITY_BAYES_FACTOR)
    );
  });
  if (rivals.length === 0) return null;
  const weighed = rivals.map((rival) => ({ rival, evidence: evidence(rival, RISING) }));
  const best = weighed.reduce((most, next) => (next.evidence > most.evidence ? next : most));
  if (best.evidence - evidence(0, UNDER_RIGHT_KEY) < Math.log(THRESHOLDS.miskeyBayesFactor)) return null;

  const likely = distractors[best.rival - 1];
  const label = optionLabel(options, likely);
  const stronger =
    trend(bins, choosers[likely]) > 0 ? ", and they did better than the rest on the other questions" : "";
  return flag(
    "MISKEY",
    `The key may be wrong: ${counts[best.rival]} of ${sum(bins.size)} students chose ${label}${stronger}; ` +
      `${counts[0]} chose the key, ${listed(key.map((option) => optionLabel(options, option)))}.`,
    `Check whether ${label} is the right answer. If it is, correct the key and rescore.`,
    [likely],
  );
}

/** Where several options may be ticked, each is a true-or-false question of its own. */
function wrongTicks({ options }: QuestionContent, key: number[], bins: AbilityBins, choosers: number[][]): Flag | null {
  const reversed = indices(options.length).filter((option) => {
    const ticked = choosers[option];
    const unticked = ticked.map((count, bin) => bins.size[bin] - count);
    const [agree, disagree] = key.includes(option) ? [ticked, unticked] : [unticked, ticked];
    const logFactor = logEvidence(bins, disagree, RISING) - logEvidence(bins, agree, UNDER_RIGHT_KEY);
    return logFactor >= Math.log(THRESHOLDS.miskeyBayesFactor * options.length);
  });
  if (reversed.length === 0) return null;
  const likely = indices(options.length).filter((option) => key.includes(option) !== reversed.includes(option));
  const claims = reversed.map((option) =>
    key.includes(option)
      ? `leave out ${optionLabel(options, option)}, which the key counts as right`
      : `choose ${optionLabel(options, option)}, which the key counts as wrong`,
  );
  return flag(
    "MISKEY",
    `The key may be wrong: students who did well on the other questions tend to ${claims.join(", and ")}.`,
    "Check the key. If it is wrong, correct it and rescore.",
    likely.length > 0 ? likely : null,
  );
}

/** In proportion to the correlation of choosing with ability. */
function trend(bins: AbilityBins, choosers: number[]): number {
  const count = sum(choosers);
  const spread = count * (sum(bins.size) - count);
  const covariance = dot(choosers, bins.ability);
  return spread > 0 && Math.abs(covariance) > 1e-9 ? covariance / Math.sqrt(spread) : 0;
}
