import { randomBytes } from "node:crypto";
import type { Response } from "express";
import { escapeMarkup } from "../formats/xml/element.js";

/** HTML that is safe to send. Anything else that goes into `html` is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = string | Markup | Markup[];

export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  const render = (part: Part): string =>
    typeof part === "string"
      ? escapeMarkup(part)
      : [part]
          .flat()
          .map(({ text }) => text)
          .join("");
  return new Markup(strings.reduce((text, string, index) => text + render(parts[index - 1]) + string));
}

export function hiddenFields(fields: Record<string, string | undefined>): Markup[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : markup`<input type="hidden" name="${name}" value="${value}">`,
  );
}

export interface Page {
  title: string;
  body: Markup;
  /** Fixed text, which finds what varies in `data`. */
  script?: string;
  data?: object;
  /** Without it, nobody may frame the page. */
  framedBy?: string[] | "anyone";
}

const STYLE = `
  :root { color-scheme: light }
  body { margin: 0; padding: 2rem 1.25rem; font: 16px/1.55 system-ui, sans-serif; color: #1c2430; background: #fff }
  main { max-width: 38rem; margin: 0 auto; overflow-wrap: anywhere }
  h1 { font-size: 1.4rem; line-height: 1.25; margin: 0 0 .75rem }
  li { margin: .4rem 0 }
  code { background: #eef1f5; padding: .1em .35em; border-radius: 4px }
  small { color: #55606f }
  button { font: inherit; font-weight: 600; color: #fff; background: #0d5c63; border: 0; border-radius: 6px; padding: .6rem 1.1rem; cursor: pointer }
`;

/** These pages come before there is a session. */
export function sendPage(response: Response, status: number, { title, body, script, data = {}, framedBy }: Page): void {
  const nonce = randomBytes(16).toString("base64");
  const ancestors = framedBy === "anyone" ? "" : `; frame-ancestors ${framedBy?.join(" ") ?? "'none'"}`;
  const code = new Markup(`const data = JSON.parse(document.body.dataset.page);\n${script}`);
  response.status(status).set({
    "Content-Security-Policy": `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'${ancestors}`,
    // Under no-referrer, our own form would post with no origin.
    "Referrer-Policy": "same-origin",
  });
  response.type("html").send(
    markup`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style nonce="${nonce}">${new Markup(STYLE)}</style></head>
<body data-page="${JSON.stringify(data)}"><main>${body}</main>
${script ? markup`<script type="module" nonce="${nonce}">${code}</script>` : ""}</body>
</html>`.text,
  );
}

/** Messages mark commands with backticks. */
export function withCode(message: string): Markup[] {
  return message.split("`").map((text, index) => (index % 2 ? markup`<code>${text}</code>` : markup`${text}`));
}
