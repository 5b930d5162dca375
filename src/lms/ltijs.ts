/**
 * The one file that knows ltijs. Its protocol classes are used, and its web server is not: that server's cookies,
 * sessions, CORS and registration route are what we would have to work around, and it would load MongoDB's driver.
 */
import { createRequire } from "node:module";
import type { Registration } from "../domain/lms.js";
import { LMS_TIMEOUT_MS, LmsError, replyDetail } from "./http.js";

/** What the protocol needs kept. */
export interface ProtocolStore {
  signingKey(): Promise<{ kid: string; pem: string }>;
  /** False if it was spent before. Of several calls at once, one succeeds. */
  spendNonce(nonce: string): Promise<boolean>;
  accessToken(key: string): Promise<object | null>;
  /** Null forgets it. */
  keepAccessToken(key: string, token: object | null, seconds: number): Promise<void>;
}

export interface LoginHints {
  login_hint: string;
  lti_message_hint?: string;
  lti_deployment_id?: string;
}

/** What LTI 1.3 has us say to one platform, and check of what it says. */
export interface Protocol {
  authenticationUrl(hints: LoginHints, redirectUri: string, state: string, nonce: string): Promise<string>;
  /** Checks the claims of a token whose signature is good, and spends its nonce. Throws with a code as its message. */
  checkClaims(claims: object): Promise<void>;
  deepLinkingResponse(request: { deploymentId: string; settings: object }, items: object[]): Promise<string>;
  membersPage(url: string): Promise<{ members?: unknown; next?: string }>;
  results(lineItemUrl: string, userId: string): Promise<unknown>;
  postScore(lineItemUrl: string, score: object): Promise<void>;
}

export const SCOPES = {
  lineItems: "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly",
  results: "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly",
  score: "https://purl.imsglobal.org/spec/lti-ags/scope/score",
  roster: "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
};

/** A token is dropped this long before it expires, so that none expires on its way. */
const TOKEN_MARGIN_SECONDS = 60;
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- its published types are of an older version
type Untyped = any;
let library: Record<string, Untyped> | undefined;

function ltijs(): Record<string, Untyped> {
  if (library) return library;
  const require = createRequire(import.meta.url);
  // Its modules share one HTTP client, which has no timeout and no option for one.
  const client = "ltijs/dist/Utils/Http.js";
  const http = require(client).extend({ timeout: LMS_TIMEOUT_MS, retry: 0, followRedirect: false });
  require.cache[require.resolve(client)]!.exports = http;
  return (library = {
    http,
    Auth: require("ltijs/dist/Utils/Auth.js"),
    Platform: require("ltijs/dist/Utils/Platform.js"),
    Request: require("ltijs/dist/Utils/Request.js"),
    DeepLinking: require("ltijs/dist/Provider/Services/DeepLinking.js"),
    Grade: require("ltijs/dist/Provider/Services/Grade.js"),
    NamesAndRoles: require("ltijs/dist/Provider/Services/NamesAndRoles.js"),
  });
}

export function protocolFor(registration: Registration, store: ProtocolStore): Protocol {
  const { http, Auth, Platform, Request, DeepLinking, Grade, NamesAndRoles } = ltijs();
  const { issuer, clientId, authorizationUrl, tokenUrl, tokenAudience } = registration;
  const tokenKey = (scopes: string): string => JSON.stringify([issuer, clientId, scopes]);
  const launch = (platformContext = {}): object => ({ iss: issuer, clientId, platformContext });

  const platformWith = (key: { kid: string; pem: string } | null): Untyped => {
    const database = databasePlugin(store, key?.pem, tokenKey);
    return new Platform("", issuer, clientId, authorizationUrl, tokenUrl, tokenAudience, key?.kid, "", null, database);
  };
  const signingPlatform = async (): Promise<Untyped> => platformWith(await store.signingKey());

  async function call<T>(scopes: string, request: (authorization: string) => Promise<T>): Promise<T> {
    const platform = await signingPlatform();
    const token = await platform.platformAccessToken(scopes).catch((error: unknown) => {
      const { status, detail } = asLmsError(error);
      // Whatever the status, it is the tool that was refused and not the request.
      const refused = status !== null && status < 500 && status !== 429;
      throw new LmsError(refused ? 401 : status, refused ? `no access token (${detail || status})` : detail, false);
    });
    try {
      return await request(`Bearer ${token.access_token}`);
    } catch (error) {
      const failure = asLmsError(error);
      if (failure.status === 401) await store.keepAccessToken(tokenKey(scopes), null, 0);
      throw failure;
    }
  }

  return {
    async authenticationUrl(hints, redirectUri, state, nonce) {
      const query = await Request.ltiAdvantageLogin(
        { ...hints, target_link_uri: redirectUri },
        platformWith(null),
        state,
      );
      const url = new URL(authorizationUrl);
      // Its own nonce comes from Math.random, and it keeps no record of it.
      for (const [name, value] of Object.entries<string>({ ...query, nonce })) url.searchParams.set(name, value);
      return url.href;
    },

    async checkClaims(claims) {
      await Auth.claimValidation(claims);
      await Auth.oidcValidation(
        claims,
        platformWith(null),
        { alg: "RS256" },
        databasePlugin(store, undefined, tokenKey),
      );
    },

    deepLinkingResponse: ({ deploymentId, settings }, items) =>
      new DeepLinking(signingPlatform).createDeepLinkingMessage(
        { ...launch({ deepLinkingSettings: settings }), deploymentId },
        items,
      ),

    membersPage: (url) =>
      call(SCOPES.roster, () =>
        new NamesAndRoles(signingPlatform).getMembers(launch({ namesRoles: {} }), { url, pages: 1 }),
      ),

    results: (lineItemUrl, userId) =>
      call(`${SCOPES.lineItems} ${SCOPES.results}`, async () => {
        return (await new Grade(signingPlatform).getScores(launch(), lineItemUrl, { userId })).scores;
      }),

    // Its `submitScore` stamps each try with the present, so that a retry would overwrite a newer mark.
    postScore: (lineItemUrl, score) =>
      call(SCOPES.score, async (authorization) => {
        const url = new URL(lineItemUrl);
        url.pathname = `${url.pathname.replace(/\/$/, "")}/scores`;
        const headers = { authorization, "content-type": "application/vnd.ims.lis.v1.score+json" };
        const { statusCode } = await http.post(url, { headers, json: score });
        if (statusCode >= 300) throw new LmsError(statusCode, "a redirect");
      }),
  };
}

/** ltijs's database interface, for the collections that its protocol classes use. */
function databasePlugin(store: ProtocolStore, pem: string | undefined, tokenKey: (scopes: string) => string): object {
  return {
    async Get(_key: unknown, collection: string, { scopes }: { scopes: string }) {
      if (collection === "privatekey") return [{ key: pem }];
      const token = collection === "accesstoken" && (await store.accessToken(tokenKey(scopes)));
      // A nonce is never found here: reading it and then writing it would let parallel launches through.
      return token ? [{ token, createdAt: Date.now() }] : false;
    },
    async Insert(_key: unknown, _collection: "nonce", { nonce }: { nonce: string }) {
      if (!(await store.spendNonce(nonce))) throw new Error("NONCE_ALREADY_RECEIVED");
    },
    Replace: (_key: unknown, _collection: "accesstoken", { scopes }: { scopes: string }, { token }: Untyped) =>
      store.keepAccessToken(tokenKey(scopes), token, (Number(token.expires_in) || 0) - TOKEN_MARGIN_SECONDS),
  };
}

function asLmsError(error: Untyped): LmsError {
  if (error instanceof LmsError) return error;
  const { response, code, name } = error;
  if (name === "HTTPError") {
    return new LmsError(response.statusCode, replyDetail(String(response.body)) || (response.statusMessage ?? ""));
  }
  if (name === "ParseError" || error instanceof SyntaxError) return new LmsError(502, "a reply that is not JSON");
  if (["RequestError", "TimeoutError", "ReadError"].includes(name)) {
    return new LmsError(null, code ?? name, !NEVER_SENT.includes(code));
  }
  throw error;
}
