import { readdirSync } from "node:fs";

/** What each `bench/<name>/index.ts` exports. */
interface Benchmark {
  run(args: string[]): Promise<void>;
}

const names = readdirSync(new URL(".", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !["support", "node_modules"].includes(entry.name))
  .map((entry) => entry.name);
const [name, ...args] = process.argv.slice(2);

if (names.includes(name)) {
  const benchmark = (await import(`./${name}/index.js`)) as Benchmark;
  await benchmark.run(args);
} else {
  console.error(`Name a benchmark: npm run bench -- ${names.join(" | ")}`);
  process.exitCode = 2;
}
