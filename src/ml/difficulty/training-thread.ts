// The thread of one training run. It has its own, since it would hold one of a pool for minutes.
import { parentPort } from "node:worker_threads";
import { serve } from "../runtime/thread.js";
import type { DifficultyModel } from "./model.js";
import { trainEnsemble, type TrainingData } from "./train.js";

export interface TrainingEvent {
  done: number;
  step: string;
}

const api = {
  /** The caller sets `stop` to end it. A thread that is cut off inside the runtime can take the process with it. */
  train(data: TrainingData, stop: Int32Array): Promise<DifficultyModel> {
    let reported = -1;
    return trainEnsemble(data, (done, step) => {
      if (Atomics.load(stop, 0)) throw new Error("Training was stopped.");
      if (done >= reported + 0.02)
        parentPort!.postMessage({ event: { done: (reported = done), step } satisfies TrainingEvent });
    });
  },
};

export type TrainingApi = typeof api;
serve(api);
