import { z } from "zod";
import { counted } from "../../domain/phrases.js";
import type { Platform } from "../../entities/index.js";
import { CLOCK_TOLERANCE_SECONDS } from "../../lms/launch-message.js";
import { causeOf, fail, ok, PATIENCE_MS, type Verdict, warn } from "./finding.js";

export type KnownPlatform = Pick<Platform, "name" | "enabled" | "jwksUrl" | "pendingDeploymentIds">;

const keySetSchema = z.object({ keys: z.array(z.unknown()) });
/** What a launch can be checked with. */
const keySchema = z.object({
  kty: z.literal("RSA"),
  kid: z.string(),
  // 2,048 bits in base64.
  n: z.string().min(342),
  alg: z.literal("RS256").optional(),
  use: z.literal("sig").optional(),
});

export async function checkPlatforms(platforms: KnownPlatform[] | null): Promise<Verdict[]> {
  if (platforms === null) return [warn("They could not be read.", "Mend the database first.")];
  const enabled = platforms.filter((platform) => platform.enabled);
  if (enabled.length === 0) {
    return [warn("No LMS is registered and enabled.", "`itemwise platform link` prints a link that registers one.")];
  }
  const waiting = enabled
    .filter(({ pendingDeploymentIds }) => pendingDeploymentIds.length > 0)
    .map(({ name, pendingDeploymentIds: ids }) =>
      warn(
        `${name} has launches refused from deployment ${ids.join(", ")}.`,
        "If it is yours, run `itemwise platform allow`.",
      ),
    );
  return [...(await Promise.all(enabled.map(checkKeys))), ...waiting];
}

async function checkKeys({ name, jwksUrl }: KnownPlatform): Promise<Verdict> {
  const correct = "Correct the key set's address on the Platforms page, or register the LMS again.";
  let reply: Response;
  try {
    // As in a launch, no redirect is followed.
    reply = await fetch(jwksUrl, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch (error) {
    const remedy = `Let this machine reach ${new URL(jwksUrl).host} and trust its certificate. Until then, every launch fails.`;
    return fail(`The keys of ${name} cannot be fetched from ${jwksUrl} (${causeOf(error)}).`, remedy);
  }
  const { data } = keySetSchema.safeParse(await reply.json().catch(() => null));
  if (reply.status !== 200 || !data)
    return fail(`${name} answers ${reply.status} with no keys at ${jwksUrl}.`, correct);
  const usable = data.keys.filter((key) => keySchema.safeParse(key).success);
  if (usable.length === 0) return fail(`${name} publishes no RS256 key of 2,048 bits at ${jwksUrl}.`, correct);

  // A cache may keep the date of the reply that it stored.
  const theirs = Date.parse(reply.headers.get("date") ?? "") + 1000 * Number(reply.headers.get("age"));
  const apart = Math.round(Math.abs(theirs - Date.now()) / 1000);
  return apart > CLOCK_TOLERANCE_SECONDS
    ? fail(`The clock of ${name} is ${apart} s from this machine's, so launches fail.`, "Set both clocks by NTP.")
    : ok(`${name} publishes ${counted(usable.length, "key")} for its launches.`);
}
