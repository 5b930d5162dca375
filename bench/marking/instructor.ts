import type { SpotCheck } from "../../src/analysis/marking/agreement.js";
import { MarkingLoop, passedOver, type LoopQuestion, type LoopResponse } from "../../src/analysis/marking/loop.js";

export interface SimulatedResponse extends LoopResponse {
  /** The mark that the corpus's own markers gave. */
  truth: { share: number; correct: boolean };
  /** Whether the instructor read it. A copy of an answer that they read gets its mark unread. */
  read: boolean;
}

export type SimulatedQuestion = LoopQuestion<SimulatedResponse>;

/** Does as the advice says, one answer at a time, and yields the loop before each mark and at the end. */
export function* followAdvice(questions: SimulatedQuestion[]): Generator<MarkingLoop<SimulatedQuestion>> {
  const checks: SpotCheck[] = [];
  for (;;) {
    const loop = new MarkingLoop(questions, [...checks]);
    yield loop;
    const { action } = loop.advice();
    if (action === "APPROVE" || action === "DONE") return;
    const lead = loop.next(action)!;
    const { truth, draw } = lead.response;
    for (const { response } of loop.copiesOf(lead))
      Object.assign(response, { share: truth.share, origin: "MODEL_PICK" });
    lead.response.read = true;
    if (action === "MARK") continue;
    checks.push({ suggested: lead.share, confidence: lead.confidence, given: truth.share });
    for (const response of [lead.response, ...questions.flatMap(({ responses }) => passedOver(responses, draw))]) {
      response.origin = "RANDOM_PICK";
    }
  }
}
