import { cached } from "../../domain/collections.js";
import { monthsNamedIn } from "./month-names.js";
import { latinDigits } from "./numbers.js";

export interface Time {
  /** Milliseconds since 1970. */
  at: number;
  /** No zone was given, so it is read as UTC. */
  zoneless: boolean;
}

interface Parts {
  /** Year, month and day in the file's order; two numbers where the month is a word. */
  date: number[];
  seconds: number;
  zoneMinutes: number | null;
}

const ZONE = /(?<=\d:\d\d(?:\.\d+)?)\s*(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d))$/i;
const CLOCK = /(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?/;
const AFTERNOON = /(?<!\p{L})(p\.? ?m|μ\.?μ|ch|ös|nachm|م|مساءً?|अपराह्न)(?!\p{L})|下午|晚上|午後|오후/iu;
const MORNING = /(?<!\p{L})(a\.? ?m|π\.?μ|sa|öö|vorm|ص|صباحًا|पूर्वाह्न)(?!\p{L})|上午|凌晨|午前|오전/iu;
const DAY = 86_400_000;

/** Whether a cell has the numbers of a date and a time of day, in whatever language. */
export function looksLikeTime(cell: string): boolean {
  return partsOf(cell) !== null;
}

/**
 * Reads a column of dates in any one language and order. The whole column settles what one cell cannot, such as
 * whether the day comes first. Null if any cell cannot be read.
 */
export function parseTimes(cells: string[], preferredLocales: string[] = []): Time[] | null {
  const parts = cells.map(partsOf).filter((part) => part !== null);
  if (parts.length < cells.length) return null;
  const days = parts.some(({ date }) => date.length === 2)
    ? daysWithNamedMonths(parts, monthsNamedIn(cells, preferredLocales, parts[0].date.some(isPersianYear)))
    : daysInNumbers(parts);
  if (days === null || days.some(Number.isNaN)) return null;
  return parts.map(({ seconds, zoneMinutes }, index) => ({
    at: days[index] + (seconds - (zoneMinutes ?? 0) * 60) * 1000,
    zoneless: zoneMinutes === null,
  }));
}

function partsOf(cell: string): Parts | null {
  if (cell.length < 10 || cell.length > 80) return null;
  let text = latinDigits(cell).trim().replace(/\s/g, " ");
  const zone = ZONE.exec(text);
  if (zone) text = text.slice(0, zone.index);
  const clock = CLOCK.exec(text);
  const numbers = (text.replace(CLOCK, " ").match(/\d+/g) ?? []).map(Number);
  // Without a colon ("9.59", "9h59", "9時59分") the time is the last two numbers.
  const [hour, minute, second = 0] = clock ? clock.slice(1).filter(Boolean).map(Number) : numbers.splice(-2);
  if (numbers.length < 2 || numbers.length > 3 || !(hour < 24 && minute < 60)) return null;
  if (!clock && !numbers.some((number) => number > 1300)) return null;
  const hours = AFTERNOON.test(text) ? (hour % 12) + 12 : hour === 12 && MORNING.test(text) ? 0 : hour;
  const zoneMinutes = zone && (zone[1] ? Number(`${zone[1]}1`) * (Number(zone[2]) * 60 + Number(zone[3])) : 0);
  return { date: numbers, seconds: hours * 3600 + minute * 60 + second, zoneMinutes };
}

function daysWithNamedMonths(parts: Parts[], months: number[] | null): number[] | null {
  if (months === null) return null;
  return parts.map(({ date: [first, second] }, index) =>
    first > 31 ? dayOf(first, months[index] + 1, second) : dayOf(second, months[index] + 1, first),
  );
}

/** Where both orders are possible, it takes the one in which the attempts lie closer together, as a quiz's do. */
function daysInNumbers(parts: Parts[]): number[] | null {
  const readings = [
    parts.map(({ date: [a, b, c] }) => (a > 31 ? dayOf(a, b, c) : dayOf(c, b, a))),
    parts.map(({ date: [a, b, c] }) => (a > 31 ? dayOf(a, b, c) : dayOf(c, a, b))),
  ].filter((days) => !days.some(Number.isNaN));
  const span = (days: number[]): number =>
    (days.reduce((a, b) => Math.max(a, b), 0) - days.reduce((a, b) => Math.min(a, b), Infinity)) / DAY;
  return readings.sort((a, b) => span(a) - span(b))[0] ?? null;
}

function dayOf(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1 || day > 31) return NaN;
  if (isPersianYear(year)) return persianDay(year, month, day);
  // Thai sites count years in the Buddhist era.
  const common = year < 100 ? year + 2000 : year > 2400 ? year - 543 : year;
  return common > 1970 && common < 2200 ? Date.UTC(common, month - 1, day) : NaN;
}

function isPersianYear(year: number): boolean {
  return year > 1370 && year < 1500;
}

const persianNewYears = new Map<number, number>();

/** The year starts at the March equinox, with six months of 31 days and then months of 30. */
function persianDay(year: number, month: number, day: number): number {
  const newYear = cached(persianNewYears, year, () => {
    const april = Date.UTC(year + 621, 3, 1);
    const daysIn = new Intl.DateTimeFormat("en", { calendar: "persian", day: "numeric", timeZone: "UTC" }).format(
      april,
    );
    return april - (Number(daysIn) - 1) * DAY;
  });
  return newYear + (30 * (month - 1) + Math.min(month - 1, 6) + day - 1) * DAY;
}
