import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { analyze } from "../../src/analysis/analyze.js";
import { NOT_ENCODED } from "../../src/analysis/encode-dataset.js";
import { readModel } from "../../src/cli/support/model-folder.js";
import { type Dataset, type InputFile, ResponseStatus } from "../../src/domain/dataset.js";
import { DEFAULT_LEVEL_CUTS } from "../../src/domain/difficulty.js";
import { readAnchors } from "../../src/formats/calibration/anchors.js";
import { readPriors } from "../../src/formats/calibration/priors.js";
import { richText } from "../../src/formats/html/rich-text.js";
import { readMarkingSheet } from "../../src/formats/marking-sheet.js";
import { readMaterial } from "../../src/formats/materials/read-material.js";
import { readAndJoin, readFiles } from "../../src/formats/read-files.js";
import { READERS } from "../../src/formats/readers.js";
import { wrongTableReader } from "../../src/formats/wrong-files.js";
import { Safetensors } from "../../src/ml/runtime/safetensors.js";
import { textKey, VectorCache } from "../../src/ml/runtime/vector-cache.js";
import type { Random } from "../../src/psychometrics/random.js";
import { itemwise } from "../support/cli.js";
import { textFile } from "../support/import-files.js";
import { writeTinyEncoder } from "../support/tiny-encoder.js";
import { mutated } from "./mutate.js";
import { courseFiles, HTML, MATERIALS, SCORES } from "./samples.js";

export interface Target {
  /** Good input. A case is one of these sets, with one of its files changed. */
  samples: InputFile[][];
  /** Must end with a sound result, or throw a `UserError`. */
  read(files: InputFile[]): unknown;
  mutate?(bytes: Uint8Array, random: Random): Uint8Array;
  close?(): Promise<void>;
}

const filesIn = (folder: string, pattern = /./) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));

function write(folder: string, files: InputFile[]) {
  for (const { name, bytes } of files) writeFileSync(join(folder, name), bytes);
  return join(folder, files[0].name);
}

/** What was read must also be fit to use. */
function checkDataset(dataset: Dataset) {
  const { questions, quizzes, responses } = dataset;
  const marks = [...questions.map(({ content }) => content), ...quizzes.flatMap(({ items }) => items)];
  assert(
    marks.every(({ maxScore }) => Number.isFinite(maxScore) && maxScore >= 0),
    "A maximum is not a mark",
  );
  assert(
    responses.question.every((question) => question < questions.length),
    "A response has no question",
  );
  assert(
    responses.score.every((score, row) => responses.status[row] !== ResponseStatus.MARKED || Number.isFinite(score)),
    "A score is not finite",
  );
  const settings = { method: "BAYES", attemptRule: "FIRST", levelCuts: DEFAULT_LEVEL_CUTS } as const;
  for (const { difficulty } of analyze(dataset, NOT_ENCODED, settings).analysis.questions) {
    assert(Number.isFinite(difficulty.logit), "A difficulty is not finite");
  }
}

/** Each is given an empty folder of its own. */
export const TARGETS: Record<string, (folder: string) => Promise<Target>> = {
  async "course files"() {
    const samples = await courseFiles();
    const seen = new Set([wrongTableReader.format]);
    for (const sample of samples) for (const { format } of (await readAndJoin(sample)).files) seen.add(format);
    assert.deepEqual(
      READERS.map(({ format }) => format).filter((format) => !seen.has(format)),
      [],
      "A reader has no sample",
    );
    return { samples, read: async (files) => checkDataset(await readFiles(files)) };
  },

  "teaching material": async () => ({ samples: MATERIALS.map((file) => [file]), read: ([file]) => readMaterial(file) }),

  "HTML and MathML": async () => ({
    samples: [[textFile("question.html", HTML)]],
    read: ([{ bytes }]) => richText(Buffer.from(bytes).toString()),
  }),

  async "anchors, priors and marking sheets"() {
    const { questions } = await readFiles([SCORES]);
    const answers = new Map(["a1", "a2"].map((id) => [id, { maxScore: 2 }]));
    const readers: Record<string, (file: InputFile) => unknown> = {
      anchors: (file) => readAnchors(file, questions),
      priors: (file) => readPriors(file, questions),
      sheet: (file) => readMarkingSheet(file, (id) => answers.get(id)),
    };
    const samples = [
      textFile("anchors", JSON.stringify({ items: [{ id: "q1", difficulty: 0.5, se: 0.2, scale: "a" }] })),
      textFile("priors", "id,mean,sd\nq1,0.5,1\nq2,-1,0.4\n"),
      textFile("sheet", "id,questionId,task,score,suggestedScore,confidence\na1,q,spot check,1,2,0.9\na2,q,,,0,0.5\n"),
    ];
    return { samples: samples.map((file) => [file]), read: ([file]) => readers[file.name](file) };
  },

  async safetensors(folder) {
    const names = Object.keys(writeTinyEncoder(folder));
    return {
      samples: [filesIn(folder, /safetensors$/)],
      // The header is the part that is parsed. Half the time, its stated length is kept true.
      mutate(bytes, random) {
        const end = 8 + Buffer.from(bytes).readUInt32LE();
        if (random.int(2)) return mutated(bytes, random);
        const header = mutated(bytes.subarray(8, end), random);
        return Buffer.concat([
          Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
          header,
          bytes.subarray(end),
        ]);
      },
      read(files) {
        const weights = new Safetensors(write(folder, files));
        try {
          for (const name of names)
            assert.equal(
              weights.read(name).length,
              weights.shape(name).reduce((a, b) => a * b, 1),
            );
        } finally {
          weights.close();
        }
      },
    };
  },

  async "cached vectors"(folder) {
    const entries = [1, 2, 3].map((n) => ({ key: textKey(`text ${n}`), vector: Float32Array.of(n, -n) }));
    // Records of one width, and records that each state their own.
    const widths = { fixed: 2, varying: null };
    for (const [model, width] of Object.entries(widths)) {
      const cache = new VectorCache(folder, model, width);
      cache.write(entries);
      cache.close();
    }
    return {
      samples: filesIn(folder).map((file) => [file]),
      read(files) {
        const model = write(folder, files).endsWith("fixed") ? "fixed" : "varying";
        const damaged = new VectorCache(folder, model, widths[model]);
        for (const { key, vector } of entries) assert.deepEqual(damaged.read(key) ?? vector, vector);
        damaged.close();
      },
    };
  },

  async "trained models"(folder) {
    const questions = Array.from({ length: 40 }, (_, at) =>
      JSON.stringify({
        id: `q${at}`,
        text: `${at % 2 ? "Derive" : "Name"} part ${at}.`,
        errorRate: at % 2 ? 0.6 : 0.1,
      }),
    );
    const model = join(folder, "model");
    const { stderr, status } = await itemwise([
      "train",
      write(folder, [textFile("bank.jsonl", questions.join("\n"))]),
      "--out",
      model,
    ]);
    assert.equal(status, 0, stderr);
    const whole = await readModel(model);
    return {
      samples: [filesIn(model)],
      read: async (files) => (write(model, files), assert.deepEqual(await readModel(model), whole)),
    };
  },

  async backups(folder) {
    const { restoreBackup } = await import("../../src/db/backup.js");
    const { Database } = await import("../../src/db/database.js");
    const { emptyDataDir } = await import("../support/database.js");
    const dataDir = await emptyDataDir();
    const db = await Database.open({ dataDir, databaseUrl: null });
    const undo = new Error("Leave the database empty for the next case");
    return {
      samples: [filesIn(join(import.meta.dirname, "../fixtures/databases/0.1.0"), /\.backup$/)],
      mutate: (bytes, random) =>
        random.int(4) ? gzipSync(mutated(gunzipSync(bytes), random)) : mutated(bytes, random),
      read: (files) =>
        db
          .transaction(() => restoreBackup(db, write(folder, files)).then(() => Promise.reject(undo)))
          .catch((error: unknown) => (error === undo ? undefined : Promise.reject(error))),
      close: () => db.close().then(() => rmSync(dataDir, { recursive: true })),
    };
  },
};
