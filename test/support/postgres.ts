import { execFile } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);
const VERSIONS = "/usr/lib/postgresql";
/** PostgreSQL refuses to run as root. */
const AS_OWNER = process.getuid?.() === 0 ? ["runuser", "-u", "postgres", "--"] : [];

/** A throwaway PostgreSQL server, which listens on a private socket only. `disk` is where its data goes. */
export async function startPostgres(disk?: string) {
  if (!existsSync(VERSIONS)) throw new Error("These tests need a PostgreSQL server: `apt-get install postgresql`.");
  const bin = join(VERSIONS, String(Math.max(...readdirSync(VERSIONS).map(Number))), "bin");
  const folder = mkdtempSync(join(tmpdir(), "itemwise-postgres-"));
  const data = join(disk ?? folder, "data");
  mkdirSync(data);
  if (disk) chmodSync(disk, 0o755);
  if (AS_OWNER.length > 0) await run("chown", ["postgres", folder, data]);

  const command = (program: string, ...args: string[]) => {
    const [file, ...rest] = [...AS_OWNER, join(bin, program), "-D", data, ...args];
    return run(file, rest, { cwd: folder });
  };
  const isUp = () => command("pg_ctl", "status").then(Boolean, () => false);
  const start = async () => {
    if (await isUp()) return;
    await command("pg_ctl", "start", "-w", "-l", join(folder, "log"), "-o", `-k ${folder} -c listen_addresses=`);
  };
  /** With no checkpoint and no word to its clients. */
  const crash = async () => void ((await isUp()) && (await command("pg_ctl", "stop", "-m", "immediate")));

  await command("initdb", "--no-sync", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8");
  await start();
  const remove = () => crash().then(() => rmSync(folder, { recursive: true }));
  return { url: `postgres://postgres@localhost/postgres?host=${folder}`, start, crash, remove };
}
export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
