/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape was asked for */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Agent, request } from "undici";
import { temporaryFolder } from "../../test/support/database.js";
import { Client, type Reply } from "../../test/support/server.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
/** Connections are kept open, as by a browser or a proxy. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** None of the caller's own settings, so that the defaults are measured and no real installation is touched. */
function environment(settings: Record<string, string>): NodeJS.ProcessEnv {
  if (!existsSync(MAIN)) throw new Error("Run `npm run build` first.");
  return { PATH: process.env.PATH, ITEMWISE_ENCODER: "none", ITEMWISE_ENTAILMENT: "none", ...settings };
}

/** Runs the built command to its end, and gives what it printed. */
export async function itemwise(args: string[], cwd: string, settings: Record<string, string> = {}): Promise<string> {
  const env = environment({ HOME: cwd, ...settings });
  return (await promisify(execFile)(process.execPath, [MAIN, ...args], { cwd, env, maxBuffer: 2 ** 29 })).stdout;
}

/** The tests' client with a lighter transport, since it shares the cores with the server. */
export class Caller extends Client {
  override async send(query: string, variables: object = {}): Promise<Reply> {
    const { body } = await request(`${this.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(this.token && { authorization: `Bearer ${this.token}` }) },
      body: JSON.stringify({ query, variables }),
      dispatcher,
    });
    return (await body.json()) as Reply;
  }

  async signIn(code: string): Promise<Caller> {
    const mutation = "mutation ($code: String!) { sessionCreate(input: { code: $code }) { secret } }";
    return new Caller(this.url, (await this.query(mutation, { code })).sessionCreate.secret);
  }

  /** A caller with a new instructor's token. */
  async instructor(courseId: string): Promise<Caller> {
    return new Caller(this.url, (await this.mutate("tokenCreate", { name: "Bench", courseId }, "secret")).secret);
  }

  /** Waits for a job, which must succeed. */
  async finished({ id }: { id: string }): Promise<void> {
    for (let wait = 10; ; wait = Math.min(1.3 * wait, 100)) {
      const { job } = await this.query("query ($id: ID!) { job(id: $id) { status error { message } } }", { id });
      if (job.status === "SUCCEEDED") return;
      if (job.status === "FAILED") throw new Error(job.error.message);
      await sleep(wait);
    }
  }

  /** Waits until the course has no queued or running job. */
  async settled(id: string): Promise<void> {
    const query =
      "query ($id: ID!) { course(id: $id) { jobs(statuses: [QUEUED, RUNNING], first: 1) { nodes { id } } } }";
    for (let job: any; (job = (await this.query(query, { id })).course.jobs.nodes[0]);) await this.finished(job);
  }
}

/** Reads a link to its end, and gives the number of bytes. */
export async function download(url: string): Promise<number> {
  const { statusCode, body } = await request(url, { dispatcher });
  if (statusCode !== 200) throw new Error(await body.text());
  let bytes = 0;
  for await (const chunk of body) bytes += (chunk as Buffer).length;
  return bytes;
}

export interface BuiltServer {
  pid: number;
  admin: Caller;
  /** The settings under which a command reaches it and its database. */
  settings: Record<string, string>;
  /** Fails if the server has logged an error. */
  stop(): Promise<void>;
}

/** One `itemwise serve`, which also runs the jobs, with its log going to a file. */
export async function serve(database: Record<string, string>): Promise<BuiltServer> {
  const folder = temporaryFolder();
  const log = openSync(join(folder, "log"), "w");
  const env = environment({ HOME: folder, PORT: "0", ...database });
  const child = spawn(process.execPath, [MAIN, "serve"], { env, stdio: ["ignore", "pipe", log] });
  closeSync(log);
  const exited = once(child, "exit");
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
    const faults = readFileSync(join(folder, "log"), "utf8").match(/^(?:\{"level":(?:[56]0|"error")|[^{\n]).*/gm);
    rmSync(folder, { recursive: true });
    if (faults) throw new Error(`The server logged:\n${faults.slice(0, 20).join("\n")}`);
  };
  for await (const line of createInterface(child.stdout!)) {
    const url = /is running at (\S+)/.exec(line)?.[1];
    if (!url) continue;
    const settings = { ...database, PORT: new URL(url).port };
    const [, code] = /#sign-in=(\S+)/.exec(await itemwise(["login"], folder, settings))!;
    return { pid: child.pid!, admin: await new Caller(url, null).signIn(code), settings, stop };
  }
  await stop();
  throw new Error("The server did not start.");
}
