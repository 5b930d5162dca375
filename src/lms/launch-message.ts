import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from "jose";
import { z } from "zod";
import { cached } from "../domain/collections.js";
import { UserError } from "../domain/errors.js";
import type { Registration } from "../domain/lms.js";
import { LMS_TIMEOUT_MS } from "./http.js";
import { type Protocol, SCOPES } from "./ltijs.js";
import { commaList, customSchema, idSchema, namesSchema, type Person, personOf, textSchema } from "./person.js";

/** A verified launch, in our own words. */
export interface Launch {
  deploymentId: string;
  school: { guid: string; name: string | null; origins: string[] };
  /** Null for a launch from outside any course. */
  course: { contextId: string; name: string; lmsId: string | null; history: string[]; rosterUrl: string | null } | null;
  person: Person;
  locale: string | null;
  link: { id: string; activityKey: string | null; lineItemUrl: string | null } | null;
  deepLinking: DeepLinkingSettings | null;
}

const CLAIM = "https://purl.imsglobal.org/spec/lti/claim";
export const CLOCK_TOLERANCE_SECONDS = 300;
export const webUrlSchema = z.url({ protocol: /^https?$/ });
const optionalUrl = webUrlSchema.nullable().catch(null);
const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).nullable().catch(null);

const deepLinkingSchema = z.object({
  deep_link_return_url: webUrlSchema,
  accept_types: z.array(z.string()),
  data: z.unknown().optional(),
});
export type DeepLinkingSettings = z.output<typeof deepLinkingSchema>;

/** The claims by the last part of their names. */
const claimsSchema = namesSchema.extend({
  sub: idSchema,
  locale: textSchema,
  message_type: z.string(),
  deployment_id: idSchema,
  roles: z.array(z.string()),
  custom: customSchema,
  context: optional({ id: idSchema, title: textSchema, label: textSchema, type: z.array(z.string()).catch([]) }),
  resource_link: optional({ id: idSchema }),
  tool_platform: optional({ guid: textSchema, name: textSchema }),
  lis: optional({ person_sourcedid: textSchema }),
  launch_presentation: optional({ locale: textSchema, return_url: optionalUrl }),
  endpoint: optional({ scope: z.array(z.string()), lineitem: optionalUrl }),
  namesroleservice: optional({ context_memberships_url: webUrlSchema }),
  deep_linking_settings: deepLinkingSchema.nullable().catch(null),
});

const keySets = new Map<string, JWTVerifyGetKey>();

/** Throws a `UserError` unless the platform signed this token just now, for us, in answer to this login. */
export async function verifyLaunch(
  registration: Registration,
  protocol: Protocol,
  idToken: string,
  nonce: string,
): Promise<Launch> {
  const claims = await verifySignature(registration, idToken);
  if (claims.nonce !== nonce) throw invalid("its nonce is not the one that this login was given");
  try {
    await protocol.checkClaims(claims);
  } catch (error) {
    const code = (error as Error).message;
    if (!/^[A-Z_]+$/.test(code)) throw error;
    if (code !== "NONCE_ALREADY_RECEIVED") throw invalid(code);
    throw new UserError("LAUNCH_REPLAYED", "This launch has been used already. Open Itemwise again from your course.");
  }
  return readLaunch(registration, claims);
}

async function verifySignature({ issuer, clientId, jwksUrl }: Registration, idToken: string): Promise<JWTPayload> {
  // Keys are kept for ten minutes, and fetched again as soon as a token names a new one.
  const keySet = cached(keySets, jwksUrl, () =>
    createRemoteJWKSet(new URL(jwksUrl), { timeoutDuration: LMS_TIMEOUT_MS, cooldownDuration: 1000 }),
  );
  const findKey: JWTVerifyGetKey = async (header, token) => {
    if (!header.kid) throw invalid("it names no key");
    try {
      return await keySet(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey) throw invalid("the LMS does not publish the key that it names");
      const advice = `If it goes on, ask the admin to check that the Itemwise server can reach ${jwksUrl}.`;
      throw new UserError("LMS_UNREACHABLE", `The LMS's keys could not be fetched. Try again in a minute. ${advice}`);
    }
  };
  try {
    const { payload } = await jwtVerify(idToken, findKey, {
      algorithms: ["RS256"],
      issuer,
      audience: clientId,
      requiredClaims: ["exp"],
      maxTokenAge: "1 hour",
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    return payload;
  } catch (error) {
    if (!(error instanceof errors.JOSEError)) throw error;
    if (!("claim" in error && ["exp", "iat", "nbf"].includes(String(error.claim)))) throw invalid(error.message);
    throw new UserError(
      "LAUNCH_EXPIRED",
      "This launch is out of date. Open Itemwise again from your course. If that fails too, ask the admin to compare " +
        "the clocks of the LMS and the Itemwise server: they may differ by five minutes at most.",
    );
  }
}

function readLaunch({ product }: Registration, payload: JWTPayload): Launch {
  const shortName = (name: string): string =>
    name.replace(/^https:\/\/purl\.imsglobal\.org\/spec\/[\w-]+\/claim\//, "");
  // The full names come last, so that they win over a claim that has only the short one.
  const entries = Object.entries(payload).sort(([a], [b]) => a.length - b.length);
  const result = claimsSchema.safeParse(Object.fromEntries(entries.map(([name, value]) => [shortName(name), value])));
  if (!result.success) throw invalid(`its claim ${result.error.issues[0].path[0].toString()} is malformed`);

  const claims = result.data;
  const { context, custom, endpoint, resource_link: link, launch_presentation: presentation } = claims;
  const isDeepLinking = payload[`${CLAIM}/message_type`] === "LtiDeepLinkingRequest";
  const deepLinking = isDeepLinking ? claims.deep_linking_settings : null;
  if (isDeepLinking && !deepLinking) throw invalid("it has no deep linking settings");
  if (!isDeepLinking && !link) throw invalid("its resource link is malformed");

  // These may frame us, so no custom parameter is among them: whoever edits a link can set those.
  const pages = [presentation?.return_url, deepLinking?.deep_link_return_url];
  const inCourse = context && !context.type.some((type) => /(^|[#/])Account$/.test(type));
  return {
    deploymentId: claims.deployment_id,
    school: {
      guid: claims.tool_platform?.guid ?? `deployment:${claims.deployment_id}`,
      name: claims.tool_platform?.name ?? null,
      origins: [...new Set(pages.flatMap((url) => (url ? new URL(url).origin : [])))],
    },
    course: inCourse
      ? {
          contextId: context.id,
          name: context.title ?? context.label ?? `Course ${context.id}`,
          lmsId: product === "MOODLE" ? context.id : (custom.canvas_course_id ?? null),
          history: commaList(custom.context_history),
          rosterUrl: claims.namesroleservice?.context_memberships_url ?? null,
        }
      : null,
    person: personOf(product, { ...claims, subject: claims.sub, sisId: claims.lis?.person_sourcedid ?? null }),
    locale: presentation?.locale ?? claims.locale,
    link:
      link && !isDeepLinking
        ? {
            id: link.id,
            activityKey: custom.activity ?? null,
            lineItemUrl: endpoint?.scope.includes(SCOPES.score) ? endpoint.lineitem : null,
          }
        : null,
    deepLinking,
  };
}

function invalid(cause: string): UserError {
  return new UserError(
    "INVALID_LAUNCH",
    `The LMS's message was refused (${cause}). Open Itemwise again from your course. If that fails too, ask the ` +
      "admin to compare the tool's settings in the LMS with those in Itemwise.",
  );
}
