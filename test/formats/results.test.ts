import { read as readWorkbook, utils } from "@e965/xlsx";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { questionContent, type QuestionContent } from "../../src/domain/question.js";
import { parseHtml } from "../../src/formats/html/tree.js";
import { readFiles } from "../../src/formats/read-files.js";
import type { ResultQuestion, Results } from "../../src/formats/results/results.js";
import { writeExport } from "../../src/formats/write-export.js";
import { isElement, textOf, type Element, type Node } from "../../src/formats/xml/element.js";
import { IMAGE } from "./questions/arbitraries.js";

function question(fields: Partial<QuestionContent>, logit = -0.5, message = "Check the key."): ResultQuestion {
  const flags = [{ code: "MISKEY", message }];
  return {
    id: "q1",
    aliases: [],
    evidence: null,
    content: questionContent({ name: "Mean", text: "What is it?", ...fields }),
    difficulty: { logit, low: logit - 1, high: logit + 1, errorRate: 0.38, level: 3, basis: "MEASURED", scale: "s" },
    statistics: { responses: 28, measure: null, facility: 0.6, itemRest: null, infit: 1, outfit: 1, flags, notes: [] },
  };
}

function results(questions: ResultQuestion[], text = "Midterm"): Results {
  const normal = { mean: 0, sd: 1 };
  const scales = [
    { id: "s", questionCount: 1, studentCount: 28, population: normal, difficulties: normal, reliability: 0.7 },
  ];
  return {
    name: text,
    kind: "BANK",
    questions,
    images: [IMAGE],
    createdAt: new Date(0),
    summary: {
      method: "BAYES",
      attemptRule: "FIRST",
      studentCount: 28,
      scales,
      warnings: [{ code: "W", message: text }],
    },
    students: [
      {
        id: "s1",
        name: `${text} Student`,
        sections: [text],
        ability: { scale: "s", wle: -1, wleSe: 0.5, eap: 0, eapSe: 1 },
      },
    ],
  };
}

async function csvRows(given: Results): Promise<Record<string, string>[]> {
  const { bytes } = await writeExport("CSV", given);
  return Papa.parse<Record<string, string>>(Buffer.from(bytes).toString(), { header: true, skipEmptyLines: true }).data;
}

async function pageElements(given: Results): Promise<Element[]> {
  const flatten = (nodes: Node[]): Element[] =>
    nodes.filter(isElement).flatMap((node) => [node, ...flatten(node.children)]);
  return flatten(parseHtml(Buffer.from((await writeExport("HTML", given)).bytes).toString()));
}

describe("spreadsheets", () => {
  const FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", '=HYPERLINK("x")\nsecond line'];

  it.each(FORMULAS)("CSV keeps %j as text, and a negative logit as a number", async (text) => {
    const [row] = await csvRows(results([question({ name: text, text, chapter: text, keywords: [text] }, -0.5, text)]));
    expect([row.Name, row.Text, row.Chapter, row.Keywords, row.Flags]).toEqual(Array(5).fill(`'${text}`));
    expect(row.Logit).toBe("-0.5");
  });

  it("xlsx holds no formula on any sheet", async () => {
    const { bytes } = await writeExport(
      "XLSX",
      results(
        FORMULAS.map((name) => question({ name })),
        "=1+1",
      ),
    );
    const book = readWorkbook(bytes, { dense: true });
    expect(book.SheetNames).toEqual(["Questions", "Students", "About"]);
    const cells = book.SheetNames.flatMap((name) => book.Sheets[name]["!data"]!.flat());
    expect(cells.filter((cell) => cell?.f !== undefined)).toEqual([]);
    expect(utils.sheet_to_json<{ Name: string }>(book.Sheets.Questions).map((row) => row.Name)).toEqual(FORMULAS);
  });

  it("give back any text and figure, the same in both", async () => {
    const pieces = fc.constantFrom("a", "é", "平均", "😀", ",", ";", '"', "\n", " ", "=", "<b>", "&amp;");
    const texts = fc.array(pieces, { maxLength: 8 }).map((parts) => `x${parts.join("")}x`);
    const rows = fc.array(
      fc.tuple(
        texts,
        fc.integer({ min: -60_000, max: 60_000 }).map((logit) => logit / 10_000),
      ),
      { minLength: 1 },
    );
    const property = fc.asyncProperty(rows, async (expected) => {
      const given = results(expected.map(([text, logit]) => question({ text }, logit)));
      const sheet = readWorkbook((await writeExport("XLSX", given)).bytes).Sheets.Questions;
      for (const back of [await csvRows(given), utils.sheet_to_json<Record<string, string>>(sheet)]) {
        expect(back.map((row) => [row.Text, Number(row.Logit)])).toEqual(expected);
      }
    });
    await fc.assert(property, { seed: 20270102, numRuns: 30 });
  });

  it("give no level to a question of which nothing is known", async () => {
    const unknown = question({});
    unknown.difficulty!.basis = "UNINFORMED";
    expect(await csvRows(results([unknown]))).toMatchObject([{ Level: "", "Error rate": "", Basis: "uninformed" }]);
  });

  it("are not mistaken for questions when they are brought back", async () => {
    const { bytes } = await writeExport("CSV", results([question({})]));
    await expect(readFiles([{ name: "results.csv", bytes }])).rejects.toThrow("a table of results from Itemwise");
  });
});

describe("the report", () => {
  it("shows users' text as text, and has no script or outside address", async () => {
    const text = `</title></style>"><script>bad()</script><img src=//bad.invalid onerror=bad()> \\(\\href{https://bad.invalid}{x}\\)`;
    const options = [
      { text, html: `<b onclick="bad()">x</b><img src="https://bad.invalid/x">`, correct: true, credit: 1 },
    ];
    const fields = { name: text, text, chapter: text, options, referenceAnswers: [text] };
    const elements = await pageElements(results([question(fields, 0, text), question({})], text));
    expect(textOf(elements.find(({ name }) => name === "h1"))).toBe(text);
    expect(elements.filter(({ name }) => ["script", "link", "iframe"].includes(name))).toEqual([]);
    expect(elements.flatMap(({ attributes }) => Object.entries(attributes).flat()).join(" ")).not.toMatch(/bad[(.]/);
  });

  it("holds its images, draws formulas, and names no student", async () => {
    const html = `<p>\\(\\frac{a}{b} &lt; 1\\) <img src="itemwise-image:${IMAGE.hash}" /></p>`;
    const elements = await pageElements(results([question({ html })]));
    expect(elements.find(({ name }) => name === "img")?.attributes.src).toBe(
      `data:image/png;base64,${Buffer.from(IMAGE.bytes).toString("base64")}`,
    );
    expect(textOf(elements.find(({ name }) => name === "mfrac"))).toBe("ab");
    expect(textOf(elements[0])).not.toContain("Midterm Student");
  });

  it("puts a harder question further right on the map", async () => {
    const elements = await pageElements(results([question({}, 2), question({}, -2)]));
    const [hard, easy] = elements
      .filter(({ attributes }) => attributes.class === "number")
      .map(({ attributes }) => Number(attributes.x));
    expect(hard).toBeGreaterThan(easy + 200);
  });

  it("is whole before any calibration, and with no questions", async () => {
    for (const questions of [[], [{ ...question({}), difficulty: null, statistics: null }]]) {
      const { bytes } = await writeExport("HTML", { ...results(questions), summary: null });
      expect(Buffer.from(bytes).toString()).not.toMatch(/NaN|undefined|null|Infinity/);
    }
  });
});
