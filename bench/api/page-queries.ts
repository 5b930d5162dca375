import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse, print, separateOperations } from "graphql";

const WEB = fileURLToPath(new URL("../../web/src", import.meta.url));

const sources = readdirSync(WEB, { recursive: true, encoding: "utf8" })
  .filter((path) => /\.tsx?$/.test(path) && !path.startsWith("generated"))
  .flatMap((path) => [...readFileSync(join(WEB, path), "utf8").matchAll(/graphql\(\s*`([^`]*)`/g)]);

/** The operations that the pages send, by name, read from their source so that the two cannot drift apart. */
export const PAGES = Object.fromEntries(
  Object.entries(separateOperations(parse(sources.map(([, text]) => text).join("\n")))).map(([name, document]) => [
    name,
    print(document),
  ]),
);
