import { printable } from "./terminal.js";

const BAR_WIDTH = 20;

export type ShowProgress = (step: string, fraction: number | null) => void;

/** Runs `work` under a one-line progress bar on standard error, where that is a terminal. */
export async function withProgress<T>(work: (show: ShowProgress) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const write = (line: string): void => {
    if (stderr.isTTY) stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  };
  try {
    return await work((step, fraction) => {
      const bar = fraction === null ? "" : `${"█".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "░")} `;
      write(bar + printable(step));
    });
  } finally {
    write("");
  }
}
