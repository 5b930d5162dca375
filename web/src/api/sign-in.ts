import { graphql } from "../generated";
import { setLanguage } from "../i18n";
import { adopt, currentToken, renewIfDue, session } from "./session";
import { ApiError, send } from "./transport";

const SessionCreate = graphql(`
  mutation SessionCreate($code: String!) {
    sessionCreate(input: { code: $code }) {
      secret
      userErrors {
        code
        message
      }
    }
  }
`);

/** A link ends in `#sign-in=<code>`, and may add `&to=<route>` and `&locale=<language>`. */
function linkParts(link: string): URLSearchParams {
  return new URLSearchParams(link.slice(link.indexOf("#") + 1).trim());
}

export async function signIn(link: string): Promise<void> {
  const { sessionCreate } = await send(null, SessionCreate, { code: linkParts(link).get("sign-in") ?? link.trim() });
  await adopt(sessionCreate.secret!);
}

async function followLink(otherwise: string): Promise<void> {
  const link = location.hash;
  const parts = linkParts(link);
  const locale = parts.get("locale");
  if (locale) setLanguage(locale);
  location.replace(`#${parts.get("to") ?? otherwise}`);
  await signIn(link);
}

async function resume(): Promise<void> {
  const token = currentToken();
  if (token) await adopt(token);
  else session.set({ status: "signed-out" });
}

function refused(error: Error): void {
  if ("viewer" in session.get()) return;
  const lapsed = error instanceof ApiError && error.code === "UNAUTHENTICATED";
  session.set({ status: "signed-out", error: lapsed ? undefined : error });
}

export async function openSession(): Promise<void> {
  const hasLink = (): boolean => linkParts(location.hash).has("sign-in");
  for (const event of ["pointerdown", "keydown"]) addEventListener(event, renewIfDue, { capture: true });
  // A link pasted into the address bar changes only the fragment, so the page does not load again.
  addEventListener("hashchange", ({ oldURL }) => {
    if (hasLink()) followLink(new URL(oldURL).hash.slice(1) || "/").catch(refused);
  });
  // The admin signed in again in another tab.
  addEventListener("storage", () => {
    if (session.get().status !== "active") resume().catch(refused);
  });

  if (!hasLink()) return resume().catch(refused);
  await followLink("/").catch(async (error: Error) => {
    // A link that was opened twice should not lock out whoever it signed in the first time.
    await resume().catch(() => null);
    refused(error);
  });
}
