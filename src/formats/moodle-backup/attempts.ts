import { ResponseStatus, type DatasetStudent, type StudentAlias } from "../../domain/dataset.js";
import { parseNumber } from "../table/numbers.js";
import { all, type Element } from "../xml/element.js";
import { field, type Backup } from "./backup.js";
import type { Bank, Version } from "./bank.js";

export interface Attempt {
  user: string;
  number: number;
  finished: boolean;
  startedAt: number | null;
  answers: Answer[];
}

export interface Answer {
  slot: number;
  version: Version;
  status: number;
  /** The share of the slot's marks. */
  fraction: number;
  text: string | null;
  /** Indexes into the version's answers. */
  chosen: number[];
}

/** Null for a teacher's preview. */
export function readAttempt(attempt: Element, bank: Bank): Attempt | null {
  if (field(attempt, "preview") === "1") return null;
  const state = field(attempt, "state");
  // Moodle 5 has "submitted" for an attempt whose marking is queued. Before 2.3 there is no state.
  const finished = state === "" ? Number(field(attempt, "timefinish")) > 0 : ["finished", "submitted"].includes(state);
  const questions = finished ? all(attempt, "question_usage/question_attempts/question_attempt") : [];
  return {
    user: String(Number(field(attempt, "userid"))),
    number: Number(field(attempt, "attemptnum")) || 1,
    finished,
    startedAt: Number(field(attempt, "timestart")) * 1000 || null,
    answers: questions.flatMap((question) => readAnswer(question, bank) ?? []),
  };
}

function readAnswer(source: Element, bank: Bank): Answer | null {
  const version = bank.versions.get(field(source, "questionid"));
  if (version === undefined) return null;
  const steps = all(source, "steps/step");
  const variables = new Map<string, string>();
  for (const step of steps) {
    for (const variable of all(step, "response/variable"))
      variables.set(field(variable, "name"), field(variable, "value"));
  }
  const last = steps.at(-1);
  const state = field(last, "state");
  // Certainty-based marking scales a mark by the student's confidence, which is not the question's difficulty.
  const unscaled = field(source, "behaviour").endsWith("cbm") && state.startsWith("graded");
  const fraction = parseNumber((unscaled && variables.get("-_rawfraction")) || field(last, "fraction"));
  const unmarked = state.endsWith("gaveup") || state === "todo" ? ResponseStatus.BLANK : ResponseStatus.AWAITING_MARK;
  return {
    slot: Number(field(source, "slot")),
    version,
    status: fraction === null ? unmarked : ResponseStatus.MARKED,
    fraction: fraction ?? 0,
    // A copy: a slice of the document would keep all of it in memory.
    text: Buffer.from(field(source, "responsesummary")).toString() || null,
    chosen: chosenAnswers(version, variables),
  };
}

function chosenAnswers({ question, answerIds }: Version, variables: Map<string, string>): number[] {
  const answer = variables.get("answer");
  if (question.type === "truefalse") return answer === "1" ? [0] : answer === "0" ? [1] : [];
  // Choices are recorded by their place in this student's shuffled order.
  return (variables.get("_order")?.split(",") ?? [])
    .filter((_, place) => answer === String(place) || variables.get(`choice${place}`) === "1")
    .map((id) => answerIds.indexOf(id))
    .filter((index) => index >= 0);
}

/** Takes each user's name, email, id number and groups. Addresses, phone numbers and IP addresses are never read. */
export function readStudents(backup: Backup, anonymised: boolean): Map<string, DatasetStudent> {
  const students = new Map<string, DatasetStudent>();
  backup.each("users.xml", "user", (user) => {
    const { id } = user.attributes;
    // An anonymised backup numbers its made-up names and emails afresh each time, so they identify nobody.
    const identity = (name: string): string => (anonymised ? "" : field(user, name));
    const email = field(user, "deleted") === "1" ? "" : identity("email").toLowerCase();
    const aliases: StudentAlias[] = [
      { kind: "LMS_ID", value: id },
      { kind: "SIS_ID", value: identity("idnumber") },
      { kind: "EMAIL", value: email },
    ];
    const name = `${identity("firstname")} ${identity("lastname")}`.trim() || null;
    students.set(id, { id: email || id, aliases: aliases.filter((alias) => alias.value !== ""), name, sections: [] });
  });
  backup.each("groups.xml", "group", (group) => {
    for (const member of all(group, "group_members/group_member")) {
      students.get(field(member, "userid"))?.sections.push(field(group, "name"));
    }
  });
  return students;
}
