/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { tmpdir } from "node:os";
import { join } from "node:path";
import request from "supertest";
import { localId } from "../../src/resolvers/support/ids.js";
import { readConfig } from "../../src/server/config.js";
import { type Running, startServer } from "../../src/server/start.js";
import { adminCaller } from "../../src/services/access.js";
import { issueToken } from "../../src/services/authentication.js";
import type { Context } from "../../src/services/context.js";
import { jobsSettled } from "../../src/services/jobs.js";
import { freshDatabase } from "./database.js";

export interface Reply {
  data?: any;
  errors?: { message: string; path?: string[]; extensions: { code: string } }[];
}

/** One caller of the real HTTP API. */
export class Client {
  constructor(
    readonly url: string,
    readonly token: string | null,
  ) {}

  async send(query: string, variables: object = {}): Promise<Reply> {
    return (await this.post("/graphql").send({ query, variables })).body;
  }

  /** The data of a request that must have no fault. */
  async query(query: string, variables: object = {}): Promise<any> {
    const { data, errors } = await this.send(query, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  /** A mutation's payload, with its `userErrors`. */
  async attempt(mutation: string, input: object, selection = ""): Promise<any> {
    const type = await this.inputType(mutation);
    const query = `mutation ($input: ${type}!) { payload: ${mutation}(input: $input) { ${selection} userErrors { code field message } } }`;
    return (await this.query(query, { input })).payload;
  }

  /** The payload of a mutation that must succeed. */
  async mutate(mutation: string, input: object, selection = ""): Promise<any> {
    const payload = await this.attempt(mutation, input, selection);
    if (payload.userErrors.length > 0) throw new Error(JSON.stringify(payload.userErrors));
    return payload;
  }

  async upload(courseId: string, name: string, bytes: Uint8Array | string): Promise<string> {
    const { body } = await this.post("/files")
      .query({ courseId, name })
      .type("application/octet-stream")
      .send(Buffer.from(bytes));
    if (body.errors) throw new Error(JSON.stringify(body.errors));
    return body.id;
  }

  post(path: string) {
    const post = request(this.url).post(path);
    return this.token ? post.auth(this.token, { type: "bearer" }) : post;
  }

  private async inputType(mutation: string): Promise<string> {
    mutationFields ??= this.query(`{ __type(name: "Mutation") { fields { name args { type { ofType { name } } } } } }`);
    return (await mutationFields).__type.fields.find(({ name }: any) => name === mutation).args[0].type.ofType.name;
  }
}
let mutationFields: Promise<any> | undefined;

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
