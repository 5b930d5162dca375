import type { Inference } from "../../src/ml/runtime/inference.js";
import { mean } from "../../src/psychometrics/statistics.js";
import { rounded } from "../support/difficulty.js";
import type { LevelledQuestion } from "../support/dt-qdc.js";
import { bertContenders } from "./bert-models.js";
import { type Figures, levelFigures } from "./figures.js";
import { rotatedSplits } from "./splits.js";
import { wordContenders } from "./word-models.js";

const TABLES = {
  "Table 4": ["TextCNN", "Bi-LSTM", "Bi-GRU", "BERT", "BERT-QC", "ORMS-BERT"],
  "Table 5": ["MS-BERT without relations", "MS-BERT without tags", "MS-BERT", "ORMS-BERT"],
};

/** Each run trains every model on the next split, for as long as another whole run fits before the deadline. */
export async function paperTables(
  bank: LevelledQuestion[],
  inference: Inference,
  deadline: number,
): Promise<Record<string, Figures & { runs: number }>> {
  const contenders = Object.entries({ ...wordContenders(bank), ...(await bertContenders(bank, inference)) });
  const results = new Map(contenders.map(([name]) => [name, [] as Figures[]]));
  const averaged = (name: string): Figures & { runs: number } => {
    const runs = results.get(name)!;
    const means = Object.keys(runs[0]).map((key) => [key, mean(runs.map((run) => run[key as keyof Figures]))]);
    return { ...rounded(Object.fromEntries(means) as Figures), runs: runs.length };
  };

  for (const [run, split] of rotatedSplits([...bank.keys()]).entries()) {
    const start = Date.now();
    for (const [name, contender] of contenders) {
      const truths = split.test.map((at) => bank[at].level);
      const figures = levelFigures(truths, await contender(split, run));
      results.get(name)!.push(figures);
      console.error(`Run ${run + 1}, ${name}: ${JSON.stringify(rounded(figures))}`);
    }
    if (2 * Date.now() - start > deadline) break;
  }
  for (const [title, names] of Object.entries(TABLES)) {
    console.log(title);
    console.table(Object.fromEntries(names.map((name) => [name, averaged(name)])));
  }
  return Object.fromEntries(contenders.map(([name]) => [name, averaged(name)]));
}
