/* eslint-disable @typescript-eslint/no-explicit-any -- a reply has whatever shape the test asked for */
import { execFile, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { moodleFixture, SIGN_IN_LINK, whenReady } from "../support/cli.js";
import { signIn } from "../support/client.js";
import { temporaryFolder } from "../support/database.js";

const PROJECT = join(import.meta.dirname, "../..");
const root = temporaryFolder();
const source = join(root, "source");

/** A new user's: nothing of this project's settings, nor of the `npm run` that started the tests. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(ITEMWISE_|DATABASE_URL|ONNXRUNTIME|NODE_ENV|NODE_PATH|VITE|npm_(?!config_(registry|cache|userconfig)$))/.test(
          name,
        ),
    ),
  ),
  PATH: process.env.PATH!.replace(/[^:]*node_modules\/\.bin:/g, ""),
  HF_HUB_OFFLINE: "1",
};

async function run(cwd: string, command: string, args: string[], more = {}) {
  return (await promisify(execFile)(command, args, { cwd, env: { ...env, ...more }, maxBuffer: 1 << 26 })).stdout;
}

let files: string[];

// A repository of the files as they are now, with nothing built.
beforeAll(async () => {
  const listed = await run(PROJECT, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  files = listed.split("\0").filter((file) => file !== "" && existsSync(join(PROJECT, file)));
  for (const file of files) cpSync(join(PROJECT, file), join(source, file));
  await run(source, "git", ["init", "--quiet"]);
  await run(source, "git", ["add", "."]);
  await run(source, "git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Test"]);
});
afterAll(() => rmSync(root, { recursive: true }));

const ROUTES = {
  async "npm pack"() {
    symlinkSync(join(PROJECT, "node_modules"), join(source, "node_modules"));
    return join(source, (await run(source, "npm", ["pack"])).trim().split("\n").at(-1)!);
  },
  "a git URL": async () => `git+${pathToFileURL(source)}`,
};

describe.each(Object.entries(ROUTES))("installed from %s", (route, specifier) => {
  const folder = join(root, route.replaceAll(" ", "-"));
  const command = join(folder, "node_modules/.bin/itemwise");
  const own = { ITEMWISE_DATA_DIR: join(folder, "data"), ITEMWISE_CACHE_DIR: join(folder, "cache"), PORT: "0" };

  beforeAll(async () => {
    mkdirSync(folder);
    // Without one, npm would look for a project in the folders above.
    writeFileSync(join(folder, "package.json"), "{}");
    await run(folder, "npm", ["install", await specifier()]);
  }, 1_200_000);

  it("holds every shipped model and the plugin, and has downloaded no CUDA provider", () => {
    const shipped = files.filter((file) => /^(models|plugins|schema)\//.test(file));
    expect(shipped.length).toBeGreaterThan(10);
    expect(shipped.filter((file) => !existsSync(join(folder, "node_modules/itemwise", file)))).toEqual([]);
    const runtime = join(folder, "node_modules/onnxruntime-node/bin");
    const providers = readdirSync(runtime, { recursive: true, encoding: "utf8" }).filter((file) =>
      /providers_cuda/.test(file),
    );
    expect(providers.filter((file) => statSync(join(runtime, file)).size > 0)).toEqual([]);
  });

  it("analyses a quiz and writes its report", async () => {
    const quiz = ["quiz-backup.teacher-no-users.mbz", "grades.en.csv", "responses-full.en.xlsx"].map(moodleFixture);
    const { students, questions } = JSON.parse(
      await run(folder, command, ["analyze", ...quiz, "--json", "--out", "report.html"], own),
    );
    expect([students, questions.length]).toEqual([28, 16]);
    expect(questions[9].flags).toMatchObject([{ code: "MISKEY" }]);
    expect(questions.every(({ bloom }: any) => bloom.process)).toBe(true);
    expect(statSync(join(folder, "report.html")).size).toBeGreaterThan(10_000);
  });

  it("runs the demo, with its pages, difficulties and suggested marks", async () => {
    const demo = await whenReady(spawn(command, ["demo"], { cwd: folder, env: { ...env, ...own } }), SIGN_IN_LINK);
    onTestFinished(async () => void (await demo.stop()));
    const admin = await signIn(demo.output.stdout);

    const page = await (await fetch(admin.url)).text();
    const assets = [...page.matchAll(/"\.\/(assets\/[^"]+\.(js|css))"/g)];
    expect(new Set(assets.map(([, , kind]) => kind))).toEqual(new Set(["js", "css"]));
    for (const [, path] of assets) expect((await fetch(`${admin.url}/${path}`)).status, path).toBe(200);

    const [{ questions, quizzes }] = (
      await admin.query(
        "{ courses { nodes { quizzes { nodes { id } } questions { nodes { difficulty { level } } } } } }",
      )
    ).courses.nodes;
    expect(questions.nodes.filter(({ difficulty }: any) => difficulty).length).toBeGreaterThanOrEqual(40);
    const suggested = [];
    for (const { id } of quizzes.nodes) {
      const { marking } = await admin.query(
        `{ marking(quizId: "${id}") { questions { suggestions { nodes { score } } } } }`,
      );
      suggested.push(...marking.questions.flatMap(({ suggestions }: any) => suggestions.nodes));
    }
    expect(suggested.length).toBeGreaterThan(10);
    expect(await demo.stop()).toBe(0);
  });
});
