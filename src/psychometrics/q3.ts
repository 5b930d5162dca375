import { Cumulants, itemCumulants, type Items, probabilityCorrect } from "./model.js";
import { type Columns, itemCount, offsets, personCount, type ResponseMatrix, topScore } from "./response-matrix.js";
import type { ScoreGroups } from "./score-groups.js";
import { correlationOfSums } from "./statistics.js";
import { StepBits } from "./step-bits.js";

/** For each score group and each item of its form: the expected score, and the sum of the residuals and their squares. */
interface Cells {
  start: Uint32Array;
  expected: Float64Array;
  residual: Float64Array;
  square: Float64Array;
}

const [COUNT, X, Y, XX, YY, XY, SUMS] = [0, 1, 2, 3, 4, 5, 6];

/**
 * Yen's Q3: the correlation of two items' residuals at `abilities` (by group), over the persons who answered both.
 * Pairs are handed over one by one, since a large bank has too many to keep.
 */
export function forEachQ3(
  data: { matrix: ResponseMatrix; columns: Columns; groups: ScoreGroups },
  items: Items,
  abilities: Float64Array,
  visit: (first: number, second: number, q3: number, persons: number) => void,
): void {
  const { matrix, columns, groups } = data;
  const cells = residualCells(matrix, groups, items, abilities);
  const sums = new Float64Array(itemCount(matrix) * SUMS);
  const products = new Uint32Array(itemCount(matrix));
  const nextEntry = matrix.start.slice();
  const visitedFor = new Int32Array(groups.score.length).fill(-1);
  const bitsOf = StepBits.of(matrix, groups);
  for (let item = 0; item < itemCount(matrix); item++) {
    const counted = new Set<StepBits>();
    for (let place = columns.start[item]; place < columns.start[item + 1]; place++) {
      const person = columns.person[place];
      const entry = nextEntry[person]++;
      const end = matrix.start[person + 1];
      const group = groups.groupOf[person];
      const bits = bitsOf[group];
      if (!bits && columns.score[place] > 0) addProducts(matrix, entry, end, products);
      if (visitedFor[group] === item) continue;
      visitedFor[group] = item;
      if (bits && !counted.has(bits)) {
        counted.add(bits);
        bits.addProducts(entry - matrix.start[person], products);
      }
      addGroup(
        cells,
        cells.start[group] + entry - matrix.start[person],
        groups.size[group],
        matrix.item,
        entry,
        end,
        sums,
      );
    }
    for (let other = item + 1; other < itemCount(matrix); other++) {
      const at = other * SUMS;
      if (sums[at + COUNT] === 0) continue;
      const q3 = correlationOfSums(
        sums[at + COUNT],
        sums[at + X],
        sums[at + Y],
        sums[at + XX],
        sums[at + YY],
        sums[at + XY] + products[other],
      );
      if (q3 !== null) visit(item, other, q3, sums[at + COUNT]);
    }
    sums.fill(0, item * SUMS);
    products.fill(0, item);
  }
}

/** The only part of the sums that needs single persons. */
function addProducts({ item, score }: ResponseMatrix, entry: number, end: number, products: Uint32Array): void {
  const own = score[entry];
  for (let later = (entry + 1) | 0; later < end; later++) products[item[later]] += own * score[later];
}

function addGroup(
  cells: Cells,
  cell: number,
  size: number,
  item: Uint32Array,
  entry: number,
  end: number,
  sums: Float64Array,
): void {
  const { expected, residual, square } = cells;
  const ownExpected = expected[cell];
  const ownResidual = residual[cell];
  const ownSquare = square[cell];
  const ownTotal = ownResidual + size * ownExpected;
  for (let later = entry + 1, other = cell + 1; later < end; later++, other++) {
    const at = item[later] * SUMS;
    sums[at + COUNT] += size;
    sums[at + X] += ownResidual;
    sums[at + Y] += residual[other];
    sums[at + XX] += ownSquare;
    sums[at + YY] += square[other];
    sums[at + XY] -= expected[other] * ownTotal + ownExpected * residual[other];
  }
}

function residualCells(matrix: ResponseMatrix, groups: ScoreGroups, items: Items, abilities: Float64Array): Cells {
  const { forms, groupStart } = groups;
  const lengths = new Uint32Array(groups.score.length);
  forms.forEach((form, index) => lengths.fill(form.length, groupStart[index], groupStart[index + 1]));
  const start = offsets(lengths);
  const [expected, residual, square] = [0, 1, 2].map(() => new Float64Array(start[lengths.length]));
  const cumulants = new Cumulants();
  forms.forEach((form, index) => {
    for (let group = groupStart[index]; group < groupStart[index + 1]; group++) {
      for (let place = 0; place < form.length; place++) {
        expected[start[group] + place] =
          topScore(items, form[place]) === 1
            ? probabilityCorrect(abilities[group], items.steps[items.stepStart[form[place]]])
            : itemCumulants(abilities[group], items, form[place], cumulants).mean;
      }
    }
  });
  for (let person = 0; person < personCount(matrix); person++) {
    let cell = start[groups.groupOf[person]];
    for (let entry = matrix.start[person], end = matrix.start[person + 1]; entry < end; entry++, cell++) {
      const miss = matrix.score[entry] - expected[cell];
      residual[cell] += miss;
      square[cell] += miss * miss;
    }
  }
  return { start, expected, residual, square };
}
