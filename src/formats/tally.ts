import type { Notice } from "../domain/errors.js";

/** Gathers remarks about many questions into one notice of each kind, which names the first few. */
export class Tally<Code extends string> {
  private readonly subjects = new Map<Code, Set<string>>();

  constructor(private readonly sentences: Record<Code, string>) {}

  add(code: Code, subject: string): void {
    this.subjects.set(code, (this.subjects.get(code) ?? new Set<string>()).add(subject));
  }

  notices(): Notice[] {
    return Array.from(this.subjects, ([code, subjects]) => {
      const named = [...subjects].slice(0, 3).map(shorten).join(", ");
      const more = subjects.size > 3 ? ` and ${subjects.size - 3} more` : "";
      return { code, message: `${this.sentences[code]} (${named}${more}).` };
    });
  }
}

/** One line of at most 60 characters: a name for a question that has none. */
export function shorten(text: string): string {
  const characters = [...text.slice(0, 400).replace(/\s+/g, " ").trim()];
  return characters.length > 60 ? `${characters.slice(0, 59).join("").trimEnd()}…` : characters.join("");
}
