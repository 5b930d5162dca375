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

/** PGlite's turn of the server's main loop. It unwinds by a throw, with this status after an ordinary SQL error. */
interface MainLoop {
  _PostgresMainLoopOnce(): void;
}
const SQL_ERROR_STATUS = 100;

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

let parts: Uint8Array[] = [];

function sendReply(): void {
  port.postMessage(
    parts,
    parts.map((part) => part.buffer as ArrayBuffer),
  );
  parts = [];
}

// PGlite swallows a PANIC, as when the log cannot be written, and carries on in a broken state. It must crash instead,
// so that the next start recovers from the log.
const loop = database.Module as unknown as MainLoop;
const turn = loop._PostgresMainLoopOnce;
loop._PostgresMainLoopOnce = () => {
  try {
    turn();
  } catch (error) {
    if ((error as { status?: number }).status === SQL_ERROR_STATUS) throw error;
    sendReply();
    process.exit(1);
  }
};

async function answer(request: Uint8Array | "close"): Promise<void> {
  if (request === "close") {
    await database.close();
    port.close();
    return;
  }
  await database.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => parts.push(bytes.slice()) });
  sendReply();
}

let queue = Promise.resolve();
port.on("message", (request: Uint8Array | "close") => {
  queue = queue.then(() => answer(request));
});
port.postMessage("ready");
