// The ordinal code of Wu et al. 2020, §4.3. Levels count from 1.

/** A bit of the code: whether the level is at most `cut`, or else whether it is above it. */
export interface Subtask {
  cut: number;
  atMost: boolean;
}

/**
 * As in Table 3, the cuts below the middle ask "at most", and those above it "above". With an even number of levels the
 * middle cut is asked both ways (eq. 6), so there are as many bits as levels.
 */
export function subtasks(levels: number): Subtask[] {
  const half = Math.floor(levels / 2);
  return [
    ...Array.from({ length: half }, (_, at) => ({ cut: at + 1, atMost: true })),
    ...Array.from({ length: half }, (_, at) => ({ cut: levels - half + at, atMost: false })),
  ];
}

/** Table 2. */
export function ordinalCode(level: number, levels: number): number[] {
  return softCode(levels, (cut) => Number(level <= cut));
}

/** The expected code of a level that is known only by its chance of being at most each cut. */
export function softCode(levels: number, chanceAtMost: (cut: number) => number): number[] {
  return subtasks(levels).map(({ cut, atMost }) => (atMost ? chanceAtMost(cut) : 1 - chanceAtMost(cut)));
}

/** Eq. 9, with the minus sign that makes it a loss. */
export function ordinalLoss(code: ArrayLike<number>, bits: ArrayLike<number>): number {
  const term = (target: number, chance: number): number => (target === 0 ? 0 : -target * Math.log(chance));
  return Array.from(code).reduce((sum, bit, at) => sum + term(bit, bits[at]) + term(1 - bit, 1 - bits[at]), 0);
}

/**
 * The paper gives no decoding rule. Ours reads each bit as the chance of being at most its cut, averages a cut that was
 * asked twice, sorts those chances so that they rise, and takes their differences.
 */
export function levelChances(bits: ArrayLike<number>, levels: number): number[] {
  const answers = subtasks(levels).map(({ cut, atMost }, at) => ({ cut, chance: atMost ? bits[at] : 1 - bits[at] }));
  const cumulative = Array.from({ length: levels - 1 }, (_, at) => {
    const own = answers.filter(({ cut }) => cut === at + 1);
    return own.reduce((sum, { chance }) => sum + chance / own.length, 0);
  }).sort((a, b) => a - b);
  return [...cumulative, 1].map((chance, at) => chance - (cumulative[at - 1] ?? 0));
}

/** The level with the least expected absolute error. From a network's bits, it is the one whose code they round to. */
export function medianLevel(chances: number[]): number {
  let total = 0;
  return 1 + chances.findIndex((chance) => (total += chance) >= 0.5);
}
