import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { itemwise } from "../support/cli.js";

it("analyze gives Bloom levels, the passage that holds an answer, and the similarity of unmarked answers", async () => {
  const folder = await mkdtemp(join(tmpdir(), "itemwise-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const write = async (name: string, text: string) => (await writeFile(join(folder, name), text), join(folder, name));
  const lines = (records: object[]) => records.map((record) => JSON.stringify(record)).join("\n");
  const questions = [
    { id: "ice", text: "Why does ice float?", referenceAnswers: ["Its open lattice has a lower density than water."] },
    { id: "sum", text: "Calculate 12 + 30.", options: [{ text: "42", correct: true }, { text: "43" }] },
  ];
  const answers = ["salt", "salt water"].map((text, at) => ({ questionId: "ice", studentId: `s${at}`, text }));
  const files = [await write("q.jsonl", lines(questions)), await write("a.jsonl", lines(answers))];
  const notes = await write("notes.txt", "Lakes\fIce floats: its open lattice has a lower density than water.");

  const { stdout } = await itemwise(["analyze", ...files, "--material", notes, "--json"]);
  expect(JSON.parse(stdout).questions).toMatchObject([
    {
      bloom: {
        process: "REMEMBER",
        inferred: { process: { level: "UNDERSTAND" } },
        context: { passages: [{ page: 2 }] },
      },
      answerSimilarity: 0.7,
    },
    { bloom: { process: "APPLY" }, answerSimilarity: null },
  ]);
}, 60_000);
