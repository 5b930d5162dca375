import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Dispatcher, Response } from "undici";
import { hashFile, writeAtomically } from "./files.js";
import { DEFAULT_ENCODER, type HubSettings } from "./settings.js";
import { messageOf } from "./thread.js";

export const SETTINGS_FILES = ["config.json", "tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json"];
const REMEDY = "Run `itemwise models` where there is a network, and copy the cache folder here.";
export const WEIGHTS_FILE = "model.safetensors";
export const ONNX_FILE = "onnx/model.onnx";

/** One commit of a model. A digest is a SHA-256, or for a small file its Git blob id. */
interface Pin {
  revision: string;
  files: { path: string; size: number; digest: string }[];
}

const DEFAULT_PIN: Pin = {
  revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
  files: [
    { path: "config.json", size: 645, digest: "c06d5b49495f044e6380e68a60538be17a6bd5d1" },
    { path: "sentence_bert_config.json", size: 53, digest: "5fd10429389515d3e5cccdeda08cae5fea1ae82e" },
    { path: "1_Pooling/config.json", size: 190, digest: "d1514c3162bbe87b343f565fadc62e6c06f04f03" },
    {
      path: "tokenizer.json",
      size: 9081518,
      digest: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    { path: WEIGHTS_FILE, size: 470641600, digest: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b" },
  ],
};

type Progress = (message: string, fraction: number | null) => void;

/** A hub model's files in the cache. A name keeps the commit that it had when it was first fetched. */
export class HubModel {
  readonly name: string;
  private readonly wanted: string | undefined;
  private readonly root: string;
  private dispatcher: Dispatcher | undefined;

  constructor(
    reference: string,
    cacheDir: string,
    private readonly hub: HubSettings,
    private readonly progress: Progress,
  ) {
    const parts = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/.exec(reference);
    if (!parts) throw new Error(`${JSON.stringify(reference)} is neither a folder nor a hub name (owner/model).`);
    [, this.name, this.wanted] = parts;
    this.root = join(cacheDir, "models", this.name.replace("/", "--"));
  }

  async pin(): Promise<Pin> {
    if (this.name === DEFAULT_ENCODER && !this.wanted) return DEFAULT_PIN;
    const branch = this.wanted ?? "main";
    const path = join(this.root, `${branch}.json`);
    if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8")) as Pin;

    const head = await this.request(`${this.name}/resolve/${branch}/config.json`, {
      method: "HEAD",
      redirect: "manual",
    });
    const revision = head.headers.get("x-repo-commit") ?? "";
    if (!/^[0-9a-f]{40}$/.test(revision)) throw new Error(`The model hub names no commit for ${this.name}.`);
    const listing = await this.request(`api/models/${this.name}/tree/${revision}?recursive=true`);
    const entries = (await listing.json()) as { path: string; size: number; oid: string; lfs?: { oid: string } }[];
    const files = entries
      .filter((entry) => [...SETTINGS_FILES, WEIGHTS_FILE, ONNX_FILE].includes(entry.path))
      .map(({ path, size, oid, lfs }) => ({ path, size, digest: lfs?.oid ?? oid }));
    writeAtomically(path, [Buffer.from(JSON.stringify({ revision, files }))]);
    return { revision, files };
  }

  /** Fetches whichever of these files the commit has and the cache lacks, and returns their folder. */
  async fetch(pin: Pin, paths: string[]): Promise<string> {
    const folder = join(this.root, pin.revision);
    const missing = (): Pin["files"] =>
      pin.files.filter(({ path, size }) => paths.includes(path) && sizeOf(join(folder, path)) !== size);
    if (missing().length === 0) return folder;
    this.requireOnline();

    mkdirSync(folder, { recursive: true });
    const { lock } = await import("proper-lockfile");
    const release = await lock(folder, {
      retries: { retries: 7200, factor: 1, minTimeout: 500 },
      onCompromised: () => undefined,
    });
    try {
      for (const file of missing()) await this.download(pin.revision, file, join(folder, file.path));
    } finally {
      await release().catch(() => undefined);
    }
    return folder;
  }

  /** Takes up where an earlier try stopped. The file gets its name only once its digest is right. */
  private async download(revision: string, file: Pin["files"][number], target: string): Promise<void> {
    const draft = `${target}.part`;
    mkdirSync(dirname(target), { recursive: true });
    for (let have = sizeOf(draft); have < file.size; have = sizeOf(draft)) {
      const range: Record<string, string> = have > 0 ? { range: `bytes=${have}-` } : {};
      const response = await this.request(`${this.name}/resolve/${revision}/${file.path}`, { headers: range });
      const resumed = response.status === 206;
      const counted = this.counting(response.body!, resumed ? have : 0, file);
      const failure = await pipeline(counted, createWriteStream(draft, { flags: resumed ? "a" : "w" })).catch(
        messageOf,
      );
      if (sizeOf(draft) <= have) throw new Error(`The download of ${file.path} broke off (${failure ?? "no data"}).`);
    }
    const digest = await (file.digest.length === 40 ? hashFile(draft, "sha1", `blob ${file.size}\0`) : hashFile(draft));
    if (digest !== file.digest) {
      rmSync(draft);
      throw new Error(`${file.path} of ${this.name} arrived with the wrong checksum and was discarded.`);
    }
    renameSync(draft, target);
  }

  private async *counting(
    body: AsyncIterable<Uint8Array>,
    have: number,
    file: Pin["files"][number],
  ): AsyncIterable<Uint8Array> {
    const message = `Downloading ${file.path} of ${this.name} (${Math.ceil(file.size / 1e6)} MB)`;
    let reported = -1;
    for await (const chunk of body) {
      yield chunk;
      have += chunk.length;
      if (have > file.size) return;
      const percent = Math.floor((100 * have) / file.size);
      if (percent > reported && file.size > 1e5) this.progress(message, (reported = percent) / 100);
    }
  }

  private requireOnline(): void {
    if (this.hub.offline) throw new Error(`${this.name} is not in the cache, and HF_HUB_OFFLINE is set. ${REMEDY}`);
  }

  private async request(
    path: string,
    options: { method?: string; redirect?: "manual"; headers?: Record<string, string> } = {},
  ): Promise<Response> {
    const { endpoint, token } = this.hub;
    this.requireOnline();
    const { fetch, EnvHttpProxyAgent } = await import("undici");
    this.dispatcher ??= new EnvHttpProxyAgent({ connectTimeout: 5000, headersTimeout: 30_000, bodyTimeout: 30_000 });
    const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(`${endpoint}/${path}`, { ...options, headers, dispatcher: this.dispatcher }).catch(
      (error: Error) => {
        throw new Error(`The model hub could not be reached (${messageOf(error.cause ?? error)}). ${REMEDY}`);
      },
    );
    if (response.status < 400) return response;
    await response.body?.cancel();
    throw new Error(
      `The model hub answered ${response.status} for ${this.name}. Check its name, and HF_TOKEN if it is private.`,
    );
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
