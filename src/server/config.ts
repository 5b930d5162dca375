import { homedir } from "node:os";
import { join, resolve } from "node:path";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { type InferenceSettings, inferenceSettings } from "../ml/runtime/settings.js";
import type { RateLimits } from "./rate-limit.js";

export interface Config {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The public address, with no slash at its end; null where it is the address that the server listens on. */
  url: string | null;
  dataDir: string;
  databaseUrl: string | null;
  secret: string | null;
  /** Other origins whose pages may call the API. */
  allowedOrigins: string[];
  /** Whose word is taken for the client's address. */
  trustedProxies: string[];
  rateLimits: RateLimits;
  /** Null switches the metrics off. */
  metricsToken: string | null;
  logLevel: string;
  inference: InferenceSettings;
}

export type Environment = Record<string, string | undefined>;

const PORT = "a port number, such as 4000";
const RATE = "a number of requests a minute, from 20 to 100000000";
const rate = z.coerce.number(RATE).int(RATE).min(20, RATE).max(1e8, RATE);
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const environmentSchema = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: z.coerce.number(PORT).int(PORT).min(0, PORT).max(65_535, PORT).default(4000),
  ITEMWISE_URL: z
    .url({ protocol: /^https?$/, error: "the public address, such as https://itemwise.example.edu" })
    .regex(/^[^?#@]*$/, "an address with no query, fragment or password")
    .optional(),
  ITEMWISE_DATA_DIR: z.string().default(join(homedir(), ".itemwise")),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "an address that starts with postgres://")
    .optional(),
  ITEMWISE_SECRET: z.string().min(32, "at least 32 random characters, as from `openssl rand -hex 32`").optional(),
  ITEMWISE_ALLOWED_ORIGINS: list
    .refine(
      (origins) => origins.every((origin) => /^https?:\/\/[^/?#@*]+\/?$/i.test(origin) && URL.canParse(origin)),
      "origins with commas between them, such as https://app.example.edu,http://localhost:5173",
    )
    .default([]),
  ITEMWISE_TRUSTED_PROXIES: list
    .refine(
      (proxies) =>
        proxies.every((proxy) => ipaddr.isValid(proxy) || (ipaddr.isValidCIDR(proxy) && !/\/0+$/.test(proxy))),
      "the proxies' addresses or networks with commas between them, such as 10.0.0.5,172.16.0.0/12",
    )
    .default(["127.0.0.0/8", "::1"]),
  ITEMWISE_RATE_LIMIT: rate.default(60_000),
  ITEMWISE_RATE_LIMIT_STUDENT: rate.default(1200),
  ITEMWISE_RATE_LIMIT_ADDRESS: rate.default(30_000),
  ITEMWISE_METRICS_TOKEN: z
    .string()
    .regex(/^\S{16,}$/, "at least 16 random characters, with no spaces")
    .optional(),
  ITEMWISE_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "debug, info, warn, error or silent")
    .default("info"),
});

export function readConfig(environment: Environment): Config {
  const result = environmentSchema.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value)),
  );
  if (!result.success) {
    const [{ path, message }] = result.error.issues;
    throw new UserError("INVALID_SETTING", `Set ${path.join()} to ${message}.`);
  }
  const { HOST, PORT, ITEMWISE_URL, ITEMWISE_DATA_DIR, DATABASE_URL, ITEMWISE_SECRET, ITEMWISE_LOG_LEVEL } =
    result.data;
  return {
    host: HOST,
    port: PORT,
    url: ITEMWISE_URL ? new URL(ITEMWISE_URL).href.replace(/\/+$/, "") : null,
    dataDir: resolve(ITEMWISE_DATA_DIR),
    databaseUrl: DATABASE_URL ?? null,
    secret: ITEMWISE_SECRET ?? null,
    allowedOrigins: result.data.ITEMWISE_ALLOWED_ORIGINS.map((origin) => new URL(origin).origin),
    trustedProxies: result.data.ITEMWISE_TRUSTED_PROXIES,
    rateLimits: {
      token: result.data.ITEMWISE_RATE_LIMIT,
      student: result.data.ITEMWISE_RATE_LIMIT_STUDENT,
      address: result.data.ITEMWISE_RATE_LIMIT_ADDRESS,
    },
    metricsToken: result.data.ITEMWISE_METRICS_TOKEN ?? null,
    logLevel: ITEMWISE_LOG_LEVEL,
    inference: inferenceSettings(environment),
  };
}

/** The demo never touches a real installation: it has a folder and a secret of its own, and no database server. */
export function demoConfig(config: Config): Config {
  return { ...config, dataDir: join(config.dataDir, "demo"), databaseUrl: null, secret: null };
}

/** Where this machine reaches a server that listens on `host`. */
export function localUrl(host: string, port: number): string {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}
