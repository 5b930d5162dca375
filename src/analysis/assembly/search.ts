import type { Blueprint } from "../../domain/assembly.js";
import { Random } from "../../psychometrics/random.js";
import { indices } from "../../psychometrics/response-matrix.js";
import type { Item } from "./forecast.js";

export interface Candidate extends Item {
  required: boolean;
  /** The indexes of the quotas that it counts towards. */
  quotas: number[];
}

export interface Problem extends Pick<Blueprint, "length" | "forms" | "errorRate" | "spread" | "seed"> {
  candidates: Candidate[];
  quotas: { min: number; max: number }[];
  clash(a: number, b: number): boolean;
}

/** Misses of these sizes are equally bad. Equal forms matter more than the target, where the bank cannot give both. */
const TOLERANCE = { errorRate: 0.01, betweenForms: 0.002, spread: 0.1, meanSe: 0.5 };
/** Held to that from the start, no form could change by itself, so the forms are drawn together as the search cools. */
const FIRST_BETWEEN_FORMS = 0.1;
const QUOTA_COST = 1e8;
const MOVES = { perSlot: 500, fewest: 20_000, most: 60_000 };
const TEMPERATURE = { first: 5, last: 0.005 };

/** One form, with running sums that price a swap in constant time. */
class Form {
  readonly members: number[] = [];
  readonly counts: number[];
  private marks = 0;
  private lost = 0;
  private logits = 0;
  private squares = 0;
  private ses = 0;

  constructor(private readonly problem: Problem) {
    this.counts = problem.quotas.map(() => 0);
  }

  get errorRate(): number {
    return this.lost / this.marks;
  }

  /** How many questions too many or too few it has, over all quotas. */
  get breaches(): number {
    let total = 0;
    this.problem.quotas.forEach(
      ({ min, max }, at) => (total += Math.max(0, min - this.counts[at], this.counts[at] - max)),
    );
    return total;
  }

  get cost(): number {
    const { length, errorRate, spread } = this.problem;
    const sd = Math.sqrt(Math.max(0, this.squares / length - (this.logits / length) ** 2));
    return (
      QUOTA_COST * this.breaches +
      ((this.errorRate - errorRate) / TOLERANCE.errorRate) ** 2 +
      ((sd - spread) / TOLERANCE.spread) ** 2 +
      this.ses / length / TOLERANCE.meanSe
    );
  }

  /** Gives the question that it replaced. */
  put(slot: number, question: number): number {
    const before = this.members[slot];
    if (before !== undefined) this.count(before, -1);
    this.count((this.members[slot] = question), 1);
    return before;
  }

  admits(question: number, slot: number): boolean {
    return this.members.every((other, at) => at === slot || !this.problem.clash(question, other));
  }

  private count(question: number, sign: number): void {
    const { marks, errorRate, logit, se, quotas } = this.problem.candidates[question];
    this.marks += sign * marks;
    this.lost += sign * marks * errorRate;
    this.logits += sign * logit;
    this.squares += sign * logit ** 2;
    this.ses += sign * se;
    for (const quota of quotas) this.counts[quota] += sign;
  }
}

/**
 * Simulated annealing: swaps a question for an unused one, or for one in another form. Null where the bank runs out of
 * questions that do not clash. The forms that it gives may still breach a quota.
 */
export function searchForms(problem: Problem): { members: number[]; counts: number[] }[] | null {
  const { candidates, length } = problem;
  const random = new Random(problem.seed);
  const required = indices(candidates.length).filter((question) => candidates[question].required);
  const unused = random.shuffled(indices(candidates.length).filter((question) => !candidates[question].required));
  const forms = indices(problem.forms).map(() => new Form(problem));
  for (const form of forms) required.forEach((question, slot) => form.put(slot, question));
  for (let slot = required.length; slot < length; slot++) {
    for (const form of forms) {
      const chosen = neediest(form, unused, problem);
      if (chosen < 0) return null;
      form.put(slot, unused.splice(chosen, 1)[0]);
    }
  }

  const free = length - required.length;
  const moves = free === 0 ? 0 : Math.min(MOVES.most, Math.max(MOVES.fewest, MOVES.perSlot * free * forms.length));
  for (let move = 0; move < moves; move++) {
    const progress = move / moves;
    const temperature = TEMPERATURE.first * (TEMPERATURE.last / TEMPERATURE.first) ** progress;
    const tolerance = FIRST_BETWEEN_FORMS * (TOLERANCE.betweenForms / FIRST_BETWEEN_FORMS) ** (progress ** 2);
    const [form, slot] = [forms[random.int(forms.length)], required.length + random.int(free)];
    const [other, otherSlot] = [forms[random.int(forms.length)], required.length + random.int(free)];
    const between = other !== form && (unused.length === 0 || random.next() < 0.4);
    if (!between && unused.length === 0) continue;
    const spare = random.int(unused.length);
    const swap = (): void => {
      if (between) other.put(otherSlot, form.put(slot, other.members[otherSlot]));
      else unused[spare] = form.put(slot, unused[spare]);
    };
    const cost = totalCost(forms, tolerance);
    swap();
    const kept =
      totalCost(forms, tolerance) - cost < -temperature * Math.log(random.next()) &&
      form.admits(form.members[slot], slot) &&
      (!between || other.admits(other.members[otherSlot], otherSlot));
    if (!kept) swap();
  }
  return forms;
}

/** The place of the unused question that does most for the form's quotas; -1 where every one clashes. */
function neediest(form: Form, unused: number[], { candidates, quotas }: Problem): number {
  const worth = quotas.map(({ min, max }, at) => (form.counts[at] < min ? 1 : form.counts[at] >= max ? -2 : 0));
  // A question has one chapter and one level, so it can help two quotas at the most.
  const ideal = Math.min(2, worth.filter((each) => each > 0).length);
  let best = { place: -1, worth: -Infinity };
  for (let place = 0; place < unused.length && best.worth < ideal; place++) {
    let own = 0;
    for (const quota of candidates[unused[place]].quotas) own += worth[quota];
    if (own > best.worth && form.admits(unused[place], -1)) best = { place, worth: own };
  }
  return best.place;
}

function totalCost(forms: Form[], betweenForms: number): number {
  let [cost, rates, squares] = [0, 0, 0];
  for (const form of forms) {
    cost += form.cost;
    rates += form.errorRate;
    squares += form.errorRate ** 2;
  }
  return cost + (squares - rates ** 2 / forms.length) / betweenForms ** 2;
}
