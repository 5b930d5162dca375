import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIP } from "node:net";
import { connect } from "node:tls";
import { counted } from "../../domain/phrases.js";
import { causeOf, fail, ok, PATIENCE_MS, type Verdict, warn } from "./finding.js";

const RENEW_DAYS = 14;
const SET_URL =
  "Put an HTTPS proxy in front, and set ITEMWISE_URL to its address, such as https://itemwise.example.edu.";

function hostOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, "");
}

function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1)$/.test(hostOf(url));
}

export async function checkAddress(url: string | null, local: string, running: boolean): Promise<Verdict> {
  if (url === null) return warn(`ITEMWISE_URL is not set, so links and launches lead to ${local}.`, SET_URL);
  try {
    await lookup(hostOf(url));
  } catch (error) {
    return fail(
      `The name ${hostOf(url)} is unknown (${causeOf(error)}).`,
      "Correct ITEMWISE_URL, or add the name to DNS.",
    );
  }
  if (!running) return warn(`${url} cannot be tried without the server.`, "Run this again while it is running.");

  // An LMS fetches the signing keys there, and no other installation has the same.
  const keysAt = (base: string): Promise<Response> =>
    fetch(`${base}/lti/jwks`, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
  const remedy = `Have the proxy at ${url} pass every request on to ${local}, with no sign-in or redirect of its own.`;
  try {
    const own = await (await keysAt(local)).text();
    const reply = await keysAt(url);
    if (reply.status !== 200) return fail(`${url}/lti/jwks answers ${reply.status}.`, remedy);
    return (await reply.text()) === own
      ? ok(`${url} leads to this server, and publishes its signing key.`)
      : fail(`${url} leads to another server than this one.`, remedy);
  } catch (error) {
    return fail(`${url} cannot be reached from here (${causeOf(error)}).`, remedy);
  }
}

export async function checkHttps(url: string): Promise<Verdict> {
  const { protocol, port, host } = new URL(url);
  if (protocol !== "https:") {
    return isLoopback(url)
      ? warn("Plain HTTP serves a trial on this machine, but an LMS needs HTTPS.", SET_URL)
      : fail(`${url} is plain HTTP: tokens travel unencrypted, and browsers refuse the launches.`, SET_URL);
  }
  const name = hostOf(url);
  const socket = connect({ host: name, port: Number(port) || 443, servername: isIP(name) ? undefined : name });
  try {
    await once(socket, "secureConnect", { signal: AbortSignal.timeout(PATIENCE_MS) });
    const days = Math.floor((Date.parse(socket.getPeerCertificate().valid_to) - Date.now()) / 86_400_000);
    const message = `The certificate of ${host} is trusted, and good for ${counted(days, "more day")}.`;
    return days < RENEW_DAYS ? warn(message, "Renew it.") : ok(message);
  } catch (error) {
    const cause = causeOf(error);
    return /CERT|UNABLE_TO/.test(cause)
      ? fail(
          `The certificate of ${host} is refused (${cause}).`,
          "Give the proxy a current certificate for this name, with its whole chain. For an authority of your own, set NODE_EXTRA_CA_CERTS.",
        )
      : fail(`${host} does not speak HTTPS (${cause}).`, "Start the HTTPS proxy, and open its port in the firewall.");
  } finally {
    socket.destroy();
  }
}
