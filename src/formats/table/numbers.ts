const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;

/** A mark, with a decimal point or comma. Marks are small, so a comma never groups thousands. Null for other text. */
export function parseNumber(cell: string): number | null {
  if (cell.length === 1) {
    const digit = cell.charCodeAt(0) - 48;
    if (digit >= 0 && digit <= 9) return digit;
  }
  // Moodle puts an apostrophe before a minus sign, lest a spreadsheet take it for a formula.
  const text = NUMBER.test(cell)
    ? cell
    : latinDigits(cell.normalize("NFKC")).trim().replace(/^'/, "").replace("−", "-").replace("٫", ".");
  if (!NUMBER.test(text)) return null;
  const value = Number(text.replace(",", "."));
  return Number.isFinite(value) ? value + 0 : null;
}

/** Null too for a number that no mark could be, such as an id or a time. */
export function parseMark(cell: string): number | null {
  const number = parseNumber(cell);
  return number !== null && Math.abs(number) < 1e6 ? number : null;
}

export function latinDigits(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    // Unicode keeps each script's digits together, from zero up.
    let value = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0)! - value - 1))) value++;
    return String(value % 10);
  });
}
