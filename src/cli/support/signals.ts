/** Requests get 5 seconds to finish and jobs 10, so only a database that does not answer takes this long. */
const PATIENCE_MS = 25_000;

/** Stops cleanly on Ctrl-C or a service manager's signal. A second signal ends the process at once. */
export function stopOnSignal(stop: () => Promise<void>): void {
  const signals = ["SIGINT", "SIGTERM"] as const;
  const giveUp = (reason: string): void => {
    console.error(`Itemwise could not stop cleanly: ${reason}. Unfinished jobs will be taken up again.`);
    process.exit(1);
  };
  const handle = (): void => {
    for (const signal of signals) process.off(signal, handle);
    setTimeout(giveUp, PATIENCE_MS, "it took too long");
    stop().then(
      () => process.exit(0),
      (error: Error) => giveUp(error.message),
    );
  };
  for (const signal of signals) process.on(signal, handle);
}
