import {
  indices,
  itemCount,
  type KeptItem,
  personCount,
  type ResponseMatrix,
  select,
  topScore,
  unchanged,
} from "./response-matrix.js";

/**
 * The items and scores that conditional and joint likelihood can place. Those methods learn nothing from a zero or full
 * raw score, so a score that only such persons earned is merged with its neighbour. The items must also be strongly
 * connected: a chain of "did better on this one than on that one" must lead from each to every other (Fischer 1981).
 */
export function estimableItems(matrix: ResponseMatrix): KeptItem[] {
  const everyone = indices(personCount(matrix));
  let kept = indices(itemCount(matrix)).map((item) => unchanged(matrix, item));
  for (;;) {
    const current = select(matrix, everyone, kept);
    const used = informativeScores(current);
    if (!used.some((scores) => scores.includes(true))) return [];
    const members = largestStrongGroup(current).filter((item) => used[item].filter(Boolean).length > 1);
    if (members.length < 2) return [];
    if (members.length === kept.length && used.every((scores) => scores.every(Boolean))) return kept;
    const before = kept;
    kept = members.map((item) => {
      let rank = -1;
      const merged = used[item].map((seen) => Math.max(0, seen ? ++rank : rank));
      return { item: before[item].item, scores: before[item].scores.map((score) => merged[score]) };
    });
  }
}

/** For each item and score, whether somebody earned it whose raw score leaves more than one pattern possible. */
function informativeScores(matrix: ResponseMatrix): boolean[][] {
  const { start, item, score } = matrix;
  const used = indices(itemCount(matrix)).map((index) => new Array<boolean>(topScore(matrix, index) + 1).fill(false));
  let unseen = matrix.stepStart[used.length] + used.length;
  for (let person = 0; person < personCount(matrix) && unseen > 0; person++) {
    let raw = 0;
    let top = 0;
    for (let entry = start[person]; entry < start[person + 1]; entry++) {
      raw += score[entry];
      top += topScore(matrix, item[entry]);
    }
    if (raw === 0 || raw === top || start[person + 1] - start[person] < 2) continue;
    for (let entry = start[person]; entry < start[person + 1]; entry++) {
      if (!used[item[entry]][score[entry]]) unseen--;
      used[item[entry]][score[entry]] = true;
    }
  }
  return used;
}

/** Empty where two groups tie, since any choice between them would depend on the order of the items. */
function largestStrongGroup(matrix: ResponseMatrix): number[] {
  let largest: number[] = [];
  let tied = false;
  for (let left = indices(itemCount(matrix)); left.length >= Math.max(1, largest.length);) {
    const down = reachable(matrix, left[0], true);
    const up = reachable(matrix, left[0], false);
    const group = left.filter((item) => down[item] && up[item]);
    if (group.length >= largest.length) [largest, tied] = [group, group.length === largest.length];
    left = left.filter((item) => !(down[item] && up[item]));
  }
  return tied ? [] : largest;
}

/** An edge runs from an item on which a person earned something to one on which they lost something, or the reverse. */
function reachable(matrix: ResponseMatrix, from: number, forwards: boolean): Uint8Array {
  const { start, item, score } = matrix;
  const earned = (entry: number): boolean => score[entry] > 0;
  const lost = (entry: number): boolean => score[entry] < topScore(matrix, item[entry]);
  const [leaves, arrives] = forwards ? [earned, lost] : [lost, earned];
  const reached = new Uint8Array(itemCount(matrix));
  const followed = new Uint8Array(personCount(matrix));
  reached[from] = 1;
  for (let count = 1, before = 0; count > before;) {
    before = count;
    for (let person = 0; person < followed.length && count < reached.length; person++) {
      if (followed[person]) continue;
      for (let entry = start[person]; entry < start[person + 1] && !followed[person]; entry++) {
        if (reached[item[entry]] && leaves(entry)) followed[person] = 1;
      }
      for (let entry = start[person]; entry < start[person + 1] && followed[person]; entry++) {
        if (reached[item[entry]] || !arrives(entry)) continue;
        reached[item[entry]] = 1;
        count++;
      }
    }
  }
  return reached;
}
