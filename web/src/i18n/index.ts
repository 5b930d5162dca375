import { tabShelf } from "../api/storage";
import { Store } from "../api/store";

export const LANGUAGES = { en: "English", de: "Deutsch" };
export type Language = keyof typeof LANGUAGES;

function languageOf(locale: string): Language {
  return /^de\b|^de_/i.test(locale) ? "de" : "en";
}

export const language = new Store(languageOf(tabShelf.get("language") ?? navigator.language));
document.documentElement.lang = language.get();

export function setLanguage(locale: string): void {
  document.documentElement.lang = languageOf(locale);
  tabShelf.set("language", locale);
  language.set(languageOf(locale));
}

type Text = string | ((...values: never[]) => string);

/** Each entry is `[English, German]`, and reads as the one in use. A text with values in it is a pair of functions. */
export function texts<Entries extends Record<string, Text>>(entries: {
  [Key in keyof Entries]: [Entries[Key], NoInfer<Entries[Key]> extends string ? string : NoInfer<Entries[Key]>];
}): { readonly [Key in keyof Entries]: Entries[Key] extends string ? string : Entries[Key] } {
  const current = {};
  for (const [key, [en, de]] of Object.entries<[unknown, unknown]>(entries)) {
    Object.defineProperty(current, key, { enumerable: true, get: () => (language.get() === "de" ? de : en) });
  }
  return current as never;
}

/** The text for a code that the server sent, which may be one that these pages have no words for. */
export function labelOf(labels: Record<string, string>, code: string): string {
  return labels[code] ?? code[0] + code.slice(1).toLowerCase().replaceAll("_", " ");
}

/** The reader's own variant of the language in use, such as en-GB or de-CH. */
function locale(): string {
  return navigator.languages.find((tag) => tag.startsWith(language.get()) && !tag.includes("@")) ?? language.get();
}

const formats = new Map<string, Intl.NumberFormat>();

function format(value: number, options: Intl.NumberFormatOptions): string {
  const key = language.get() + JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(locale(), { signDisplay: "negative", ...options }));
  return formats.get(key)!.format(value).replace("-", "−");
}

export function number(value: number, maximumFractionDigits = 2): string {
  return format(value, { maximumFractionDigits });
}

/** With a fixed number of decimals, for columns of statistics; a dash where there is none. */
export function decimal(value: number | null | undefined, digits = 2): string {
  return value == null ? "–" : format(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function percent(share: number | null | undefined): string {
  return share == null ? "–" : format(share, { style: "percent" });
}

export function count(amount: number, one: string, many: string): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

export function date(time: string): string {
  return new Date(time).toLocaleDateString(locale(), { dateStyle: "medium" });
}

export function dateTime(time: string): string {
  return new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
}
