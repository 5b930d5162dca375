// Runs in a process of its own, so that the first call is cold and the peak memory is this size's alone.
import { eapAbilities, wleAbilities } from "../../src/psychometrics/abilities.js";
import { fitBayes } from "../../src/psychometrics/bayes.js";
import { ItemInspector } from "../../src/psychometrics/item-fit.js";
import { fitMml } from "../../src/psychometrics/mml.js";
import { Posteriors } from "../../src/psychometrics/posteriors.js";
import { columnsOf } from "../../src/psychometrics/response-matrix.js";
import { scoreGroups } from "../../src/psychometrics/score-groups.js";
import { median } from "../../src/psychometrics/statistics.js";
import { simulateMatrix, type Size } from "./sizes.js";

/** Times are in CPU seconds. */
export interface FitTimes {
  firstCall: number;
  mml: number;
  bayes: number;
  abilitiesAndFit: number;
  peakMegabytes: number;
  difficulties: number[];
}

function timed<Result>(work: () => Result): [number, Result] {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1e6, result];
}

const size = JSON.parse(process.argv[2]) as Size;
const matrix = simulateMatrix(size);
const repeats = matrix.item.length > 1e6 ? 3 : 9;
const typical = (work: () => unknown): number => median(Array.from({ length: repeats }, () => timed(work)[0]));

const [firstCall, fit] = timed(() => fitMml(scoreGroups(matrix))!);
const [abilitiesAndFit] = timed(() => {
  const groups = scoreGroups(matrix);
  const posteriors = Posteriors.of(groups, fit, fit.population);
  const inspector = new ItemInspector(posteriors, columnsOf(matrix));
  return [
    wleAbilities(groups, fit, eapAbilities(posteriors).ability),
    Array.from(fit.se, (_, item) => inspector.inspect(item).fit),
  ];
});
const peakMegabytes = process.resourceUsage().maxRSS / 1024;
const mml = typical(() => fitMml(scoreGroups(matrix)));
const bayes = typical(() => fitBayes(scoreGroups(matrix)));
const times: FitTimes = { firstCall, mml, bayes, abilitiesAndFit, peakMegabytes, difficulties: [...fit.difficulties] };
console.log(JSON.stringify(times));
