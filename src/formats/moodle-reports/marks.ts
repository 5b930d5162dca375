/** Those of Moodle's own list of partial credits, and of questions in equal parts, the likeliest first. */
const DENOMINATORS = [2, 3, 4, 5, 10, 6, 8, 20, 7, 9];

/**
 * The share of the marks that a report's mark stands for. The report rounds both the mark and the maximum, so half
 * credit can read 0.23 of 0.45. This gives the simplest fraction that the rounding allows.
 */
export function shareOf(mark: number, maximum: number, rounding: number): number {
  if (mark === 0 || Math.abs(mark) === maximum) return mark / maximum;
  const size = Math.abs(mark);
  const low = (size - rounding) / (maximum + rounding);
  const high = (size + rounding) / (maximum - rounding);
  for (const denominator of DENOMINATORS) {
    const share = Math.round((size / maximum) * denominator) / denominator;
    if (share > 0 && share < 1 && share >= low && share <= high) return Math.sign(mark) * share;
  }
  return mark / maximum;
}
