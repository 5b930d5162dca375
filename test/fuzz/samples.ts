import type { InputFile } from "../../src/domain/dataset.js";
import { writeQti } from "../../src/formats/qti/write.js";
import { readFiles } from "../../src/formats/read-files.js";
import { zip } from "../formats/questions/support.js";
import { CLASSIC_REPORT, NEW_REPORT } from "../lms/support/quizzes.js";
import { ADMIN_BACKUP, BACKUP, fixture, GRADES, RESPONSES, textFile } from "../support/import-files.js";
import { pdf } from "../support/pdf.js";

const lines = (name: string, ...rows: (string | object)[]) =>
  textFile(name, rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join(""));

export const HTML = String.raw`<p>Is <b>x</b> &lt; \(y^2\)?<br><img src="data:image/png;base64,AAAA" alt="plot"></p>
<math><mfrac><mi>a</mi><msup><mn>2</mn><mi>b</mi></msup></mfrac><mroot><mi>c</mi><mn>3</mn></mroot>
<mtable><mtr><mtd><mo>+</mo></mtd></mtr></mtable></math><ol start="2"><li>One</li></ol>
<table><tr><td colspan="2">1</td></tr></table><img class="equation_image" data-equation-content="x_1"><a href="a%20b">c</a>`;

export const SCORES = lines("scores.csv", "student,q1,q2,q3", "ann,1,0,2", "bob,0,,1", "cat,1,1,0", "dan,0,1,NA");

const QUESTION_LINES = lines(
  "questions.jsonl",
  { id: "q1", text: "Pick one.", options: [{ text: "A", correct: true }, { text: "B" }], keywords: ["k"], level: 2 },
  { id: "q2", text: "Why?", type: "ESSAY", referenceAnswers: ["So."], maxScore: 2, language: "en", errorRate: 0.4 },
  { id: "q3", text: "Sum?", type: "NUMERIC", acceptedAnswers: [2], tolerance: 0.1, chapter: "One" },
);

async function qtiPackage(): Promise<InputFile> {
  const { questions, images } = await readFiles([fixture("questions.moodle.xml")]);
  const exported = questions.map(({ id, content }) => ({ id, content, aliases: [], difficulty: null }));
  return { name: "quiz.zip", bytes: writeQti({ name: "Quiz", kind: "TEST", images, questions: exported }).bytes };
}

/** Sets of files that are read together, with one for every reader. */
export async function courseFiles(): Promise<InputFile[][]> {
  const singles = ["moodle.xml", "gift.txt", "aiken.txt"].map((kind) => `questions.${kind}`);
  singles.push("grades.en.xlsx", "responses-full.en.ods", "grades.de.csv", "responses-full.de.csv");
  return [
    ...singles.map((name) => [fixture(name)]),
    [ADMIN_BACKUP],
    [BACKUP, GRADES, RESPONSES],
    [GRADES, fixture("statistics.en.csv")],
    [await qtiPackage()],
    [textFile("classic.csv", CLASSIC_REPORT)],
    [textFile("new-quizzes.csv", NEW_REPORT)],
    [QUESTION_LINES, SCORES, lines("groups.csv", "student,section", "ann,Monday", "bob,Friday")],
    [
      QUESTION_LINES,
      lines(
        "answers.jsonl",
        { id: "a1", questionId: "q2", studentId: "ann", text: "So.", score: 2 },
        { id: "a2", questionId: "q2", studentId: "bob", text: "No." },
      ),
    ],
    [lines("bank.csv", "id,question,A,B,correct,points,tags", "q1,Pick one.,Yes,No,A,2,k", "q2,And now?,Up,Down,B,1,")],
    [lines("long.csv", "student,question,score,maxScore,attempt", "ann,q1,1,2,1", "ann,q2,0,1,1", "bob,q1,2,2,1")],
    [
      lines("chosen.csv", "student,q1,q2", "ann,A,B", "bob,C,B", "cat,A,D"),
      lines("key.csv", "question,key", "q1,A", "q2,B"),
    ],
  ];
}

const relationship = (type: string, target: string) =>
  `<Relationships><Relationship Id="r1" Type="x/${type}" Target="${target}"/></Relationships>`;
const slide = "<p:sld><a:p><a:r><a:t>Osmosis</a:t></a:r><a:fld><a:t>7</a:t></a:fld></a:p></p:sld>";

export const MATERIALS: InputFile[] = [
  textFile("slides.pdf", pdf(["Osmosis", "Diffusion"])),
  textFile(
    "notes.md",
    "---\nmarp: true\n---\n# Cells\n\n- **Walls** and [pores](a)\n\n---\n\n```\n# code\n```\n> Water",
  ),
  {
    name: "talk.pptx",
    bytes: zip({
      "ppt/presentation.xml": '<p:presentation><p:sldIdLst><p:sldId id="2" r:id="r1"/></p:sldIdLst></p:presentation>',
      "ppt/_rels/presentation.xml.rels": relationship("slide", "slides/a.xml"),
      "ppt/slides/a.xml": slide,
      "ppt/slides/_rels/a.xml.rels": relationship("notesSlide", "../notesSlides/n.xml"),
      "ppt/notesSlides/n.xml": slide,
    }),
  },
  {
    name: "notes.docx",
    bytes: zip({
      "word/document.xml":
        '<w:document><w:p><w:r><w:t>One</w:t><w:br w:type="page"/><w:t>Two</w:t></w:r></w:p></w:document>',
    }),
  },
];
