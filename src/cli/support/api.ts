import { Option } from "commander";
import { UserError } from "../../domain/errors.js";

export interface ApiOptions {
  demo?: boolean;
}

interface Reply<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export function demoOption(): Option {
  return new Option("--demo", "talk to the running demo");
}

/**
 * Calls the server on this machine as its admin, proving that by the secret. The embedded database admits only one
 * process, so admin commands go through the API rather than to the database.
 */
export async function callApi<Data extends object>(options: ApiOptions, query: string, variables = {}): Promise<Data> {
  const { demoConfig, localUrl, readConfig } = await import("../../server/config.js");
  const { readSecret } = await import("../../server/secret.js");
  const { Keys, operatorToken } = await import("../../services/keys.js");
  const config = options.demo ? demoConfig(readConfig(process.env)) : readConfig(process.env);
  const url = localUrl(config.host, config.port);
  const sameSettings = "Run this with the same settings as the server, or with --demo for the demo.";

  const secret = readSecret(config);
  if (!secret) throw new UserError("NOT_INSTALLED", `No server has run from ${config.dataDir} yet. ${sameSettings}`);
  const { data, errors } = await fetch(`${url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${await operatorToken(new Keys(secret))}` },
    body: JSON.stringify({ query, variables }),
  })
    .then((response) => response.json() as Promise<Reply<Data>>)
    .catch(() => {
      throw new UserError(
        "NOT_RUNNING",
        `Itemwise does not answer at ${url}. Start it with \`itemwise serve\`. ${sameSettings}`,
      );
    });

  if (errors?.[0].extensions?.code === "UNAUTHENTICATED") {
    throw new UserError("WRONG_SECRET", `The server at ${url} has another secret. ${sameSettings}`);
  }
  const payloads = Object.values(data ?? {}) as ({ userErrors?: { message: string }[] } | null)[];
  const refusal = errors?.[0] ?? payloads.flatMap((payload) => payload?.userErrors ?? [])[0];
  if (refusal) throw new UserError("REFUSED", refusal.message);
  return data!;
}

/** Every node of a connection at the root of the schema. */
export async function listAll<Node>(options: ApiOptions, field: string, selection: string): Promise<Node[]> {
  type Page = { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string } };
  const query = `query ($after: String) {
    page: ${field}(first: 500, after: $after) { nodes { ${selection} } pageInfo { hasNextPage endCursor } }
  }`;
  const nodes: Node[] = [];
  let page: Page | undefined;
  do {
    ({ page } = await callApi<{ page: Page }>(options, query, { after: page?.pageInfo.endCursor }));
    nodes.push(...page.nodes);
  } while (page.pageInfo.hasNextPage);
  return nodes;
}
