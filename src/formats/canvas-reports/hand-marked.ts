import { ResponseStatus, type Dataset } from "../../domain/dataset.js";

/** Characters in the mean answer, from which answers are prose. */
const PROSE = 40;

/**
 * The essays of a Classic report, which gives no question types. Its `n correct` counts each answer that earned points
 * and each that a person marks, so a row's surplus is its number of essays with 0 points. The questions whose zeros
 * explain those surpluses are the essays.
 */
export function handMarkedQuestions({ questions, responses }: Dataset, correctCounts: (number | null)[]): Set<number> {
  const surplus = correctCounts.map((count) => count ?? 0);
  const columns = questions.map((_, index) => ({
    index,
    zeros: [] as number[],
    blanks: [] as number[],
    answers: [] as string[],
    earned: 0,
  }));
  surplus.forEach((_, attempt) => {
    for (let row = responses.start[attempt]; row < responses.start[attempt + 1]; row++) {
      const column = columns[responses.question[row]];
      const text = responses.text?.[row];
      if (text) column.answers.push(text);
      if (responses.score[row] > 0) {
        surplus[attempt]--;
        column.earned++;
      } else if (responses.status[row] === ResponseStatus.MARKED) column.zeros.push(attempt);
      else if (responses.status[row] === ResponseStatus.BLANK) column.blanks.push(attempt);
    }
  });

  const essays = new Set<number>();
  const candidates = columns
    .filter(
      ({ zeros, blanks, answers }) => zeros.length + blanks.length > 0 && new Set(answers).size > 0.6 * answers.length,
    )
    .map((column) => ({ ...column, length: column.answers.join("").length / column.answers.length }))
    .sort((a, b) => b.length - a.length);
  for (const { index, zeros, blanks, length, earned } of candidates) {
    if (zeros.length === 0 && (length < PROSE || blanks.some((attempt) => surplus[attempt] <= 0))) continue;
    const explains = zeros.every((attempt) => surplus[attempt] > 0);
    // An essay left blank is counted too, and its surplus must not be put down to a wrong answer elsewhere.
    if (explains) for (const attempt of [...zeros, ...blanks]) surplus[attempt]--;
    if (explains || (earned === 0 && length >= PROSE && zeros.length > 2)) essays.add(index);
  }
  return essays;
}
