import { describe, expect, it } from "vitest";
import type { QuestionContent } from "../../../src/domain/question.js";
import { codes, contents, fixture, read } from "./support.js";

/** The stem, then each option or accepted answer, with a star on those that earn marks. */
function outline({ text, options, acceptedAnswers }: QuestionContent): string {
  return [text, ...[...options, ...acceptedAnswers].map((answer) => (answer.credit > 0 ? "*" : "") + answer.text)].join(
    " | ",
  );
}

async function outlines(text: string): Promise<string[]> {
  return (await contents(text)).map(outline);
}

describe("GIFT", () => {
  it("as Moodle exports it, agrees with Moodle XML and names the question that Moodle left out", async () => {
    const gift = await read(fixture("questions.gift.txt"));
    const xml = (await contents(fixture("questions.moodle.xml"))).filter(({ type }) => type !== "CLOZE");
    const shared = ({ maxScore, referenceAnswers, html, ...rest }: QuestionContent): object => rest;
    expect(gift.questions.map(({ content }) => shared(content))).toEqual(xml.map(shared));
    expect(gift.warnings.find(({ code }) => code === "NOT_IN_GIFT")?.message).toContain("S08 Normal rule");
  });

  it.each([
    ["an unescaped = and : in the stem", "Solve: x + 1 = 3 {=2 ~3}", ["Solve: x + 1 = 3 | *2 | 3"]],
    ["-> in choices", "Which? {=a -> b ~b -> a}", ["Which? | *a -> b | b -> a"]],
    ["-> in one short answer", "Member of p? {=p->x}", ["Member of p? | *p->x"]],
    ["= in choices on their own lines", "Line? {\n=y = 2x\n~y = x\n}", ["Line? | *y = 2x | y = x"]],
    ["= in choices on one line", "Line? {=y = 2x ~y = x}", ["Line? | *y = 2x | y = x"]],
    ["pasted TeX", "Is \\(\\frac{1}{2} \\neq 1\\)? {T}", ["Is \\(\\frac{1}{2} \\neq 1\\)? | *True | False"]],
    ["a set in the stem", "Size of {1, 2}? {#2}", ["Size of {1, 2}? | *2"]],
    [
      "less-than signs",
      "If a<b and c>d, is List<String> ok? {false}",
      ["If a<b and c>d, is List<String> ok? | True | *False"],
    ],
    [
      "no blank lines",
      "::A:: One? {T}\n::B:: Two? {F}\nThree? {=x}",
      ["One? | *True | False", "Two? | True | *False", "Three? | *x"],
    ],
    [
      "no blank line before answers on lines of their own",
      "One? {T}\nTwo?{\n=a\n~b\n}",
      ["One? | *True | False", "Two? | *a | b"],
    ],
    ["blank lines inside a question", "::A::\n\nOne?\n\n{\n=a\n\n~b\n\n}", ["One? | *a | b"]],
    ["a missing word", "The {~sun =moon} orbits us.", ["The _____ orbits us. | sun | *moon"]],
  ])("as typed, with %s", async (_, text, expected) => expect(await outlines(text)).toEqual(expected));

  it("reads a category that touches the next question, tags, general feedback and a range", async () => {
    const [question] = await contents(
      "$CATEGORY: Maths/Pi\n// [tag:circle] [tag:easy]\n::Pi:: Pi? {#3.141..3.142 ####It is irrational.}",
    );
    expect(question).toMatchObject({
      name: "Pi",
      chapter: "Maths / Pi",
      keywords: ["circle", "easy"],
      explanation: "It is irrational.",
      acceptedAnswers: [{ text: "3.1415", tolerance: 0.0005 }],
    });
  });

  it("keeps formulas through Markdown", async () => {
    expect(await contents("[markdown]Is **this** $$a_1 * b_1 * c$$? {T}")).toMatchObject([
      { text: "Is this $$a_1 * b_1 * c$$?" },
    ]);
  });

  it("names the line of a brace that is never closed", async () => {
    await expect(read("One? {T}\n\nTwo? {=a ~b\n\nThree? {F}", "quiz.txt")).rejects.toThrow(
      'quiz.txt, line 3: a "{" is never closed',
    );
  });
});

describe("Aiken", () => {
  it("reads Moodle's export", async () => {
    const all = await contents(fixture("questions.aiken.txt"));
    expect(all).toHaveLength(7);
    expect(outline(all[4])).toBe("What is the chance of heads on one fair coin? | *1/2 | 1/3 | 1/4");
  });

  it("forgives letter case, blank lines and a stem that starts like an option", async () => {
    expect(await outlines("E. coli is:\r\n\r\na. a virus\r\nb. a bacterium\r\nAnswer: b\r\n")).toEqual([
      "E. coli is: | a virus | *a bacterium",
    ]);
  });

  it.each([
    ["One?\nA) x\nB) y\n\nTwo?\nA) x\nB) y\nANSWER: A", 'line 1: this is nearly Aiken, but "One?" has no ANSWER line'],
    ["One?\na) x\n*b) y", "line 3: this is nearly Aiken, but the right option is marked with a star"],
    ["One?\nA) x\nB) y\nANSWER: C", "line 4: this is nearly Aiken, but there is no option C"],
    ["One?\nA) x\nB) y\nANSWER: A, B", `line 4: this is nearly Aiken, but "A, B" is not one option's letter`],
    ["One?\nA) x\nB) y\nD) z\nANSWER: A", "line 4: this is nearly Aiken, but option D stands where option C should"],
  ])("says what a near miss lacks: %j", (text, message) => expect(read(text)).rejects.toThrow(message));
});

describe("a spreadsheet of questions", () => {
  const PARIS = "Capital of France? | Lyon | *Paris";

  it.each([
    [
      "lettered options",
      "Week 3 quiz\n\nNo.,Question,A,B,C,Correct answer\n1,Capital of France?,Lyon,Paris,,B",
      [PARIS],
    ],
    ["the key as text", "Question;Option 1;Option 2;Answer\nCapital of France?;Lyon;Paris;paris", [PARIS]],
    ["options in one cell", 'id,text,options,key\nq1,Capital of France?,"A) Lyon\nB) Paris",b', [PARIS]],
    ["columns in another order", "Key,B,A,Question\nB,Paris,Lyon,Capital of France?", [PARIS]],
    [
      "a word processor's spaces and accents",
      "Question,A,B,Key\nA\u00a0cafe\u0301?,TRUE,FALSE,A",
      ["A café? | *True | False"],
    ],
    ["a star", "id,text,options\nq1,Capital of France?,Lyon | *Paris", [PARIS]],
    [
      "JSON in a cell",
      'id,text,options\nq1,Capital of France?,"[{""text"":""Lyon""},{""text"":""Paris"",""correct"":true}]"',
      [PARIS],
    ],
    [
      "wrong answers",
      "Question,Correct answer,Wrong answer 1\nCapital of France?,Paris,Lyon",
      ["Capital of France? | *Paris | Lyon"],
    ],
    ["several right", 'Question,A,B,C,Key\nWhich are even?,2,3,4,"A, C"', ["Which are even? | *2 | 3 | *4"]],
    [
      "no options",
      "Question,Answer\nIs ice cold?,TRUE\nName a gas.,neon|argon",
      ["Is ice cold? | *True | False", "Name a gas. | *neon | *argon"],
    ],
    [
      "a key that other rows explain",
      "Question,A,B,Key\nUniversal donor?,B,O,B\nWhich is a gas?,Iron,Neon,B",
      ["Universal donor? | B | *O", "Which is a gas? | Iron | *Neon"],
    ],
  ])("with %s", async (_, text, expected) => expect(await outlines(text)).toEqual(expected));

  it("reads marks, topic, tags, a model answer and a stated difficulty", async () => {
    const { questions } = await read(
      "ID;Question;Type;Points;Topic;Tags;Model answer;Error rate;Difficulty\nq1;Why so?;Essay;2,5;Heat;a, b;Because.;40%;Hard",
    );
    expect(questions).toMatchObject([
      {
        aliases: ["plain:q1"],
        known: { errorRate: 0.4, level: 4 },
        content: {
          type: "ESSAY",
          maxScore: 2.5,
          chapter: "Heat",
          keywords: ["a", "b"],
          referenceAnswers: ["Because."],
        },
      },
    ]);
  });

  it.each([
    [
      "Question,Option 1,Option 2,Key\nWhat is 1 + 1?,2,4,2",
      `row 2, column D: the key "2" is both one option's label and another's text`,
    ],
    ["Question,A,B,Key\nWhich one?,x,y,E", 'row 2, column D: the key "E" is none of the options'],
    ["id,text,maxScore\nq1,Why?,many", 'row 2: maxScore is "many"'],
    ["id,text\nq1,Why?\nq1,How?", 'row 3: the id "q1" is used twice'],
  ])("refuses %j", (text, message) => expect(read(text)).rejects.toThrow(message));
});

describe("questions as JSON Lines", () => {
  it("keeps markup as typed, ignores unknown fields, and warns of a missing key", async () => {
    const dataset = await read(
      '{"id": 7, "text": "What does <b> do?", "options": ["Bold", "Break"], "level": 2, "extra": {}}\r\n\r\n',
    );
    expect(dataset.questions).toMatchObject([
      { id: "7", known: { level: 2 }, content: { type: "SINGLE_CHOICE", text: "What does <b> do?", html: null } },
    ]);
    expect(codes(dataset)).toEqual(["NO_KEY"]);
  });

  it.each([
    ['{"id": "b", "text": "B"', "line 2: this is not valid JSON"],
    ['{"id": "b"}', "line 2: the question has no text"],
    ['{"id": "b", "text": "B", "errorRate": 40}', 'line 2: errorRate is "40", but must be a number from 0 to 1'],
    ['{"id": "b", "text": "B", "options": "x"}', "line 2: options must be a list"],
  ])("refuses %j", (line, message) => expect(read(`{"id": "a", "text": "A"}\n${line}`)).rejects.toThrow(message));
});

describe("Moodle XML", () => {
  const xml = (type: string, text: string, rest = ""): string =>
    `<quiz><question type="${type}"><name><text>Q</text></name><questiontext format="html"><text>${text}</text></questiontext>${rest}</question></quiz>`;

  it("brings in a plugin's type as OTHER, with its text, tags and general feedback", async () => {
    const rest =
      "<generalfeedback><text>Use a loop.</text></generalfeedback><tags><tag><text>python</text></tag></tags>";
    expect(await contents(xml("coderunner", "Sum a list.", rest))).toMatchObject([
      { type: "OTHER", text: "Sum a list.", explanation: "Use a loop.", keywords: ["python"] },
    ]);
  });

  it("reads missing words as a cloze question", async () => {
    const words = [
      ["cat", 1],
      ["sat", 2],
      ["dog", 1],
      ["ran", 2],
    ].map(([word, group]) => `<selectoption><text>${word}</text><group>${group}</group></selectoption>`);
    const [{ text, gaps }] = await contents(xml("gapselect", "The [[3]] [[2]].", words.join("")));
    expect(text).toBe("The [[1]] [[2]].");
    expect(gaps!.map((gap) => gap.answers.map((answer) => answer.text + answer.credit))).toEqual([
      ["cat0", "dog1"],
      ["sat1", "ran0"],
    ]);
  });
});
