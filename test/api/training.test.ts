import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { Random } from "../../src/psychometrics/random.js";
import { temporaryFolder } from "../support/database.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { writeTinyEncoder } from "../support/tiny-encoder.js";

const root = temporaryFolder();
let server: TestServer;
beforeAll(async () => {
  writeTinyEncoder(join(root, "tiny"));
  server = await startTestServer({
    ITEMWISE_ENCODER: join(root, "tiny"),
    ITEMWISE_CACHE_DIR: root,
    ITEMWISE_DEVICE: "cpu",
    ITEMWISE_THREADS: "1",
  });
  await server.ctx.inference.ready();
});
afterAll(async () => {
  await server.stop();
  rmSync(root, { recursive: true });
});

const statement = (text: string, holds: boolean) => ({
  type: "TRUE_FALSE",
  text,
  options: ["True", "False"].map((text, at) => ({ text, correct: holds === (at === 0) })),
});

/** Statements about ice are hard when false, and those about fire when true, which no regression can learn. */
async function addStatements(courseId: string, from: number, count: number) {
  const random = new Random(from);
  const lines = Array.from({ length: count }, (_, at) => {
    const [ice, holds] = [at % 2 === 0, at % 4 < 2];
    const errorRate = (ice === holds ? 0.08 : 0.55) + 0.1 * random.next();
    return JSON.stringify({
      id: `q${from + at}`,
      ...statement(`${ice ? "Ice" : "Fire"} ${from + at}`, holds),
      errorRate,
    });
  });
  const uploadIds = [await server.admin.upload(courseId, `from-${from}.jsonl`, lines.join("\n"))];
  await server.admin.mutate("importCreate", { courseId, uploadIds, commit: true });
  await server.settled(courseId);
}

async function state(id: string) {
  const query = `query ($id: ID!) { course(id: $id) {
    trainingAdvised
    difficultyModel { name questionCount rmse baselineRmse members { name share } }
    latestTraining { replaced compared { questionCount oldError newError } candidate { questionCount } }
    jobs(kind: TRAINING, first: 1) { nodes { status error { code } } }
  } }`;
  return (await server.admin.query(query, { id })).course;
}

async function predict(courseId: string, drafts: object[]) {
  const query = `query ($courseId: ID!, $drafts: [QuestionDraftInput!]!) {
    difficultyPredictions(courseId: $courseId, drafts: $drafts) {
      difficulty { basis level }
      prediction { model logit low high level levelProbabilities }
      reasons { similarQuestions { question { text } } confusableOptions { key distractor } }
    }
  }`;
  return (await server.admin.query(query, { courseId, drafts })).difficultyPredictions;
}

async function train(courseId: string, topLayers = 0) {
  await server.admin.mutate("difficultyModelTrain", { courseId, topLayers });
  await server.settled(courseId);
  return state(courseId);
}

describe("training a course's model", () => {
  it("is offered, replaces a worse model, survives calibrations, and never gives way to one that is no better", async () => {
    const courseId = await server.course();
    await addStatements(courseId, 0, 104);
    const { question } = await server.admin.mutate(
      "questionCreate",
      { courseId, ...statement("Ice 900", false) },
      "question { id }",
    );
    expect(await state(courseId)).toMatchObject({ trainingAdvised: true, difficultyModel: { name: "ridge-encoder" } });

    const trained = await train(courseId, 1);
    expect(trained).toMatchObject({
      trainingAdvised: false,
      latestTraining: { replaced: true, compared: { questionCount: 104 } },
    });
    expect(trained.difficultyModel.members.map(({ name }) => name)).toEqual(["ridge", "neighbours", "orms-bert"]);
    expect(trained.difficultyModel.rmse).toBeLessThan(trained.difficultyModel.baselineRmse / 2);

    const drafts = [statement("Ice 900", false), statement("Ice 900", true), statement("Fire 17", true)];
    const [hard, easy, twin] = await predict(courseId, drafts);
    expect([hard.prediction.level, easy.prediction.level]).toEqual([4, 2]);
    expect([hard.difficulty.level, easy.difficulty.level]).toEqual([4, 2]);
    expect(hard.prediction.levelProbabilities.reduce((a, b) => a + b)).toBeCloseTo(1);
    expect(twin.reasons.similarQuestions[0].question.text).toBe("Fire 17");
    expect(await predict(courseId, [drafts[1]])).toEqual([easy]);
    const saved = await server.admin.query(
      "query ($id: ID!) { question(id: $id) { prediction { model logit } predictionReasons { similarQuestions { similarity } } } }",
      { id: question.id },
    );
    expect(saved.question.prediction).toEqual({ model: trained.difficultyModel.name, logit: hard.prediction.logit });
    expect(saved.question.predictionReasons.similarQuestions).toHaveLength(3);

    expect(await train(courseId, 1)).toMatchObject({ latestTraining: { replaced: false } });
    await addStatements(courseId, 200, 32);
    expect(await state(courseId)).toMatchObject({ trainingAdvised: true, difficultyModel: trained.difficultyModel });
    expect(await train(courseId, 2)).toMatchObject({
      difficultyModel: trained.difficultyModel,
      jobs: { nodes: [{ status: "FAILED", error: { code: "TOO_MANY_LAYERS" } }] },
    });
  }, 120_000);

  it("starts again when a student is erased meanwhile, and is offered anew once its model has retired", async () => {
    const courseId = await server.course();
    await addStatements(courseId, 0, 40);
    const uploadIds = [await server.admin.upload(courseId, "marks.csv", "student,q0,q1\na,1,0\nb,0,1\nc,1,1")];
    await server.admin.mutate("importCreate", { courseId, uploadIds, commit: true });
    await server.settled(courseId);
    const query =
      "query ($id: ID!) { course(id: $id) { students { nodes { id } } jobs(kind: TRAINING) { nodes { status } } } }";
    const { students } = (await server.admin.query(query, { id: courseId })).course;
    const { compute } = server.app;
    const run = compute.run.bind(compute);
    const spy = vi.spyOn(compute, "run").mockImplementation(async (name, ...args) => {
      if (name === "contest") {
        spy.mockRestore();
        await server.admin.mutate("studentErase", { id: students.nodes[0].id });
      }
      return run(name, ...args);
    });
    expect(await train(courseId)).toMatchObject({ trainingAdvised: false, latestTraining: { replaced: true } });
    const { jobs } = (await server.admin.query(query, { id: courseId })).course;
    expect(jobs.nodes).toEqual([{ status: "SUCCEEDED" }, { status: "SUCCEEDED" }]);

    const { course } = await server.admin.query(
      "query ($id: ID!) { course(id: $id) { questions(first: 7) { nodes { id } } } }",
      { id: courseId },
    );
    for (const { id } of course.questions.nodes)
      await server.admin.mutate("questionDelete", { id, withResponses: true });
    await server.admin.mutate("calibrationStart", { courseId });
    await server.settled(courseId);
    expect(await state(courseId)).toMatchObject({ trainingAdvised: true, latestTraining: null });
  }, 120_000);

  it("leaves a course with no history to the shipped model, and says why it cannot train", async () => {
    const courseId = await server.course();
    const options = ["a rise in price", "a rise in prices", "9"].map((text, at) => ({ text, correct: at === 0 }));
    const [{ difficulty, prediction, reasons }] = await predict(courseId, [
      { type: "SINGLE_CHOICE", text: "Why?", options },
    ]);
    expect([difficulty.basis, prediction.model]).toEqual(["UNINFORMED", "shipped-surface"]);
    expect(prediction.high - prediction.low).toBeGreaterThan(4.5);
    expect(reasons.confusableOptions[0]).toEqual({ key: "a rise in price", distractor: "a rise in prices" });
    expect((await train(courseId)).jobs.nodes).toEqual([{ status: "FAILED", error: { code: "TOO_FEW_QUESTIONS" } }]);
  });
});
