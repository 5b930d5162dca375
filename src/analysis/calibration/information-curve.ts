import type { InformationPoint, Measure } from "../../domain/calibration.js";
import { testInformation } from "../../psychometrics/model.js";
import { indices } from "../../psychometrics/response-matrix.js";

/** The test information of questions on one scale, at each quarter logit from −5 to 5. */
export function informationCurve(measures: readonly Pick<Measure, "steps">[]): InformationPoint[] {
  const steps = measures.map((measure) => measure.steps);
  return indices(41).map((point) => ({ ability: point / 4 - 5, information: testInformation(point / 4 - 5, steps) }));
}
