import { existsSync } from "node:fs";
import { UserError } from "../../domain/errors.js";
import { type Config, demoConfig, localUrl, readConfig } from "../../server/config.js";
import { readSecret } from "../../server/secret.js";
import { WEB_APP } from "../../server/web-app.js";
import { type ApiOptions, callApi, listAll } from "../support/api.js";
import { checkAddress, checkHttps } from "./address.js";
import { checkDiskSpace, inspectDatabase } from "./database.js";
import { fail, type Finding, ok, PATIENCE_MS, type Verdict, warn } from "./finding.js";
import { checkDevice, checkModels, type EncoderStatus } from "./models.js";
import { checkPlatforms, type KnownPlatform } from "./platforms.js";

/** What the running server says of itself, or else what its database shows. */
interface State {
  server: Verdict;
  database: Verdict;
  /** Null where they could not be read. */
  platforms: KnownPlatform[] | null;
  encoder?: EncoderStatus;
}

/** It downloads no model and runs no migration. */
export async function examine(options: ApiOptions): Promise<Finding[]> {
  let config: Config;
  try {
    config = options.demo ? demoConfig(readConfig(process.env)) : readConfig(process.env);
    readSecret(config);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ check: "settings", ...fail("A setting is wrong, so the server would not start.", error.message) }];
  }
  const local = localUrl(config.host, config.port);
  const { server, database, platforms, encoder } = await stateOf(config, local, options);
  const checks: [Finding["check"], Verdict | Verdict[] | Promise<Verdict | Verdict[]>][] = [
    ["server", [server, ...checkPages()]],
    ["address", checkAddress(config.url, local, encoder !== undefined)],
    ["https", checkHttps(config.url ?? local)],
    ["database", [database, ...checkDiskSpace(config)]],
    ["models", checkModels(config.inference, encoder)],
    ["device", checkDevice(config.inference, encoder)],
    ["platforms", checkPlatforms(platforms)],
  ];
  const findings = checks.map(async ([check, verdicts]) => [await verdicts].flat().map((each) => ({ check, ...each })));
  return (await Promise.all(findings)).flat();
}

async function stateOf(config: Config, local: string, options: ApiOptions): Promise<State> {
  const fromDatabase = async (server: Verdict): Promise<State> => ({ server, ...(await inspectDatabase(config)) });
  const reply = await fetch(`${local}/readyz`, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (!reply) {
    const remedy = "Start it with `itemwise serve`, or run this with its HOST and PORT.";
    return fromDatabase(warn(`Itemwise does not answer at ${local}.`, remedy));
  }
  const ready = (await reply.json().catch(() => null)) as { database?: boolean } | null;
  if (typeof ready?.database !== "boolean") {
    return fromDatabase(
      reply.status === 503
        ? warn(`The server at ${local} is starting or stopping.`, "Run this again in a minute.")
        : fail(`Another program answers at ${local}.`, "Stop it, or set PORT to a free port."),
    );
  }
  const running = ok(`Itemwise is running at ${local}.`);
  if (!ready.database) {
    const database = fail("The server does not reach its database.", "Its log has the cause.");
    const own = config.databaseUrl ? (await inspectDatabase(config)).database : database;
    return { server: running, database: own.status === "FAIL" ? own : database, platforms: null };
  }
  try {
    const { inference } = await callApi<{ inference: EncoderStatus }>(
      options,
      "{ inference { state device message } }",
    );
    return {
      server: running,
      database: ok("The server reaches its database, and the secret is right."),
      platforms: await listAll<KnownPlatform>(options, "platforms", "name enabled jwksUrl pendingDeploymentIds"),
      encoder: inference,
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return fromDatabase(fail(`The server at ${local} does not take this command for its admin's.`, error.message));
  }
}

function checkPages(): Verdict[] {
  return existsSync(WEB_APP) ? [] : [warn("The web pages are not built.", "Run `npm run build`.")];
}
