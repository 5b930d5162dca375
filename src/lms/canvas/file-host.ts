import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import { UserError } from "../../domain/errors.js";
import { LmsError } from "../http.js";
import { type CanvasClient, ElsewhereError, MAX_REDIRECTS, redirectOf, type Reply, send } from "./client.js";

/** The host that keeps Canvas's files may not be asked, or did not give one. Canvas itself may be well. */
export class FileHostError extends UserError {
  constructor({ host }: URL, why: string) {
    super("LMS_FILE_HOST", `Canvas keeps the file at ${host || "an address with no host"}, which ${why}.`);
  }
}

/** Where a school may run its own Canvas. Link-local addresses, which clouds use for their secrets, are not among them. */
const NETWORKS: Record<string, string | undefined> = {
  unicast: "public",
  loopback: "loopback",
  private: "private",
  uniqueLocal: "private",
  carrierGradeNat: "private",
};

/** A hosted Canvas sends a download on to its files domain, and that to a store, by addresses that are signed. */
export async function download(canvas: CanvasClient, address: string): Promise<Buffer> {
  try {
    return await canvas.bytes(address);
  } catch (error) {
    if (!(error instanceof ElsewhereError)) throw error;
    return downloadElsewhere(error.url, new URL(canvas.origin));
  }
}

/** It has no token to send, even if it is led back to Canvas. */
export async function downloadElsewhere(start: URL, canvas: URL): Promise<Buffer> {
  let url = start;
  try {
    const canvasAddresses = (await resolve(canvas)).map(({ address }) => address);
    for (let redirects = 0; ; redirects++) {
      if (!["https:", canvas.protocol].includes(url.protocol)) throw new FileHostError(url, "does not use HTTPS");
      if (url.username || url.password) throw new FileHostError(url, "was named with a password");
      const addresses = await resolve(url);
      if (!addresses.every(({ address }) => mayRequest(url.protocol, address, canvasAddresses)))
        throw new FileHostError(url, "is neither a public HTTPS host nor on the same kind of network as Canvas");
      const reply = await getFrom(url, addresses);
      if (reply.status === 200 && reply.bytes.length > 0) return reply.bytes;
      const location = redirectOf(reply);
      if (!location || !URL.canParse(location, url.href) || redirects === MAX_REDIRECTS)
        throw new FileHostError(url, `answered ${reply.status} with no file`);
      url = new URL(location, url);
    }
  } catch (error) {
    throw error instanceof LmsError ? new FileHostError(url, `did not give it (${error.detail})`) : error;
  }
}

/** Whoever runs a Canvas must not reach, through Itemwise, a kind of network that their Canvas is not on. */
export function mayRequest(protocol: string, address: string, canvasAddresses: string[]): boolean {
  const networkOf = (ip: string): string | undefined => NETWORKS[ipaddr.process(ip).range()];
  const network = networkOf(address);
  if (!network || (protocol !== "https:" && network !== "loopback")) return false;
  return network === "public" || canvasAddresses.every((ip) => networkOf(ip) === network);
}

async function resolve({ hostname }: URL): Promise<LookupAddress[]> {
  try {
    return await lookup(hostname.replace(/^\[|\]$/g, ""), { all: true });
  } catch (error) {
    throw new LmsError(null, (error as NodeJS.ErrnoException).code ?? "no such host");
  }
}

/** From the addresses that were checked, since a second look-up could give others. */
async function getFrom(url: URL, addresses: LookupAddress[]): Promise<Reply> {
  const { Agent } = await import("undici");
  const dispatcher = new Agent({
    connect: { autoSelectFamily: true, lookup: (_name, _options, done) => done(null, addresses) },
  });
  try {
    return await send(url, { headers: { "user-agent": "Itemwise" }, dispatcher: dispatcher as never });
  } finally {
    await dispatcher.destroy();
  }
}
