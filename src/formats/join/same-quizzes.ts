import { groupBy } from "../../domain/collections.js";
import { UserError } from "../../domain/errors.js";
import { listed, quoted } from "../../domain/phrases.js";
import { idKey } from "../reports.js";
import type { JoinContext } from "./context.js";
import { sameName, sameQuestions, sameWeights } from "./likeness.js";
import { haveOtherIds, isPositional } from "./pool.js";
import type { QuizView } from "./quiz-view.js";
import { pairAttempts, type AttemptPairs } from "./same-attempts.js";

/** Grounds for taking two quizzes for one, from the weakest. */
const Ground = { NONE: 0, TOO_WEAK: 1, SHAPE: 2, NAME: 3, QUESTIONS: 4, ID: 5, ATTEMPTS: 6 } as const;

export interface QuizMatch {
  base: QuizView;
  incoming: QuizView;
  attempts: AttemptPairs;
}

type Candidate = QuizMatch & { ground: number };

/** By incoming quiz: the base's quiz that it is. Where two are equally likely, neither is taken. */
export function matchQuizzes(context: JoinContext, bases: QuizView[], arrivals: QuizView[]): Map<QuizView, QuizMatch> {
  if (context.options.quiz !== undefined) return chosenMatch(context, bases[context.options.quiz], arrivals);
  const candidates = arrivals
    .flatMap((incoming) =>
      bases
        .filter((base) => base.quiz.source === incoming.quiz.source && !haveOtherIds(base.quiz, incoming.quiz))
        .filter((base) => base.quiz.source !== "FILE" || shareHalfTheirColumns(base, incoming))
        .map((base) => {
          const match = {
            base,
            incoming,
            attempts: pairAttempts(context.pool, base, incoming, shareId(base, incoming)),
          };
          return { ...match, ground: groundFor(context, match) };
        }),
    )
    .filter(({ ground }) => ground > Ground.NONE);
  const strength = ({ ground, attempts, base, incoming }: Candidate): number =>
    ground === Ground.ATTEMPTS ? ground + attempts.pairs.size : ground + (sameName(base, incoming) ? 0.5 : 0);

  const matches = new Map<QuizView, QuizMatch>();
  const taken = new Set<QuizView>();
  const levels = [...groupBy(candidates, strength)].sort(([a], [b]) => b - a);
  const doubted = new Map<QuizView, Candidate[]>();
  for (const [, level] of levels) {
    const open = level.filter(
      ({ base, incoming }) => !taken.has(base) && !matches.has(incoming) && !doubted.has(incoming),
    );
    for (const candidate of open) {
      const { base, incoming, ground } = candidate;
      if (taken.has(base) || matches.has(incoming)) continue;
      const rivals = open.filter((other) => other.base === base || other.incoming === incoming);
      // A bare list of questions that two quizzes both have adds nothing to either, and is no third quiz.
      const idle = ground === Ground.QUESTIONS && incoming.attempts.length + incoming.quiz.aliases.length === 0;
      if (ground === Ground.TOO_WEAK || (rivals.length > 1 && ground < Ground.ID && !idle)) {
        doubted.set(
          incoming,
          open.filter((other) => other.incoming === incoming),
        );
        continue;
      }
      matches.set(incoming, candidate);
      taken.add(base);
      if (ground <= Ground.NAME) warnOfShape(context, candidate);
    }
  }
  for (const [incoming, likes] of doubted) warnOfDoubt(context, incoming, likes);
  return matches;
}

function groundFor(context: JoinContext, match: QuizMatch): number {
  const { base, incoming, attempts } = match;
  if (base.quiz.source === "FILE") return groundForTables(context, match);
  const moodle = base.quiz.source === "MOODLE";
  const shaped = base.slotCount === incoming.slotCount;
  const questions = sameQuestions(context.pool, base, incoming);
  if (attempts.prove && (moodle ? shaped : questions !== false)) return Ground.ATTEMPTS;
  if (shareId(base, incoming)) return Ground.ID;

  // A later export repeats the earlier attempts. The same students with other attempts sat another quiz.
  const named = sameName(base, incoming);
  if (attempts.shareStudents || questions === false || named === false) return Ground.NONE;
  const bothAttempted = base.attempts.length > 0 && incoming.attempts.length > 0;
  if (questions) return shaped || !moodle || !bothAttempted ? Ground.QUESTIONS : Ground.NONE;
  const weights = moodle && shaped && sameWeights(base, incoming);
  if (weights === false) return Ground.NONE;
  // Two groups' reports may be of one quiz or of parallel forms. Only the name that the LMS gave it can tell.
  if (bothAttempted) return named && base.quiz.aliases.length > 0 ? Ground.NAME : Ground.TOO_WEAK;
  if (named) return Ground.NAME;
  return context.options.together || weights?.telling ? Ground.SHAPE : Ground.TOO_WEAK;
}

function shareId(base: QuizView, incoming: QuizView): boolean {
  return base.quiz.aliases.some((alias) => incoming.quiz.aliases.includes(alias));
}

/** How many columns two tables share, and how many each has. */
function columnCounts(base: QuizView, incoming: QuizView): [shared: number, ...own: number[]] {
  const labels = new Set(base.items.map((item) => idKey(item.label)));
  return [incoming.items.filter((item) => labels.has(idKey(item.label))).length, labels.size, incoming.items.length];
}

/** Other tables are not worth the pairing of their attempts. */
function shareHalfTheirColumns(base: QuizView, incoming: QuizView): boolean {
  const [shared, ...own] = columnCounts(base, incoming);
  return shared >= Math.min(...own) / 2;
}

function groundForTables({ options }: JoinContext, { base, incoming, attempts }: QuizMatch): number {
  if (attempts.disprove) return Ground.NONE;
  if (attempts.prove) return Ground.ATTEMPTS;
  const [shared, ...own] = columnCounts(base, incoming);
  if (shared < Math.max(...own)) return Ground.NONE;
  if (!hasPositionalIds(incoming)) return Ground.QUESTIONS;
  return options.together ? Ground.SHAPE : Ground.TOO_WEAK;
}

/** A table of bare marks headed Q1, Q2, Q3…, as any test's could be. */
export function hasPositionalIds({ items, side }: QuizView): boolean {
  const counts = ({ label }: { label: string }, index: number): boolean => Number(/\d+/.exec(label)?.[0]) <= index + 1;
  return (
    side.data.responses.text === null && items.every((item, index) => isPositional(item.label) && counts(item, index))
  );
}

function chosenMatch({ pool }: JoinContext, base: QuizView, arrivals: QuizView[]): Map<QuizView, QuizMatch> {
  const refuse = (cause: string): never => {
    throw new UserError("WRONG_QUIZ", `The files cannot be added to ${quoted(base.quiz.name)}: ${cause}.`, "quizId");
  };
  if (arrivals.length !== 1) refuse(`they hold ${arrivals.length} quizzes, not one`);
  const [incoming] = arrivals;
  if (incoming.quiz.source !== base.quiz.source) refuse("they come from another kind of source");
  if (haveOtherIds(base.quiz, incoming.quiz)) refuse("the LMS knows them as another quiz");
  if (base.quiz.source === "MOODLE" && base.slotCount !== incoming.slotCount) {
    refuse(`it has ${base.slotCount} questions and they have ${incoming.slotCount}`);
  }
  return new Map([[incoming, { base, incoming, attempts: pairAttempts(pool, base, incoming, true) }]]);
}

function warnOfShape({ warnings }: JoinContext, { base, incoming, ground }: Candidate): void {
  const [a, b] = [incoming, base].map((view) => quoted(view.quiz.name));
  const names = ground === Ground.NAME ? "their names agree, and " : "";
  const sign =
    base.quiz.source === "FILE"
      ? "their columns have the same headings"
      : `${names}their questions agree in number and marks`;
  warnings.push({ code: "JOINED_BY_SHAPE", message: `${a} and ${b} are taken to be one quiz, only because ${sign}.` });
}

function warnOfDoubt({ warnings, options }: JoinContext, incoming: QuizView, likes: QuizMatch[]): void {
  const names = listed(likes.map(({ base }) => quoted(base.quiz.name)));
  const proof =
    incoming.quiz.source === "MOODLE"
      ? "add its Responses report with question text"
      : "give the files of one quiz at a time";
  const remedy = options.together ? proof : "import it again and choose that quiz";
  const message = `${quoted(incoming.quiz.name)} has the same shape as ${names}, but nothing shows that it is the same quiz, so it is kept apart. If it is, ${remedy}.`;
  warnings.push({ code: "QUIZ_KEPT_APART", message });
}
