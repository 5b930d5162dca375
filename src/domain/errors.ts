/** Something that the user can put right. The message says what happened and what to do. */
export class UserError extends Error {
  constructor(
    /** Stable and upper-case, for programs. */
    readonly code: string,
    message: string,
    /** The input field at fault, where there is one. */
    readonly field: string | null = null,
  ) {
    super(message);
  }
}

/** A refusal of a file, naming the file, the place in it ("row 4, column C") and the cause. */
export class FileError extends UserError {
  constructor(file: string, place: string | null, cause: string) {
    super("INVALID_FILE", `${file}${place === null ? "" : `, ${place}`}: ${cause}`);
  }
}

/** A sentence for the reader, with a stable upper-case code for programs. */
export interface Notice {
  code: string;
  message: string;
}
