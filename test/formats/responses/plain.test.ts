import { utils, write } from "@e965/xlsx";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../../src/formats/limits.js";
import { readFiles } from "../../../src/formats/read-files.js";
import { codesOf, edited, GRADES, marksOf, responsesOf, textFile } from "../../support/import-files.js";

const read = (...texts: string[]) => readFiles(texts.map((text, at) => textFile(`file${at + 1}`, text)));
const lines = (...records: object[]) => records.map((record) => JSON.stringify(record)).join("\n");
const MARKS = ["ann 1 mean 1 ", "ann 1 mode 0.5 ", "zoë 1 mean 0 "];

function workbook(bookType: "xlsx" | "ods", sheets: Record<string, unknown[][]>) {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  return { name: `book.${bookType}`, bytes: write(book, { bookType, type: "buffer" }) };
}

describe("marks in a plain file", () => {
  it("keep their rows where line ends are mixed", async () => {
    expect(marksOf(await read("student,mean,mode\r\nann,1,0.5\nzoë,0,\r"))).toEqual(MARKS);
  });

  it("are refused where a cell holds a spreadsheet's error", async () => {
    const rows = [
      ["student", "a", "b"],
      ["ann", 1, 0],
      ["bob", { t: "e", v: 7 }, 1],
      ["cy", 1, 1],
    ];
    await expect(readFiles([workbook("xlsx", { Marks: rows })])).rejects.toThrow(
      'row 3, column B: "#ERROR!" is not a mark',
    );
  });

  it.each([
    ["a matrix", "student,mean,mode\nann,1,0.5\nzoë,0,"],
    [
      "a matrix with semicolons and decimal commas, under a title",
      "Week 3, all groups\n\nstudent;mean;mode\r\nann;1;0,5\r\n;;\nzoë;0;\r\n",
    ],
    ["R's write.csv", '"","person","mean","mode"\n"1","ann",1,0.5\n"2","zoë",0,NA'],
    ["R's row names", '"","mean","mode"\n"ann",TRUE,0.5\n"zoë",FALSE,NA'],
    [
      "a matrix with names, totals and averages",
      "id,Name,mean,mode,Total\nann,Ann Lee,1,0.5,1.5\nzoë,Zoë Day,0,,0\nAverage,,0.5,0.5,0.75",
    ],
    ["a matrix with a row of maximums", "student,mean,mode\nPoints possible,2,4\nann,2,2\nzoë,0,"],
    ["a long table", "Student ID,Question ID,Score\nann,mean,1\nzoë,mean,0\nAnn,mode,0.5\nzoë,mode,"],
    ["a long table from a repository of item responses", "id,item,resp\nann,mean,1\nann,mode,0.5\nzoë,mean,0"],
    [
      "JSON Lines",
      lines(
        { studentId: "ann", questionId: "mean", score: 1 },
        { studentId: "zoë", questionId: "mean", score: 0 },
        { studentId: "ann", questionId: "mode", score: 0.5, other: [] },
      ),
    ],
  ])("are read from %s", async (_, text) => {
    expect(marksOf(await read(text))).toEqual(MARKS);
  });

  it("are read from Excel's Windows encoding", async () => {
    const bytes = Buffer.from("étudiant;mean;mode\nann;1;0,5\nzoë;0;", "latin1");
    expect(marksOf(await readFiles([{ name: "marks.csv", bytes }]))).toEqual(MARKS);
  });

  it.each(["xlsx", "ods"] as const)("are read from the sheet of an %s workbook that holds them", async (kind) => {
    const dataset = await readFiles([
      workbook(kind, {
        Notes: [["Marked on Monday"]],
        Marks: [
          ["student", "mean", "mode"],
          ["ann", 1, 0.5],
          ["zoë", 0],
        ],
      }),
    ]);
    expect([marksOf(dataset), codesOf(dataset)]).toEqual([MARKS, ["LEFT_OUT"]]);
  });

  it("are out of what the file of questions says, whatever the case of its ids", async () => {
    const dataset = await read(
      "student,MEAN\nann,2\nbob,1",
      lines({ id: "mean", text: "Define the mean.", maxScore: 4 }),
    );
    expect(marksOf(dataset)).toEqual(["ann 1 mean 0.5 ", "bob 1 mean 0.25 "]);
  });

  it("need no column of ids, and row numbers join no two students", async () => {
    const { students, questions } = await read("mean,mode\n1,0\n1,1\n0,1", '"",range,skew\n1,0,0\n2,1,0\n3,1,1');
    expect([students.length, questions.length]).toEqual([6, 4]);
  });

  it("leave out a column that is the sum of the others, whatever it is called", async () => {
    const dataset = await read("id,a,b,c,Yhteensä\nann,1,1,1,3\nbob,0,1,1,2\ncat,0,0,1,1\ndan,0,0,0,0\neve,1,0,1,2");
    expect([dataset.questions.map(({ id }) => id), codesOf(dataset)]).toEqual([["a", "b", "c"], ["LEFT_OUT"]]);
  });

  it("gain groups from a table of them", async () => {
    const { students } = await read("person,group\nzoë,evening\nann,day", "student,mean,mode\nann,1,0.5\nzoë,0,");
    expect(students.map(({ id, sections }) => [id, sections])).toEqual([
      ["ann", ["day"]],
      ["zoë", ["evening"]],
    ]);
  });
});

describe("plain answers", () => {
  it("keep their ids and text, and await a mark where they have none", async () => {
    const dataset = await read(
      lines({ id: "a", questionId: 7, text: "The middle.", score: 1 }, { id: "b", questionId: 7, text: "The middle." }),
      lines({ id: "7", text: "Define the median." }),
    );
    expect([dataset.responses.id, dataset.responses.text, dataset.students.length]).toEqual([
      ["a", "b"],
      ["The middle.", "The middle."],
      2,
    ]);
    expect(responsesOf(dataset).map(({ mark }) => mark)).toEqual([1, "awaiting"]);
  });
});

describe("chosen options", () => {
  const SCORED = ["ann 1 a 1 B", "ann 1 b 0 A", "bob 1 a blank ", "bob 1 b 1 A,C"];

  it.each(
    [
      ["a key beside them", ['student,a,b\nann,B,a\nbob,-,"A,C"', "item,key\na,b\nb,AC"]],
      [
        "a key across",
        ["a,b\nB,A", "student,a,b\nann,B,A\nbob,-,C"],
        ["ann 1 a 1 B", "ann 1 b 1 A", "bob 1 a blank ", "bob 1 b 0 C"],
      ],
      ["a key in their first row", ["student,a,b\nKey,B,AC\nann,B,A\nbob,*,CA"]],
      [
        "numbers, with a code for an omission",
        ["student,a\nann,2\nbob,8\ncat,3", "question,correct\na,2"],
        ["ann 1 a 1 2", "bob 1 a blank ", "cat 1 a 0 3"],
      ],
    ].map(([name, texts, expected = SCORED]) => [name as string, texts as string[], expected] as const),
  )("are scored by %s", async (_, texts, expected) => {
    expect(marksOf(await read(...texts))).toEqual(expected);
  });

  it("keep every column of letters, none of which is a total of the others", async () => {
    const rows = ["Key,A,B,C,D,A,B", "s1,A,B,C,D,A,B", "s2,B,C,D,A,B,C", "s3,C,D,A,B,C,D", "s4,D,A,B,C,D,A"];
    const dataset = await read(["student,a,b,c,d,e,f", ...rows].join("\n"));
    expect(dataset.questions.map(({ id }) => id)).toEqual([..."abcdef"]);
    expect(codesOf(dataset)).not.toContain("LEFT_OUT");
  });

  it("count through the options in a file of questions", async () => {
    const options = ["Mean", "Mode"].map((text) => ({ text, correct: text === "Mode" }));
    const dataset = await read(
      "student,top\nann,B\nbob,A",
      "item,key\ntop,B",
      lines({ id: "top", text: "Which is commonest?", options }),
    );
    expect(marksOf(dataset)).toEqual(["ann 1 top 1 Mode", "bob 1 top 0 Mean"]);
  });
});

describe("a file that cannot be used", () => {
  it.each([
    [
      "First name,Last name,Email address,Quiz: Midterm (Real),Course total (Real),Last downloaded from this course\nAnn,Lee,a@example.invalid,7,7,1798624781",
      /course gradebook.*Results, then Grades/,
    ],
    [
      "Vorname,Nachname,Test: Klausur (Punkte),Kurs gesamt (Punkte),Zuletzt aus diesem Kurs geladen\nAnn,Lee,7,7,1798624781",
      /course gradebook/,
    ],
    [
      "Student,ID,SIS User ID,Section,Quiz 1 (501),Current Score\nPoints Possible,,,,10,\nAnn,11,s11,A,7,70",
      /course gradebook.*Student Analysis/,
    ],
    ["Question Id,Question Title,Answered Student Count,Variance\n1,Mean,20,0.2", /item analysis/],
    [
      "Last name,First name,Status,Started,Completed,Duration,Grade/10.00\nLee,Ann,Finished,4 May 2026 9:00 AM,4 May 2026 9:10 AM,10 mins,7.00",
      /Marks for each question/,
    ],
    ["student,a,b\nann,1,0\nbob,1,maybe\ncat,0,1", /^file1, row 3, column C: "maybe" is not a mark/],
    ["student,a,b\nann,A,C\nbob,B,C", /row 2, column B.*add a key/],
    ["student,a,a\nann,1,0", /row 1, column C: "a" heads two columns/],
    ['student,a,b\nann,1,0\n"bob,1,1\ncat,0,0', /row 3: a quotation mark/],
    ["item,key\na,B", /this is a key/],
    ['{"questionId":"a","score":1}\n{"questionId":"a","score":"good"}', /line 2: "score" must be a number/],
    ["%PDF-1.7", /a document, not an export/],
    ["", /it is empty/],
  ])("is refused with the cause: %#", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  it("is refused where its download was cut short", async () => {
    await expect(
      readFiles([edited(GRADES, (text) => text.slice(0, text.indexOf("0.45,0.00,0.00,0.45,0.00,0.00,-0.15")))]),
    ).rejects.toThrow("row 3: it has");
  });

  it("is refused past the limits on rows and columns", async () => {
    await expect(read(`student,a\n${"s,1\n".repeat(LIMITS.rows + 1)}`)).rejects.toThrow("limit of 2,000,000 rows");
    await expect(read(`student,a\nann,1\n${"s,1\n".repeat(500)}${",".repeat(LIMITS.columns)}`)).rejects.toThrow(
      "limit of 16,384 columns",
    );
  });

  it("is refused where a small ods repeats a cell a billion times, and read where only empty cells repeat", async () => {
    const cell = (text: string, repeats = 1) =>
      `<table:table-cell table:number-columns-repeated="${repeats}"${text && ` office:value-type="string"><text:p>${text}</text:p></table:table-cell`}${text ? "" : "/"}>`;
    const ods = (last: string) => {
      const rows = `<table:table-row>${cell("student")}${cell("a")}</table:table-row><table:table-row>${cell("ann")}${cell("1")}</table:table-row><table:table-row table:number-rows-repeated="1000000">${cell(last, 1000)}</table:table-row>`;
      const content = `<office:document-content><office:body><office:spreadsheet><table:table table:name="S">${rows}</table:table></office:spreadsheet></office:body></office:document-content>`;
      return [
        {
          name: "a.ods",
          bytes: zipSync({
            mimetype: strToU8("application/vnd.oasis.opendocument.spreadsheet"),
            "META-INF/manifest.xml": strToU8(
              '<manifest:manifest><manifest:file-entry manifest:full-path="content.xml"/></manifest:manifest>',
            ),
            "content.xml": strToU8(content),
          }),
        },
      ];
    };
    await expect(readFiles(ods("1"))).rejects.toThrow("limit of 5,000,000 cells");
    expect(marksOf(await readFiles(ods("")))).toEqual(["ann 1 a 1 "]);
  });
});
