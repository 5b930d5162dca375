import type { Notice } from "../domain/errors.js";

/** PostgreSQL's codes for a lost connection, too many of them, and a server that stops or starts; and the network's. */
const LOST_CODE = /^(08...|53300|57P0[123]|ECONNRESET|EPIPE|ETIMEDOUT|ECONNREFUSED)$/;
/** `pg` and TypeORM give these no code. */
const LOST_MESSAGE =
  /^Connection terminated|^timeout exceeded when trying to connect|is not queryable|already released/;

/** What to tell a user whose request failed for want of the database; null for any other error. */
export function outageOf(error: unknown): Notice | null {
  if (!(error instanceof Error)) return null;
  const { code = "", syscall, severity } = error as NodeJS.ErrnoException & { severity?: string };
  if (code === "53100") {
    return { code: "DISK_FULL", message: "The server's disk is full, so this was not saved. Tell its admin." };
  }
  const lost =
    LOST_CODE.test(code) ||
    LOST_MESSAGE.test(error.message) ||
    severity === "PANIC" ||
    ["connect", "getaddrinfo"].includes(syscall ?? "");
  return lost ? { code: "DATABASE_UNAVAILABLE", message: "The database is not answering. Try again shortly." } : null;
}
