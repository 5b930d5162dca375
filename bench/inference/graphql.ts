import { setTimeout as sleep } from "node:timers/promises";
import { STATED_SCALE } from "../../src/analysis/estimate.js";
import { questionContent, type QuestionContent } from "../../src/domain/question.js";
import { TrainedModel } from "../../src/entities/index.js";
import { encodeQuestions, fitDifficultyModel, type DifficultyModel } from "../../src/ml/difficulty/index.js";
import { textsOf } from "../../src/ml/difficulty/read-questions.js";
import type { Device } from "../../src/ml/runtime/settings.js";
import { localId } from "../../src/resolvers/support/ids.js";
import { startTestServer } from "../../test/support/server.js";
import { naepQuestions } from "../support/naep.js";
import { quantile, withColdCache, withRuntime } from "./runtime.js";
import { answers } from "./texts.js";

const QUERY = `query ($courseId: ID!, $drafts: [QuestionDraftInput!]!) {
  difficultyPredictions(courseId: $courseId, drafts: $drafts) { difficulty { logit low high level } prediction { model } }
}`;
const LATENCY_SAMPLES = 100;

export interface Setup {
  device: Device;
  encoder: string;
  threads?: number;
  precision?: "fp32";
}

export type Predict = (questions: QuestionContent[]) => Promise<{ logit: number; level: number }[]>;

/** Every fourth NAEP question trains the course's model. The others are the drafts. */
export function questionSets(): { training: ReturnType<typeof naepQuestions>; drafts: QuestionContent[] } {
  const bank = naepQuestions();
  // The bank is in order of subject, and a stride that is prime to its size mixes them.
  const mixed = bank.map((_, at) => bank[(at * 101) % bank.length]);
  const count = Math.floor(bank.length / 4);
  return { training: mixed.slice(0, count), drafts: mixed.slice(count).map(({ content }) => content) };
}

export async function trainModel(setup: Setup): Promise<DifficultyModel> {
  const { training } = questionSets();
  const contents = training.map(({ content }) => content);
  const targets = training.map(({ errorRate }) => ({
    logit: Math.log(errorRate / (1 - errorRate)),
    se: 0.05,
    scale: STATED_SCALE,
  }));
  const encodings = await withRuntime(setup, (inference) => encodeQuestions(inference, contents, "bulk"));
  return fitDifficultyModel(contents, encodings, targets)!.model;
}

/** `difficultyPredictions` over HTTP, on a real server with a cold cache and a course that has this model. */
export function withServer<Result>(
  setup: Setup,
  model: DifficultyModel,
  use: (predict: Predict) => Promise<Result>,
): Promise<Result> {
  return withColdCache(async (cacheDir) => {
    const server = await startTestServer({
      ITEMWISE_DEVICE: setup.device,
      ITEMWISE_ENCODER: setup.encoder,
      ITEMWISE_THREADS: String(setup.threads ?? ""),
      ITEMWISE_PRECISION: setup.precision ?? "auto",
      ITEMWISE_KERNELS: process.env.ITEMWISE_KERNELS ?? "auto",
      ITEMWISE_CACHE_DIR: cacheDir,
    });
    try {
      await server.ctx.inference.ready();
      const courseId = await server.course();
      const row = { courseId: localId("Course", courseId), kind: "DIFFICULTY", data: JSON.stringify(model) } as const;
      await server.ctx.db.insert(TrainedModel, [row]);
      const { token } = await server.member(courseId);
      const result = await use((questions) => predict(server.localUrl, token!, courseId, questions));
      const { inference } = await server.admin.query("{ inference { device message } }");
      if (inference.device !== setup.device) throw new Error(inference.message);
      return result;
    } finally {
      await server.stop();
    }
  });
}

/** One question at a time, idle and during a bulk request, and that bulk request beside the bare runtime. */
export async function measureGraphql(
  setup: Setup,
  model: DifficultyModel,
  count: number,
): Promise<Record<string, number>> {
  const { training, drafts } = questionSets();
  // No public bank has thousands of questions, so students' answers stand in for the stems, and options recur.
  const stems = answers("scientsbank", "beetle");
  const bank = (from: number, size: number): QuestionContent[] =>
    stems
      .slice(from, from + size)
      .map((text, at) => questionContent({ text, options: training[at % training.length].content.options }));
  const distinctTexts = (questions: QuestionContent[]): string[] => [
    ...new Set(questions.flatMap((question) => Object.values(textsOf(question)).flat())),
  ];
  const samples = Math.min(LATENCY_SAMPLES, count);
  const warmUp = bank(2 * count, Math.ceil(samples / 2));

  // What a prediction asks of the runtime, which is the lower layers alone.
  const bare = await withRuntime(setup, async (inference) => {
    await inference.read(distinctTexts(warmUp), "bulk", 0);
    const texts = distinctTexts(bank(0, count));
    const start = performance.now();
    await inference.read(texts, "bulk", 0);
    return (performance.now() - start) / 1000;
  });
  const figures = await withServer(setup, model, async (predict) => {
    const time = async (questions: QuestionContent[]): Promise<number> => {
      const start = performance.now();
      await predict(questions);
      return performance.now() - start;
    };
    await predict(warmUp);
    for (const question of warmUp) await predict([question]);
    const bulk = (await time(bank(0, count))) / 1000;

    const idle: number[] = [];
    for (const draft of drafts.splice(0, samples)) idle.push(await time([draft]));

    let running = true;
    const job = predict(bank(count, count)).finally(() => (running = false));
    const busy: number[] = [];
    // Spread over the job, so that its first and last moments get their share.
    while (running && drafts.length > 0) {
      busy.push(await time([drafts.pop()!]));
      await sleep((1000 * bulk) / samples);
    }
    await job;
    return {
      bulkSeconds: bulk,
      bareSeconds: bare,
      bulkOverBare: bulk / bare,
      idleMedianMs: quantile(idle, 0.5),
      idleP95Ms: quantile(idle, 0.95),
      busySamples: busy.length,
      busyMedianMs: quantile(busy, 0.5),
      busyP95Ms: quantile(busy, 0.95),
    };
  });
  console.log(
    `GraphQL on ${setup.device}, ${setup.encoder}: ${count} drafts in one request, and single NAEP questions`,
  );
  return figures;
}

async function predict(
  url: string,
  token: string,
  courseId: string,
  questions: QuestionContent[],
): ReturnType<Predict> {
  const drafts = questions.map(({ text, chapter, options }) => ({
    text,
    chapter,
    options: options.map(({ text, correct }) => ({ text, correct })),
  }));
  const response = await fetch(`${url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
    body: JSON.stringify({ query: QUERY, variables: { courseId, drafts } }),
  });
  const { data, errors } = (await response.json()) as {
    data: { difficultyPredictions: { difficulty: { logit: number; level: number }; prediction: { model: string } }[] };
    errors?: unknown;
  };
  if (errors) throw new Error(JSON.stringify(errors));
  return data.difficultyPredictions.map(({ difficulty, prediction }) => {
    if (!prediction.model.includes("encoder"))
      throw new Error(`The prediction came from ${prediction.model}, not the encoder.`);
    return difficulty;
  });
}
