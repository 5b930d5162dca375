import { checkLimit } from "../limits.js";
import type { MoodleAnswer, MoodleQuestion } from "../moodle-question/question.js";
import { TEXT_FORMATS, type MoodleText } from "../moodle-question/text.js";
import { parseNumber } from "../table/numbers.js";
import { all, first, type Element } from "../xml/element.js";
import { field, type Backup } from "./backup.js";

/** A question through all its edits. Before Moodle 4.0 each has one version. */
export interface Entry {
  /** The end of its alias: "entry:7", or "question:7" before Moodle 4.0. */
  key: string;
  category: string;
  idNumber: string;
  /** Oldest first. */
  versions: Version[];
}

export interface Version {
  entry: Entry;
  number: number;
  /** "ready", "draft" or "hidden". */
  status: string;
  question: MoodleQuestion;
  /** Moodle's id for each of the question's answers. */
  answerIds: string[];
  tagIds: string[];
}

export interface Bank {
  /** By key, in file order, without the parts of cloze questions. */
  entries: Map<string, Entry>;
  /** By question id. */
  versions: Map<string, Version>;
  /** A category's id, then those of the categories around it. */
  ancestry(category: string): string[];
}

export function latest(entry: Entry): Version {
  return entry.versions.findLast((version) => version.status !== "draft") ?? entry.versions[entry.versions.length - 1];
}

export function readBank(backup: Backup): Bank {
  const entries = new Map<string, Entry>();
  const versions = new Map<string, Version>();
  const categories = new Map<string, { name: string; parent: string }>();
  const gapSources = new Map<string, string>();
  const gapIds = new Map<MoodleQuestion, string[]>();

  function addVersion(entry: Entry, number: number, status: string, source: Element | undefined): void {
    if (source === undefined) return;
    const type = field(source, "qtype");
    // Before Moodle 4.0, a random slot is a question that is its own parent.
    if (Number(field(source, "parent")) > 0 && type !== "random") {
      gapSources.set(source.attributes.id, field(source, "questiontext"));
      return;
    }
    const plugin = first(source, `plugin_qtype_${type}_question`);
    const answers = answerElements(plugin);
    const question = questionOf(source, plugin, answers, backup);
    if (type === "multianswer") gapIds.set(question, field(plugin, "multianswer/sequence").split(","));
    const ids = (elements: Element[]): string[] => elements.map(({ attributes }) => attributes.id);
    const version = { entry, number, status, question, answerIds: ids(answers), tagIds: ids(all(source, "tags/tag")) };
    checkLimit(backup.name, "questions", versions.size + 1);
    entry.versions.push(version);
    entries.set(entry.key, entry);
    versions.set(source.attributes.id, version);
  }

  function addEntry(source: Element): void {
    const category = field(source, "questioncategoryid");
    const key = `entry:${source.attributes.id}`;
    const entry: Entry = { key, category, idNumber: field(source, "idnumber"), versions: [] };
    for (const version of all(source, "question_version/question_versions")) {
      addVersion(
        entry,
        Number(field(version, "version")),
        field(version, "status"),
        first(version, "questions/question"),
      );
    }
    entry.versions.sort((a, b) => a.number - b.number);
  }

  function addCategory(source: Element): void {
    const category = source.attributes.id;
    categories.set(category, { name: field(source, "name"), parent: field(source, "parent") });
    for (const question of all(source, "questions/question")) {
      const key = `question:${question.attributes.id}`;
      const status = field(question, "hidden") === "1" ? "hidden" : "ready";
      addVersion({ key, category, idNumber: field(question, "idnumber"), versions: [] }, 1, status, question);
    }
  }

  function ancestry(category: string): string[] {
    const ids = new Set<string>();
    for (let id = category; categories.has(id) && !ids.has(id) && ids.size < 100; id = categories.get(id)!.parent)
      ids.add(id);
    return [...ids];
  }

  backup.xml(
    "questions.xml",
    new Map([
      ["question_bank_entry", addEntry],
      ["question_category", addCategory],
    ]),
  );
  for (const { question, entry } of versions.values()) {
    question.category = ancestry(entry.category)
      .map((id) => categories.get(id)!.name)
      .reverse();
  }
  for (const [{ stem }, ids] of gapIds) {
    stem.source = stem.source.replace(/\{#(\d+)\}/g, (marker, number) => gapSources.get(ids[number - 1]) ?? marker);
  }
  return { entries, versions, ancestry };
}

function answerElements(plugin: Element | undefined): Element[] {
  const trueId = field(plugin, "truefalse/trueanswer");
  const rank = ({ attributes: { id } }: Element): number => (id === trueId ? -1 : Number(id));
  return all(plugin, "answers/answer").sort((a, b) => rank(a) - rank(b));
}

function questionOf(source: Element, plugin: Element | undefined, answers: Element[], backup: Backup): MoodleQuestion {
  const text = (owner: Element | undefined, name: string, area: string, formatName = `${name}format`): MoodleText => {
    const item = `${area}/${owner?.attributes.id}`;
    const format = TEXT_FORMATS[Number(field(owner, formatName) || 1)] ?? "html";
    return { source: field(owner, name), format, file: (path) => backup.attachment(item, path) };
  };
  const tolerances = new Map(
    all(plugin, "numerical_records/numerical_record").map((record) => [
      field(record, "answer"),
      field(record, "tolerance"),
    ]),
  );
  const answerOf = (answer: Element): MoodleAnswer => ({
    text: text(answer, "answertext", "question/answer", "answerformat"),
    fraction: parseNumber(field(answer, "fraction")) ?? 0,
    feedback: text(answer, "feedback", "question/answerfeedback"),
    tolerance: parseNumber(tolerances.get(answer.attributes.id) ?? "") ?? 0,
    // Missing-words questions keep the group in the feedback field: bare, or in a serialised PHP object.
    group: /^\d+$|(?<="draggroup";(?:s:\d+:"|i:))\d+/.exec(field(answer, "feedback"))?.[0],
  });
  return {
    type: field(source, "qtype"),
    name: field(source, "name"),
    stem: text(source, "questiontext", "question/questiontext"),
    generalFeedback: text(source, "generalfeedback", "question/generalfeedback"),
    graderInformation: text(first(plugin, "essay"), "graderinfo", "qtype_essay/graderinfo"),
    mark: parseNumber(field(source, "defaultmark") || field(source, "defaultgrade")) ?? undefined,
    single: field(plugin, "multichoice/single") !== "0",
    caseSensitive: field(plugin, "shortanswer/usecase") === "1",
    answers: answers.map(answerOf),
    matches: all(plugin, "matches/match").map((match) => ({
      prompt: text(match, "questiontext", "qtype_match/subquestion"),
      match: field(match, "answertext"),
    })),
    tags: all(source, "tags/tag").map((tag) => field(tag, "rawname") || field(tag, "name")),
    category: [],
  };
}
