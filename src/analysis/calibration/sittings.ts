import type { Dataset } from "../../domain/dataset.js";
import type { CountedAttempts } from "./counted-attempts.js";

/** A quiz that nobody has started for this long is being given again, as in a new term. */
const BREAK = 60 * 24 * 60 * 60 * 1000;

export interface Sittings {
  /** Oldest first. */
  names: string[];
  /** By row of the dataset's responses; null where no question was asked in two sittings. */
  ofRow: Uint32Array | null;
}

export function sittingsOf(dataset: Dataset, counted: CountedAttempts): Sittings {
  const { attempts, quizzes, responses } = dataset;
  const byQuiz = quizzes.map((): number[] => []);
  for (const attempt of counted.attempt) byQuiz[attempts[attempt].quiz].push(attempt);
  const sittings = byQuiz.flatMap((own, quiz) => {
    const terms: { from: number | null; attempts: number[] }[] = [];
    const timeOf = (attempt: number): number => attempts[attempt].startedAt!;
    if (own.some((attempt) => attempts[attempt].startedAt === null)) terms.push({ from: null, attempts: own });
    else {
      own.sort((a, b) => timeOf(a) - timeOf(b));
      own.forEach((attempt, index) => {
        if (index === 0 || timeOf(attempt) - timeOf(own[index - 1]) > BREAK)
          terms.push({ from: timeOf(attempt), attempts: [] });
        terms.at(-1)!.attempts.push(attempt);
      });
    }
    const month = (from: number | null): string =>
      from === null ? "" : ` (${new Date(from).toISOString().slice(0, 7)})`;
    return terms.map((term) => ({ ...term, quiz, name: quizzes[quiz].name + month(term.from) }));
  });
  if (sittings.every(({ from }) => from !== null)) sittings.sort((a, b) => a.from! - b.from!);

  const names = sittings.map(({ name }) => name);
  const asked = sittings.flatMap(({ quiz }) => [...new Set(quizzes[quiz].items.map(({ question }) => question))]);
  if (new Set(asked).size === asked.length) return { names, ofRow: null };
  const ofRow = new Uint32Array(responses.question.length);
  sittings.forEach((sitting, index) => {
    for (const attempt of sitting.attempts) ofRow.fill(index, responses.start[attempt], responses.start[attempt + 1]);
  });
  return { names, ofRow };
}
