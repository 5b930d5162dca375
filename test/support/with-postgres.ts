// Runs a command with TEST_DATABASE_URL set to a throwaway PostgreSQL server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "./postgres.js";

const postgres = await startPostgres();
try {
  const [command, ...args] = process.argv.slice(2);
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, TEST_DATABASE_URL: postgres.url } });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  process.exitCode = (await once(child, "exit"))[0] ?? 1;
} finally {
  await postgres.remove();
}
