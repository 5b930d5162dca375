import { bucketed, itemCount, personCount, type ResponseMatrix } from "./response-matrix.js";

/**
 * The Rasch model's sufficient statistics. A form is a set of items that somebody answered; persons with the same form
 * and raw score make a group, and share every estimate. Fits cost time by the group, not by the person.
 */
export interface ScoreGroups {
  stepStart: Uint32Array;
  /** The items of each form. */
  forms: Uint32Array[];
  /** Form `f` owns the groups from `groupStart[f]` up to `groupStart[f + 1]`, in rising order of score. */
  groupStart: Uint32Array;
  score: Uint32Array;
  size: Uint32Array;
  /** By person; -1 for one with no answers. */
  groupOf: Int32Array;
  /** How often each item got each score: item `i` starts at `stepStart[i] + i`. */
  scoreCounts: Uint32Array;
}

export function scoreGroups(matrix: ResponseMatrix): ScoreGroups {
  const { rawScores, scoreCounts } = tally(matrix);
  const { forms, formOf } = findForms(matrix);
  const byForm = bucketed(formOf, forms.length);
  const groupStart = new Uint32Array(forms.length + 1);
  const groupOf = new Int32Array(formOf.length).fill(-1);
  const score: number[] = [];
  const size: number[] = [];
  const slot = new Uint32Array(matrix.stepStart[itemCount(matrix)] + 1);
  for (let form = 0; form < forms.length; form++) {
    const first = byForm.start[form];
    const end = byForm.start[form + 1];
    const seen: number[] = [];
    for (let place = first; place < end; place++) {
      const raw = rawScores[byForm.order[place]];
      if (slot[raw]++ === 0) seen.push(raw);
    }
    if (seen.length > 1) seen.sort((a, b) => a - b);
    for (const raw of seen) {
      size.push(slot[raw]);
      slot[raw] = score.push(raw) - 1;
    }
    for (let place = first; place < end; place++) groupOf[byForm.order[place]] = slot[rawScores[byForm.order[place]]];
    for (const raw of seen) slot[raw] = 0;
    groupStart[form + 1] = score.length;
  }
  const { stepStart } = matrix;
  return {
    stepStart,
    forms,
    groupStart,
    score: new Uint32Array(score),
    size: new Uint32Array(size),
    groupOf,
    scoreCounts,
  };
}

function tally(matrix: ResponseMatrix): { rawScores: Uint32Array; scoreCounts: Uint32Array } {
  const { stepStart, start, item, score } = matrix;
  const firstCount = stepStart.map((step, index) => step + index);
  const scoreCounts = new Uint32Array(firstCount[itemCount(matrix)]);
  const rawScores = new Uint32Array(personCount(matrix));
  for (let person = 0; person < rawScores.length; person++) {
    let raw = 0;
    for (let entry = start[person], end = start[person + 1]; entry < end; entry++) {
      raw += score[entry];
      scoreCounts[firstCount[item[entry]] + score[entry]]++;
    }
    rawScores[person] = raw;
  }
  return { rawScores, scoreCounts };
}

function findForms(matrix: ResponseMatrix): { forms: Uint32Array[]; formOf: Int32Array } {
  const { start, item } = matrix;
  const forms: Uint32Array[] = [];
  const formOf = new Int32Array(personCount(matrix)).fill(-1);
  const byHash = new Map<number, number>();
  let complete = -1;
  for (let person = 0; person < formOf.length; person++) {
    const first = start[person];
    const end = start[person + 1];
    if (end === first) continue;
    if (end - first === itemCount(matrix)) {
      if (complete < 0) complete = forms.push(item.subarray(first, end)) - 1;
      formOf[person] = complete;
      continue;
    }
    let hash = 0;
    for (let entry = first; entry < end; entry++) hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + item[entry] + 1;
    hash &= 0x3fffffff;
    let form = byHash.get(hash);
    while (form !== undefined && !holds(forms[form], item, first, end)) form = byHash.get(++hash);
    if (form === undefined) byHash.set(hash, (form = forms.push(item.subarray(first, end)) - 1));
    formOf[person] = form;
  }
  return { forms, formOf };
}

function holds(form: Uint32Array, item: Uint32Array, first: number, end: number): boolean {
  if (form.length !== end - first) return false;
  for (let index = 0; index < form.length; index++) if (form[index] !== item[first + index]) return false;
  return true;
}

/** How often an item got each score, from 0 up. */
export function countsOf({ stepStart, scoreCounts }: ScoreGroups, item: number): Uint32Array {
  return scoreCounts.subarray(stepStart[item] + item, stepStart[item + 1] + item + 1);
}

/** How many responses passed each step. */
export function stepTotals(groups: ScoreGroups): Float64Array {
  const { stepStart, scoreCounts } = groups;
  const totals = new Float64Array(stepStart[itemCount(groups)]);
  for (let item = 0; item < itemCount(groups); item++) {
    let passed = 0;
    for (let step = stepStart[item + 1] - 1; step >= stepStart[item]; step--) {
      totals[step] = passed += scoreCounts[step + item + 1];
    }
  }
  return totals;
}

export function formTopScore({ stepStart }: { stepStart: Uint32Array }, form: Uint32Array): number {
  let top = 0;
  for (let index = 0; index < form.length; index++) top += stepStart[form[index] + 1] - stepStart[form[index]];
  return top;
}

/** Writes the steps of a form's items, in order, and returns how many there are. */
export function formSteps(stepStart: Uint32Array, form: Uint32Array, out: Uint32Array): number {
  let count = 0;
  for (let index = 0; index < form.length; index++) {
    for (let step = stepStart[form[index]]; step < stepStart[form[index] + 1]; step++) out[count++] = step;
  }
  return count;
}

/** Smoothed log odds between neighbouring scores: finite, and near enough to start any fit from. */
export function startingSteps(groups: ScoreGroups): Float64Array {
  const { stepStart, scoreCounts } = groups;
  const steps = new Float64Array(stepStart[itemCount(groups)]);
  for (let item = 0; item < itemCount(groups); item++) {
    for (let step = stepStart[item]; step < stepStart[item + 1]; step++) {
      steps[step] = 1.2 * Math.log((scoreCounts[step + item] + 0.5) / (scoreCounts[step + item + 1] + 0.5));
    }
  }
  return steps;
}
