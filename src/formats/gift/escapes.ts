import { TEX } from "../html/tex.js";

/** GIFT's control characters. While a question is parsed, each escaped one is a private-use character. */
const ESCAPED = "\\:#={}~n";
const STAND_IN = 0xe100;

export function hideEscapes(text: string): string {
  return text.replace(/\\([\\:#={}~n])/g, (_, character) => String.fromCharCode(STAND_IN + ESCAPED.indexOf(character)));
}

export function restoreEscapes(text: string): string {
  return text
    .replace(/[\ue100-\ue107]/g, (standIn) => ESCAPED[standIn.charCodeAt(0) - STAND_IN].replace("n", "\n"))
    .trim();
}

/** People paste formulas without escaping them. One with a bare brace or "=" is escaped here, whole. */
export function escapeTypedTex(text: string): string {
  return text.replace(TEX, (formula, at: number) => {
    if (text[at - 1] === "\\") return formula;
    const typed = /(?<!\\)[{}=~]/.test(formula) || (/(?<!\\)\\n[a-z]/.test(formula) && !/\\[\\{}=]/.test(formula));
    const spansAnswers = /\{\s*[=~#]|\n[^\S\n]*[=~]/.test(formula);
    return typed && !spansAnswers ? formula.replace(/[\\:#={}~]/g, "\\$&") : formula;
  });
}
