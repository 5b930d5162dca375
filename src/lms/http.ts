export const LMS_TIMEOUT_MS = 15_000;

/** An LMS refused a request, or did not answer. Its own words are kept, for the instructor and the log. */
export class LmsError extends Error {
  constructor(
    /** Null where no reply came. */
    readonly status: number | null,
    /** What the LMS said, or why it could not be reached. */
    readonly detail: string,
    /** Whether the LMS may have acted on the request all the same. */
    readonly mayHaveArrived = status === null || status >= 500,
  ) {
    super(
      status === null
        ? `The LMS could not be reached (${detail}).`
        : `The LMS answered ${status}${detail ? `: ${detail.replace(/\.$/, "")}` : ""}.`,
    );
  }

  get transient(): boolean {
    return this.status === null || this.status >= 500 || [408, 429].includes(this.status) || this.throttled;
  }

  /** Canvas can be set to say so with a 403. */
  private get throttled(): boolean {
    return this.status === 403 && /rate limit/i.test(this.detail);
  }
}

/** The messages in an error's body, whichever of the LMSs' several shapes it has. */
export function replyDetail(body: string): string {
  const messages: string[] = [];
  try {
    JSON.parse(body, (key, value: unknown) => {
      if (typeof value === "string" && /^(message|reason|errors?|error_description|\d+)$/.test(key))
        messages.push(value);
      return value;
    });
  } catch {
    // An HTML page says nothing that fits in a sentence.
    if (!body.trimStart().startsWith("<")) messages.push(body);
  }
  return messages
    .join("; ")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, 400);
}

/** Follows no redirect, since the address was checked and the one that it leads to was not. */
export async function requestJson(url: string, bearer: string | null, body?: object): Promise<unknown> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: {
        accept: "application/json",
        ...(body && { "content-type": "application/json" }),
        ...(bearer && { authorization: `Bearer ${bearer}` }),
      },
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(LMS_TIMEOUT_MS),
    });
    text = await response.text();
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    throw new LmsError(null, cause?.code ?? name);
  }
  if (!response.ok) throw new LmsError(response.status, replyDetail(text));
  try {
    return JSON.parse(text);
  } catch {
    throw new LmsError(response.status, "a reply that is not JSON");
  }
}
