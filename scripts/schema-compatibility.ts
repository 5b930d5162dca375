// Fails where the schema would break a program written for the last release's.
import { readFileSync } from "node:fs";
import { buildSchema, findBreakingChanges } from "graphql";

const read = (name: string): ReturnType<typeof buildSchema> =>
  buildSchema(readFileSync(new URL(`../schema/${name}.graphql`, import.meta.url), "utf8"));

const changes = findBreakingChanges(read("released"), read("schema"));
for (const { description } of changes) console.error(description);
if (changes.length > 0) {
  console.error("Undo these, or put the upgrade step in CHANGELOG.md and copy schema.graphql over released.graphql.");
  process.exitCode = 1;
}
