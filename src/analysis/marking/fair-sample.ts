import { cached } from "../../domain/collections.js";
import { ResponseStatus, type Dataset, type ResponseTable } from "../../domain/dataset.js";
import { hashText } from "../../ml/text/ngrams.js";

type Structure = Pick<Dataset, "attempts" | "questions">;

interface Blank {
  row: number;
  attempt: number;
}

const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;

/**
 * Leaves each half-marked question with only a fair sample of its responses, by turning the rest into ones that await
 * a mark. `selected` is 1 for a row whose answer was picked for marking by what it says.
 *
 * Blanks have their 0 from the start. While most written answers do not count, only the same share of the blanks
 * does, or the question would look as hard as if nearly everyone had left it empty.
 */
export function keepFairSample(table: ResponseTable, selected: Uint8Array, structure: Structure): void {
  if (!table.status.includes(AWAITING_MARK)) return;
  const [awaiting, written, fair] = [0, 0, 0].map(() => new Uint32Array(structure.questions.length));
  forEachRow(table, structure, (row, question) => {
    if (table.status[row] !== BLANK) written[question]++;
    if (table.status[row] === AWAITING_MARK) awaiting[question]++;
    if (table.status[row] === MARKED && !selected[row]) fair[question]++;
  });
  const withhold = (row: number): void => {
    table.status[row] = AWAITING_MARK;
    table.score[row] = 0;
  };
  const blanks = new Map<number, Blank[]>();
  forEachRow(table, structure, (row, question, attempt) => {
    if (awaiting[question] === 0) return;
    if (selected[row]) withhold(row);
    else if (table.status[row] === BLANK && fair[question] < written[question] / 2)
      cached(blanks, question, () => []).push({ row, attempt });
  });
  if (blanks.size === 0) return;

  const weakestFirst = standingOrder(table, structure, [...blanks.values()].flat());
  for (const [question, own] of blanks) {
    const share = fair[question] / written[question];
    own.sort(weakestFirst).forEach(({ row }, rank) => {
      if (Math.round(share * rank) === Math.round(share * (rank + 1))) withhold(row);
    });
  }
}

/**
 * Orders blanks by their attempts' marks, so that evenly spaced ones span the weak and the strong. Ties go by a hash of
 * the student's responses. Neither rests on an id or on the order of rows, which differ between a file and a server.
 */
function standingOrder(table: ResponseTable, structure: Structure, blanks: Blank[]): (a: Blank, b: Blank) => number {
  const { attempts, questions } = structure;
  const wordings = questions.map(({ content }) => hashText(`${content.name} ${content.text}`));
  const records = new Map(blanks.map(({ attempt }) => [attempts[attempt].student, 0]));
  const totals = new Float64Array(attempts.length);
  forEachRow(table, structure, (row, question, attempt) => {
    const { student, number } = attempts[attempt];
    if (!records.has(student)) return;
    // Whole numbers add up to the same in any order.
    const score = Math.round(table.score[row] * 1e4);
    totals[attempt] += score;
    const response = hashText(`${number} ${table.status[row]} ${score} ${wordings[question]}`);
    records.set(student, (records.get(student)! + response) >>> 0);
  });
  return ({ attempt: a }, { attempt: b }) =>
    attempts[a].number - attempts[b].number ||
    totals[a] - totals[b] ||
    records.get(attempts[a].student)! - records.get(attempts[b].student)! ||
    (attempts[a].startedAt ?? 0) - (attempts[b].startedAt ?? 0);
}

/** Visits the responses of finished attempts. */
function forEachRow(
  table: ResponseTable,
  { attempts }: Structure,
  visit: (row: number, question: number, attempt: number) => void,
): void {
  attempts.forEach(({ finished }, attempt) => {
    for (let row = table.start[attempt]; finished && row < table.start[attempt + 1]; row++)
      visit(row, table.question[row], attempt);
  });
}
