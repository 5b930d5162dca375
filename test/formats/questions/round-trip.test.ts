import { unzipSync } from "fflate";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { imageHashes, questionContent, wordingHash, type QuestionContent } from "../../../src/domain/question.js";
import { writeMoodleXml } from "../../../src/formats/moodle-xml/write.js";
import { writeQti } from "../../../src/formats/qti/write.js";
import type { ExportedQuestion, QuestionExport } from "../../../src/formats/question-export.js";
import { IMAGE, questions } from "./arbitraries.js";
import { codes, contents, fixture, read } from "./support.js";

function bankOf(all: Partial<QuestionContent>[], difficulty: ExportedQuestion["difficulty"] = null): QuestionExport {
  const exported = all.map((fields, index) => ({
    id: `q${index}`,
    aliases: [],
    content: questionContent(fields),
    difficulty,
  }));
  return { name: "Bank", kind: "BANK", questions: exported, images: [] };
}

describe.each([
  { format: "Moodle XML", write: writeMoodleXml, moodle: true },
  { format: "Canvas QTI", write: writeQti, moodle: false },
])("$format", ({ write, moodle }) => {
  it("gives back every question, image and difficulty that it was given", async () => {
    const property = fc.asyncProperty(questions(moodle), async (given) => {
      const written = write({ name: "Bank", kind: "BANK", questions: given, images: [IMAGE] });
      const dataset = await read(written.bytes);
      const back = dataset.questions.toSorted((a, b) => parseInt(a.content.name) - parseInt(b.content.name));
      // In Canvas every question is in some bank, so one without a chapter takes the export's name.
      const expected = given.map(({ content }) => ({
        ...content,
        chapter: content.chapter ?? (moodle ? null : "Bank"),
      }));
      expect(back.map((question) => question.content)).toEqual(expected);
      expect(back.map((question) => question.known)).toEqual(
        given.map(({ difficulty }) => difficulty && { level: difficulty.level, errorRate: difficulty.errorRate }),
      );
      expect(dataset.images).toEqual(expected.some((content) => imageHashes(content).length > 0) ? [IMAGE] : []);
      expect([...codes(written), ...codes(dataset)].filter((code) => code !== "REFERENCE_HIDDEN")).toEqual([]);
    });
    await fc.assert(property, { seed: 20270102, numRuns: 150 });
  });

  it("keeps a test in its order", async () => {
    const test = bankOf(["B", "A", "B"].map((chapter, index) => ({ type: "ESSAY", text: `Essay ${index}`, chapter })));
    const back = await contents(write({ ...test, kind: "TEST" }).bytes);
    expect(back.map((content) => content.text)).toEqual(["Essay 0", "Essay 1", "Essay 2"]);
  });

  it("keeps the wording of a real quiz, so that its questions are known again", async () => {
    const { questions, images } = await read(fixture("quiz-backup.teacher-no-users.mbz"));
    const exported = questions.map((question) => ({ ...question, difficulty: null }));
    const back = await contents(write({ name: "Midterm", kind: "TEST", questions: exported, images }).bytes);
    const changed = back.filter((content, index) => wordingHash(content) !== wordingHash(questions[index].content));
    // Canvas cannot mix a menu with typed gaps.
    expect(changed.map((content) => content.name)).toEqual(moodle ? [] : ["S08 Normal rule"]);
  });

  it("labels a predicted difficulty, and does not read it back as a known one", async () => {
    const { bytes } = write(
      bankOf([{ type: "ESSAY", name: "Why", text: "Why?" }], { level: 4, errorRate: 0.5, basis: "PREDICTED" }),
    );
    const documents = moodle ? [bytes] : Object.values(unzipSync(bytes));
    expect(Buffer.concat(documents).toString()).toContain(
      moodle ? "itemwise-predicted" : "Why [predicted level 4, error 50%]",
    );
    expect((await read(bytes)).questions[0]).toMatchObject({ known: null, content: { name: "Why", keywords: [] } });
  });

  it("writes a question without a key as an essay, and says so", async () => {
    const written = write(
      bankOf([
        { type: "SHORT_ANSWER", text: "Why?", referenceAnswers: ["Because."] },
        { type: "OTHER", text: "Drag it." },
      ]),
    );
    expect(codes(written)).toContain("AS_ESSAY");
    expect(await contents(written.bytes)).toMatchObject([
      { type: "ESSAY", referenceAnswers: ["Because."] },
      { type: "ESSAY", text: "Drag it." },
    ]);
  });
});

const partlyRight: Partial<QuestionContent> = {
  type: "SINGLE_CHOICE",
  text: "Which?",
  options: [
    { text: "Near", html: null, correct: false, credit: 0.42 },
    { text: "Right", html: null, correct: true, credit: 1 },
  ],
};

it("rounds a share of a mark to one that Moodle accepts", async () => {
  const written = writeMoodleXml(bankOf([partlyRight]));
  expect(codes(written)).toEqual(["CREDIT_ROUNDED"]);
  expect((await contents(written.bytes))[0].options.map((option) => option.credit)).toEqual([0.4, 1]);
});

it("never turns a partly right option into Canvas's key", async () => {
  const written = writeQti(bankOf([partlyRight]));
  expect(codes(written)).toEqual(["KEY_SIMPLIFIED"]);
  expect((await contents(written.bytes))[0].options.map((option) => option.credit)).toEqual([0, 1]);
});

it("leaves out the tags that would abort Moodle's import", async () => {
  const written = writeMoodleXml(bankOf([{ type: "ESSAY", text: "Why?", keywords: ["0", "<>", "n>30"] }]));
  expect(codes(written)).toEqual(["TAGS_CHANGED"]);
  expect((await contents(written.bytes))[0].keywords).toEqual(["n30"]);
});
