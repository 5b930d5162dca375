import type { Flag, FlagCode } from "../../domain/calibration.js";
import type { DatasetQuestion } from "../../domain/dataset.js";
import { quoted } from "../../domain/phrases.js";

export function flag(code: FlagCode, reason: string, remedy: string, suggestedKey: number[] | null = null): Flag {
  return { code, message: `${reason} ${remedy}`, reason, remedy, suggestedKey };
}

export function labelOf({ id, content }: DatasetQuestion): string {
  return quoted(content.name || content.text || id);
}

/** An option by its text, since an LMS may shuffle the letters. One that is only a picture goes by its place. */
export function optionLabel(options: readonly { text: string }[], option: number): string {
  return options[option].text.trim() ? quoted(options[option].text) : `option ${option + 1}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share + 1e-6)}%`;
}
