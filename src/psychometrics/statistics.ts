/** A 95% interval reaches this many standard errors to each side. */
export const Z_95 = 1.959963984540054;

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** With divisor n. */
export function variance(values: ArrayLike<number>): number {
  const centre = mean(values);
  let total = 0;
  for (let index = 0; index < values.length; index++) total += (values[index] - centre) ** 2;
  return total / values.length;
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}

export function logSumExp(values: readonly number[]): number {
  const largest = Math.max(...values);
  return largest + Math.log(sum(values.map((value) => Math.exp(value - largest))));
}

/** Pearson's r from sums over `n` pairs; null where either side does not vary. */
export function correlationOfSums(n: number, x: number, y: number, xx: number, yy: number, xy: number): number | null {
  const spreadX = xx - (x * x) / n;
  const spreadY = yy - (y * y) / n;
  // What rounding leaves of a constant's spread must not pass for variation.
  if (!(spreadX > 1e-9 * (xx + 1) && spreadY > 1e-9 * (yy + 1))) return null;
  return Math.max(-1, Math.min(1, (xy - (x * y) / n) / Math.sqrt(spreadX * spreadY)));
}

/** Stirling's series, after the recurrence has carried the argument to where it is exact to double precision. */
export function logGamma(x: number): number {
  let product = 1;
  for (; x < 15; x++) product *= x;
  const square = 1 / (x * x);
  const series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / x;
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series - Math.log(product);
}

/** The chance that a chi-square variable exceeds `statistic`: the upper incomplete gamma ratio (DLMF 8.7.1, 8.9.2). */
export function chiSquareTail(statistic: number, df: number): number {
  if (statistic <= 0) return 1;
  const a = df / 2;
  const x = statistic / 2;
  const front = Math.exp(a * Math.log(x) - x - logGamma(a));
  if (x < a + 1) {
    let series = 0;
    for (let term = 1 / a, n = 1; term > 1e-17 * series; term *= x / (a + n++)) series += term;
    return 1 - front * series;
  }
  let fraction = 0;
  for (let n = 100 + Math.ceil(4 * Math.sqrt(a)); n >= 1; n--)
    fraction = (n * (a - n)) / (x + 2 * n + 1 - a + fraction);
  return front / (x + 1 - a + fraction);
}

export function normalCdf(z: number): number {
  const tail = chiSquareTail(z * z, 1) / 2;
  return z < 0 ? tail : 1 - tail;
}
