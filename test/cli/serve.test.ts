import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { itemwise, SIGN_IN_LINK as LINK, startItemwise } from "../support/cli.js";
import { emptyDataDir, temporaryFolder } from "../support/database.js";
import { Client, signIn } from "../support/client.js";

describe("serve", () => {
  it("keeps the sign-in link out of a log, goes from `login` to tokens, and keeps its data and its secret over a restart", async () => {
    const dataDir = await emptyDataDir();
    const env = { ITEMWISE_DATA_DIR: dataDir, PORT: "0" };
    const offline = { ITEMWISE_ENCODER: "", HF_HUB_OFFLINE: "1", ITEMWISE_CACHE_DIR: join(dataDir, "cache") };
    let server = await startItemwise(["serve"], { ...env, ...offline }, /itemwise login|sign-in=/, false);
    try {
      expect(server.output.stdout).not.toContain("sign-in=");
      env.PORT = /running at \S+:(\d+)/.exec(server.output.stdout)![1];
      const admin = await signIn((await itemwise(["login"], env)).stdout);
      await admin.mutate("courseCreate", { name: "Optics" });
      expect(statSync(join(dataDir, "secret")).mode & 0o777).toBe(0o600);

      const secret = (await itemwise(["token", "create", "--course", "optics", "--read-only"], env)).stdout.trim();
      const reader = new Client(admin.url, secret);
      const viewer = { permissions: ["COURSE_READ", "QUESTIONS_READ", "STUDENTS_READ"] };
      expect(await reader.query("{ viewer { permissions } inference { state } }")).toEqual({
        viewer,
        inference: { state: "UNAVAILABLE" },
      });
      expect(server.output.stderr).toContain("encoder is not available");
      expect(await server.stop()).toBe(0);

      const wrong = await itemwise(["serve"], { ...env, ITEMWISE_SECRET: "x".repeat(32) });
      expect(wrong).toMatchObject({ status: 1, stderr: expect.stringContaining("another secret") });

      server = await startItemwise(["serve"], env, /itemwise login/);
      expect(server.output.stdout).not.toMatch(LINK);
      expect(await reader.query("{ courses { nodes { name } } }")).toEqual({
        courses: { nodes: [{ name: "Optics" }] },
      });
      const [{ id }] = JSON.parse((await itemwise(["token", "list", "--json"], env)).stdout).tokens;
      await itemwise(["token", "revoke", id], env);
      expect((await reader.send("{ viewer { kind } }")).errors![0].extensions.code).toBe("UNAUTHENTICATED");
    } finally {
      await server.stop();
      rmSync(dataDir, { recursive: true });
    }
  }, 300_000);

  it("says which setting is wrong", async () => {
    expect((await itemwise(["serve"], { PORT: "web" })).stderr).toMatch(/^Set PORT to a port number/);
  });
});

describe("demo", () => {
  it("shows a simulated course with its planted wrong key, apart from any real data", async () => {
    const dataDir = temporaryFolder();
    renameSync(await emptyDataDir(), join(dataDir, "demo"));
    const env = { ITEMWISE_DATA_DIR: dataDir, PORT: "0" };
    const demo = await startItemwise(["demo"], env, LINK);
    try {
      const PORT = new URL(LINK.exec(demo.output.stdout)![1]).port;
      const admin = await signIn((await itemwise(["login", "--demo"], { ...env, PORT })).stdout);
      const { courses } = await admin.query(
        "{ courses { nodes { simulated questions { nodes { name difficulty { level } flags { code } } } } } }",
      );
      const [{ simulated, questions }] = courses.nodes;
      expect(simulated).toBe(true);
      expect(questions.nodes.filter(({ difficulty }: { difficulty: unknown }) => difficulty)).toHaveLength(40);
      expect(questions.nodes).toContainEqual(
        expect.objectContaining({ name: "Against the gradient", flags: [{ code: "MISKEY" }] }),
      );
      expect(existsSync(join(dataDir, "database"))).toBe(false);
    } finally {
      await demo.stop();
      rmSync(dataDir, { recursive: true });
    }
  }, 300_000);
});
