import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { temporaryFolder } from "../support/database.js";
import { startTestServer } from "../support/server.js";
import { writeTinyEncoder } from "../support/tiny-encoder.js";

const root = temporaryFolder();
afterAll(() => rmSync(root, { recursive: true }));

it("predicts through the encoder, the same for a draft alone and among thousands", async () => {
  writeTinyEncoder(join(root, "tiny"));
  const server = await startTestServer({
    ITEMWISE_ENCODER: join(root, "tiny"),
    ITEMWISE_CACHE_DIR: root,
    ITEMWISE_DEVICE: "cpu",
    ITEMWISE_THREADS: "1",
  });
  onTestFinished(() => server.stop());
  await server.ctx.inference.ready();
  const { inference } = await server.admin.query("{ inference { state device } }");
  expect(inference).toEqual({ state: "READY", device: "cpu" });
  // The lower layers load before anyone asks for them.
  await expect.poll(() => existsSync(join(root, "question-readings")), { timeout: 30_000 }).toBe(true);

  const text = (at: number): string => `${at % 2 ? "Derive" : "Name"} part ${at}`;
  const lines = Array.from({ length: 30 }, (_, at) =>
    JSON.stringify({ id: `q${at}`, text: text(at), errorRate: at % 2 ? 0.6 : 0.1 }),
  );
  const courseId = await server.course();
  const uploadIds = [await server.admin.upload(courseId, "questions.jsonl", lines.join("\n"))];
  await server.admin.mutate("importCreate", { courseId, uploadIds, commit: true });
  await server.settled(courseId);

  const predict = async (drafts: object[]) => {
    const query = `query ($courseId: ID!, $drafts: [QuestionDraftInput!]!) {
      difficultyPredictions(courseId: $courseId, drafts: $drafts) { difficulty { logit level } prediction { model } }
    }`;
    return (await server.admin.query(query, { courseId, drafts })).difficultyPredictions;
  };
  const drafts = Array.from({ length: 2001 }, (_, at) => ({ text: text(100 + at) }));
  const all = await predict(drafts);
  expect(all).toHaveLength(2001);
  expect(all[0].prediction.model).toBe("ridge-encoder");
  expect(all[1].difficulty.level).toBeGreaterThan(all[0].difficulty.level);
  for (const at of [0, 999, 1000, 2000]) expect(await predict([drafts[at]])).toEqual([all[at]]);
  expect(await predict([])).toEqual([]);
});
