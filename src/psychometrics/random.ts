/** A seeded generator (Doty-Humphrey's sfc32), so that simulations, folds and samples can be repeated. Not for secrets. */
export class Random {
  private readonly state: Int32Array;

  constructor(seed: number) {
    this.state = Int32Array.of(0, seed, Math.floor(seed / 2 ** 32), 1);
    // Neighbouring seeds give similar output until the state has mixed.
    for (let round = 0; round < 15; round++) this.next();
  }

  /** Uniform on [0, 1). */
  next(): number {
    const state = this.state;
    const output = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + output;
    return (output >>> 0) / 2 ** 32;
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  int(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  normal(mean = 0, sd = 1): number {
    return mean + sd * Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** An index, drawn in proportion to the weights. */
  weighted(weights: ArrayLike<number>): number {
    let left = 0;
    for (let index = 0; index < weights.length; index++) left += weights[index];
    left *= this.next();
    let index = 0;
    while (index < weights.length - 1 && (left -= weights[index]) >= 0) index++;
    return index;
  }

  /** `count` of the values, without replacement and in random order. */
  sample<T>(values: readonly T[], count: number): T[] {
    const pool = [...values];
    const size = Math.min(count, pool.length);
    for (let index = 0; index < size; index++) {
      const other = index + this.int(pool.length - index);
      [pool[index], pool[other]] = [pool[other], pool[index]];
    }
    return pool.slice(0, size);
  }

  shuffled<T>(values: readonly T[]): T[] {
    return this.sample(values, values.length);
  }
}
