/** The languages of Moodle's and Canvas's language packs that write a month as a word, the commonest first. */
const LOCALES =
  `en en-AU de es fr pt it nl pl ru ca tr sv da nb fi cs sk hu ro el uk ar ar-SY ar-MA ar-DZ he fa zh id ms
  th hi bn hr sl sr sr-Latn bs bg mk lt lv et eu gl is ga cy sq az kk uz ky hy ka be mn ta te mr gu kn ml ne si ur
  km lo my am sw af zu fil fo lb mt so tg eo`.split(/\s+/);

/**
 * Finds the one language that names a month in every text, and gives each text's month from 0. Null if none does.
 * `preferred` settles a name such as "listopada", which is October in Croatian and November in Polish.
 */
export function monthsNamedIn(texts: string[], preferred: string[], persian: boolean): number[] | null {
  const words = texts.map(wordsOf);
  const distinct = [...new Set(words)];
  // Last, a name with an ending that the language's date format adds to it.
  for (const [width, whole] of [
    ["long", true],
    ["short", true],
    ["long", false],
  ] as const) {
    for (const locale of persian ? ["fa", "en"] : [...preferred, ...LOCALES]) {
      const names = monthNames(locale, width, persian);
      const months = new Map<string, number>();
      for (const text of distinct) {
        const named = names.find(({ name }) => text.includes(whole ? name : name.trimEnd()));
        if (named === undefined) break;
        months.set(text, named.month);
      }
      if (months.size === distinct.length) return words.map((text) => months.get(text)!);
    }
  }
  return null;
}

/** Both as a month stands alone and as a date inflects it, the longest first. */
function monthNames(locale: string, month: "long" | "short", persian: boolean): { name: string; month: number }[] {
  return [{}, { day: "numeric" } as const]
    .map(
      (day) =>
        new Intl.DateTimeFormat(locale, { ...day, month, calendar: persian ? "persian" : "gregory", timeZone: "UTC" }),
    )
    .flatMap((format) =>
      Array.from({ length: 12 }, (_, index) => ({
        name:
          format.formatToParts(Date.UTC(2001, persian ? index + 3 : index, 15)).find((part) => part.type === "month")
            ?.value ?? "",
        month: index,
      })),
    )
    .filter(({ name }) => name !== "" && !/\p{Nd}/u.test(name))
    .map(({ name, month }) => ({ name: wordsOf(name), month }))
    .sort((a, b) => b.name.length - a.name.length);
}

function wordsOf(text: string): string {
  // Hebrew joins "in" to the month's name.
  const words =
    text
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{M}]+/gu) ?? [];
  return ` ${words.map((word) => word.replace(/^ב/, "")).join(" ")} `;
}
