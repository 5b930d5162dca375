import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { HubModel } from "../../../src/ml/runtime/hub.js";

const WEIGHTS = randomBytes(300_000);
const CONFIG = Buffer.from("{}\n");
const LISTING = [
  // As `git hash-object` gives it.
  { path: "config.json", size: 3, oid: "0967ef424bce6791893e9a57bb952f80fd536e93" },
  { path: "model.safetensors", size: WEIGHTS.length, oid: "", lfs: { oid: hash("sha256", WEIGHTS) } },
  { path: "../escape", size: 3, oid: "" },
];

/** A hub with one model. It sends `budget` more bytes of the weights, then breaks every connection. */
async function setUp() {
  const hub = { commit: "a".repeat(40), weights: WEIGHTS, budget: Infinity, sent: 0, urls: [] as string[] };
  const server = createServer((request, response) => {
    const url = request.url!;
    hub.urls.push(url);
    if (!url.includes("/school/model/")) return void response.writeHead(404).end();
    if (url.startsWith("/api/")) return void response.end(JSON.stringify(LISTING));
    if (url.endsWith("config.json")) return void response.writeHead(200, { "x-repo-commit": hub.commit }).end(CONFIG);
    const from = Number(/\d+/.exec(request.headers.range ?? "0")![0]);
    const rest = hub.weights.subarray(from);
    const part = rest.subarray(0, Math.min(hub.budget, rest.length));
    hub.budget -= part.length;
    hub.sent += part.length;
    response.writeHead(from > 0 ? 206 : 200, { "content-length": rest.length }).flushHeaders();
    if (part.length === rest.length) response.end(part);
    else response.write(part, () => setTimeout(() => response.destroy(), 200));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const cacheDir = mkdtempSync(join(tmpdir(), "itemwise-hub-"));
  const stop = (): void => server.close().closeAllConnections();
  onTestFinished(() => {
    stop();
    rmSync(cacheDir, { recursive: true });
  });

  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const fractions: (number | null)[] = [];
  const fetch = async (name = "school/model"): Promise<string> => {
    const model = new HubModel(name, cacheDir, { endpoint, offline: false, token: null }, (_, part) =>
      fractions.push(part),
    );
    return model.fetch(
      await model.pin(),
      LISTING.map(({ path }) => path),
    );
  };
  const weightsPath = join(cacheDir, "models/school--model", hub.commit, "model.safetensors");
  return { hub, fetch, fractions, weightsPath, stop };
}

describe("HubModel", () => {
  it("downloads once, with progress, and stays on that commit", async () => {
    const { hub, fetch, fractions, weightsPath } = await setUp();
    const [folder] = await Promise.all([fetch(), fetch()]);
    expect(readFileSync(weightsPath).equals(WEIGHTS)).toBe(true);
    expect(hub.sent).toBe(WEIGHTS.length);
    expect(fractions.at(-1)).toBe(1);
    expect(hub.urls.join()).not.toContain("escape");

    Object.assign(hub, { commit: "b".repeat(40), urls: [] });
    expect(await fetch()).toBe(folder);
    expect(hub.urls).toEqual([]);
  });

  it("takes up an interrupted download where it stopped", async () => {
    const { hub, fetch, weightsPath } = await setUp();
    hub.budget = 100_000;
    await expect(fetch()).rejects.toThrow(/broke off/);
    expect(existsSync(weightsPath)).toBe(false);
    hub.budget = Infinity;
    await fetch();
    expect(readFileSync(weightsPath).equals(WEIGHTS)).toBe(true);
    expect(hub.sent).toBe(WEIGHTS.length);
  });

  it("discards a file with the wrong checksum, and gets it right the next time", async () => {
    const { hub, fetch, weightsPath } = await setUp();
    hub.weights = randomBytes(WEIGHTS.length);
    await expect(fetch()).rejects.toThrow(/model.safetensors of school\/model arrived with the wrong checksum/);
    expect(existsSync(weightsPath)).toBe(false);
    hub.weights = WEIGHTS;
    await fetch();
    expect(readFileSync(weightsPath).equals(WEIGHTS)).toBe(true);
  });

  it("tells a bad name, an unknown model and an unreachable hub apart", async () => {
    const { fetch, stop } = await setUp();
    await expect(fetch("../../etc")).rejects.toThrow(/neither a folder nor a hub name/);
    await expect(fetch("school/typo")).rejects.toThrow(/answered 404 for school\/typo/);
    stop();
    await expect(fetch()).rejects.toThrow(/could not be reached.*itemwise models/);
  });
});
