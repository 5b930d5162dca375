const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/** A mark, with a decimal point or comma. Marks are small, so a comma never groups thousands. Null for other text. */
export function parseNumber(cell: string): number | null {
  if (cell.length === 1) {
    const digit = cell.charCodeAt(0) - 48;
    return digit >= 0 && digit <= 9 ? digit : null;
  }
  // Moodle puts an apostrophe before a minus sign, lest a spreadsheet take it for a formula.
  const text = cell.trim().replace(/^'/, "").replace("−", "-").replace("٫", ".");
  if (!NUMBER.test(text)) return null;
  const value = Number(text.replace(",", "."));
  return Number.isFinite(value) ? value : null;
}
