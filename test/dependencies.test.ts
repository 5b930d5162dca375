import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import manifest from "../package.json" with { type: "json" };

const SOURCE = join(import.meta.dirname, "../src");
const IMPORT = /(?:^import (?!type )(?:[^;"]* from )?|\bimport\()"((?:@[\w.-]+\/)?\w[\w.-]*)[/"]/gm;

it("loads no package that an installed copy lacks", () => {
  const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const loaded = files.flatMap((file) =>
    [...readFileSync(join(SOURCE, file), "utf8").matchAll(IMPORT)].map(([, name]) => name),
  );
  expect(loaded).toContain("katex");
  expect([...new Set(loaded)].filter((name) => !(name in manifest.dependencies))).toEqual([]);
});
