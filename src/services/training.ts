import { UserError } from "../domain/errors.js";
import { type Job, TrainedModel } from "../entities/index.js";
import { encodeQuestions } from "../ml/difficulty/index.js";
import { type TrainingReport, tooFewQuestions, trainingReport } from "../ml/difficulty/report.js";
import { rivalOf, runTraining } from "../ml/difficulty/run-training.js";
import { latestCalibration } from "./calibration-results.js";
import { analyzeCourse, lostStudents } from "./calibrations.js";
import type { Context } from "./context.js";
import { changeCourse } from "./courses.js";
import { courseModel, replaceModel, storeTrained } from "./difficulty-model.js";
import { enqueueOnce, type JobHandler } from "./jobs.js";
import { scoped, type Source } from "./scope.js";

export const MAX_TOP_LAYERS = 4;
/** Training is advised once this many questions, and this share of those of the last run, are new. */
const ADVISED = { questions: 30, growth: 0.2 };
/** The share of the progress that goes to calibrating and reading. */
const PREPARATION = 0.3;
const REPORT_INTERVAL_MS = 250;

export const trainingReports: Source<TrainedModel> = (ctx) =>
  scoped(ctx, TrainedModel).andWhere("it.kind = 'DIFFICULTY_TRAINING'");

export function trainingAdvised(trainableQuestions: number, last: TrainingReport | null): boolean {
  const before = last?.questions ?? 0;
  return trainableQuestions - before >= Math.max(ADVISED.questions, ADVISED.growth * before);
}

export function startTraining(ctx: Context, courseId: number, topLayers: number): Promise<Job> {
  return changeCourse(ctx, courseId, "CALIBRATE", async () => {
    if (topLayers < 0 || topLayers > MAX_TOP_LAYERS) {
      throw new UserError("BAD_USER_INPUT", `Train from 0 to ${MAX_TOP_LAYERS} top layers.`, "topLayers");
    }
    const calibration = await latestCalibration(ctx, courseId);
    if (calibration?.summary.trainableQuestions === 0 && !calibration.outdated) throw tooFewQuestions();
    return enqueueOnce(ctx, { courseId, kind: "TRAINING", payload: { topLayers } });
  });
}

export const trainModel: JobHandler = async (ctx, { courseId, payload }, report) => {
  // Nobody is waiting for this, and a model that was trained without the encoder would be worse for good.
  await report(0, "Waiting for the text encoder");
  await ctx.inference.ready();
  const fit = await analyzeCourse(ctx, courseId, null, (done, step) => report(PREPARATION * done, step));
  if (!fit.model) throw tooFewQuestions();
  const questions = fit.stored.dataset.questions.map(({ content }) => content);

  let reported = Promise.resolve();
  let reportedAt = 0;
  const onProgress = (done: number, step: string): void => {
    if (Date.now() - reportedAt < REPORT_INTERVAL_MS) return;
    reportedAt = Date.now();
    // Progress that could not be written is no reason to lose the model.
    reported = reported.then(() => report(PREPARATION + 0.65 * done, step)).catch(() => undefined);
  };
  const model = await runTraining(
    ctx.inference,
    { model: fit.model, questions, encodings: fit.encoded.questions, targets: fit.targets },
    { ...(payload as { topLayers: number }), onProgress, signal: ctx.stopping },
  ).finally(() => reported);

  await report(0.95, "Comparing it with the model in use");
  for (let settled = false; !settled;) {
    const current = await courseModel(ctx, courseId);
    const rival = rivalOf(ctx.inference, current?.model);
    const encodings = await encodeQuestions(ctx.inference, questions, "bulk", rival);
    const outcome = await ctx.compute.run("contest", rival, model, questions, encodings);
    settled = await changeCourse(ctx, courseId, "CALIBRATE", async () => {
      if (await lostStudents(ctx, fit.stored)) {
        await enqueueOnce(ctx, { courseId, kind: "TRAINING", payload });
        return true;
      }
      if (outcome.replaced && !(await replaceModel(ctx, courseId, current, model))) return false;
      await storeTrained(ctx, courseId, "DIFFICULTY_TRAINING", trainingReport(model, outcome));
      // That gives the unanswered questions its predictions.
      if (outcome.replaced) await enqueueOnce(ctx, { courseId, kind: "CALIBRATION" });
      return true;
    });
  }
};
