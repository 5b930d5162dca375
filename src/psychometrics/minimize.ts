import { dot } from "./statistics.js";

export interface Evaluation {
  /** Infinite outside the function's domain. */
  value: number;
  gradient: Float64Array;
  /** Multiplies by a rough inverse of the Hessian, in place. */
  precondition(vector: Float64Array): void;
}

export interface Minimum<E> {
  point: Float64Array;
  evaluation: E;
  converged: boolean;
}

const MEMORY = 20;
const MAX_ITERATIONS = 300;
/** In logits. Far from the minimum, the curvature says little about a longer move. */
const LONGEST_MOVE = 2;

/** Preconditioned L-BFGS (Nocedal and Wright, algorithm 7.4). Stops when no parameter would move by `tolerance`. */
export function minimize<E extends Evaluation>(
  evaluate: (point: Float64Array) => E,
  start: Float64Array,
  tolerance: number,
): Minimum<E> {
  let point = start;
  let evaluation = evaluate(point);
  const history: Secant[] = [];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const direction = newtonDirection(evaluation, history);
    const longest = direction.reduce((most, move) => Math.max(most, Math.abs(move)), 0);
    if (longest < tolerance) return { point, evaluation, converged: true };
    if (!Number.isFinite(longest)) break;

    const slope = dot(evaluation.gradient, direction);
    let length = Math.min(1, LONGEST_MOVE / longest);
    let move: Float64Array, next: Float64Array, trial: E;
    for (;;) {
      move = direction.map((component) => -length * component);
      next = point.map((value, index) => value + move[index]);
      trial = evaluate(next);
      if (improves(evaluation, trial, length * slope, move)) break;
      length /= 3;
      if (length * longest < tolerance / 10) return { point, evaluation, converged: longest < 1e-3 };
    }
    const before = evaluation.gradient;
    const change = trial.gradient.map((value, index) => value - before[index]);
    const curvature = dot(move, change);
    if (curvature > 0 && history.push({ move, change, curvature }) > MEMORY) history.shift();
    point = next;
    evaluation = trial;
  }
  return { point, evaluation, converged: false };
}

interface Secant {
  move: Float64Array;
  change: Float64Array;
  curvature: number;
}

/** Near the minimum, rounding drowns the fall in value, so the slope decides there (Hager and Zhang 2005). */
function improves(from: Evaluation, to: Evaluation, promised: number, move: Float64Array): boolean {
  if (to.value <= from.value - 1e-4 * promised) return true;
  return to.value <= from.value + 1e-7 * Math.abs(from.value) && dot(to.gradient, move) <= 0.9 * promised;
}

function newtonDirection(evaluation: Evaluation, history: Secant[]): Float64Array {
  const direction = evaluation.gradient.slice();
  const weights = new Float64Array(history.length);
  for (let age = history.length - 1; age >= 0; age--) {
    const { move, change, curvature } = history[age];
    weights[age] = dot(move, direction) / curvature;
    for (let index = 0; index < direction.length; index++) direction[index] -= weights[age] * change[index];
  }
  evaluation.precondition(direction);
  history.forEach(({ move, change, curvature }, age) => {
    const weight = weights[age] - dot(change, direction) / curvature;
    for (let index = 0; index < direction.length; index++) direction[index] += weight * move[index];
  });
  return direction;
}
