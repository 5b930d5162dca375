import { createRequire } from "node:module";
import { defineConfig } from "vitest/config";

const shared = {
  // Vite would pick graphql's ES build, a second copy beside the one that Node gives every library.
  alias: [{ find: /^graphql$/, replacement: createRequire(import.meta.url).resolve("graphql") }],
  execArgv: ["--import", new URL("test/support/typescript.mjs", import.meta.url).href],
  env: { ORT_DISABLE_TELEMETRY: "1" },
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{reference,browser,moodle,faults,scale,package}/**"],
        },
      },
      { test: { ...shared, name: "reference", include: ["test/reference/**/*.test.ts"] } },
      { test: { ...shared, name: "browser", include: ["test/browser/**/*.test.ts"] } },
      {
        test: {
          ...shared,
          name: "processes",
          include: ["test/{faults,scale,package}/**/*.test.ts"],
          env: { ...shared.env, TEST_BUILT: "1" },
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          ...shared,
          name: "moodle",
          include: ["test/moodle/**/*.test.ts"],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
