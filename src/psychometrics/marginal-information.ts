import { Information } from "./information.js";
import type { MarginalEvaluation } from "./marginal-likelihood.js";
import { MAX_STEPS } from "./model.js";
import { BLOCK, gather, type Posteriors } from "./posteriors.js";
import { itemCount, topScore } from "./response-matrix.js";
import { formSteps } from "./score-groups.js";

/**
 * The observed information about the steps and the spread (Louis 1982): what known abilities would give, less the
 * posterior covariance of the score function. That covariance is expanded in polynomials of ability, orthonormal under
 * each posterior. The score function is so smooth that a few of them carry it, in place of a term for every node.
 */
export function marginalInformation(posteriors: Posteriors, evaluation: MarginalEvaluation): Information {
  const { groups, start, firstNode, z } = posteriors;
  const { stepStart, forms, groupStart } = groups;
  const spread = stepStart[itemCount(groups)];
  const information = new Information(stepStart, evaluation.gradient.length);
  information.addBlocks(evaluation.blocks);
  information.add(spread, spread, evaluation.spreadInformation);
  const passing = tabulatePassing(posteriors, information);

  const places = new Uint32Array(spread + 1);
  const first = new Float64Array(spread + 1);
  const second = new Float64Array(spread + 1);
  const expected = new Float64Array(z.length);
  const polynomials = new Polynomials(z.length);
  for (let form = 0; form < forms.length; form++) {
    const count = formSteps(stepStart, forms[form], places);
    const steps = places.subarray(0, count);
    places[count] = spread;
    for (let group = groupStart[form]; group < groupStart[form + 1]; group++) {
      const low = firstNode[group];
      const nodes = start[group + 1] - start[group];
      for (let node = low; node < low + nodes; node += BLOCK)
        gather(passing, steps, expected, Math.min(node, z.length - BLOCK));
      // Over a narrow posterior, the third degree adds under 1e-4 of an item's information.
      const degrees = forms.length > 1000 && posteriors.moments(group).sd < 0.6 ? 2 : 6;
      polynomials.restart(posteriors.weight, start[group], z, low, nodes);
      for (let degree = 0; degree < degrees; degree += 2) {
        const odd = polynomials.next();
        const even = polynomials.next();
        project(passing, z.length, steps, low, nodes, odd, even, first, second);
        first[count] = second[count] = 0;
        for (let node = 0; node < nodes; node++) {
          const spreadScore = z[low + node] * (groups.score[group] - expected[low + node]);
          first[count] += odd[node] * spreadScore;
          second[count] += even[node] * spreadScore;
        }
        information.subtractOuter(places, count + 1, groups.size[group], first, second);
      }
    }
  }
  return information;
}

/** Writes the dot products of two polynomials with each step's row of `passing`, over `nodes` nodes from `low`. */
function project(
  passing: Float64Array,
  width: number,
  steps: Uint32Array,
  low: number,
  nodes: number,
  odd: Float64Array,
  even: Float64Array,
  first: Float64Array,
  second: Float64Array,
): void {
  // Two steps at a time share the polynomials' loads. An odd last step is paired with itself.
  for (let index = 0; index < steps.length; index += 2) {
    const next = Math.min(index + 1, steps.length - 1);
    const row = (Math.imul(steps[index], width) + low) | 0;
    const nextRow = (Math.imul(steps[next], width) + low) | 0;
    let a = 0, b = 0, c = 0, d = 0; // prettier-ignore
    for (let node = 0; node < nodes; node++) {
      const chance = passing[(row + node) | 0];
      const nextChance = passing[(nextRow + node) | 0];
      a += odd[node] * chance;
      b += even[node] * chance;
      c += odd[node] * nextChance;
      d += even[node] * nextChance;
    }
    first[index] = a;
    second[index] = b;
    first[next] = c;
    second[next] = d;
  }
}

/** A row for each step: its chance of being passed at each node. Also adds the steps' known-ability terms with the spread. */
function tabulatePassing(posteriors: Posteriors, information: Information): Float64Array {
  const { groups, z } = posteriors;
  const items = itemCount(groups);
  const spread = groups.stepStart[items];
  const passing = new Float64Array(spread * z.length);
  const probabilities = new Float64Array(MAX_STEPS + 1);
  for (let item = 0; item < items; item++) {
    const top = topScore(groups, item);
    for (let node = 0; node < z.length; node++) {
      posteriors.probabilitiesAt(node, item, probabilities);
      let mean = 0;
      for (let score = 1; score <= top; score++) mean += score * probabilities[score];
      for (let score = top, tail = 0, covariance = 0; score >= 1; score--) {
        const step = groups.stepStart[item] + score - 1;
        passing[step * z.length + node] = tail += probabilities[score];
        covariance += (score - mean) * probabilities[score];
        information.add(spread, step, -posteriors.responsesAt(node, item) * z[node] * covariance);
      }
    }
  }
  return passing;
}

/** Orthonormal polynomials of a discrete distribution, by Stieltjes's recurrence. */
class Polynomials {
  private readonly weight: Float64Array;
  private readonly z: Float64Array;
  private readonly outputs: Float64Array[];
  private current: Float64Array;
  private previous: Float64Array;
  private nodes = 0;
  private degree = 0;
  private norm = 0;

  constructor(room: number) {
    [this.weight, this.z, this.current, this.previous, ...this.outputs] = Array.from(
      { length: 6 },
      () => new Float64Array(room),
    );
  }

  restart(weights: Float64Array, firstWeight: number, z: Float64Array, firstNode: number, nodes: number): void {
    for (let node = 0; node < nodes; node++) {
      this.weight[node] = weights[firstWeight + node];
      this.z[node] = z[firstNode + node];
      this.current[node] = 1;
      this.previous[node] = 0;
    }
    this.nodes = nodes;
    this.degree = this.norm = 0;
  }

  /** The next degree's value at each node, times the node's weight. Valid until the call after the next. */
  next(): Float64Array {
    const { weight, z, current, previous: next, nodes } = this;
    const output = this.outputs[++this.degree % 2];
    if (this.degree >= nodes) return output.fill(0);
    let centre = 0;
    for (let node = 0; node < nodes; node++) centre += weight[node] * z[node] * current[node] * current[node];
    let square = 0;
    for (let node = 0; node < nodes; node++) {
      next[node] = (z[node] - centre) * current[node] - this.norm * next[node];
      square += weight[node] * next[node] * next[node];
    }
    this.norm = Math.sqrt(square);
    const scale = square > 1e-20 ? 1 / this.norm : 0;
    for (let node = 0; node < nodes; node++) output[node] = weight[node] * (next[node] *= scale);
    this.previous = current;
    this.current = next;
    return output;
  }
}
