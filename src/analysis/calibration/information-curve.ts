import type { InformationPoint, Measure } from "../../domain/calibration.js";
import { testInformation } from "../../psychometrics/model.js";
import { indices } from "../../psychometrics/response-matrix.js";
import { sum } from "../../psychometrics/statistics.js";

/** The information, at each quarter logit from −5 to 5, of a test that draws one question from each of these pools. */
export function informationCurve(pools: readonly (readonly Pick<Measure, "steps">[])[]): InformationPoint[] {
  const poolSteps = pools.map((pool) => pool.map(({ steps }) => steps));
  return indices(41).map((point) => {
    const ability = point / 4 - 5;
    return { ability, information: sum(poolSteps.map((steps) => testInformation(ability, steps) / steps.length)) };
  });
}
