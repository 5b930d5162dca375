import { ResponseStatus, type Dataset, type ResponseTable } from "../../domain/dataset.js";

/**
 * Leaves each half-marked question with only a fair sample of its responses, by turning the rest into ones that await
 * a mark. `selected` is 1 for a row whose answer was picked for marking by what it says.
 *
 * Blanks have their 0 from the start. While most written answers do not count, only the same share of the blanks
 * does, or the question would look as hard as if nearly everyone had left it empty.
 */
export function keepFairSample(
  table: ResponseTable,
  selected: Uint8Array,
  { attempts, questions }: Pick<Dataset, "attempts" | "questions">,
): void {
  const { MARKED, BLANK, AWAITING_MARK } = ResponseStatus;
  if (!table.status.includes(AWAITING_MARK)) return;
  const [awaiting, written, fair] = [0, 0, 0].map(() => new Uint32Array(questions.length));
  const forEachRow = (visit: (row: number, question: number) => void): void =>
    attempts.forEach(({ finished }, attempt) => {
      for (let row = table.start[attempt]; finished && row < table.start[attempt + 1]; row++)
        visit(row, table.question[row]);
    });
  forEachRow((row, question) => {
    if (table.status[row] !== BLANK) written[question]++;
    if (table.status[row] === AWAITING_MARK) awaiting[question]++;
    if (table.status[row] === MARKED && !selected[row]) fair[question]++;
  });
  const blanks = new Uint32Array(questions.length);
  forEachRow((row, question) => {
    if (awaiting[question] === 0) return;
    const share = fair[question] / written[question];
    const isSpareBlank =
      table.status[row] === BLANK &&
      share < 0.5 &&
      Math.round(share * blanks[question]) === Math.round(share * ++blanks[question]);
    if (!selected[row] && !isSpareBlank) return;
    table.status[row] = AWAITING_MARK;
    table.score[row] = 0;
  });
}
