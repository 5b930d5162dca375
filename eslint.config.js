import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import ts from "typescript-eslint";

/** A folder may import from its own layer and from those below it. */
const layers = [
  ["cli", "server"],
  ["resolvers", "lti", "jobs"],
  ["services"],
  ["lms", "entities", "db", "analysis"],
  ["formats", "psychometrics", "ml"],
  ["domain"],
];
const pureCore = ["analysis", "formats", "psychometrics", "ml", "domain"];
const serverPackages = "^(typeorm|pg|pg-boss|express|graphql.*|type-graphql|@apollo/.*|@electric-sql/.*)$";

const importDirection = layers.flatMap((folders, depth) =>
  folders.map((folder) => {
    const pure = pureCore.includes(folder);
    const forbidden = [...layers.slice(0, depth).flat(), ...(pure ? ["lms", "entities", "db"] : [])];
    const patterns = [];
    if (forbidden.length > 0) {
      patterns.push({ regex: `^(\\.\\./)+(${forbidden.join("|")})/`, message: "Imports point down the layers." });
    }
    if (pure) patterns.push({ regex: serverPackages, message: "The core knows nothing of HTTP, GraphQL or SQL." });
    return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
  }),
);

export default defineConfig(
  { ignores: ["dist", "web/src/generated"] },
  js.configs.recommended,
  ts.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: { process: "readonly", URL: "readonly" } } },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }] } },
  { files: ["src/**", "bench/**/*.ts"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
  importDirection,
  {
    files: ["src/{services,resolvers,lti,jobs}/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression > MemberExpression.callee[property.name=/^(where|orWhere|whereInIds)$/]",
          message: "Use andWhere: this would drop or widen the caller's scope.",
        },
      ],
    },
  },
  {
    files: ["web/src/**"],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-imports": ["error", { patterns: [{ regex: "/src/", message: "The pages use only the API." }] }],
    },
  },
);
