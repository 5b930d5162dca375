import { openArchive } from "../../src/formats/archive/archive.js";
import type { Random } from "../../src/psychometrics/random.js";
import { type Files, tarGz, zip } from "../formats/questions/support.js";

/** Each takes bytes as a latin1 string, so that one set of edits serves text and binary files alike. */
type Edit = (text: string, random: Random) => string;

const NUMBERS = "0 -1 -0 2 33 0.0000001 1e308 1e999 -1e999 NaN 99999 4294967296 99999999999999999999 1,5 100%".split(
  " ",
);
const JSON_VALUES = ["null", "true", "[]", "{}", "[null]", "[[]]", '[{"text":null}]', '""', '"x"', "0", "-1", "1e999"];
const WORDS = ["__proto__", "constructor", "toString", "length", "", " ", "-", "a", "$@NULL@$", "../x", "%", "%zz"];
const SYNTAX = [
  ...`"',;:=~#%*$\\/{}[]()<>&|. \t\r\n\0\xff`,
  ...[
    "::",
    "->",
    "..",
    "\n\n",
    "$$",
    "\\(",
    "{1:MC:",
    "{#",
    "[[1]]",
    "ANSWER: ",
    "<p>",
    "</p>",
    "<b>",
    "<![CDATA[",
    "]]>",
  ],
  ...[
    "<!--",
    "&#0;",
    "&#x110000;",
    "<math><mfrac>",
    "<table><td>",
    '<img src="',
    "@@PLUGINFILE@@/",
    "\\u0000",
    "\\ud800",
  ],
  ...["\xef\xbb\xbf", "\xe2\x80\xa8", "\xf0\x9f\x98\x80", "1", "a "],
];

export const pick = <Value>(random: Random, values: readonly Value[]) => values[random.int(values.length)];
const splice = (text: string, at: number, length: number, put: string) =>
  text.slice(0, at) + put + text.slice(at + length);
const anywhere = (text: string, random: Random) => random.int(text.length + 1);

/** Replaces one match, chosen at random. */
function atMatch(pattern: RegExp, replace: (match: string, random: Random, others: string[]) => string): Edit {
  return (text, random) => {
    const matches = [...text.matchAll(pattern)];
    if (matches.length === 0) return splice(text, anywhere(text, random), 1, pick(random, SYNTAX));
    const { 0: match, index } = pick(random, matches);
    const others = matches.map(([other]) => other);
    return splice(text, index, match.length, replace(match, random, others));
  };
}

const rearrange = (match: string, random: Random, others: string[]) =>
  pick(random, ["", match + match, pick(random, others)]);

const EDITS: Edit[] = [
  (text, random) => splice(text, anywhere(text, random), 1, String.fromCharCode(random.int(256))),
  (text, random) => splice(text, random.int(64), 4, pick(random, ["\xff\xff\xff\x7f", "\0\0\0\0"])),
  (text, random) => text.slice(0, anywhere(text, random)),
  (text, random) => splice(text, anywhere(text, random), random.int(200), ""),
  (text, random) => splice(text, anywhere(text, random), 0, pick(random, SYNTAX)),
  atMatch(/-?\d+(\.\d+)?/g, (_, random) => pick(random, NUMBERS)),
  atMatch(/(?<=[>"])-?\d+(\.\d+)?(?=[<"])/g, (_, random) => pick(random, NUMBERS)),
  atMatch(/\w+/g, (_, random, others) => pick(random, random.int(2) ? WORDS : others)),
  atMatch(/(?<=[>",])[^<>",\n]+(?=[<",])/g, (_, random, others) => pick(random, random.int(2) ? WORDS : others)),
  atMatch(/^.*\n/gm, rearrange),
  atMatch(/(?<=^|,)[^,\n]*,/gm, rearrange),
  atMatch(/<([\w:]+)[^<>]*>[^<]*<\/\1>| [\w:-]+="[^"]*"/g, rearrange),
  atMatch(/(?<=":)("[^"]*"|[\w.-]+|\[[^[\]]*\]|\{[^{}]*\})/g, (_, random) => pick(random, JSON_VALUES)),
  // Takes out an element with all that it holds, or only what it holds.
  (text, random) => {
    const tags = [...text.matchAll(/<([\w:]+)[^<>/]*>/g)];
    if (tags.length === 0) return text.slice(anywhere(text, random));
    const { 0: open, 1: name, index } = pick(random, tags);
    const end = text.indexOf(`</${name}>`, index);
    return end < 0
      ? text
      : splice(text, index, end + name.length + 3 - index, random.int(2) ? "" : `${open}</${name}>`);
  },
];

/** Long runs find deep recursion, and patterns that take quadratic time. They come last, for the patterns above. */
const RUNS: Edit[] = [
  (text, random) => splice(text, anywhere(text, random), 0, pick(random, SYNTAX).repeat(100_000)),
  atMatch(/[^,\n"<>]{1,200}/g, (match, random) => `${match}${pick(random, SYNTAX).repeat(100_000)}x`),
];

export function mutated(bytes: Uint8Array | string, random: Random): Buffer {
  let text = Buffer.from(bytes as Uint8Array).toString("latin1");
  for (let count = random.int(3); count > 0; count--) text = pick(random, EDITS)(text, random);
  text = pick(random, random.int(6) ? EDITS : RUNS)(text, random);
  return Buffer.from(text, "latin1");
}

/** An archive is mostly changed inside and packed again, or its checksum would turn nearly every case away. */
export async function mutatedFile(bytes: Uint8Array, random: Random): Promise<Uint8Array> {
  const archive = await openArchive({ name: "sample", bytes });
  if (!archive || random.int(8) === 0) return mutated(bytes, random);
  const files: Files = Object.fromEntries(archive.paths.map((path) => [path, archive.read(path)!]));
  const path = archive.paths[random.weighted(archive.paths.map((each) => Math.sqrt(files[each].length)))];
  if (random.int(15) === 0) delete files[path];
  else files[path] = mutated(files[path], random);
  return bytes[0] === 0x1f ? tarGz(files) : zip(files);
}
