import type { Flag } from "../../domain/calibration.js";
import type { ItemFit } from "../../psychometrics/item-fit.js";
import { AbilityBins, FALLING, fitCurve, FLAT, logEvidence, RISING } from "../../psychometrics/response-curve.js";
import { sum } from "../../psychometrics/statistics.js";
import { THRESHOLDS } from "./thresholds.js";
import { flag, percent } from "./wording.js";

/**
 * Looks at how success depends on ability elsewhere. Real questions differ a good deal in how steeply it rises, so a
 * slope other than the Rasch model's is no fault; a curve that is flat, falls or turns back is.
 *
 * One fault shows in several ways and should ask for one action, so the first that fits is reported. `miskey` comes
 * after a bend, which a wrong key cannot make, and before the faults that it does make.
 */
export function curveFlag(passed: Uint8Array, rest: Float64Array, fit: ItemFit, miskey: Flag | null): Flag | null {
  if (passed.length < THRESHOLDS.responses) return null;
  const bins = new AbilityBins(rest);
  const successes = bins.successes(passed);
  if (bins.size.length < 2 || [0, passed.length].includes(sum(successes))) return miskey;
  const chiSquare = miskey ? THRESHOLDS.bendOverMiskeyChiSquare : THRESHOLDS.bendChiSquare;
  return bend(bins, successes, chiSquare) ?? miskey ?? discrimination(bins, successes) ?? noise(fit);
}

function discrimination(bins: AbilityBins, successes: number[]): Flag | null {
  const [rising, flat, falling] = [RISING, FLAT, FALLING].map((slopes) => logEvidence(bins, successes, slopes));
  if (Math.max(flat, falling) - rising < Math.log(THRESHOLDS.discriminationBayesFactor(sum(bins.size)))) return null;
  const [weaker, stronger] = halves(bins, successes).map(percent);
  const rates = `${stronger} of the stronger half of the class did well on it, and ${weaker} of the weaker half`;
  return falling > flat + 1
    ? flag(
        "NEGATIVE_DISCRIMINATION",
        `Students who did well on the other questions did worse on this one: ${rates}.`,
        "Check the key and the marking first, then look for wording that misleads those who know the most.",
      )
    : flag(
        "NO_DISCRIMINATION",
        `This question does not tell stronger students from weaker ones: ${rates}.`,
        "Check whether it is ambiguous, off the syllabus or mostly guessed. Rewrite it or exclude it.",
      );
}

/** The success rates of the weaker and the stronger half. */
function halves(bins: AbilityBins, successes: number[]): number[] {
  const half = sum(bins.size) / 2;
  let room = half;
  let weaker = 0;
  bins.size.forEach((size, bin) => {
    const taken = Math.min(size, room);
    weaker += (successes[bin] * taken) / size;
    room -= taken;
  });
  return [weaker / half, (sum(successes) - weaker) / half];
}

function bend(bins: AbilityBins, successes: number[], chiSquare: number): Flag | null {
  const total = sum(bins.size);
  if (total < THRESHOLDS.bendResponses) return null;
  const bent = fitCurve(bins, successes, 2);
  if (2 * (bent.logLikelihood - fitCurve(bins, successes, 1).logLikelihood) < chiSquare) return null;
  // The outermost students are too few to say where the curve goes.
  let below = 0;
  const chances = bent.chances.filter(
    (_, bin) => (below += bins.size[bin]) > 0.05 * total && below - bins.size[bin] < 0.95 * total,
  );
  const [weakest, strongest] = [chances[0], chances[chances.length - 1]];
  const [lowest, highest] = [Math.min(...chances), Math.max(...chances)];
  if (highest - Math.max(weakest, strongest) >= THRESHOLDS.bendFall) {
    return flag(
      "MISFIT",
      `The strongest students do worse on this question than middling ones: about ${percent(strongest)} succeed, against ${percent(highest)}.`,
      "Look for a second defensible answer, or wording that misleads those who know more.",
    );
  }
  if (Math.min(weakest, strongest) - lowest >= THRESHOLDS.bendFall) {
    return flag(
      "MISFIT",
      `The weakest students do better on this question than middling ones: about ${percent(weakest)} succeed, against ${percent(lowest)}.`,
      "Look for a cue that gives the answer away, or a way to reach it by a wrong method.",
    );
  }
  return null;
}

function noise({ infit, outfit, infitZ }: ItemFit): Flag | null {
  if (Math.max(infit, outfit) < THRESHOLDS.meanSquare || infitZ < THRESHOLDS.meanSquareZ) return null;
  return flag(
    "MISFIT",
    `Marks on this question are much more erratic than the students' other work predicts (infit ${infit.toFixed(1)}, outfit ${outfit.toFixed(1)}, where 1 is expected).`,
    "Check that it is marked consistently, and that it tests the same subject as the others.",
  );
}
