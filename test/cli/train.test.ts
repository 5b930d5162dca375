import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { itemwise } from "../support/cli.js";
import { temporaryFolder } from "../support/database.js";
import { writeTinyEncoder } from "../support/tiny-encoder.js";

const root = temporaryFolder();
afterAll(() => rmSync(root, { recursive: true }));

function file(name: string, lines: string[]): string {
  writeFileSync(join(root, name), lines.join("\n"));
  return join(root, name);
}

const numbers = (count: number): number[] => [...Array(count).keys()];
const questions = file(
  "questions.jsonl",
  numbers(40).map((at) => JSON.stringify({ id: `q${at}`, text: `${at % 2 ? "Derive" : "Name"} the part ${at}.` })),
);
// A strong class: it loses about 5% on "Name" and 40% on "Derive".
const marks = file("marks.csv", [
  ["student", ...numbers(40).map((at) => `q${at}`)].join(),
  ...numbers(60).map((student) =>
    [
      `s${student}`,
      ...numbers(40).map((at) => Number((student * 7 + at * 13 + student * at) % 61 >= (at % 2 ? 24 : 3))),
    ].join(),
  ),
]);
const drafts = file("drafts.jsonl", ['{"id":"a","text":"Name the whole."}', '{"id":"b","text":"Derive the whole."}']);
const model = join(root, "model");
const env = {
  ITEMWISE_ENCODER: join(root, "tiny"),
  ITEMWISE_CACHE_DIR: root,
  ITEMWISE_DEVICE: "cpu",
  ITEMWISE_THREADS: "1",
};
writeTinyEncoder(env.ITEMWISE_ENCODER);

describe("itemwise train", () => {
  it("writes a model with which analyze estimates drafts for the same students", async () => {
    const trained = JSON.parse((await itemwise(["train", questions, marks, "--out", model, "--json"], env)).stdout);
    expect(trained).toMatchObject({ questions: 40, encoder: { name: "tiny" }, replaced: true, compared: null });
    expect(trained.rmse).toBeLessThan(trained.baselineRmse / 2);

    const analyzed = JSON.parse((await itemwise(["analyze", drafts, "--model", model, "--json"], env)).stdout);
    const [easy, hard] = analyzed.questions.map(({ difficulty }: { difficulty: object }) => difficulty);
    expect(easy.errorRate).toBeLessThan(0.15);
    expect(hard.errorRate).toBeGreaterThan(0.25);
    expect(hard.errorRate).toBeLessThan(0.5);
    expect(hard.high - hard.low).toBeLessThan(3);
    expect(analyzed.questions[1].reasons.similar[0].text).toMatch(/^Derive the part/);
    expect(analyzed.warnings).toEqual([]);
  });

  it("keeps the model that is there unless the new one does better", async () => {
    const before = readFileSync(join(model, "difficulty-model.json"), "utf8");
    const { stdout } = await itemwise(["train", questions, marks, "--out", model], env);
    expect(stdout).toMatch(/Kept the model in .*, since the new one did no better/);
    expect(readFileSync(join(model, "difficulty-model.json"), "utf8")).toBe(before);
  });

  it("says so when the model's encoder is not in use", async () => {
    const { questions, warnings } = JSON.parse(
      (await itemwise(["analyze", drafts, "--model", model, "--json"])).stdout,
    );
    expect(questions[1].difficulty.logit).toBeGreaterThan(questions[0].difficulty.logit + 1);
    expect(warnings).toEqual([expect.stringContaining("trained with the encoder tiny")]);
  });

  it("compares it after more questions, which rename the scale, and lets it go once its encoder is off", async () => {
    const more = file(
      "more.csv",
      readFileSync(marks, "utf8")
        .split("\n")
        .map((line, at) => `${line},${at ? at % 2 : "q40"}`),
    );
    const train = async (env) =>
      JSON.parse((await itemwise(["train", questions, more, "--out", model, "--json"], env)).stdout);
    expect((await train(env)).compared).toMatchObject({ questions: 40 });
    expect(await train({})).toMatchObject({ encoder: null, replaced: true, compared: null });
  });

  it("refuses a folder that cannot be written before it reads anything", async () => {
    const { status, stderr } = await itemwise(["train", "missing.csv", "--out", join(marks, "model")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("marks.csv is not a folder")]);
  });

  it("refuses a damaged model", async () => {
    const path = join(model, "difficulty-model.json");
    writeFileSync(path, readFileSync(path, "utf8").replace(/"coefficients":".{8}/, '"coefficients":"AAAAAAAB'));
    expect(await itemwise(["analyze", drafts, "--model", model])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("difficulty-model.json: it is damaged"),
    });
  });

  it("refuses questions with no difficulties, and writes nothing", async () => {
    const { status, stderr } = await itemwise(["train", questions, "--out", join(root, "none")]);
    expect([status, existsSync(join(root, "none"))]).toEqual([1, false]);
    expect(stderr).toMatch(/at least 10 different questions/);
  });
});

describe("itemwise models", () => {
  it("compiles the lower layers too, which predictions read", async () => {
    const cache = join(root, "ahead");
    const { status, stdout } = await itemwise(["models"], {
      ...env,
      ITEMWISE_CACHE_DIR: cache,
      ITEMWISE_ENTAILMENT: "none",
    });
    expect([status, stdout]).toEqual([0, expect.stringContaining("runs on cpu in int8")]);
    expect(readdirSync(join(cache, "graphs"), { recursive: true }).join()).toContain("int8-lower1.onnx");
  });

  it("fails when the encoder cannot be had", async () => {
    const { status, stderr } = await itemwise(["models"], {
      ...env,
      ITEMWISE_ENCODER: "school/model",
      HF_HUB_OFFLINE: "1",
    });
    expect(status).toBe(1);
    expect(stderr).toContain("school/model is not in the cache");
  });
});
