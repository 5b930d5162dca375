import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { Database } from "../../../src/db/database.js";
import { readConfig } from "../../../src/server/config.js";
import { SIGN_IN_LINK, startItemwise } from "../../support/cli.js";
import { signIn } from "../../support/client.js";
import { emptyDataDir, freshDatabase, temporaryFolder } from "../../support/database.js";
import { startPostgres } from "../../support/postgres.js";

export type DatabaseKind = "embedded" | "server";

/** A real `itemwise serve`, with its database on a small disk of its own, and the means to break either. */
export async function install(kind: DatabaseKind) {
  const disk = temporaryFolder();
  const ownDisk = spawnSync("mount", ["-t", "tmpfs", "-o", "size=800m", "tmpfs", disk]).status === 0;
  const postgres = kind === "server" ? await startPostgres(disk) : null;
  const env: Record<string, string> = {
    PORT: "0",
    ITEMWISE_DATA_DIR: join(disk, "itemwise"),
    ITEMWISE_LOG_LEVEL: "debug",
  };
  if (postgres) {
    Object.assign(env, (await freshDatabase(postgres.url)).env);
  } else {
    const empty = await emptyDataDir();
    cpSync(empty, env.ITEMWISE_DATA_DIR, { recursive: true });
    rmSync(empty, { recursive: true });
  }

  let serve = await startItemwise(["serve"], env, SIGN_IN_LINK);
  const admin = await signIn(serve.output.stdout);
  env.PORT = new URL(admin.url).port;
  const limitFiles = (size: string) =>
    void execFileSync("prlimit", [`--pid=${serve.pid}`, `--fsize=${size}:unlimited`]);
  const filler = join(disk, "filler");

  return {
    admin,
    ownDisk,
    get serve() {
      return serve;
    },
    start: async () => void (serve = await startItemwise(["serve"], env, /is running/)),
    /** The embedded database crashes once it cannot write its log, and cannot start again until it can. */
    takeDatabaseAway: async () => (postgres ? postgres.crash() : limitFiles("1")),
    bringDatabaseBack: async () => (postgres ? postgres.start() : limitFiles("unlimited")),
    fillDisk() {
      const { bavail, bsize } = statfsSync(disk);
      // The database may take a page meanwhile, so the last of the room is filled by writing.
      execFileSync("fallocate", ["-l", String(bavail * bsize - (32 << 20)), filler]);
      spawnSync("dd", ["if=/dev/zero", `of=${filler}`, "bs=1M", "oflag=append", "conv=notrunc"]);
    },
    freeDisk: () => rmSync(filler),
    /** For once the server has stopped. */
    openDatabase: () => Database.open(readConfig(env)),
    async remove() {
      await serve.stop("SIGKILL");
      await postgres?.remove();
      if (ownDisk) execFileSync("umount", ["--lazy", disk]);
      rmSync(disk, { recursive: true });
    },
  };
}
export type Installation = Awaited<ReturnType<typeof install>>;
