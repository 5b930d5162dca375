import { groupBy } from "../../domain/collections.js";
import type { Normal } from "../../domain/difficulty.js";
import type { QuestionContent } from "../../domain/question.js";
import { mean } from "../../psychometrics/statistics.js";
import { contentHash } from "./cases.js";
import type { QuestionEncodings } from "./encodings.js";
import { rootMeanSquare } from "./figures.js";
import type { DifficultyModel, KnownQuestion, Predictor } from "./model.js";
import { predictorOf } from "./predict.js";

/** A model retires once this share of what it learned has been undone, deleted or rescored. */
const MOST_WITHDRAWN = 0.1;
/** A target has been withdrawn if it has moved by this many logits more than chance allows. */
const MOVED = 0.5;

export interface Contest {
  replaced: boolean;
  /** The held-out questions that both predicted, and each one's RMSE there. Null where the old model could not stand. */
  compared: { questions: number; oldError: number; newError: number } | null;
}

/**
 * Whether a model that was trained on these questions should replace the one in use. Both are scored on the same
 * questions, each by a fit that saw neither them nor their copies, and the score counts the interval as well as the miss.
 * The encodings must have been made for `current`.
 */
export function contest(
  current: DifficultyModel | null,
  challenger: DifficultyModel,
  questions: QuestionContent[],
  encodings: QuestionEncodings | null,
): Contest {
  if (!current || !canStand(current, challenger)) return { replaced: true, compared: null };
  const learned = new Map(current.known.map((each) => [`${each.content} ${each.scale}`, each.heldOut]));
  const seen = new Set(current.known.map(({ copies }) => copies));
  const rows = new Map(questions.map((question, row) => [contentHash(question), row]));
  const predict = predictorOf(current, encodings);

  const pairs = challenger.known.flatMap((question) => {
    const { content, scale, copies } = question;
    const row = rows.get(content)!;
    const old = learned.get(`${content} ${scale}`) ?? (seen.has(copies) ? null : predict(questions[row], row, scale));
    return old ? [{ question, old, new: question.heldOut }] : [];
  });
  if (2 * pairs.length < challenger.known.length) return { replaced: true, compared: null };
  const [before, after] = (["old", "new"] as const).map((side) => ({
    surprise: mean(pairs.map((pair) => surprise(pair[side], pair.question))),
    error: rootMeanSquare(pairs.map((pair) => pair[side].mean - pair.question.logit)),
  }));
  return {
    replaced: after.surprise < before.surprise,
    compared: { questions: pairs.length, oldError: before.error, newError: after.error },
  };
}

/**
 * `model`, moved to the scales on which `other` has its questions. Files carry no anchors, so a run with one more
 * question gives its scale another name and origin.
 */
export function onScalesOf(other: DifficultyModel, model: DifficultyModel): DifficultyModel {
  const now = new Map(other.known.map((each) => [each.content, each]));
  const moves = model.scales.map(({ id }) => {
    const shared = model.known.flatMap(({ content, scale, logit }) => {
      const twin = scale === id && now.get(content);
      return twin ? { scale: twin.scale, shift: twin.logit - logit } : [];
    });
    const [most] = [...groupBy(shared, ({ scale }) => scale).values()].sort((a, b) => b.length - a.length);
    return most ? { id: most[0].scale, shift: mean(most.map(({ shift }) => shift)) } : { id, shift: 0 };
  });
  const moveOf = new Map(model.scales.map(({ id }, at) => [id, moves[at]]));
  const moved = (predictor: Predictor): Predictor => ({
    ...predictor,
    intercepts: predictor.intercepts.map((intercept, at) => intercept + moves[at].shift),
  });
  return {
    ...model,
    scales: model.scales.map((scale, at) => ({ ...scale, id: moves[at].id, mean: scale.mean + moves[at].shift })),
    withoutEncoder: moved(model.withoutEncoder),
    withEncoder: model.withEncoder && moved(model.withEncoder),
    known: model.known.map((each) => {
      const { id, shift } = moveOf.get(each.scale)!;
      return {
        ...each,
        scale: id,
        logit: each.logit + shift,
        heldOut: { ...each.heldOut, mean: each.heldOut.mean + shift },
      };
    }),
  };
}

function canStand(current: DifficultyModel, challenger: DifficultyModel): boolean {
  if (current.encoder && challenger.encoder && current.encoder.revision !== challenger.encoder.revision) return false;
  const targets = groupBy(challenger.known, ({ content }) => content);
  const withdrawn = current.known.filter(
    ({ content, logit, se }) => !targets.get(content)?.some((now) => Math.abs(now.logit - logit) <= MOVED + 2 * se),
  );
  return withdrawn.length <= MOST_WITHDRAWN * current.known.length;
}

/** The negative log likelihood of the target, less a constant. */
function surprise({ mean, sd }: Normal, { logit, se }: KnownQuestion): number {
  const spread = Math.hypot(sd, se);
  return Math.log(spread) + ((logit - mean) / spread) ** 2 / 2;
}
