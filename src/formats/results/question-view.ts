import katex from "katex";
import type { Image } from "../../domain/dataset.js";
import type { AcceptedAnswer, QuestionContent } from "../../domain/question.js";
import { sanitise } from "../html/sanitise.js";
import { TEX } from "../html/tex.js";
import { parseHtml } from "../html/tree.js";
import { exportedHtml } from "../question-export.js";
import { escapeMarkup, textOf } from "../xml/element.js";
import { Markup, markup, percent } from "./markup.js";

/** The question as a student saw it, with its key. */
export function questionView(content: QuestionContent, images: Map<string, Image>): Markup {
  const show = (text: string | null, html?: string | null): Markup => {
    // Sanitised again, since this page is opened outside the app and its own protections.
    const source = exportedHtml(text, html && sanitise(html), images, ({ mediaType, bytes }) =>
      escapeMarkup(`data:${mediaType};base64,${Buffer.from(bytes).toString("base64")}`),
    );
    return new Markup(source.replace(/(?<=^|>)[^<]+/g, (between) => between.replace(TEX, typeset)));
  };
  const accepted = (answers: AcceptedAnswer[]): string =>
    answers
      .filter((answer) => answer.credit > 0)
      .map(
        ({ text, tolerance, credit }) =>
          text + (tolerance ? ` ± ${tolerance}` : "") + (credit < 1 ? ` (${percent(credit)})` : ""),
      )
      .join("; ");
  const keys = [
    accepted(content.acceptedAnswers),
    ...(content.gaps ?? []).map((gap, index) => `Gap ${index + 1}: ${accepted(gap.answers)}`),
    ...content.pairs.map(({ prompt, match }) => (prompt === null ? "" : `${prompt} → ${match}`)),
    ...content.referenceAnswers,
  ].filter(Boolean);
  const options = content.options.map(
    ({ text, html, correct }) =>
      markup`<li>${show(text, html)}${correct && markup` <span class="key">✓ key</span>`}</li>`,
  );
  return markup`<div class="question" dir="auto">${show(content.text, content.html)}
${options.length > 0 && markup`<ol class="options" type="A">${options}</ol>`}
${keys.length > 0 && markup`<div class="answer"><span class="key">✓ key</span>${keys.map((key) => show(key))}</div>`}</div>`;
}

/** As MathML, which browsers draw without a script or a font. Faulty TeX stays as it was typed. */
function typeset(escaped: string): string {
  const tex = textOf(parseHtml(escaped.slice(2, -2))[0]);
  try {
    return katex.renderToString(tex, { output: "mathml", strict: false, maxSize: 20 });
  } catch {
    return escaped;
  }
}
