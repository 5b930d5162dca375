import { copyKey } from "../../src/ml/difficulty/folds.js";
import type { Normal } from "../../src/domain/difficulty.js";
import type { Inference } from "../../src/ml/runtime/inference.js";
import { Random } from "../../src/psychometrics/random.js";
import { logitFigures, predictWith, rounded, trainOn } from "../support/difficulty.js";
import type { RatedQuestion } from "../support/naep.js";

const FOLDS = 5;

/** Each fold is predicted by a model that is given none of its questions. */
export async function crossValidate(
  inference: Inference,
  bank: RatedQuestion[],
  copiesTogether: boolean,
): Promise<Record<"full" | "ridge alone", Record<string, number>>> {
  const keys = bank.map(({ content }, at) => (copiesTogether ? copyKey(content) : String(at)));
  const folds = new Map(new Random(1).shuffled([...new Set(keys)]).map((key, at) => [key, at % FOLDS]));
  const tested: RatedQuestion[] = [];
  const [fromFull, fromQuick]: Normal[][] = [[], []];
  for (let fold = 0; fold < FOLDS; fold++) {
    const [test, training] = [true, false].map((held) =>
      bank.filter((_, at) => (folds.get(keys[at]) === fold) === held),
    );
    const { full, quick } = await trainOn(inference, training);
    tested.push(...test);
    fromFull.push(...(await predictWith(inference, full, test)));
    fromQuick.push(...(await predictWith(inference, quick, test)));
  }
  return { full: rounded(logitFigures(fromFull, tested)), "ridge alone": rounded(logitFigures(fromQuick, tested)) };
}
