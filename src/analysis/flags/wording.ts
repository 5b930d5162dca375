import type { Flag, FlagCode } from "../../domain/calibration.js";
import type { DatasetQuestion } from "../../domain/dataset.js";

export function flag(code: FlagCode, reason: string, remedy: string, suggestedKey: number[] | null = null): Flag {
  return { code, message: `${reason} ${remedy}`, reason, remedy, suggestedKey };
}

export function quoted(text: string): string {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return `“${letters.length > 60 ? `${letters.slice(0, 59).join("")}…` : letters.join("")}”`;
}

export function labelOf({ id, content }: DatasetQuestion): string {
  return quoted(content.name || content.text || id);
}

/** An option by its text, since an LMS may shuffle the letters. One that is only a picture goes by its place. */
export function optionLabel(options: readonly { text: string }[], option: number): string {
  return options[option].text.trim() ? quoted(options[option].text) : `option ${option + 1}`;
}

export function listed(names: readonly string[]): string {
  const shown = names.length > 6 ? [...names.slice(0, 5), `${names.length - 5} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share + 1e-6)}%`;
}
