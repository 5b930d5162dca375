import { groupBy } from "../../domain/collections.js";
import { ResponseStatus, type Dataset, type DatasetQuiz, type QuizItem } from "../../domain/dataset.js";
import type { Notice } from "../../domain/errors.js";
import { counted, listed, quoted } from "../../domain/phrases.js";

interface Tally {
  unfinished: number;
  attempts: number;
  /** By `ResponseStatus`. */
  statuses: number[];
}

/** What the files leave unknown about these quizzes once all are joined, and which file would tell. */
export function gapsIn(dataset: Dataset, quizzes: number[]): Notice[] {
  const tallies = dataset.quizzes.map((): Tally => ({ unfinished: 0, attempts: 0, statuses: [0, 0, 0] }));
  const { start, status } = dataset.responses;
  dataset.attempts.forEach(({ quiz, finished }, attempt) => {
    const tally = tallies[quiz];
    tally.attempts++;
    if (!finished) tally.unfinished++;
    else for (let row = start[attempt]; row < start[attempt + 1]; row++) tally.statuses[status[row]]++;
  });
  return quizzes.flatMap((index) => {
    const quiz = dataset.quizzes[index];
    if (tallies[index].attempts === 0) return [];
    const gaps = [...questionGaps(dataset, quiz), ...markGaps(quiz, tallies[index])];
    return gaps.map(([code, sentence]) => ({ code, message: `${quoted(quiz.name)}: ${sentence}` }));
  });
}

function* questionGaps({ questions }: Dataset, { items, source }: DatasetQuiz): Generator<[string, string]> {
  const slots = [...groupBy(items, (item) => item.slot).values()];
  const labelsWhere = (test: (members: QuizItem[]) => boolean): string[] =>
    slots.filter(test).map(([item]) => item.label);
  const isBare = (item: QuizItem): boolean => questions[item.question].placeholder;
  const isReported = (item: QuizItem): boolean => Boolean(questions[item.question].provisional);
  const bare = labelsWhere((members) => members.length === 1 && isBare(members[0]));

  if (source === "MOODLE") {
    const mixed = labelsWhere((members) => members.length > 1 && members.some(isBare));
    const varied = labelsWhere((members) => members.length > 10 && members.every(isReported));
    if (bare.length > 0) {
      yield [
        "UNKNOWN_QUESTIONS",
        `the files do not say what ${counted(bare.length, "question")} asked, so neither keys nor options can be checked. Add the quiz's backup.`,
      ];
      yield [
        "POSSIBLY_RANDOM",
        "a question drawn at random looks like any other column, and would mix several questions. Add the Responses report with question text.",
      ];
    }
    if (mixed.length > 0) {
      yield [
        "RANDOM_NOT_SPLIT",
        `question ${listed(mixed)} is drawn at random, and the files do not say who drew which, so those marks count as one question. Add the Responses report with question text.`,
      ];
    }
    if (varied.length > 0) {
      yield [
        "MANY_VARIANTS",
        `question ${listed(varied)} reads differently for many students, and each text counts as a question. If it is one calculated question, add the quiz's backup.`,
      ];
    }
  } else if (source === "CANVAS" && items.some(isReported)) {
    const guessed = items.some((item) => item.guessed)
      ? " Each is taken to be worth the highest points that anyone earned."
      : "";
    yield [
      "UNKNOWN_QUESTIONS",
      `the report gives no options or key for ${counted(items.filter(isReported).length, "question")}.${guessed} Add the quiz's QTI export.`,
    ];
  } else if (source === "FILE") {
    const above = items.filter((item) => !isBare(item) && item.maxScore > questions[item.question].content.maxScore);
    if (bare.length > 0 && bare.length < slots.length) {
      yield ["UNKNOWN_QUESTIONS", `no file of questions has the id ${listed(bare.map(quoted))}.`];
    }
    if (above.length > 0) {
      yield [
        "ABOVE_MAXIMUM",
        `question ${listed(above.map((item) => quoted(item.label)))} has marks above its maxScore, so its highest mark is taken as the maximum.`,
      ];
    }
  }
}

function* markGaps({ source }: DatasetQuiz, { statuses, unfinished }: Tally): Generator<[string, string]> {
  const awaiting = statuses[ResponseStatus.AWAITING_MARK];
  if (source === "MOODLE" && statuses[ResponseStatus.MARKED] === 0 && awaiting > 0) {
    yield ["NO_MARKS", "no answer has a mark. The Responses report holds none: add the quiz's Grades report."];
  } else if (awaiting > 0) {
    yield [
      "AWAITING_MARKS",
      `${counted(awaiting, "answer awaits", "answers await")} a mark, which counts as missing, not as 0.`,
    ];
  }
  if (unfinished > 0)
    yield [
      "UNFINISHED_ATTEMPTS",
      `${counted(unfinished, "attempt is", "attempts are")} not finished, and not counted.`,
    ];
}
