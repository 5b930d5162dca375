import { parseNumber } from "../table/numbers.js";
import { all, first, type Element } from "../xml/element.js";
import { field } from "./backup.js";
import { latest, type Bank, type Version } from "./bank.js";

export interface Slot {
  /** Moodle's own, which counts text-only items. */
  number: number;
  /** The teacher's own question number, if any. */
  label: string;
  mark: number;
  /** One, or the pool of a random slot. Empty where the backup lacks them. */
  versions: Version[];
}

interface Pool {
  category: string;
  subcategories: boolean;
  /** Each is a tag's id or its name. */
  tags: string[];
  tagRule: "NONE" | "ANY" | "ALL";
}

/** The quiz's slots in order, from any Moodle since 2.0. */
export function readSlots(quiz: Element, bank: Bank): Slot[] {
  // Before Moodle 2.7 the order is a list of question ids, where 0 is a page break.
  const layout = field(quiz, "questions")
    .split(",")
    .filter((id) => id !== "0");
  const slots = all(quiz, "question_instances/question_instance")
    .map((instance) => ({
      number: Number(field(instance, "slot")) || layout.indexOf(field(instance, "question")) + 1,
      label: field(instance, "displaynumber"),
      mark: parseNumber(field(instance, "maxmark") || field(instance, "grade")) ?? 1,
      ...source(instance, bank),
    }))
    .filter((slot) => slot.number > 0)
    .sort((a, b) => a.number - b.number);
  // A random slot never draws a question that the quiz already has.
  const fixed = new Set(slots.map((slot) => slot.version?.entry));
  const drawn = (pool: Pool): Version[] => members(pool, bank).filter((version) => !fixed.has(version.entry));
  return slots.map(({ version, pool, ...slot }) => ({
    ...slot,
    versions: pool ? drawn(pool) : version ? [version] : [],
  }));
}

function source(instance: Element, bank: Bank): { version?: Version; pool?: Pool } {
  const reference = first(instance, "question_reference");
  if (reference !== undefined) {
    const entry = bank.entries.get(`entry:${field(reference, "questionbankentryid")}`);
    const pinned = entry?.versions.find((version) => version.number === Number(field(reference, "version")));
    return { version: pinned ?? (entry && latest(entry)) };
  }
  const filter = field(instance, "question_set_reference/filtercondition");
  if (filter !== "") return { pool: poolOf(filter) };

  const version = bank.versions.get(field(instance, "questionid") || field(instance, "question"));
  if (version?.question.type !== "random") return { version };
  return {
    pool: {
      category: field(instance, "questioncategoryid") || version.entry.category,
      subcategories: (field(instance, "includingsubcategories") || version.question.stem.source) === "1",
      tags: all(instance, "tags/tag").map((tag) => field(tag, "tagname")),
      tagRule: "ALL",
    },
  };
}

function poolOf(json: string): Pool | undefined {
  const isOn = (flag: unknown): boolean => ["1", "true"].includes(String(flag));
  try {
    const { filter, questioncategoryid, includingsubcategories, tags = [] } = JSON.parse(json);
    // Moodle 4.0 to 4.2 write a tag as "id,name".
    if (filter === undefined) {
      const ids = tags.map((tag: string) => tag.split(",")[0]);
      return {
        category: String(questioncategoryid),
        subcategories: isOn(includingsubcategories),
        tags: ids,
        tagRule: "ALL",
      };
    }
    const { category, qtagids } = filter;
    return {
      category: String(category.values[0]),
      subcategories: isOn(category.filteroptions?.includesubcategories ?? category.includesubcategories),
      tags: (qtagids?.values ?? []).map(String),
      tagRule: (["NONE", "ANY", "ALL"] as const)[qtagids?.jointype] ?? "ALL",
    };
  } catch {
    // The slot is then reported as drawing on a bank that the file lacks.
    return undefined;
  }
}

function members({ category, subcategories, tags, tagRule }: Pool, bank: Bank): Version[] {
  return [...bank.entries.values()]
    .filter(
      (entry) => entry.category === category || (subcategories && bank.ancestry(entry.category).includes(category)),
    )
    .map(latest)
    .filter(({ status, question }) => status === "ready" && !["description", "random"].includes(question.type))
    .filter(({ tagIds, question }) => {
      const own = new Set([...tagIds, ...question.tags.map((tag) => tag.toLowerCase())]);
      const found = tags.filter((tag) => own.has(tag.toLowerCase())).length;
      return tags.length === 0 || { NONE: found === 0, ANY: found > 0, ALL: found === tags.length }[tagRule];
    });
}
