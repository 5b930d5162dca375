import type { CourseCalibration, Flag, Measure, QuestionStatistics } from "../../domain/calibration.js";
import { groupBy } from "../../domain/collections.js";
import { type Difficulty, interval, levelOf, type Normal } from "../../domain/difficulty.js";
import type { SourceEstimate } from "../../domain/evidence.js";
import { expectedErrorRate } from "../../psychometrics/error-rate.js";
import { mean } from "../../psychometrics/statistics.js";
import { type Belief, earlierBelief, type EarlierResponses, priorBelief, updated } from "./belief.js";
import { tooHardFlag } from "./misunderstood.js";
import type { HeldOut } from "./prior.js";

interface MeasuredQuestion extends EarlierResponses {
  statistics: QuestionStatistics;
  prediction: Normal | null;
  heldOut: HeldOut | null;
}

interface MeasuredEstimate {
  difficulty: Difficulty;
  sources: SourceEstimate[];
  tooHard: Flag | null;
}

/** Updates each answered question's prior by its responses. Null for a question that has no measure. */
export function measuredEstimates(
  questions: MeasuredQuestion[],
  { scales, method }: CourseCalibration,
  levelCuts: readonly number[],
): (MeasuredEstimate | null)[] {
  const estimates: (MeasuredEstimate | null)[] = questions.map(() => null);
  const byScale = groupBy(questions.keys(), (index) => questions[index].statistics.measure?.scale);
  for (const scale of scales) {
    const members = byScale.get(scale.id)!.map((index) => {
      const { statistics, prediction, heldOut } = questions[index];
      const measure = statistics.measure!;
      if (!heldOut || scale.questionCount < 2) return { index, measure, joined: null, tooHard: null };
      const { target, scores, sources } = heldOut;
      const prior =
        earlierBelief(questions[index], scale) ?? priorBelief(target.scale, scores, sources, prediction?.sd ?? null);
      const { responses } = statistics;
      const tooHard = tooHardFlag({ measure, responses, prior, target, scale });
      // Whoever chooses a plain method wants its estimates as they are.
      const joins = method === "BAYES" && prior.sources.length > 0;
      return { index, measure, joined: joins ? updated(prior, target, measure.logit) : null, tooHard };
    });

    // Predictions never move a scale's origin.
    const moves = members.flatMap(({ joined, measure }) => (joined ? joined.mean - measure.logit : []));
    const drift = mean(moves);
    for (const { index, measure, joined, tooHard } of members) {
      const belief = joined ? movedBy(joined, -drift) : responsesAlone(measure, scale.difficulties.mean);
      const steps = measure.steps.map((step) => step + belief.mean - measure.logit);
      const errorRate = joined ? expectedErrorRate(steps, scale.population, measure.credits) : measure.errorRate;
      const { low, high } = joined ? interval(belief) : measure;
      const level = levelOf(errorRate, levelCuts);
      const difficulty: Difficulty = {
        logit: belief.mean,
        low,
        high,
        errorRate,
        level,
        basis: "MEASURED",
        scale: scale.id,
      };
      estimates[index] = { difficulty, sources: belief.sources, tooHard };
    }
  }
  return estimates;
}

function responsesAlone({ logit, se }: Measure, centre: number): Belief {
  return { mean: logit, sd: se, sources: [{ source: "RESPONSES", logit, weight: 1, shift: logit - centre }] };
}

function movedBy({ mean, sd, sources }: Belief, move: number): Belief {
  const moved = sources.map((each) => (each.source === "RESPONSES" ? { ...each, shift: each.shift + move } : each));
  return { mean: mean + move, sd, sources: moved };
}
