const [MOMENTUM, MEMORY, EPSILON] = [0.9, 0.999, 1e-8];

/** Adam with decoupled weight decay (Loshchilov and Hutter 2019), for one parameter, which it changes in place. */
export class Adam {
  private readonly means: Float32Array;
  private readonly squares: Float32Array;
  private steps = 0;

  constructor(
    private readonly values: Float32Array,
    private readonly decay: number,
  ) {
    this.means = new Float32Array(values.length);
    this.squares = new Float32Array(values.length);
  }

  step(gradient: Float32Array, rate: number): void {
    const { values, means, squares } = this;
    this.steps++;
    const size = (rate * Math.sqrt(1 - MEMORY ** this.steps)) / (1 - MOMENTUM ** this.steps);
    const kept = 1 - rate * this.decay;
    for (let at = 0; at < values.length; at++) {
      const slope = gradient[at];
      const mean = (means[at] = MOMENTUM * means[at] + (1 - MOMENTUM) * slope);
      const square = (squares[at] = MEMORY * squares[at] + (1 - MEMORY) * slope * slope);
      values[at] = kept * values[at] - (size * mean) / (Math.sqrt(square) + EPSILON);
    }
  }
}
