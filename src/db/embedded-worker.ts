import { existsSync, fsyncSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

export interface EmbeddedWorkerData {
  folder: string;
  /** One 32-bit count of the fsync calls made. */
  fsyncs: Int32Array;
}

/** The part of Emscripten's file system that reaches the disk. */
interface HostFileSystem {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

const { folder, fsyncs } = workerData as EmbeddedWorkerData;
const port = parentPort!;

// Built aside and moved into place, so that an interrupted first start leaves no half-made database.
if (!existsSync(folder)) {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, folder);
}

// Stock PGlite never reaches fsync: `-F` turns it off, and its file system leaves fsync out and fdatasync empty.
const database = await PGlite.create(folder, {
  startParams: [...PGlite.defaultStartParams.filter((param) => param !== "-F"), "-c", "wal_sync_method=fsync"],
});
(database.Module as unknown as HostFileSystem).NODEFS.stream_ops.fsync = ({ nfd }) => {
  if (nfd !== undefined) fsyncSync(nfd);
  Atomics.add(fsyncs, 0, 1);
  return 0;
};

async function answer(request: Uint8Array | "close"): Promise<void> {
  if (request === "close") {
    await database.close();
    port.close();
    return;
  }
  const parts: Uint8Array[] = [];
  await database.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => parts.push(bytes.slice()) });
  port.postMessage(
    parts,
    parts.map((part) => part.buffer as ArrayBuffer),
  );
}

let queue = Promise.resolve();
port.on("message", (request: Uint8Array | "close") => {
  queue = queue.then(() => answer(request));
});
port.postMessage("ready");
