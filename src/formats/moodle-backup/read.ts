import type { Dataset, QuizItem } from "../../domain/dataset.js";
import { wordingHash } from "../../domain/question.js";
import type { Archive } from "../archive/archive.js";
import { idNumberAliases } from "../moodle-question/bank.js";
import { readMoodleQuestion } from "../moodle-question/question.js";
import { QuestionFile } from "../question-file.js";
import { all, first, type Element } from "../xml/element.js";
import { readAttempt, readStudents, type Attempt } from "./attempts.js";
import { Backup, field } from "./backup.js";
import { latest, readBank, type Bank, type Entry, type Version } from "./bank.js";
import { readSlots, type Slot } from "./slots.js";

interface Quiz {
  id: string;
  name: string;
  slots: Slot[];
  attempts: Attempt[];
}

export function readBackup(name: string, archive: Archive): Dataset {
  const backup = new Backup(name, archive);
  const information = first(backup.xml("moodle_backup.xml"), "information");
  const site = `moodle:${field(information, "original_site_identifier_hash") || field(information, "original_wwwroot")}`;
  const bank = readBank(backup);
  const folders = all(information, "contents/activities/activity")
    .filter((activity) => field(activity, "modulename") === "quiz")
    .map((activity) => field(activity, "directory"));
  const quizzes = [...new Set(folders)].map((folder) => readQuiz(backup, `${folder}/quiz.xml`, bank));

  const file = new QuestionFile(name);
  const questions = new Questions(file, site, quizzes);
  const anonymised = all(information, "settings/setting").some(
    (setting) => field(setting, "name") === "anonymize" && field(setting, "value") === "1",
  );
  const users = readStudents(backup, anonymised);
  const students = new Map<string, number>();
  const studentOf = (id: string): number => {
    if (!students.has(id))
      students.set(id, file.addStudent(users.get(id) ?? { id, aliases: [{ kind: "LMS_ID", value: id }] }));
    return students.get(id)!;
  };
  for (const quiz of quizzes) addQuiz(file, `${site}:quiz:${quiz.id}`, quiz, questions, studentOf);

  // The backup of one quiz drags in every question that shares a bank with it.
  const oneQuiz = field(information, "details/detail/type") === "activity" && quizzes.length > 0;
  for (const entry of bank.entries.values()) {
    const { status, question } = latest(entry);
    if (questions.has(entry) || status === "hidden" || question.type === "random") continue;
    if (question.type === "description") file.note("TEXT_ONLY", question.name);
    else if (oneQuiz) file.note("NOT_IN_QUIZ", question.name);
    else questions.current(entry);
  }
  return file.finish('Back up a quiz or its course with "Include question bank" ticked.');
}

function readQuiz(backup: Backup, path: string, bank: Bank): Quiz {
  const attempts: Attempt[] = [];
  const addAttempt = (source: Element): void => {
    const attempt = readAttempt(source, bank);
    if (attempt !== null) attempts.push(attempt);
  };
  const root = backup.xml(path, new Map([["attempt", addAttempt]]));
  const quiz = first(root, "quiz") ?? root;
  return { id: quiz.attributes.id, name: field(quiz, "name"), slots: readSlots(quiz, bank), attempts };
}

function addQuiz(
  file: QuestionFile,
  alias: string,
  { name, slots, attempts }: Quiz,
  questions: Questions,
  studentOf: (id: string) => number,
): void {
  const quiz = file.addQuiz({ name, source: "MOODLE", aliases: [alias] });
  // Attempts can have drawn a question that has since left its pool.
  const entries = new Map(slots.map((slot) => [slot.number, new Set(slot.versions.map((version) => version.entry))]));
  for (const { answers } of attempts) for (const { slot, version } of answers) entries.get(slot)?.add(version.entry);

  const places = new Map<number, Omit<QuizItem, "question">>();
  for (const { number, label, mark, versions } of slots) {
    if (versions[0]?.question.type === "description") continue;
    const place = { slot: places.size + 1, label: label || String(places.size + 1), maxScore: mark };
    places.set(number, place);
    if (entries.get(number)!.size === 0) file.note("POOL_MISSING", `question ${place.label} of ${name}`);
    for (const entry of entries.get(number)!) file.addItem(quiz, { ...place, question: questions.current(entry) });
  }

  const counts = new Map<string, number>();
  for (const { user, finished, startedAt, answers } of attempts.sort((a, b) => a.number - b.number)) {
    counts.set(user, (counts.get(user) ?? 0) + 1);
    const attempt = file.addAttempt({ quiz, student: studentOf(user), number: counts.get(user), finished, startedAt });
    for (const { slot, version, status, fraction, text, chosen } of answers) {
      const place = places.get(slot);
      if (place === undefined) continue;
      const { question, optionBits } = questions.answered(version);
      const detail = { text, chosen: chosen.reduce((bits, index) => (bits | optionBits[index]) >>> 0, 0) };
      // Moodle keeps seven decimals, so a third of three marks would be 0.9999999.
      file.responses.add(attempt, question, status, Number((fraction * place.maxScore).toFixed(5)), detail);
    }
  }
}

interface Answered {
  question: number;
  /** For each of the version's answers, the bit of the question's option. */
  optionBits: number[];
}

/** Adds each question to the dataset when it is first needed. */
class Questions {
  private readonly inUse = new Map<Entry, Version>();
  private readonly indexes = new Map<Entry, number>();
  private readonly wordings = new Map<string, number>();
  private readonly answeredVersions = new Map<Version, Answered>();

  constructor(
    private readonly file: QuestionFile,
    private readonly site: string,
    quizzes: Quiz[],
  ) {
    for (const version of quizzes.flatMap((quiz) => quiz.slots).flatMap((slot) => slot.versions)) {
      if (version.number > (this.inUse.get(version.entry)?.number ?? -1)) this.inUse.set(version.entry, version);
    }
  }

  has(entry: Entry): boolean {
    return this.indexes.has(entry);
  }

  /** The newest version that a quiz shows, or else the newest. */
  current(entry: Entry): number {
    if (!this.indexes.has(entry)) {
      const question = this.read(this.inUse.get(entry) ?? latest(entry));
      const aliases = [`${this.site}:${entry.key}`, ...idNumberAliases(question.content.chapter, entry.idNumber)];
      const index = this.file.addQuestion({ ...question, aliases });
      this.indexes.set(entry, index);
      this.wordings.set(entry.key + wordingHash(question.content), index);
    }
    return this.indexes.get(entry)!;
  }

  /** Versions with the same wording are one question. Any other is a question that the current one supersedes. */
  answered(version: Version): Answered {
    if (!this.answeredVersions.has(version)) {
      const supersededBy = this.current(version.entry);
      const read = this.read(version);
      const wording = version.entry.key + wordingHash(read.content);
      if (!this.wordings.has(wording)) this.wordings.set(wording, this.file.addQuestion({ ...read, supersededBy }));
      const question = this.wordings.get(wording)!;
      const { options } = this.file.questions[question].content;
      const optionBits = read.content.options.map(({ text, html }, index) => {
        const same = options[index]?.text === text && options[index].html === html;
        const place = same ? index : options.findIndex((option) => option.text === text);
        return place >= 0 && place < 32 ? 2 ** place : 0;
      });
      this.answeredVersions.set(version, { question, optionBits });
    }
    return this.answeredVersions.get(version)!;
  }

  private read({ question }: Version): ReturnType<typeof readMoodleQuestion> {
    return this.file.at(`question "${question.name}"`, () => readMoodleQuestion(question, this.file));
  }
}
