/**
 * The standard error of a difficulty that rests partly on approved suggestions. `errors` is the sum of their expected
 * errors, in shares of the marks. Besides varying by chance, a question's errors often fall one way, as where the grader
 * misses one wording, so their whole sum counts as a standard deviation. One step of the total score moves the estimate
 * by about its variance.
 */
export function seWithMachineMarks(se: number, steps: number, errors: number): number {
  return errors > 0 ? Math.hypot(se, se ** 2 * steps * Math.sqrt(errors + errors ** 2)) : se;
}
