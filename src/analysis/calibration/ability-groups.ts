import type { AbilityGroup } from "../../domain/calibration.js";

const MOST_GROUPS = 6;
/** Fewer would be noise, and might give one student's mark away. */
const SMALLEST_GROUP = 5;
/** Students within one bin are never split, so their order cannot matter. The bins reach 20 logits to each side. */
const BIN_WIDTH = 0.05;
const BINS = 801;

/**
 * The observed points of a question's success curve. `rest` is each student's ability from the other questions, since
 * one that included this answer would make every curve look steep; `shift` puts it on the reported scale.
 */
export function abilityGroups(
  rest: Float64Array,
  scores: Uint8Array,
  credits: number[],
  shift: number,
): AbilityGroup[] {
  const [counts, abilities, shares] = [0, 1, 2].map(() => new Float64Array(BINS));
  for (let index = 0; index < rest.length; index++) {
    const bin = Math.max(0, Math.min(BINS - 1, (rest[index] / BIN_WIDTH + BINS / 2) | 0));
    counts[bin]++;
    abilities[bin] += rest[index];
    shares[bin] += credits[scores[index]];
  }
  const groups: AbilityGroup[] = [];
  const wanted = Math.min(MOST_GROUPS, Math.floor(rest.length / SMALLEST_GROUP));
  let count = 0, ability = 0, share = 0, left = rest.length; // prettier-ignore
  for (let bin = 0; bin < BINS && left > 0 && wanted > 0; bin++) {
    count += counts[bin];
    ability += abilities[bin];
    share += shares[bin];
    left -= counts[bin];
    const full = count >= Math.max(SMALLEST_GROUP, Math.floor((count + left) / (wanted - groups.length)));
    if (left > 0 && !(full && left >= SMALLEST_GROUP)) continue;
    groups.push({ ability: ability / count + shift, share: share / count, count });
    count = ability = share = 0;
  }
  return groups;
}
