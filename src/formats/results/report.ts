import { groupBy } from "../../domain/collections.js";
import type { Image } from "../../domain/dataset.js";
import { counted } from "../../domain/phrases.js";
import { axisFor, barChart, intervalPlot, wrightMap, type Axis } from "./charts.js";
import { Markup, markup, percent, signed } from "./markup.js";
import { questionView } from "./question-view.js";
import { REPORT_STYLE } from "./report-style.js";
import {
  capitalised,
  GLOSSARY,
  informed,
  levelName,
  methodOf,
  titleOf,
  TYPE_NAMES,
  type ResultQuestion,
  type Results,
} from "./results.js";

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const MOST_BARS = 12;
const MOST_MAPS = 4;

/** One file with no script and no outside address. It names no student, so it can be passed around. */
export function resultsReport(results: Results): Uint8Array {
  const { name, createdAt, summary, questions } = results;
  const date = createdAt.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  const warnings = (summary?.warnings ?? []).map(({ message }) => markup`<li>${message}</li>`);
  const page = markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${name}: question difficulty</title>
<style>${new Markup(REPORT_STYLE)}</style></head><body><main>
<header><h1>${name}</h1><p class="soft">Question difficulty, by Itemwise on ${date}.${summary !== null && summary.scales.length > 0 && ` ${methodOf(summary)}.`}</p></header>
${tiles(results)}${attention(questions)}${maps(results)}
<div class="row">${levels(questions)}${breakdown("chapter", questions, ({ content }) => content.chapter ?? "No chapter")}${breakdown("type", questions, ({ content }) => TYPE_NAMES[content.type])}${breakdown("Bloom level", questions.filter(bloomOf), bloomOf)}</div>
${questionTable(results)}
${warnings.length > 0 && markup`<section><h2>Keep in mind</h2><ul>${warnings}</ul></section>`}
<section><h2>What the figures mean</h2><dl class="terms">${GLOSSARY.map(([term, meaning]) => markup`<dt>${term}</dt><dd>${meaning}</dd>`)}</dl></section>
</main></body></html>
`;
  return Buffer.from(page.source);
}

function flagsOf({ statistics }: ResultQuestion): string[] {
  return statistics?.flags.map((flag) => flag.message) ?? [];
}

function bloomOf({ evidence }: ResultQuestion): string {
  return capitalised(evidence?.bloom?.process ?? "");
}

function meanErrorRate(questions: ResultQuestion[]): number {
  return questions.reduce((sum, question) => sum + question.difficulty!.errorRate, 0) / questions.length;
}

function tiles({ questions, summary }: Results): Markup {
  const known = questions.filter(informed);
  const reliability = summary?.scales.length === 1 ? summary.scales[0].reliability : null;
  const figures: [string, string | false][] = [
    ["Questions", questions.length.toLocaleString("en")],
    ["Students", (summary?.studentCount ?? 0).toLocaleString("en")],
    ["Mean error rate", known.length > 0 && percent(meanErrorRate(known))],
    ["Reliability", reliability !== null && reliability.toFixed(2)],
    ["Need attention", String(questions.filter((question) => flagsOf(question).length > 0).length)],
  ];
  return markup`<dl class="tiles">${figures.map(([label, figure]) => figure && markup`<div><dt>${label}</dt><dd>${figure}</dd></div>`)}</dl>`;
}

function attention(questions: ResultQuestion[]): Markup | false {
  const items = questions.flatMap((question, index) =>
    flagsOf(question).map((message) => markup`<li><a href="#q${index + 1}">${titleOf(question)}</a>: ${message}</li>`),
  );
  return items.length > 0 && markup`<section class="attention"><h2>Needs attention</h2><ul>${items}</ul></section>`;
}

function maps({ questions, summary }: Results): Markup[] {
  const numbered = questions.map((question, index) => ({ number: index + 1, question }));
  const members = groupBy(numbered, ({ question }) => informed(question)?.scale);
  const scales = (summary?.scales ?? []).filter(({ id }) => members.has(id));
  const largest = scales.toSorted((a, b) => b.questionCount - a.questionCount).slice(0, MOST_MAPS);
  return largest.map(
    (
      scale,
    ) => markup`<section><h2>Questions against the class${scales.length > 1 && ` (scale ${scale.id}, one of ${scales.length})`}</h2>
<p>A student directly above a question is expected to earn about half its marks. Questions far from the class tell you little about it.</p>
<div class="scroll" tabindex="0">${wrightMap(scale, members.get(scale.id)!)}</div></section>`,
  );
}

function levels(questions: ResultQuestion[]): Markup | false {
  const counts = [1, 2, 3, 4, 5].map(
    (level) => questions.filter((question) => informed(question)?.level === level).length,
  );
  const most = Math.max(...counts);
  const bars = counts.map((count, index) => ({
    label: levelName(index + 1),
    share: count / most,
    value: count.toLocaleString("en"),
    level: index + 1,
  }));
  return most > 0 && markup`<section><h2>Questions by level</h2>${barChart(bars)}</section>`;
}

function breakdown(
  by: string,
  questions: ResultQuestion[],
  groupOf: (question: ResultQuestion) => string,
): Markup | false {
  const groups = [...groupBy(questions.filter(informed), groupOf)];
  const bars = groups
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_BARS)
    .map(([label, members]) => ({
      label: `${label} (${members.length})`,
      share: meanErrorRate(members),
      value: percent(meanErrorRate(members)),
    }))
    .sort((a, b) => b.share - a.share);
  const cut = groups.length > MOST_BARS && markup`<p>The ${MOST_BARS} largest of ${groups.length}.</p>`;
  return groups.length > 1 && markup`<section><h2>Error rate by ${by}</h2>${cut}${barChart(bars)}</section>`;
}

function questionTable({ questions, images }: Results): Markup {
  const axis = axisFor(questions.flatMap((question) => informed(question)?.logit ?? []));
  const imagesByHash = new Map(images.map((image) => [image.hash, image]));
  return markup`<section><h2>Every question</h2><p>Open a question to see its text and key. A hollow dot is an estimate made without marks.</p>
<div class="scroll" tabindex="0" role="region" aria-label="Every question"><table class="questions"><thead><tr><th scope="col" class="figure">No.</th><th scope="col">Question</th>
<th scope="col">Difficulty</th><th scope="col" class="figure">Error rate</th><th scope="col" class="figure">Logit</th>
<th scope="col" colspan="2">95% interval</th><th scope="col" class="figure">Basis</th></tr></thead>
<tbody>${questions.map((question, index) => questionRow(question, index + 1, axis, imagesByHash))}</tbody></table></div></section>`;
}

function questionRow(question: ResultQuestion, number: number, axis: Axis, images: Map<string, Image>): Markup {
  const { content, statistics } = question;
  const difficulty = informed(question);
  const flags = flagsOf(question);
  const itemRest = statistics?.itemRest ?? null;
  const similarity = question.evidence?.variation?.similarity;
  const facts = [
    TYPE_NAMES[content.type],
    counted(content.maxScore, "mark"),
    content.chapter,
    bloomOf(question),
    similarity !== undefined && `answer similarity ${similarity.toFixed(2)}`,
    itemRest !== null && `item-rest correlation ${signed(itemRest)}`,
  ];
  const remarks = [
    facts.filter(Boolean).join(" · "),
    ...flags,
    ...(statistics?.notes ?? []).map((note) => note.message),
  ];
  const basis =
    difficulty?.basis === "MEASURED" && statistics
      ? counted(statistics.responses, "response")
      : difficulty?.basis.toLowerCase();
  const figures = difficulty
    ? markup`<td><span class="badge level-${difficulty.level}">${levelName(difficulty.level)}</span></td>
<td class="figure">${percent(difficulty.errorRate)}</td><td class="figure">${signed(difficulty.logit)}</td><td>${intervalPlot(difficulty, axis)}</td>
<td class="figure soft">${signed(difficulty.low, 1)} to ${signed(difficulty.high, 1)}</td><td class="figure soft">${basis}</td>`
    : markup`<td class="soft" colspan="6">Nothing is known yet</td>`;
  return markup`<tr id="q${number}"><td class="figure soft">${number}</td><td style="width:100%"><details${flags.length > 0 && " open"}>
<summary>${titleOf(question)}${flags.length > 0 && markup`<span class="flag">⚑ Check</span>`}</summary>
<div class="more">${content.text !== "" && questionView(content, images)}${remarks.map((remark) => markup`<p class="soft">${remark}</p>`)}</div></details></td>${figures}</tr>
`;
}
