/* eslint-disable @typescript-eslint/no-explicit-any -- messages have whatever shape the tool gave them */
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import express, { type Request, type Response } from "express";
import { createLocalJWKSet, type JWTHeaderParameters, jwtVerify, SignJWT } from "jose";
import { hiddenFields, markup } from "../../../src/lti/page.js";
import { type Claims, DEEP_LINKING, launchClaims, type Link, LTI, type Product, type Visit } from "./claims.js";
import { LmsServices } from "./services.js";

const TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration";
const REGISTRATION_TOKEN = "registration-token";

export function newKey() {
  return { kid: randomUUID(), ...generateKeyPairSync("rsa", { modulusLength: 2048 }) };
}

const USUAL_KEY = newKey();

/** A platform on loopback that signs real tokens and checks the tool's, as Moodle or as Canvas does. */
export class TestLms {
  url = "";
  issuer = "";
  clientId: string = randomUUID();
  key = USUAL_KEY;
  /** What the tool said of itself when it registered. */
  tool: any;
  /** Replaces parts of the OpenID configuration. */
  configuration: object = {};
  refusal: { status: number; body: object } | null = null;
  /** Where Canvas's postMessage storage is; `silent` offers it and never answers. */
  storage: "post_message_forwarding" | "_parent" | "silent" | null = null;
  readonly requests: string[] = [];
  readonly accessTokens = new Map<string, string>();
  readonly services: LmsServices;
  private readonly visits = new Map<string, Visit>();
  private server!: Server;

  private constructor(readonly product: Product) {
    this.services = new LmsServices(product, () => this.tool[TOOL].custom_parameters);
  }

  static async start(product: Product) {
    const lms = new TestLms(product);
    lms.server = lms.routes().listen(0, "127.0.0.1");
    await once(lms.server, "listening");
    lms.url = `http://127.0.0.1:${(lms.server.address() as AddressInfo).port}`;
    // The issuer is only a name: nothing is ever requested of it.
    lms.issuer = product === "MOODLE" ? lms.url : "https://canvas.instructure.com";
    return lms;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  /** After `stop`, at the same address. */
  async resume() {
    await once(this.server.listen(Number(new URL(this.url).port), "127.0.0.1"), "listening");
  }

  get endpoints() {
    return { authorizationUrl: `${this.url}/auth`, tokenUrl: `${this.url}/token`, jwksUrl: `${this.url}/jwks` };
  }

  /** Where the LMS sends its admin, who has pasted this link. */
  registrationUrl(link: string) {
    return `${link}?${new URLSearchParams({ openid_configuration: `${this.url}/configuration`, registration_token: REGISTRATION_TOKEN })}`;
  }

  /** Takes a developer key's JSON in place of Dynamic Registration. */
  configure(key: any) {
    this.tool = {
      initiate_login_uri: key.oidc_initiation_url,
      redirect_uris: [key.target_link_uri],
      jwks_uri: key.public_jwk_url,
      scope: key.scopes.join(" "),
      [TOOL]: { custom_parameters: key.custom_fields },
    };
  }

  loginRequest(visit: Visit): Record<string, string> {
    const hint = randomUUID();
    this.visits.set(hint, visit);
    return {
      iss: this.issuer,
      client_id: this.clientId,
      login_hint: visit.user.id,
      lti_message_hint: hint,
      target_link_uri: visit.target ?? this.tool.redirect_uris[0],
      ...this.storageField,
    };
  }

  /** A course page that launches the tool in a frame. */
  pageUrl(visit: Visit) {
    return `${this.url}/page?${new URLSearchParams(this.loginRequest(visit))}`;
  }

  /** Checks an authentication request. Like Moodle, it answers each only once. */
  authorize(query: Record<string, string>) {
    const visit = this.visits.get(query.lti_message_hint);
    this.visits.delete(query.lti_message_hint);
    const fixed = { scope: "openid", response_type: "id_token", response_mode: "form_post", prompt: "none" };
    const expected = {
      ...fixed,
      client_id: this.clientId,
      login_hint: visit?.user.id,
      redirect_uri: this.tool.redirect_uris[0],
    };
    if (!visit || !query.nonce || Object.entries(expected).some(([name, value]) => query[name] !== value)) {
      throw new Error(`Invalid authentication request: ${JSON.stringify(query)}`);
    }
    const sender = { ...this, launchUrl: query.redirect_uri, custom: this.tool[TOOL].custom_parameters };
    return launchClaims(sender, visit, query.nonce);
  }

  sign(
    claims: Claims,
    header: Partial<JWTHeaderParameters> = {},
    key: Parameters<SignJWT["sign"]>[0] = this.key.privateKey,
  ) {
    return new SignJWT(claims).setProtectedHeader({ alg: "RS256", typ: "JWT", kid: this.key.kid, ...header }).sign(key);
  }

  /** Checks a Deep Linking response, and adds its link to the course. */
  async acceptDeepLink(jwt: string): Promise<(Link & { item: any }) | null> {
    const claims = await this.verify(jwt, this.issuer);
    const echoed = this.product === "MOODLE" || claims[`${DEEP_LINKING}/data`] === "opaque";
    if (claims[`${LTI}/message_type`] !== "LtiDeepLinkingResponse" || !claims[`${LTI}/deployment_id`] || !echoed) {
      throw new Error("Invalid Deep Linking response");
    }
    const [item] = claims[`${DEEP_LINKING}/content_items`] as any[];
    return item ? { ...this.addLink(item.custom, item.lineItem.scoreMaximum), item } : null;
  }

  addLink(custom: Link["custom"], maximum: number | null): Link {
    const link = { id: String(this.services.links.size + 1), custom, maximum };
    this.services.links.set(link.id, link);
    return link;
  }

  private get storageField() {
    return this.storage && { lti_storage_target: this.storage === "silent" ? "_parent" : this.storage };
  }

  private async verify(jwt: string, audience: string) {
    const keys = createLocalJWKSet((await (await fetch(this.tool.jwks_uri)).json()) as any);
    return (await jwtVerify(jwt, keys, { issuer: this.clientId, audience })).payload;
  }

  private get audience() {
    return (this.product === "CANVAS" && this.tool.client_name && "canvas.test.invalid") || `${this.url}/token`;
  }

  private routes() {
    const app = express().use(express.urlencoded(), express.json());
    app.use((request, _response, next) => (this.requests.push(request.path), next()));
    const bearer = (request: Request) => request.headers.authorization?.replace("Bearer ", "");

    app.get("/configuration", (request, response) => {
      if (this.product === "CANVAS" && bearer(request) !== REGISTRATION_TOKEN) return void response.status(401).end();
      response.json({
        issuer: this.issuer,
        authorization_endpoint: `${this.url}/auth`,
        token_endpoint: `${this.url}/token`,
        jwks_uri: `${this.url}/jwks`,
        registration_endpoint: `${this.url}/register`,
        ...(this.product === "CANVAS" && { authorization_server: "canvas.test.invalid" }),
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {
          product_family_code: this.product.toLowerCase(),
        },
        ...this.configuration,
      });
    });
    app.post("/register", (request, response) => {
      if (bearer(request) !== REGISTRATION_TOKEN) return void response.status(401).end();
      if (this.refusal) return void response.status(this.refusal.status).json(this.refusal.body);
      this.tool = request.body;
      const deployment = this.product === "MOODLE" && { deployment_id: "1" };
      response.json({ ...this.tool, client_id: this.clientId, [TOOL]: { ...this.tool[TOOL], ...deployment } });
    });
    app.get("/jwks", (_request, response) => {
      response.json({
        keys: [{ ...this.key.publicKey.export({ format: "jwk" }), kid: this.key.kid, alg: "RS256", use: "sig" }],
      });
    });
    app.post("/token", async ({ body }, response) => {
      const granted = body.scope.split(" ").every((scope: string) => this.tool.scope.split(" ").includes(scope));
      const signed = await this.verify(body.client_assertion, this.audience).catch(() => null);
      if (!granted || !signed)
        return void response.status(400).json({ error: granted ? "invalid_client" : "invalid_scope" });
      const token = randomUUID();
      this.accessTokens.set(token, body.scope);
      response.json({ access_token: token, token_type: "Bearer", expires_in: 3600, scope: body.scope });
    });
    app.use(
      this.services.routes(
        (request, scope) => this.accessTokens.get(bearer(request) ?? "")?.includes(`/scope/${scope}`) ?? false,
      ),
    );

    app.get("/page", (request, response) => {
      const frame = `/begin${new URL(request.originalUrl, this.url).search}`;
      const forwarder = markup`<iframe name="post_message_forwarding" src="/storage" title="Storage" hidden></iframe>`;
      const tool = markup`<iframe name="tool" src="${frame}" title="Tool" style="width: 100%; height: 95vh; border: 0"></iframe>`;
      response.send(
        `<!doctype html><title>Course</title>${this.storage === "_parent" ? STORAGE : forwarder.text}${tool.text}`,
      );
    });
    app.get("/favicon.ico", (_request, response) => void response.status(204).end());
    app.get("/storage", (_request, response) => void response.send(STORAGE));
    app.get("/begin", (request, response) => post(response, this.tool.initiate_login_uri, request.query as any));
    app.get("/auth", async ({ query }: Request<object, unknown, unknown, any>, response) => {
      const id_token = await this.sign(this.authorize(query));
      post(response, query.redirect_uri, { id_token, state: query.state, ...this.storageField });
    });
    app.post("/return", async ({ body }, response) => {
      const link = await this.acceptDeepLink(body.JWT);
      response.send(markup`<p>${link ? `Added ${link.item.title}` : "Nothing added"}</p>`.text);
    });
    return app;
  }
}

function post(response: Response, url: string, fields: Record<string, string>) {
  response.send(
    markup`<form method="post" action="${url}">${hiddenFields(fields)}</form><script>document.forms[0].submit()</script>`
      .text,
  );
}

const STORAGE = `<script>
  const stored = new Map();
  addEventListener("message", ({ origin, source, data: { subject, message_id, key, value } }) => {
    if (subject === "lti.put_data") stored.set(origin + key, value);
    else if (subject !== "lti.get_data") return;
    source.postMessage({ subject: subject + ".response", message_id, key, value: stored.get(origin + key) ?? null }, origin);
  });
</script>`;
