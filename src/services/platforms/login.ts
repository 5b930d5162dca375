import { randomBytes } from "node:crypto";
import { UserError } from "../../domain/errors.js";
import { inSeconds } from "../../domain/time.js";
import { Platform } from "../../entities/index.js";
import { CANVAS_ISSUER, canvasEnvironment, hostedCanvasEndpoints, isInstructureHost } from "../../lms/canvas-hosts.js";
import type { LoginHints } from "../../lms/ltijs.js";
import type { App } from "../context.js";
import { LOGIN_SECONDS, protocolOf } from "./protocol.js";

/** A login under way. It travels signed, as the `state`, so that a stranger's request stores nothing. */
export interface Login {
  platform: Platform;
  nonce: string;
  /** Only the browser that began the login is told this, and it must show it with the launch. */
  proof: string;
  /** A page of the app that the login asked for. Anyone could have, so it grants nothing. */
  route?: string;
}

export async function startLogin(
  app: App,
  request: LoginHints & { iss: string; client_id?: string },
  route: string | undefined,
): Promise<Login & { authenticationUrl: string }> {
  const { iss, client_id, login_hint, lti_message_hint, lti_deployment_id } = request;
  const platform = requireEnabled(await findPlatform(app, iss, client_id));
  const nonce = randomBytes(16).toString("hex");
  const state = await app.keys.sign("lti state", { platformId: platform.id, nonce, route }, inSeconds(LOGIN_SECONDS));
  const hints = { login_hint, lti_message_hint, lti_deployment_id };
  // The request's own target_link_uri is anyone's to choose, so the launch always comes to our one address.
  const authenticationUrl = await protocolOf(app, platform).authenticationUrl(
    hints,
    `${app.url}/lti/launch`,
    state,
    nonce,
  );
  return { platform, nonce, proof: proofOf(app, nonce), authenticationUrl };
}

export async function resumeLogin(app: App, state: string): Promise<Login> {
  const login = await app.keys.verify<{ platformId: number; nonce: string; route?: string }>("lti state", state);
  const platform = login && (await app.db.manager.findOneBy(Platform, { id: login.platformId }));
  if (!platform) {
    throw new UserError(
      "LOGIN_EXPIRED",
      "This launch took too long, or did not begin here. Open Itemwise again from your course.",
    );
  }
  return {
    platform: requireEnabled(platform),
    nonce: login.nonce,
    proof: proofOf(app, login.nonce),
    route: login.route,
  };
}

function proofOf(app: App, nonce: string): string {
  return app.keys.hash("lti proof", nonce);
}

export function requireEnabled(platform: Platform): Platform {
  if (platform.enabled) return platform;
  throw new UserError("PLATFORM_DISABLED", "Itemwise is switched off for this LMS. Ask its admin to enable it again.");
}

async function findPlatform(app: App, issuer: string, clientId: string | undefined): Promise<Platform> {
  const found = await app.db.manager.findBy(Platform, { issuer, ...(clientId && { clientId }) });
  if (found.length > 1) {
    const message =
      "Several registrations have this issuer, and the LMS did not say which it means. It must send its client_id.";
    throw new UserError("AMBIGUOUS_PLATFORM", message);
  }
  const platform = found[0] ?? (clientId && (await copyOfProduction(app, issuer, clientId)));
  if (platform) return platform;
  throw new UserError(
    "UNREGISTERED_PLATFORM",
    `Itemwise does not know this LMS. Ask the admin to register it (issuer ${issuer}, client id ${clientId ?? "not sent"}).`,
  );
}

/** Canvas's beta and test sites are copies of production under other issuers. Their data is kept apart from its. */
async function copyOfProduction(app: App, issuer: string, clientId: string): Promise<Platform | null> {
  const environment = canvasEnvironment(issuer);
  const production = environment && (await app.db.manager.findOneBy(Platform, { issuer: CANVAS_ISSUER, clientId }));
  if (!production || !isInstructureHost(production.jwksUrl)) return null;
  const { id: productionId, name, product, enabled, deploymentIds } = production;
  const copy = { productionId, name: `${name} (${environment})`, product, issuer, clientId, enabled, deploymentIds };
  await app.db.manager
    .createQueryBuilder()
    .insert()
    .into(Platform)
    .values({ ...copy, ...hostedCanvasEndpoints(issuer) })
    .orIgnore()
    .execute();
  return app.db.manager.findOneBy(Platform, { issuer, clientId });
}
