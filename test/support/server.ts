import { tmpdir } from "node:os";
import { join } from "node:path";
import { localId } from "../../src/resolvers/support/ids.js";
import { readConfig } from "../../src/server/config.js";
import { type Running, startServer } from "../../src/server/start.js";
import { adminCaller } from "../../src/services/access.js";
import { issueToken } from "../../src/services/authentication.js";
import type { Context } from "../../src/services/context.js";
import { jobsSettled } from "../../src/services/jobs.js";
import { Client } from "./client.js";
import { freshDatabase } from "./database.js";

export { Client, type Reply } from "./client.js";

export interface TestServer extends Running {
  env: Record<string, string>;
  admin: Client;
  anonymous: Client;
  /** For calling services directly, as the admin. */
  ctx: Context;
  /** Creates a course, and returns its id. */
  course(name?: string): Promise<string>;
  /** A client with a new token for a course: an instructor's, unless `token` says otherwise. */
  member(courseId: string, token?: object): Promise<Client>;
  /** Waits until a course has no queued or running job. After a mark, start a calibration first: its own is delayed. */
  settled(courseId: string): Promise<void>;
}

/** A real server on a free port, with a fresh database and no encoder. Start one for a whole test file. */
export async function startTestServer(settings: Record<string, string> = {}): Promise<TestServer> {
  const database = await freshDatabase();
  const env = {
    PORT: "0",
    ITEMWISE_ENCODER: "none",
    ITEMWISE_CACHE_DIR: join(tmpdir(), "itemwise-test-cache"),
    ITEMWISE_LOG_LEVEL: "error",
    ...database.env,
    ...settings,
  };
  const running = await startServer(readConfig(env));
  const ctx = { ...running.app, caller: adminCaller(null) };
  const admin = new Client(
    running.localUrl,
    (await issueToken(ctx, { kind: "API", name: "Tests", admin: true })).secret,
  );
  return {
    ...running,
    env,
    ctx,
    admin,
    anonymous: new Client(running.localUrl, null),
    course: async (name = "Statistics") => (await admin.mutate("courseCreate", { name }, "course { id }")).course.id,
    member: async (courseId, token = {}) =>
      new Client(
        running.localUrl,
        (await admin.mutate("tokenCreate", { name: "Tests", courseId, ...token }, "secret")).secret,
      ),
    settled: (courseId) => jobsSettled(ctx, localId("Course", courseId)),
    stop: async () => {
      await running.stop();
      await database.drop();
    },
  };
}
