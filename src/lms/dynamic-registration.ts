import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { UserError } from "../domain/errors.js";
import type { LmsProduct, Registration } from "../domain/lms.js";
import { canvasEnvironment, isInstructureHost } from "./canvas-hosts.js";
import { LmsError, requestJson } from "./http.js";
import { webUrlSchema } from "./launch-message.js";
import { idSchema, textSchema } from "./person.js";
import { registrationRequest, TOOL_CONFIGURATION } from "./tool-configuration.js";

const PLATFORM_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-platform-configuration";
const ACCOUNT_NAME = "https://canvas.instructure.com/lti/account_name";
const PRODUCTS: Partial<Record<string, LmsProduct>> = { moodle: "MOODLE", canvas: "CANVAS" };

const configurationSchema = z.object({
  issuer: webUrlSchema,
  authorization_endpoint: webUrlSchema,
  token_endpoint: webUrlSchema,
  jwks_uri: webUrlSchema,
  registration_endpoint: webUrlSchema,
  authorization_server: textSchema,
  [PLATFORM_CONFIGURATION]: z.object({ product_family_code: textSchema, [ACCOUNT_NAME]: textSchema }).optional(),
});
type Configuration = z.output<typeof configurationSchema>;

const replySchema = z.object({
  client_id: idSchema,
  deployment_id: idSchema.nullish(),
  [TOOL_CONFIGURATION]: z.object({ deployment_id: idSchema.nullish() }).optional(),
});

export interface RegistrationRequest {
  configurationUrl: string;
  token: string | null;
  personalData: boolean;
  /** The one origin that the admin allowed; null for any on the public internet. */
  lmsOrigin: string | null;
}

/** Registers the tool at `toolUrl` with the LMS that sent the request. */
export async function registerWithLms(
  toolUrl: string,
  { configurationUrl, token, personalData, lmsOrigin }: RegistrationRequest,
): Promise<Registration & { name: string; deploymentIds: string[] }> {
  // Plain HTTP is for trials, in which the tool has none better.
  const protocol = toolUrl.startsWith("https:") ? /^https$/ : /^https?$/;
  if (!z.url({ protocol }).safeParse(configurationUrl).success) {
    throw failure("The LMS's configuration must be at an https address. Serve the LMS over HTTPS.");
  }
  if (lmsOrigin !== null) requireOrigin(new URL(configurationUrl), lmsOrigin);
  else if (toolUrl.startsWith("https:")) await requirePublic(new URL(configurationUrl));
  const configuration = await ask(configurationSchema, "give its configuration", configurationUrl, token);
  checkIssuer(configuration, configurationUrl);

  const about = configuration[PLATFORM_CONFIGURATION];
  const product = PRODUCTS[about?.product_family_code?.toLowerCase() ?? ""] ?? "OTHER";
  const request = registrationRequest(toolUrl, product, personalData);
  const reply = await ask(replySchema, "register the tool", configuration.registration_endpoint, token, request);
  const deploymentId = reply[TOOL_CONFIGURATION]?.deployment_id ?? reply.deployment_id;
  return {
    name: about?.[ACCOUNT_NAME] ?? new URL(configurationUrl).host,
    product,
    issuer: configuration.issuer,
    clientId: reply.client_id,
    authorizationUrl: configuration.authorization_endpoint,
    tokenUrl: configuration.token_endpoint,
    tokenAudience: configuration.authorization_server,
    jwksUrl: configuration.jwks_uri,
    deploymentIds: deploymentId ? [deploymentId] : [],
  };
}

function requireOrigin({ origin }: URL, allowed: string): void {
  if (origin !== allowed) throw failure(`This link is for the LMS at ${allowed}, and the request names ${origin}.`);
}

/** A link's holder must not reach the server's own network. A name that later points there fails on its certificate. */
async function requirePublic({ hostname, origin }: URL): Promise<void> {
  const found = await lookup(hostname.replace(/^\[|\]$/g, ""), { all: true }).catch(() => []);
  if (found.length > 0 && found.every(({ address }) => ipaddr.process(address).range() === "unicast")) return;
  throw new UserError(
    "REGISTRATION_FAILED",
    `${origin} has no public address. For an LMS inside your network, make a link for it alone: run ` +
      `\`itemwise platform link --url ${origin}\`, or give its address on the Platforms page.`,
  );
}

/** An LMS must not register under another's name, nor have us request anything of a host of its choosing. */
function checkIssuer(configuration: Configuration, configurationUrl: string): void {
  const { origin } = new URL(configurationUrl);
  // Canvas's issuer is the same for every school, whatever the school's host.
  const canvas = canvasEnvironment(configuration.issuer) !== null;
  const own = (url: string): boolean => new URL(url).origin === origin || (canvas && isInstructureHost(url));
  const { issuer, registration_endpoint, token_endpoint, jwks_uri } = configuration;
  const foreign = [issuer, registration_endpoint, token_endpoint, jwks_uri].find((url) => !own(url));
  if (foreign) {
    throw failure(
      `The LMS at ${origin} gives its address as ${foreign}. Correct the LMS's own address, or register it by hand.`,
    );
  }
}

async function ask<T>(schema: z.ZodType<T>, task: string, ...request: Parameters<typeof requestJson>): Promise<T> {
  try {
    const reply = schema.safeParse(await requestJson(...request));
    if (reply.success) return reply.data;
    throw failure(`The LMS did not ${task}: its reply lacks a valid ${reply.error.issues[0].path.join(".")}.`);
  } catch (error) {
    if (!(error instanceof LmsError)) throw error;
    const remedy =
      error.status === null
        ? `Check that the Itemwise server can reach ${new URL(request[0]).origin}.`
        : "Check that ITEMWISE_URL is the public https address of Itemwise.";
    throw failure(`The LMS did not ${task}. ${error.message} ${remedy}`);
  }
}

function failure(cause: string): UserError {
  return new UserError("REGISTRATION_FAILED", `${cause} Then start again in the LMS; the link still works.`);
}
