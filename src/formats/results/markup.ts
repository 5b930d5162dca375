import { escapeMarkup } from "../xml/element.js";

/** HTML that is safe to put in the page as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | null | undefined | Part[];

/** A template whose every value is escaped, unless it is `Markup` already. */
export function markup(strings: TemplateStringsArray, ...values: Part[]): Markup {
  return new Markup(strings.reduce((source, text, index) => source + render(values[index - 1]) + text));
}

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(render).join("");
  if (typeof part === "number") return String(Number(part.toFixed(2)));
  return part ? escapeMarkup(part) : "";
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function signed(logit: number, digits = 2): string {
  const text = Math.abs(logit).toFixed(digits);
  return Number(text) === 0 ? text : (logit < 0 ? "−" : "+") + text;
}
