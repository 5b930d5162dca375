import type { Scale } from "../../domain/calibration.js";
import { groupBy } from "../../domain/collections.js";
import type { Difficulty } from "../../domain/difficulty.js";
import { counted } from "../../domain/phrases.js";
import { markup, signed, type Markup } from "./markup.js";
import { titleOf, type ResultQuestion } from "./results.js";

/** Whole logits, at least from -3 to 3. */
export interface Axis {
  low: number;
  high: number;
}

export function axisFor(logits: number[]): Axis {
  const low = logits.reduce((least, logit) => Math.min(least, Math.floor(logit - 0.5)), -3);
  const high = logits.reduce((most, logit) => Math.max(most, Math.ceil(logit + 0.5)), 3);
  return { low: Math.max(low, -12), high: Math.min(high, 12) };
}

function along({ low, high }: Axis, logit: number): number {
  return Math.min(1, Math.max(0, (logit - low) / (high - low)));
}

/** A dot on its 95% interval. The dot is hollow unless it was measured. */
export function intervalPlot({ logit, low, high, level, basis }: Difficulty, axis: Axis): Markup {
  const x = (value: number): number => 6 + 168 * along(axis, value);
  return markup`<svg class="interval level-${level}" viewBox="0 0 180 18" aria-hidden="true">
<path class="grid" d="M6 9H174M${x(0)} 0V18"/><path class="range" d="M${x(low)} 9H${x(high)}"/>
<circle class="${basis === "MEASURED" ? "dot" : "dot hollow"}" cx="${x(logit)}" cy="9" r="4.5"/></svg>`;
}

const MAP = { width: 560, margin: 16, curve: 84, step: 22, tallest: 8 };

/** A Wright map: the class's abilities above the axis, and the questions' difficulties below it. */
export function wrightMap(
  { population, studentCount }: Scale,
  questions: { number: number; question: ResultQuestion }[],
): Markup {
  const { mean, sd } = population;
  const logitOf = ({ question }: (typeof questions)[number]): number => question.difficulty!.logit;
  const axis = axisFor([...questions.map(logitOf), mean - 2 * sd, mean + 2 * sd]);
  const span = MAP.width - 2 * MAP.margin;
  const x = (logit: number): number => MAP.margin + span * along(axis, logit);
  const base = MAP.curve + 26;
  const curve = Array.from({ length: 121 }, (_, index) => {
    const logit = axis.low + (index / 120) * (axis.high - axis.low);
    return markup`L${x(logit)} ${base - MAP.curve * Math.exp(-0.5 * ((logit - mean) / Math.max(sd, 0.05)) ** 2)}`;
  });

  const columns = [...groupBy(questions, (entry) => Math.round(x(logitOf(entry)) / MAP.step) * MAP.step)];
  const tallest = columns.reduce((most, [, members]) => Math.max(most, members.length), 1);
  const numbered = tallest <= MAP.tallest && questions.every(({ number }) => number < 100);
  const top = base + 24;
  const depth = Math.min(tallest, MAP.tallest) * MAP.step;
  const marks = columns.map(([left, members]) => {
    // Too many for a numbered dot each: a bar, coloured as its middle question.
    if (!numbered) {
      const { level } = members.toSorted((a, b) => logitOf(a) - logitOf(b))[members.length >> 1].question.difficulty!;
      return markup`<rect class="dot level-${level}" x="${left - 10}" y="${top}" width="20" height="${Math.max(2, (depth * members.length) / tallest)}" rx="2"><title>${counted(members.length, "question")}</title></rect>`;
    }
    return members.map(({ number, question }, row) => {
      const y = top + 10 + row * MAP.step;
      return markup`<g class="level-${question.difficulty!.level}"><title>${titleOf(question)}: ${signed(question.difficulty!.logit)}</title><circle class="dot" cx="${left}" cy="${y}" r="10"/><text class="number" x="${left}" y="${y + 4}">${number}</text></g>`;
    });
  });
  const ticks = Array.from({ length: axis.high - axis.low + 1 }, (_, index) => axis.low + index);
  const bottom = top + depth + 22;
  const description = `The students' abilities centre on ${signed(mean)} logits, with a standard deviation of ${sd.toFixed(2)}. The table of questions gives each difficulty.`;
  return markup`<svg class="map" viewBox="0 0 ${MAP.width} ${bottom + 4}" role="img" aria-label="${description}">
<path class="curve" d="M${x(axis.low)} ${base}${curve}V${base}Z"/><path class="axis" d="M${x(axis.low)} ${base}H${x(axis.high)}"/>
<text class="label" x="${x(mean)}" y="18">${counted(studentCount, "student")}</text>
${ticks.map((tick) => markup`<path class="axis" d="M${x(tick)} ${base}v4"/><text x="${x(tick)}" y="${base + 17}">${signed(tick, 0)}</text>`)}
${marks}<text class="start" x="${MAP.margin}" y="${bottom}">← Easier questions, weaker students</text>
<text class="end" x="${MAP.width - MAP.margin}" y="${bottom}">Harder questions, stronger students →</text></svg>`;
}

export interface Bar {
  label: string;
  /** Of the full width. */
  share: number;
  value: string;
  /** Sets the colour. */
  level?: number;
}

/** A table, so that the figures are there for whoever cannot see the bars. */
export function barChart(bars: Bar[]): Markup {
  const rows = bars.map(
    ({ label, share, value, level }) =>
      markup`<tr><th scope="row">${label}</th><td class="track"><div class="bar level-${level ?? 0}" style="width:${100 * share}%"></div></td><td class="figure">${value}</td></tr>`,
  );
  return markup`<table class="bars">${rows}</table>`;
}
