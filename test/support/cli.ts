import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const pathOf = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** With TEST_BUILT set, the command runs from `dist`, which starts several times as fast as the sources do. */
const ARGUMENTS = process.env.TEST_BUILT
  ? [pathOf("../../dist/cli/main.js")]
  : ["--import", new URL("typescript.mjs", import.meta.url).href, pathOf("../../src/cli/main.ts")];

export const SIGN_IN_LINK = /(http:\S+)\/#sign-in=(\S+)\n/;

function environment(env: Record<string, string>) {
  return { ...process.env, DATABASE_URL: "", ITEMWISE_SECRET: "", ITEMWISE_URL: "", ITEMWISE_ENCODER: "none", ...env };
}

/** Runs the real command to its end, with no encoder unless `env` names one. */
export function itemwise(args: string[], env: Record<string, string> = {}) {
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const options = { env: environment(env), maxBuffer: 1 << 28 };
    execFile(process.execPath, [...ARGUMENTS, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
    );
  });
}

/**
 * Starts a command that keeps running, and resolves once its output matches `ready`. `serve` prints its first sign-in
 * link only to a terminal, so by default it is told that it has one.
 */
export function startItemwise(
  args: string[],
  env: Record<string, string>,
  ready: RegExp,
  terminal = args[0] === "serve",
) {
  const preload = terminal ? ["--import", "data:text/javascript,process.stdout.isTTY=true"] : [];
  return whenReady(spawn(process.execPath, [...preload, ...ARGUMENTS, ...args], { env: environment(env) }), ready);
}
export type Started = Awaited<ReturnType<typeof whenReady>>;

export function whenReady(child: ChildProcessWithoutNullStreams, ready: RegExp) {
  const exited = new Promise<number | null>((resolve) => child.on("close", resolve));
  const output = { stdout: "", stderr: "" };
  const stop = (signal: NodeJS.Signals = "SIGTERM") => (child.kill(signal), exited);
  return new Promise<{ output: typeof output; stop: typeof stop; pid: number }>((resolve, reject) => {
    child.stderr.on("data", (chunk) => (output.stderr += chunk));
    child.stdout.on("data", (chunk) => {
      output.stdout += chunk;
      if (ready.test(output.stdout)) resolve({ output, stop, pid: child.pid! });
    });
    void exited.then(() => reject(new Error(output.stderr)));
  });
}

export function moodleFixture(name: string) {
  return pathOf(`../fixtures/moodle/${name}`);
}
