import { graphql } from "../generated";
import type { Permission, ViewerQuery } from "../generated/graphql";
import { browserShelf, tabShelf } from "./storage";
import { Store, useStore } from "./store";
import { ApiError, send } from "./transport";

const ViewerDocument = graphql(`
  query Viewer {
    viewer {
      kind
      role
      permissions
      expiresAt
    }
  }
`);
const Renew = graphql(`
  mutation Renew {
    tokenRenew(input: {}) {
      secret
      token {
        expiresAt
      }
      userErrors {
        code
        message
      }
    }
  }
`);
const Revoke = graphql(`
  mutation SignOut {
    tokenRevoke(input: {}) {
      deletedId
    }
  }
`);

export type Viewer = ViewerQuery["viewer"];
export type Session =
  | { status: "opening" }
  | { status: "signed-out"; error?: Error }
  // An expired session keeps its pages on the screen, with all that was typed into them.
  | { status: "active" | "expired"; viewer: Viewer };

export const session = new Store<Session>({ status: "opening" });

let renewAt = Infinity;
let renewal: Promise<void> | null = null;

export function currentToken(): string | null {
  return tabShelf.get("token") ?? browserShelf.get("token");
}

/** A launch from an LMS belongs to its tab. The admin's session is shared, since each of its links works only once. */
function keep(token: string, { kind, expiresAt }: Pick<Viewer, "kind" | "expiresAt">): void {
  tabShelf.remove("token");
  (kind === "ADMIN" ? browserShelf : tabShelf).set("token", token);
  renewAt = expiresAt ? (Date.now() + Date.parse(expiresAt)) / 2 : Infinity;
}

export async function adopt(token: string): Promise<void> {
  const { viewer } = await send(token, ViewerDocument);
  keep(token, viewer);
  session.set({ status: "active", viewer });
}

/** Called on each key and click, so that a session lasts while someone works and lapses when nobody does. */
export function renewIfDue(): void {
  const state = session.get();
  if (state.status !== "active" || renewal || Date.now() < renewAt) return;
  renewal = send(currentToken(), Renew)
    .then(({ tokenRenew }) => keep(tokenRenew.secret!, { ...state.viewer, expiresAt: tokenRenew.token?.expiresAt }))
    .catch(() => void (renewAt = Date.now() + 60_000))
    .finally(() => (renewal = null));
}

/** Runs a request with the session's token. If that has expired, the request waits for the next sign-in. */
export async function authorised<Result>(request: (token: string | null) => Promise<Result>): Promise<Result> {
  for (;;) {
    await renewal;
    const token = currentToken();
    try {
      return await request(token);
    } catch (error) {
      const state = session.get();
      if (!(error instanceof ApiError && error.code === "UNAUTHENTICATED" && "viewer" in state)) throw error;
      await renewal;
      if (currentToken() !== token) continue;
      session.set({ ...state, status: "expired" });
      await nextSignIn();
    }
  }
}

function nextSignIn(): Promise<void> {
  return new Promise((resolve) => {
    const stop = session.subscribe(() => {
      if (session.get().status !== "active") return;
      stop();
      resolve();
    });
  });
}

export async function signOut(): Promise<void> {
  await renewal;
  await send(currentToken(), Revoke).catch(() => null);
  if (!tabShelf.get("token")) browserShelf.remove("token");
  tabShelf.clear();
  location.replace(location.pathname);
}

/** For the pages behind the sign-in. */
export function useViewer(): Viewer & { can(permission: Permission): boolean } {
  const state = useStore(session);
  if (!("viewer" in state)) throw new Error("Nobody is signed in.");
  return { ...state.viewer, can: (permission) => state.viewer.permissions.includes(permission) };
}
