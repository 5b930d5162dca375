import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { UserError } from "../domain/errors.js";

const STALE_MS = 10_000;
/** Well under the time that it takes to lose the lock. */
const TRUSTED_MS = 1000;

// proper-lockfile's exit hook would turn a write over a file-size limit, which Node reports as an error, into a kill.
process.on("SIGXFSZ", () => {});

/** Two processes on one folder would silently lose each other's writes. */
export class FolderLock {
  private readonly id = randomUUID();
  private confirmedAt = Date.now();

  private constructor(
    private readonly ownerFile: string,
    readonly release: () => Promise<void>,
  ) {
    writeFileSync(ownerFile, this.id);
  }

  static async take(dataDir: string): Promise<FolderLock> {
    try {
      const release = await lock(dataDir, {
        lockfilePath: join(dataDir, "lock"),
        stale: STALE_MS,
        // Outlasts the lock of a process that was killed.
        retries: { retries: STALE_MS / 500 + 4, factor: 1, minTimeout: 500 },
      });
      return new FolderLock(join(dataDir, "owner"), release);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      throw new UserError(
        "DATA_DIR_IN_USE",
        `Another Itemwise process is using ${dataDir}. Stop it first, or set ITEMWISE_DATA_DIR to another folder.`,
      );
    }
  }

  /** A suspended process looks like a killed one, so it can wake to find that another has used the folder. */
  isHeld(): boolean {
    if (Math.abs(Date.now() - this.confirmedAt) < TRUSTED_MS) return true;
    const held = existsSync(this.ownerFile) && readFileSync(this.ownerFile, "utf8") === this.id;
    if (held) this.confirmedAt = Date.now();
    return held;
  }
}
