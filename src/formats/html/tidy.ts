import { withoutControls } from "../xml/element.js";

/** Plain text as every reader stores it: composed accents, ordinary spaces, and at most one blank line in a row. */
export function tidy(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.trim();
  const lines = withoutControls(text)
    .normalize("NFC")
    .replaceAll("\u00a0", " ")
    .split(/\r\n?|\n/);
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
