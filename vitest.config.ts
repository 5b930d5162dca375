import { defineConfig } from "vitest/config";

const shared = {
  execArgv: ["--import", new URL("test/support/typescript.mjs", import.meta.url).href],
  env: { ORT_DISABLE_TELEMETRY: "1" },
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/{reference,browser}/**"] } },
      { test: { ...shared, name: "reference", include: ["test/reference/**/*.test.ts"] } },
      { test: { ...shared, name: "browser", include: ["test/browser/**/*.test.ts"] } },
    ],
  },
});
