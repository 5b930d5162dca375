// Writes schema/schema.graphql from the resolvers.
import { writeFileSync } from "node:fs";
import { schemaText } from "../src/resolvers/schema.js";

writeFileSync(new URL("../schema/schema.graphql", import.meta.url), schemaText());
