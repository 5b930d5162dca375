export interface Verdict {
  /** With `WARN`, Itemwise works, but not for a whole university. */
  status: "OK" | "WARN" | "FAIL";
  message: string;
  remedy: string | null;
}

export interface Finding extends Verdict {
  check: "settings" | "server" | "address" | "https" | "database" | "models" | "device" | "platforms";
}

export const PATIENCE_MS = 10_000;

export function ok(message: string): Verdict {
  return { status: "OK", message, remedy: null };
}

export function warn(message: string, remedy: string): Verdict {
  return { status: "WARN", message, remedy };
}

export function fail(message: string, remedy: string): Verdict {
  return { status: "FAIL", message, remedy };
}

/** Why a request or a connection failed, in a word where there is one. */
export function causeOf(error: unknown): string {
  const { cause, code, message } = error as NodeJS.ErrnoException;
  return cause ? causeOf(cause) : typeof code === "string" ? code : message;
}
