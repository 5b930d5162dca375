import { describe, expect, it } from "vitest";
import { ResponseStatus, type Dataset } from "../../../src/domain/dataset.js";
import { readFiles } from "../../../src/formats/read-files.js";
import { ADMIN_BACKUP, BACKUP, GRADES, marksOf, RESPONSES } from "../../support/import-files.js";
import { codes, contents, fixture, read, tarGz, unpack, zip, type Files } from "./support.js";

const TEACHER = fixture("quiz-backup.teacher-no-users.mbz");
const ADMIN = fixture("quiz-backup.admin-with-users.mbz");
const QUIZ = "activities/quiz_1/quiz.xml";

function edited(backup: Uint8Array, edits: Record<string, (xml: string) => string>): Uint8Array {
  const files = unpack(backup);
  for (const [path, edit] of Object.entries(edits)) {
    expect(edit(files[path] as string)).not.toBe(files[path]);
    files[path] = edit(files[path] as string);
  }
  return tarGz(files);
}

function slots({ quizzes, questions }: Dataset): string[] {
  return quizzes[0].items.map(
    ({ label, question, maxScore }) => `${label} ${questions[question].id.split(" ")[0]} /${maxScore}`,
  );
}

function rowsOf({ responses, questions }: Dataset, name: string): number[] {
  return [...responses.question.keys()].filter((row) => questions[responses.question[row]].id.startsWith(name));
}

describe("a teacher's quiz backup", () => {
  it("gives the slots in order with their true marks, and splits the random slot", async () => {
    expect(slots(await read(TEACHER)).join(", ")).toBe(
      "1 S01 /1, 2 S02 /2, 3 S03 /1, 4 S05 /1, 5 S06 /1, 6 S07 /3, 7 S08 /3, 8 S09 /1, 9 S10 /1, 10 S11 /1, " +
        "11 S12 /3, 12 S13 /2, 13 S14 /1, 14 P1 /1, 14 P2 /1, 14 P3 /1",
    );
  });

  it("keeps the image, the grader information, the category and the bank entry", async () => {
    const { questions, images, quizzes } = await read(TEACHER);
    expect(images).toMatchObject([{ mediaType: "image/png", bytes: { length: 377 } }]);
    expect(questions[7].content.html).toContain(`src="itemwise-image:${images[0].hash}"`);
    expect(questions[11].content.referenceAnswers).toEqual([
      "1 mark: balances confounders. 1 mark: permits a causal conclusion.",
    ]);
    expect(questions[15].content.chapter).toBe("Statistics / Pool");
    expect(questions[7].aliases).toEqual(["moodle:f4974cd9a970715cbaa0b17651d2601b:entry:12"]);
    expect(quizzes[0].aliases).toEqual(["moodle:f4974cd9a970715cbaa0b17651d2601b:quiz:1"]);
  });

  it("says exactly what the Moodle XML export says", async () => {
    const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);
    expect((await contents(TEACHER)).sort(byName)).toEqual(
      (await contents(fixture("questions.moodle.xml"))).sort(byName),
    );
  });

  it("reads the same as a zip, and zipped again inside a folder", async () => {
    const files = unpack(TEACHER);
    const inFolder = Object.fromEntries(Object.entries(files).map(([path, data]) => [`backup/${path}`, data]));
    expect(await read(zip(files))).toEqual(await read(TEACHER));
    expect(await read(zip(inFolder))).toEqual(await read(TEACHER));
  });

  it("uses the teacher's own question numbers", async () => {
    const backup = edited(TEACHER, { [QUIZ]: (xml) => xml.replace("<displaynumber>$@NULL@$", "<displaynumber>1a") });
    expect(slots(await read(backup)).slice(0, 2)).toEqual(["1a S01 /1", "2 S02 /2"]);
  });

  it("leaves out the rest of the bank, unless the whole course was backed up", async () => {
    const withoutPool = (xml: string): string =>
      xml.replace(/<question_instance id="15">[^]*?<\/question_instance>/, "");
    const quiz = await read(edited(TEACHER, { [QUIZ]: withoutPool }));
    expect([quiz.questions.length, codes(quiz)]).toEqual([13, ["TEXT_ONLY", "NOT_IN_QUIZ"]]);
    const asCourse = (xml: string): string => xml.replace("<type>activity", "<type>course");
    expect(await contents(edited(TEACHER, { [QUIZ]: withoutPool, "moodle_backup.xml": asCourse }))).toHaveLength(16);
  });

  it("keeps the slot of a pool that the backup lacks, and says so", async () => {
    const dataset = await read(edited(TEACHER, { [QUIZ]: (xml) => xml.replace('"values":["4"]', '"values":["99"]') }));
    expect(dataset.warnings.find(({ code }) => code === "POOL_MISSING")?.message).toContain(
      "question 14 of Midterm quiz",
    );
  });

  it("reads Moodle 4.0's filter, with subcategories but without the quiz's fixed questions", async () => {
    const filter = '{"questioncategoryid":"3","includingsubcategories":"1"}';
    const backup = edited(TEACHER, { [QUIZ]: (xml) => xml.replace(/\{"filter".*\}/, filter) });
    expect(slots(await read(backup))).toEqual(slots(await read(TEACHER)));
  });
});

describe("a backup with user data", () => {
  it("gives every attempt, and an essay that awaits a mark as missing", async () => {
    const dataset = await read(ADMIN);
    const finished = dataset.attempts.filter((attempt) => attempt.finished);
    expect([
      dataset.attempts.length,
      finished.length,
      new Set(finished.map((attempt) => attempt.student)).size,
    ]).toEqual([35, 34, 28]);
    expect(dataset.responses.question).toHaveLength(34 * 14);
    const waiting = rowsOf(dataset, "S1").filter(
      (row) => dataset.responses.status[row] === ResponseStatus.AWAITING_MARK,
    );
    expect(new Set(waiting.map((row) => dataset.questions[dataset.responses.question[row]].content.type))).toEqual(
      new Set(["ESSAY"]),
    );
  });

  it("agrees, mark for mark, with the teacher's backup and the two reports", async () => {
    const alone = marksOf(await readFiles([ADMIN_BACKUP]));
    expect(alone).toHaveLength(34 * 14);
    expect(alone).toEqual(marksOf(await readFiles([BACKUP, GRADES, RESPONSES])));
  });

  it("adds up to the total that Moodle stored for the first attempt", async () => {
    const { responses } = await read(ADMIN);
    expect(responses.score.subarray(0, responses.start[1]).reduce((sum, score) => sum + score)).toBeCloseTo(2.66667, 4);
  });

  it("undoes each student's shuffle: the chosen options are the ones in Moodle's summary", async () => {
    const dataset = await read(ADMIN);
    const rows = ["S01", "S03", "S11", "P2"].flatMap((name) => rowsOf(dataset, name));
    const chosen = (row: number): string | null =>
      dataset.questions[dataset.responses.question[row]].content.options.find(
        (_, bit) => dataset.responses.chosen![row] === 1 << bit,
      )?.text ?? null;
    expect(rows.length).toBeGreaterThan(100);
    expect(rows.map(chosen)).toEqual(rows.map((row) => dataset.responses.text![row]));
  });

  it("keeps no IP address, no teacher and no preview", async () => {
    expect(unpack(ADMIN)["users.xml"]).toContain("127.0.0.1");
    expect(JSON.stringify(await read(ADMIN))).not.toMatch(/127\.0\.0\.1|teacher@/);
    expect(
      (await read(edited(ADMIN, { [QUIZ]: (xml) => xml.replace("<preview>0", "<preview>1") }))).attempts,
    ).toHaveLength(34);
  });

  it("does not take an anonymised backup's made-up emails for identities", async () => {
    const backup = edited(ADMIN, {
      "moodle_backup.xml": (xml) => xml.replace(/(anonymize<\/name>\s*<value>)0/, "$11"),
    });
    expect((await read(backup)).students[0]).toMatchObject({ name: null, aliases: [{ kind: "LMS_ID" }] });
  });

  it.each([
    { edit: "a new name", from: "Robust centre", to: "Centre", questions: 16 },
    { edit: "a rewrite", from: "very large value", to: "tiny value", questions: 17 },
  ])("after $edit, gives earlier answers to the wording that they were given to", async ({ from, to, questions }) => {
    const addVersion = (xml: string): string =>
      xml.replace(
        /<question_versions id="1">[^]*?<\/question_versions>/,
        (version) =>
          version +
          version
            .replace("<version>1", "<version>2")
            .replace('<question id="1"', '<question id="99"')
            .replace(from, to),
      );
    const dataset = await read(edited(ADMIN, { "questions.xml": addVersion }));
    expect(dataset.questions).toHaveLength(questions);
    expect(JSON.stringify(dataset.questions[0].content)).toContain(to);
    expect(dataset.questions[dataset.responses.question[0]].supersededBy).toBe(questions === 17 ? 0 : null);
  });
});

describe("backups from before Moodle 4", () => {
  const question = (id: number, type: string, text: string, parent = 0): string =>
    `<question id="${id}"><parent>${parent}</parent><name>Q${id}</name><questiontext>${text}</questiontext><qtype>${type}</qtype></question>`;
  const backup = (quiz: string): Files => ({
    "moodle_backup.xml": `<moodle_backup><information><original_site_identifier_hash>abc</original_site_identifier_hash>
      <contents><activities><activity><modulename>quiz</modulename><directory>q</directory></activity></activities></contents>
      </information></moodle_backup>`,
    "questions.xml": `<question_categories>
      <question_category id="1"><name>Fixed</name><parent>0</parent><questions>${question(1, "essay", "Why?")}</questions></question_category>
      <question_category id="2"><name>Pool</name><parent>0</parent><questions>
        ${question(2, "essay", "How?")}${question(3, "coderunner", "Write it.")}${question(4, "random", "0", 4)}
      </questions></question_category></question_categories>`,
    "q/quiz.xml": `<activity><quiz id="5"><name>Old</name>${quiz}</quiz></activity>`,
  });
  const instances = (...fields: string[]): string =>
    `<question_instances>${fields.map((xml) => `<question_instance>${xml}</question_instance>`).join("")}</question_instances>`;

  it.each([
    [
      "3.9",
      instances(
        "<slot>2</slot><questionid>1</questionid><maxmark>5</maxmark>",
        "<slot>1</slot><questionid>4</questionid><questioncategoryid>2</questioncategoryid><maxmark>2</maxmark>",
      ),
    ],
    [
      "2.6",
      `<questions>4,0,1,0</questions>${instances("<question>1</question><grade>5</grade>", "<question>4</question><grade>2</grade>")}`,
    ],
  ])("reads the layout of %s", async (_, quiz) => {
    const dataset = await read(zip(backup(quiz)));
    expect(slots(dataset)).toEqual(["1 Q2 /2", "1 Q3 /2", "2 Q1 /5"]);
    expect(dataset.questions[1]).toMatchObject({
      aliases: ["moodle:abc:question:3"],
      content: { type: "OTHER", text: "Write it." },
    });
  });
});
