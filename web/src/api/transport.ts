import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";
import { texts } from "../i18n";

const t = texts({
  offline: [
    "Itemwise cannot be reached. Check your connection and try again.",
    "Itemwise ist nicht erreichbar. Prüfen Sie Ihre Verbindung und versuchen Sie es erneut.",
  ],
  status: [
    (status: number) => `The server answered with status ${status}.`,
    (status) => `Der Server hat mit Status ${status} geantwortet.`,
  ],
});

export type Operation<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

/** A fault, or a mutation's first user error. Its message is fit to show. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly field: string | null = null,
  ) {
    super(message);
  }
}

export function authorization(token: string | null): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** Every route of the server fails in the shape that GraphQL does. */
export async function post<Reply>(path: string, token: string | null, type: string, body: BodyInit): Promise<Reply> {
  const headers = { "content-type": type, ...authorization(token) };
  const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
    throw new ApiError("NETWORK", t.offline);
  });
  const reply = await response.json().catch(() => {
    throw new ApiError("NETWORK", t.status(response.status));
  });
  const error = reply.errors?.[0];
  if (error) throw new ApiError(error.extensions?.code ?? "UNKNOWN", error.message);
  return reply;
}

export async function send<Data, Variables>(
  token: string | null,
  operation: Operation<Data, Variables>,
  variables?: Variables,
): Promise<Data> {
  const body = JSON.stringify({ query: operation.toString(), variables });
  const { data } = await post<{ data: Data }>("graphql", token, "application/json", body);
  for (const payload of Object.values(data as Record<string, { userErrors?: ApiError[] } | null>)) {
    const error = payload?.userErrors?.[0];
    if (error) throw new ApiError(error.code, error.message, error.field);
  }
  return data;
}
