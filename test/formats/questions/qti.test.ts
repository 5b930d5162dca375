import { describe, expect, it } from "vitest";
import { codes, contents, PNG, read, zip } from "./support.js";

const key = (digit: number): string => `g${String(digit).repeat(32)}`;
const fields = (entries: Record<string, string>): string =>
  `<qtimetadata>${Object.entries(entries)
    .map(
      ([label, entry]) =>
        `<qtimetadatafield><fieldlabel>${label}</fieldlabel><fieldentry>${entry}</fieldentry></qtimetadatafield>`,
    )
    .join("")}</qtimetadata>`;
const material = (html: string): string =>
  `<material><mattext texttype="text/html"><![CDATA[${html}]]></mattext></material>`;
const item = (ident: string, type: string, stem: string, { responses = "", rules = "", origin = ident } = {}): string =>
  `<item ident="${ident}" title="Question"><itemmetadata>${fields({ question_type: `${type}_question`, points_possible: "2.0", assessment_question_identifierref: origin })}</itemmetadata>
   <presentation>${material(stem)}${responses}</presentation><resprocessing>${rules}</resprocessing></item>`;
const quiz = (body: string, head = ""): string =>
  `<questestinterop><assessment ident="${key(9)}" title="Unit test">${head}<section ident="root_section">${body}</section></assessment></questestinterop>`;
const bank = (items: string): string =>
  `<questestinterop><objectbank ident="bank">${fields({ bank_title: "Cells" })}${items}</objectbank></questestinterop>`;
const group = (selection: string, items = ""): string =>
  `<section><selection_ordering><selection>${selection}<selection_extension><points_per_item>3</points_per_item></selection_extension></selection></selection_ordering>${items}</section>`;
const choices = (ident: string, labels: string[], attribute = ""): string =>
  `<response_lid ident="${ident}"><render_choice>${labels.map((label) => `<response_label ident="${ident}-${label}" ${attribute}>${material(label)}</response_label>`).join("")}</render_choice></response_lid>`;
const scores = (response: string, label: string): string =>
  `<respcondition><conditionvar><varequal respident="${response}">${response}-${label}</varequal></conditionvar><setvar action="Add" varname="SCORE">50</setvar></respcondition>`;
const MANIFEST = { "imsmanifest.xml": "<manifest/>" };

describe("a Canvas cartridge", () => {
  it("reads a question once, though it is in the quiz, its cut-down copy and a bank", async () => {
    const dataset = await read(
      zip({
        ...MANIFEST,
        "a/assessment_qti.xml": quiz(item(key(1), "essay", "Why?"), fields({ cc_profile: "cc.exam.v0p1" })),
        "a/assessment_meta.xml": "<quiz><access_code>sesame</access_code></quiz>",
        "non_cc_assessments/a.xml.qti": quiz(
          item(key(1), "essay", "Why?", { origin: key(2) }) +
            item(key(3), "text_only", "Read.") +
            item(key(4), "file_upload", "Upload."),
        ),
        "non_cc_assessments/b.xml.qti": bank(item(key(2), "essay", "Why?") + item(key(5), "essay", "Spare?")),
      }),
    );
    expect(dataset.questions.map(({ content }) => [content.name, content.type, content.chapter])).toEqual([
      ["Why?", "ESSAY", "Cells"],
      ["Upload.", "OTHER", null],
      ["Spare?", "ESSAY", "Cells"],
    ]);
    expect(dataset.questions[0].aliases).toEqual([`canvas:item:${key(1)}`, `canvas:item:${key(2)}`]);
    expect(JSON.stringify(dataset)).not.toContain("sesame");
  });

  it("fills groups and New Quizzes' bank entries from the bank, at the quiz's points", async () => {
    const body =
      `<bankentry_item sourcebank_ref="bank" item_ref="b" points_possible="5"/>` +
      group("<sourcebank_ref>bank</sourcebank_ref><selection_number>1</selection_number>");
    const { quizzes } = await read(
      zip({ ...MANIFEST, "q.xml": quiz(body), "b.xml.qti": bank(item("a", "essay", "A") + item("b", "essay", "B")) }),
    );
    expect(quizzes[0].items.map(({ slot, question, maxScore }) => [slot, question, maxScore])).toEqual([
      [1, 0, 5],
      [2, 1, 3],
      [2, 0, 3],
    ]);
  });

  it("finds images among the course's files", async () => {
    const stem = '<img src="%24IMS-CC-FILEBASE%24/Uploaded%20Media/cell.png?canvas_download=1">';
    const dataset = await read(
      zip({ ...MANIFEST, "q.xml": quiz(item("a", "essay", stem)), "web_resources/Uploaded Media/cell.png": PNG }),
    );
    expect(dataset.questions[0].content.html).toBe(`<img src="itemwise-image:${dataset.images[0].hash}" />`);
  });

  it("says how to export where there is no quiz, or the QTI is too new", async () => {
    await expect(read(zip(MANIFEST))).rejects.toThrow("it holds no questions. In Canvas");
    await expect(read(zip({ ...MANIFEST, "a.xml": "<assessmentItem/>" }))).rejects.toThrow("this is QTI 2 or 3");
  });
});

describe("a QTI document", () => {
  it("warns of a bank that a quiz export leaves out", async () => {
    expect(codes(await read(quiz(item("a", "essay", "A") + group("<sourcebank_ref>gone</sourcebank_ref>"))))).toEqual([
      "POOL_MISSING",
    ]);
  });

  it("reads New Quizzes' typed gaps and menus in one question", async () => {
    const responses =
      choices("response_b-2", ["sat", "ran"], 'answer_type="dropdown"') +
      choices("response_a-1", ["cat", "Cat"], 'answer_type="openEntry"');
    const rules = scores("response_b-2", "ran") + scores("response_a-1", "cat");
    const [{ text, gaps }] = await contents(
      quiz(item("a", "fill_in_multiple_blanks", "The [a-1] [b-2] [sic].", { responses, rules })),
    );
    expect(text).toBe("The [[1]] [[2]] [sic].");
    expect(gaps!.map(({ kind, answers }) => [kind, ...answers.map((answer) => answer.credit)])).toEqual([
      ["TEXT", 1, 1],
      ["SINGLE_CHOICE", 0, 1],
    ]);
  });

  it("reads another tool's item by its structure, and takes no identity from its numbering", async () => {
    const other = `<questestinterop><item ident="1"><presentation><flow>${material("Pick.")}${choices("r", ["x", "y"])}</flow></presentation><resprocessing>${scores("r", "y")}</resprocessing></item></questestinterop>`;
    expect((await read(other)).questions).toMatchObject([
      {
        aliases: [],
        content: { type: "SINGLE_CHOICE", text: "Pick.", options: [{ correct: false }, { correct: true }] },
      },
    ]);
  });
});
