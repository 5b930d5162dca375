import type { Reader } from "../reader.js";

/** A category, a title, or the start of an answer block. */
const SIGNS =
  /^[ \t]*(\$CATEGORY:|::[^\n]{1,300}::)|\{\s*([=~#]|(T|F|TRUE|FALSE)\s*[#}])|[?.:>][ \t]*\{\s*\}[ \t\r]*$/im;

export const giftReader: Reader = {
  format: "GIFT",
  recognises: async (file) => SIGNS.test((await file.text())?.slice(0, 100_000) ?? ""),
  read: async (file) => (await import("./read.js")).readGift(file.name, (await file.text())!),
};
