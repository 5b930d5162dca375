import { Cumulants, MAX_STEPS } from "./model.js";
import type { Posteriors } from "./posteriors.js";
import { type Columns, topScore } from "./response-matrix.js";

export interface ItemFit {
  /** Mean squares: 1 is expected, and more means noisier than the model allows. */
  infit: number;
  outfit: number;
  /** The same as standard normal deviates, by Wilson and Hilferty's cube root. */
  infitZ: number;
  outfitZ: number;
}

/** Looks at one item at a time through the posteriors. Responses with the same group and score share the work. */
export class ItemInspector {
  private readonly cellOf: Int32Array;
  private readonly width: number;

  constructor(
    private readonly posteriors: Posteriors,
    private readonly columns: Columns,
  ) {
    const { groups } = posteriors;
    this.width =
      1 + groups.stepStart.reduce((most, _, item) => (item ? Math.max(most, topScore(groups, item - 1)) : 0), 0);
    this.cellOf = new Int32Array(groups.score.length * this.width).fill(-1);
  }

  /**
   * Infit and outfit averaged over each person's posterior (Adams and Wu 2007), which, unlike those at a point estimate,
   * stay near 1 on a short test. `rest` is, for each response, the mean ability that the person's other answers give.
   */
  inspect(item: number): { fit: ItemFit; rest: Float64Array } {
    const { posteriors, columns, cellOf, width } = this;
    const { groupOf } = posteriors.groups;
    const first = columns.start[item];
    const rest = new Float64Array(columns.start[item + 1] - first);
    const keys: number[] = [];
    const counts: number[] = [];
    for (let index = 0; index < rest.length; index++) {
      const key = groupOf[columns.person[first + index]] * width + columns.score[first + index];
      if (cellOf[key] < 0) {
        cellOf[key] = keys.push(key) - 1;
        counts.push(0);
      }
      counts[(rest[index] = cellOf[key])]++;
    }

    const { start, firstNode, weight, ability } = posteriors;
    const nodes = ability.length;
    const inverse = this.inverseProbabilities(item);
    const mass = new Float64Array(inverse.length);
    const cellRest = new Float64Array(keys.length);
    for (let cell = 0; cell < keys.length; cell++) {
      const group = Math.floor(keys[cell] / width);
      const row = (keys[cell] - group * width) * nodes;
      let total = 0;
      let moment = 0;
      for (let place = start[group], node = firstNode[group]; place < start[group + 1]; place++, node++) {
        mass[row + node] += counts[cell] * weight[place];
        const without = weight[place] * inverse[row + node];
        total += without;
        moment += without * ability[node];
      }
      cellRest[cell] = moment / total;
      cellOf[keys[cell]] = -1;
    }
    for (let index = 0; index < rest.length; index++) rest[index] = cellRest[rest[index]];
    return { fit: this.meanSquares(item, mass, rest.length), rest };
  }

  /** A row of nodes for each score. */
  private inverseProbabilities(item: number): Float64Array {
    const nodes = this.posteriors.z.length;
    const top = topScore(this.posteriors.groups, item);
    const inverse = new Float64Array((top + 1) * nodes);
    const probabilities = new Float64Array(MAX_STEPS + 1);
    for (let node = 0; node < nodes; node++) {
      this.posteriors.probabilitiesAt(node, item, probabilities);
      for (let score = 0; score <= top; score++) inverse[score * nodes + node] = 1 / (probabilities[score] + 1e-200);
    }
    return inverse;
  }

  private meanSquares(item: number, mass: Float64Array, responses: number): ItemFit {
    const nodes = this.posteriors.z.length;
    const top = topScore(this.posteriors.groups, item);
    const probabilities = new Float64Array(MAX_STEPS + 1);
    const cumulants = new Cumulants();
    let squares = 0, information = 0, standardised = 0, infitNoise = 0, outfitNoise = 0; // prettier-ignore
    for (let node = 0; node < nodes; node++) {
      const { mean, variance, fourth } = cumulants
        .clear()
        .add(this.posteriors.probabilitiesAt(node, item, probabilities), top);
      if (variance < 1e-100) continue;
      for (let score = 0; score <= top; score++) {
        const count = mass[score * nodes + node];
        squares += count * (score - mean) ** 2;
        standardised += (count * (score - mean) ** 2) / variance;
        information += count * variance;
        infitNoise += count * (fourth + 2 * variance * variance);
        outfitNoise += count * (fourth / (variance * variance) + 2);
      }
    }
    const deviate = (meanSquare: number, sd: number): number =>
      sd > 1e-9 ? ((Math.cbrt(meanSquare) - 1) * 3) / sd + sd / 3 : 0;
    const infit = squares / information;
    const outfit = standardised / responses;
    return {
      infit,
      outfit,
      infitZ: deviate(infit, Math.sqrt(infitNoise) / information),
      outfitZ: deviate(outfit, Math.sqrt(outfitNoise) / responses),
    };
  }
}
