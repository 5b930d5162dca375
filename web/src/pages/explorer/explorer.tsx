import "./explorer.css";
import { useQuery } from "@tanstack/react-query";
import {
  buildClientSchema,
  getIntrospectionQuery,
  getOperationAST,
  type GraphQLSchema,
  type IntrospectionQuery,
  parse,
} from "graphql";
import { Play } from "lucide-react";
import { useState } from "react";
import { graphql, request, useData, useTask } from "../../api";
import { useDraft } from "../../api/drafts";
import { sockets } from "../../api/jobs";
import { currentToken } from "../../api/session";
import { authorization, type Operation } from "../../api/transport";
import { Button, Card, ErrorNote, Field, Loaded, Page, Select } from "../../components";
import { texts } from "../../i18n";
import { QueryEditor } from "./query-editor";
import { SchemaBrowser } from "./schema-browser";

const t = texts({
  title: ["API explorer", "API-Explorer"],
  lead: [
    "Operations run as you, on this server's real data.",
    "Operationen laufen mit Ihren Rechten auf den echten Daten dieses Servers.",
  ],
  examples: ["Examples", "Beispiele"],
  choose: ["Choose one", "Bitte wählen"],
  operation: ["Operation", "Operation"],
  variables: ["Variables (JSON)", "Variablen (JSON)"],
  run: ["Run", "Ausführen"],
  keys: ["Ctrl+Space completes, and Ctrl+Enter runs.", "Strg+Leertaste ergänzt, Strg+Enter führt aus."],
  result: ["Result", "Ergebnis"],
});

const EXAMPLES = Object.fromEntries(
  Object.entries(
    import.meta.glob<string>("../../../../schema/examples/*.graphql", {
      query: "?raw",
      import: "default",
      eager: true,
    }),
  ).map(([path, text]) => [path.replace(/.*\/|\.graphql$/g, ""), text]),
);
const FirstCourse = graphql(`
  query FirstCourse {
    courses(first: 1) {
      nodes {
        id
      }
    }
  }
`);

export default function ExplorerPage() {
  const schema = useQuery({
    queryKey: ["schema"],
    staleTime: "static",
    queryFn: async () =>
      buildClientSchema(await request(getIntrospectionQuery() as Operation<IntrospectionQuery, never>)),
  });
  return (
    <Page title={t.title} lead={t.lead}>
      <Loaded query={schema}>{(schema) => <Explorer schema={schema} />}</Loaded>
    </Page>
  );
}

function isSubscription(query: string): boolean {
  try {
    return getOperationAST(parse(query))?.operation === "subscription";
  } catch {
    // The server reports the syntax error.
    return false;
  }
}

function Explorer({ schema }: { schema: GraphQLSchema }) {
  const courseId = useData(FirstCourse).data?.courses.nodes[0]?.id;
  const [query, setQuery] = useDraft("explorer:query", EXAMPLES.courses);
  const [variables, setVariables] = useDraft("explorer:variables", JSON.stringify({ courseId }));
  const [result, setResult] = useState<unknown>();
  const run = useTask(async () => {
    const operation = { query, variables: JSON.parse(variables.trim() || "{}") };
    if (isSubscription(query)) {
      for await (const reply of sockets.iterate(operation)) setResult(reply);
      return;
    }
    // The whole reply is shown, errors and all.
    const headers = { "content-type": "application/json", ...authorization(currentToken()) };
    setResult(await (await fetch("graphql", { method: "POST", headers, body: JSON.stringify(operation) })).json());
  });
  return (
    <div className="with-side">
      <div className="stack">
        <Card>
          <Field label={t.examples}>
            <Select
              value={Object.keys(EXAMPLES).find((name) => EXAMPLES[name] === query) ?? ""}
              onChange={(name) => name && setQuery(EXAMPLES[name])}
              options={[["", t.choose], ...Object.keys(EXAMPLES).map((name): [string, string] => [name, name])]}
            />
          </Field>
          <QueryEditor label={t.operation} schema={schema} value={query} onChange={setQuery} onRun={run.mutate} />
          <Field label={t.variables}>
            <textarea
              className="code line"
              spellCheck={false}
              value={variables}
              onChange={({ target }) => setVariables(target.value)}
            />
          </Field>
          <div className="row">
            <Button kind="primary" busy={run.isPending} onClick={() => run.mutate()}>
              <Play /> {t.run}
            </Button>
            <span className="muted small">{t.keys}</span>
          </div>
          <ErrorNote error={run.error} />
        </Card>
        {result !== undefined && (
          <Card title={t.result}>
            <pre>{JSON.stringify(result, null, 2)}</pre>
          </Card>
        )}
      </div>
      <SchemaBrowser schema={schema} />
    </div>
  );
}
