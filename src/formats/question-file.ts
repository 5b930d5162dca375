import type { Dataset } from "../domain/dataset.js";
import { DatasetBuilder } from "../domain/dataset-builder.js";
import { FileError, UserError } from "../domain/errors.js";
import type { Media } from "./html/rich-text.js";
import { checkLimit } from "./limits.js";
import { Tally } from "./tally.js";

const LEFT_OUT = {
  TEXT_ONLY: "Text-only items ask nothing and were left out",
  MEDIA_MISSING: "Some images or recordings are not in the file, or cannot be shown, and appear by name only",
  OTHER_TYPE: "Some questions are of a type whose key Itemwise does not read. They keep their text and are calibrated",
  NOT_IN_QUIZ: "Questions that the quiz does not use were left out. To add them, export the question bank",
  POOL_MISSING: "Some questions are drawn from a bank that is not in the file. Export that bank too",
  NOT_IN_GIFT: "Moodle leaves some types of question out of GIFT. Export Moodle XML to get them",
  NO_KEY: "Some questions have no answer marked as right",
} as const;

export class NoQuestionsError extends FileError {}

/** Builds the dataset of one file of questions, and gathers what was left out into one warning of each kind. */
export class QuestionFile extends DatasetBuilder {
  private readonly leftOut = new Tally(LEFT_OUT);
  private readonly aliases = new Set<string>();
  private itemCount = 0;

  constructor(readonly name: string) {
    super();
  }

  override addQuestion(question: Parameters<DatasetBuilder["addQuestion"]>[0]): number {
    checkLimit(this.name, "questions", this.questions.length + 1);
    const { options } = question.content;
    if (options.length > 0 && !options.some((option) => option.correct)) this.note("NO_KEY", question.id);
    // An id that a file repeats belongs to its first holder, lest two questions be taken for one.
    const aliases = (question.aliases ?? []).filter((alias) => !this.aliases.has(alias) && this.aliases.add(alias));
    return super.addQuestion({ ...question, aliases });
  }

  override addItem(...item: Parameters<DatasetBuilder["addItem"]>): void {
    // Random slots multiply: each lists its whole pool.
    checkLimit(this.name, "rows", ++this.itemCount);
    super.addItem(...item);
  }

  note(kind: keyof typeof LEFT_OUT, subject: string): void {
    this.leftOut.add(kind, subject);
  }

  /** For the HTML of the question named `subject`. */
  media(subject: string, find?: Media["find"]): Media {
    return { find, keep: (image) => this.addImage(image), lose: () => this.note("MEDIA_MISSING", subject) };
  }

  /** Runs `read`, and gives any refusal this file's name and the place. */
  at<Result>(place: string, read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof FileError) throw error;
      throw new FileError(this.name, place, error.message);
    }
  }

  /** `remedy` says how to get a file that has questions. */
  finish(remedy: string): Dataset {
    if (this.questions.length === 0) throw new NoQuestionsError(this.name, null, `it holds no questions. ${remedy}`);
    for (const { code, message } of this.leftOut.notices()) this.warn(code, `${this.name}: ${message}`);
    return this.build();
  }
}

/** A refusal from inside `QuestionFile.at`, which adds the file and the place. */
export function refuse(cause: string): never {
  throw new UserError("INVALID_FILE", cause);
}

const MOST_ANSWERS = 1000;

/** For the parts of one question that are compared with each other. */
export function limited<Part>(parts: Part[]): Part[] {
  return parts.length <= MOST_ANSWERS
    ? parts
    : refuse(`this is over the limit of ${MOST_ANSWERS} options, gaps or rules in one question.`);
}

/** Without the noise of binary fractions, so that 3.1415 - 3.141 is 0.0005. */
export function rounded(number: number, digits = 12): number {
  return Number(number.toPrecision(digits)) + 0;
}

/** The middle of a range and the distance to its ends. */
export function fromRange(low: number, high: number): { text: string; tolerance: number } {
  const middle = rounded((low + high) / 2);
  const distance = Math.abs(high - low) / 2;
  const lostDigits = distance === 0 ? 0 : Math.max(0, Math.ceil(Math.log10(Math.abs(middle) / distance)));
  return { text: String(middle), tolerance: rounded(distance, Math.max(1, 12 - lostDigits)) };
}
