/**
 * A formula, as both LMSs mark one. Each delimiter is two characters long. The search for its end stops at the next
 * opening one, so that unclosed formulas cost no more than closed ones.
 */
export const TEX = /\\\((?:(?!\\\()[^]){0,2000}?\\\)|\\\[(?:(?!(?<!\\)\\\[)[^]){0,2000}?\\\]|\$\$[^]{0,2000}?\$\$/g;
