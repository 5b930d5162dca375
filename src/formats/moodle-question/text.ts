import { createRequire } from "node:module";
import { richText, type Media, type RichText } from "../html/rich-text.js";
import { tidy } from "../html/tidy.js";
import { TEX } from "../html/tex.js";
import { refuse } from "../question-file.js";
import { escapeMarkup } from "../xml/element.js";

/** In the order of Moodle's FORMAT_ constants; 3 is no longer used. */
export const TEXT_FORMATS = ["moodle_auto_format", "html", "plain_text", "wiki", "markdown"] as const;

export interface MoodleText {
  source: string;
  format: string;
  /** The attached file at this path, which starts with a slash. */
  file?: (path: string) => Uint8Array | null;
}

const TAG_NAMES =
  "a|b|i|u|s|p|br|hr|em|strong|strike|del|ins|mark|small|big|sub|sup|span|div|font|center|img|pre|code|tt|kbd|" +
  "blockquote|h[1-6]|[uod]l|li|d[td]|table|caption|t[rhd]|thead|tbody|tfoot|figure|figcaption|script|style|iframe|" +
  "object|embed|svg|audio|video|source|math|m[ino]|mrow|mfrac|msqrt|mroot|msu[bp]|msubsup|mtext|mover|munder|" +
  "munderover|mfenced|mstyle|mspace|mtable|mt[rd]|semantics|annotation";
const NOT_A_TAG = new RegExp(
  `<(?!/?(${TAG_NAMES})\\s*/?>|(${TAG_NAMES})\\s+[\\w:-]+(\\s+[\\w:-]+){0,5}\\s*=|!--)`,
  "gi",
);

export function moodleText({ source, format }: MoodleText, media: Media): RichText {
  if (format === "plain_text") return { text: tidy(source), html: null };
  if (format === "markdown") return richText(markdown(source), media);
  if (format !== "moodle_auto_format" || !/[<\n]/.test(source)) return richText(source, media);
  // Typed text: HTML is allowed, but "a<b" and "List<String>" are what they look like.
  const html = source.trim().replace(NOT_A_TAG, "&lt;");
  return richText(/<(p|div|br|table|[uo]l|pre)\b/i.test(html) ? html : html.replace(/\r?\n/g, "<br>"), media);
}

function markdown(source: string): string {
  // Few questions are in Markdown, so the parser is loaded only for them.
  const { marked } = createRequire(import.meta.url)("marked") as typeof import("marked");
  const formulas: string[] = [];
  const shielded = source.replace(TEX, (formula) => `\ue000${formulas.push(formula) - 1}\ue000`);
  try {
    return marked
      .parse(shielded, { async: false })
      .replace(/\ue000(\d+)\ue000/g, (_, index) => escapeMarkup(formulas[index] ?? ""));
  } catch (error) {
    if (error instanceof RangeError) refuse("its Markdown is nested too deeply.");
    throw error;
  }
}
