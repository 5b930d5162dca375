import { createHash } from "node:crypto";
import type { Anchor } from "../../domain/calibration.js";
import { dot, median, sum } from "../../psychometrics/statistics.js";
import { THRESHOLDS } from "../flags/thresholds.js";

/** The scale that a linked group of questions joins or founds. */
export interface ScaleChoice {
  id: string;
  /** Other earlier scales that the group has swallowed. */
  merged: string[];
}

/**
 * Each earlier scale goes to the group that holds most of its questions, and a group that is given several keeps the
 * largest. Any other group founds a scale, named after its questions so that every run names it alike.
 */
export function chooseScales(groups: { questionIds: string[]; anchors: (Anchor | null)[] }[]): ScaleChoice[] {
  const names = groups.map(({ questionIds }) => digest(JSON.stringify([...questionIds].sort())));
  const claims = groups.flatMap(({ anchors }, group) => {
    const counts = new Map<string, number>();
    for (const anchor of anchors) if (anchor) counts.set(anchor.scale, (counts.get(anchor.scale) ?? 0) + 1);
    return [...counts].map(([scale, count]) => ({ group, scale, count, tieBreak: scale + names[group] }));
  });
  claims.sort((a, b) => b.count - a.count || (a.tieBreak < b.tieBreak ? -1 : 1));
  const taken = new Set<string>();
  const won = groups.map((): string[] => []);
  for (const { group, scale } of claims) {
    if (!taken.has(scale)) won[group].push(scale);
    taken.add(scale);
  }
  return won.map(([kept, ...merged], group) => {
    let id = names[group];
    while (taken.has(id)) id = digest(id);
    return { id: kept ?? id, merged };
  });
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 10);
}

export interface Anchoring {
  /** Added to the new estimates, it puts them on the earlier scale. */
  shift: number;
  /** By item, how far it has moved on that scale, for those that moved too far to serve as anchors. */
  drifted: Map<number, number>;
}

/** The precision-weighted mean of the anchors' displacements, after dropping, worst first, those that have drifted. */
export function anchor(difficulties: Float64Array, se: Float64Array, anchors: (Anchor | null)[]): Anchoring {
  const all = anchors.flatMap((held, item) =>
    held ? { item, gap: held.logit - difficulties[item], se: Math.hypot(held.se, se[item]) } : [],
  );
  if (all.length === 0) return { shift: 0, drifted: new Map() };
  const excess = ({ gap, se }: (typeof all)[number], from: number): number =>
    Math.min(Math.abs(gap - from) / THRESHOLDS.groupLogits, Math.abs(gap - from) / se / THRESHOLDS.anchorZ);
  let steady = all;
  // Of two anchors that disagree, nothing tells which one moved.
  while (steady.length > 2) {
    const middle = median(steady.map(({ gap }) => gap));
    const worst = steady.reduce((most, next) => (excess(next, middle) > excess(most, middle) ? next : most));
    if (excess(worst, middle) < 1) break;
    steady = steady.filter((other) => other !== worst);
  }
  const weights = steady.map(({ se }) => 1 / se ** 2);
  const shift =
    dot(
      weights,
      steady.map(({ gap }) => gap),
    ) / sum(weights);
  const kept = new Set(steady);
  const moved = all.filter((held) => !kept.has(held) && excess(held, shift) >= 1);
  return { shift, drifted: new Map(moved.map(({ item, gap }) => [item, shift - gap])) };
}
