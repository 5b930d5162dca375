import type { Question, QuestionEstimate } from "../../entities/index.js";
import type { StampedCourse } from "../../services/bank-cache.js";
import type { Context } from "../../services/context.js";
import { currentEstimates } from "../../services/estimates.js";
import type { Listing, Page } from "../../services/listing.js";
import type { CurrentQuestion } from "../../services/questions.js";
import { type Connection, connectionOf, fetchers, type PageArgs } from "./connection.js";
import { one } from "./loaders.js";

export type Soon<Value> = Value | Promise<Value>;

/** A row of a cached page has room for its estimate, which holds for as long as the page does. */
type MaybeCached = Pick<Question, "id"> & { held?: { estimate?: QuestionEstimate | null } };

/** About what an estimate takes in memory. */
const ESTIMATE_BYTES = 8000;

/** Like `connection`, but from memory while the course's bank is unchanged. */
export function bankConnection(
  ctx: Context,
  course: StampedCourse,
  args: PageArgs & { filter?: unknown },
  listing: () => Listing<CurrentQuestion>,
): Connection<CurrentQuestion> {
  const [fetchPage, count] = fetchers(ctx, "Course.questions", course.id, args, listing);
  const withRoom = async (): Promise<Page<CurrentQuestion>> => {
    const page = await fetchPage();
    return { ...page, edges: page.edges.map(({ cursor, node }) => ({ cursor, node: { ...node, held: {} } })) };
  };
  const bytesOf = (page: Page<unknown>): number => 2 * JSON.stringify(page).length + page.edges.length * ESTIMATE_BYTES;
  return connectionOf(
    args,
    () => ctx.bank.read(ctx.caller, course, `page ${JSON.stringify(args)}`, withRoom, bytesOf),
    () => ctx.bank.read(ctx.caller, course, `count ${JSON.stringify(args.filter)}`, count),
  );
}

/** Answers at once where it can: a promise for each field of each row would cost more than the rest of the request. */
export function fromEstimate<Value>(
  ctx: Context,
  { id, held }: MaybeCached,
  pick: (estimate: QuestionEstimate | null) => Value,
): Soon<Value> {
  if (held?.estimate !== undefined) return pick(held.estimate);
  return one(ctx, currentEstimates, id, "questionId").then((estimate) => {
    if (held) held.estimate = estimate;
    return pick(estimate);
  });
}

export function currentEstimate(ctx: Context, question: MaybeCached): Soon<QuestionEstimate | null> {
  return fromEstimate(ctx, question, (estimate) => estimate);
}
