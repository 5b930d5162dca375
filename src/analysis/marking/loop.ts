import { SELECTED_BY_CONTENT, type MarkOrigin } from "../../domain/mark.js";
import { isCorrect } from "../../ml/grading/partial-credit.js";
import type { QuestionGrader, Suggestion } from "../../ml/grading/question-grader.js";
import { sum } from "../../psychometrics/statistics.js";
import { counted } from "../../domain/phrases.js";
import { percent } from "../flags/wording.js";
import { agreementOf, isConfident, isSameShare, type Agreement, type SpotCheck } from "./agreement.js";

export interface LoopResponse {
  /** Its index among its question's distinct answers. */
  answer: number;
  /** Its mark as a share of the marks; null while it awaits one. */
  share: number | null;
  origin: MarkOrigin | null;
  /** A fixed random number. Spot checks take the answers in this order. */
  draw: number;
}

export interface LoopQuestion<Response extends LoopResponse = LoopResponse> {
  grader: QuestionGrader;
  responses: Response[];
}

/** A response that awaits a mark. */
export interface Pending<Question extends LoopQuestion> extends Suggestion {
  question: Question;
  response: Question["responses"][number];
  confident: boolean;
}

export type TaskKind = "MARK" | "SPOT_CHECK";

export interface Advice {
  action: TaskKind | "APPROVE" | "DONE";
  /** On correct or incorrect, over all that await a mark, allowing for what the spot checks show. */
  expectedAgreement: number | null;
  message: string;
}

export const SPOT_CHECKS = 15;
/**
 * Marking goes on while a mark is expected to put this many wrong suggestions right, and while the agreement expected on
 * the rest is under the least. Both were chosen on the training splits.
 */
const WORTH_A_MARK = 0.18;
const LEAST_AGREEMENT = 0.91;
/** The prior's cut-off does not carry between subjects, so every question needs some marks of its own. */
const FEWEST_MARKS = 3;
/** The model's own estimate of its errors weighs as much as this many errors seen in spot checks. */
const TRUST_IN_MODEL = 4;
/** The least similarity of wording at which answers are offered as a group. */
const ALIKE = 0.75;

/** A quiz's free-text questions at one moment: the suggestions, what to mark next, and whether to stop. */
export class MarkingLoop<Question extends LoopQuestion> {
  readonly agreement: Agreement;
  readonly pending: Pending<Question>[] = [];
  /** Those that have too few marks of their own. */
  private readonly unstarted = new Set<Question>();

  constructor(
    readonly questions: Question[],
    private readonly checks: SpotCheck[],
  ) {
    this.agreement = agreementOf(checks);
    for (const question of questions) {
      const awaiting = question.responses.filter(({ share }) => share === null);
      if (awaiting.length === 0) continue;
      const marks = question.responses.filter(isTeaching).map(({ answer, share }) => ({ answer, share: share! }));
      const suggestions = question.grader.suggest(marks);
      const isModelled = awaiting.some(({ answer }) => suggestions[answer].basis === "MODEL");
      if (isModelled && new Set(marks.map(({ answer }) => answer)).size < FEWEST_MARKS) this.unstarted.add(question);
      const approved = new Map(
        question.responses.flatMap((each) =>
          each.share === null || isTeaching(each) ? [] : [[each.answer, each.share]],
        ),
      );
      for (const response of awaiting) {
        const suggestion = inLineWith(approved.get(response.answer), suggestions[response.answer]);
        this.pending.push({ question, response, confident: isConfident(suggestion, this.agreement), ...suggestion });
      }
    }
  }

  advice(): Advice {
    const { pending, checks, agreement } = this;
    if (pending.length === 0) return { action: "DONE", expectedAgreement: null, message: "Every answer has a mark." };
    const errorsOf = (all: { confidence: number }[]): number => sum(all.map(({ confidence }) => 1 - confidence));
    // Checks can catch a failing model but are too few to certify one, so they only ever lower the estimate.
    const surprise = Math.max(
      1,
      (TRUST_IN_MODEL + checks.length - agreement.agreed) / (TRUST_IN_MODEL + errorsOf(checks)),
    );
    const expectedAgreement = Math.max(0, 1 - (surprise * errorsOf(pending)) / pending.length);
    const expectation = `The grader expects to agree with you on ${percent(expectedAgreement)} of the ${counted(pending.length, "answer")} left`;
    const keepMarking = (reason: string): Advice => ({
      action: "MARK",
      expectedAgreement,
      message: `Keep marking. ${expectation}, ${reason}.`,
    });
    if (expectedAgreement < LEAST_AGREEMENT) return keepMarking(`and needs at least ${percent(LEAST_AGREEMENT)}`);
    if (this.unstarted.size > 0) return keepMarking(`but needs ${FEWEST_MARKS} marks of yours on each question`);
    const errorsSaved = this.errorsSaved();
    if (pending.some((each) => surprise * errorsSaved(each) > WORTH_A_MARK))
      return keepMarking("but is still unsure of some");
    if (checks.length < SPOT_CHECKS && pending.every(({ basis }) => basis === "MARKED")) {
      return {
        action: "APPROVE",
        expectedAgreement,
        message: "You can stop marking. Each answer left is the same as one that has a mark.",
      };
    }
    if (checks.length < SPOT_CHECKS) {
      const left = counted(Math.min(SPOT_CHECKS - checks.length, pending.length), "more answer");
      return {
        action: "SPOT_CHECK",
        expectedAgreement,
        message: `${expectation}. Mark ${left} drawn at random, to test that.`,
      };
    }
    const { agreed, exact, low, high } = agreement;
    const shown = `It agreed in ${agreed} of ${counted(checks.length, "spot check")}, which puts its agreement between ${percent(low)} and ${percent(high)}`;
    const onMarks = exact < agreed ? ` That is on correct or incorrect; the exact mark matched in ${exact}.` : "";
    return {
      action: "APPROVE",
      expectedAgreement,
      message: `You can stop marking. ${expectation}. ${shown}.${onMarks}`,
    };
  }

  /** The answer to mark next, among those that are free. */
  next(kind: TaskKind, isFree: (pending: Pending<Question>) => boolean = () => true): Pending<Question> | null {
    const free = this.pending.filter(isFree);
    if (kind === "SPOT_CHECK") return greatest(free, ({ response }) => -response.draw);
    const errorsSaved = this.errorsSaved();
    return greatest(free, (each) => {
      const isOwed = each.basis === "MODEL" && this.unstarted.has(each.question);
      return errorsSaved(each) + (isOwed ? this.pending.length : 0) - 1e-9 * each.response.draw;
    });
  }

  /** All that await a mark and are the same answer, this one first. One mark serves for them all. */
  copiesOf(lead: Pending<Question>): Pending<Question>[] {
    const isCopy = (other: Pending<Question>): boolean =>
      other !== lead && other.question === lead.question && other.response.answer === lead.response.answer;
    return [lead, ...this.pending.filter(isCopy)];
  }

  /** Those that say nearly the same, most alike first, which the marker may give the same mark. */
  alike({ question, response }: Pending<Question>): Pending<Question>[] {
    const order = question.grader.alike(response.answer, ALIKE);
    const rank = (other: Pending<Question>): number =>
      other.question === question ? order.indexOf(other.response.answer) : -1;
    return this.pending.filter((other) => rank(other) >= 0).sort((a, b) => rank(a) - rank(b));
  }

  /** How many wrong suggestions a mark on an answer is expected to put right: its own and its copies'. */
  private errorsSaved(): (pending: Pending<Question>) => number {
    const copies = new Map(
      this.questions.map((question) => [question, new Uint32Array(question.grader.question.answers.length)]),
    );
    for (const { question, response } of this.pending) copies.get(question)![response.answer]++;
    return ({ question, response, confidence }) => (1 - confidence) * copies.get(question)![response.answer];
  }
}

/** In the question's own marks, without the noise of division. */
export function marksOf(share: number, maxScore: number): number {
  return Math.min(maxScore, Number((share * maxScore).toFixed(7)));
}

/** The same answer gets the same mark, even if the grader has changed its mind since a copy's suggestion was approved. */
function inLineWith(approved: number | undefined, suggestion: Suggestion): Suggestion {
  if (approved === undefined || suggestion.basis === "MARKED" || isSameShare(approved, suggestion.share))
    return suggestion;
  const confidence =
    isCorrect(approved) === isCorrect(suggestion.share) ? suggestion.confidence : 1 - suggestion.confidence;
  return { ...suggestion, share: approved, confidence, exactness: 0 };
}

/** Approved suggestions never train the grader. */
export function isTeaching({ share, origin }: Pick<LoopResponse, "share" | "origin">): boolean {
  return share !== null && origin !== "SUGGESTION";
}

/**
 * The marked answers that the draw has passed over, and that are therefore random picks too.
 *
 * Spot checks come from what is left once the doubtful answers are marked, which is no fair sample of the class. With
 * these added, the random picks are again the first answers in an order that owes nothing to what they say.
 */
export function passedOver<Response extends Omit<LoopResponse, "answer">>(
  responses: Response[],
  checkedDraw: number,
): Response[] {
  const reach = responses.reduce(
    (least, { share, draw }) => (share === null ? Math.min(least, draw) : least),
    checkedDraw,
  );
  return responses.filter(
    (response) => response.draw < reach && isTeaching(response) && SELECTED_BY_CONTENT.includes(response.origin!),
  );
}

function greatest<Item>(items: Item[], valueOf: (item: Item) => number): Item | null {
  let [best, most]: [Item | null, number] = [null, -Infinity];
  for (const item of items) {
    const value = valueOf(item);
    if (value > most) [best, most] = [item, value];
  }
  return best;
}
