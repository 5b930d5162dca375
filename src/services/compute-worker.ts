import { UserError } from "../domain/errors.js";
import { pack, unpack } from "./parcels.js";

/** What `Compute.run` can call. Each loads on first use, and takes and returns what `structuredClone` can copy. */
const tasks = {
  analyze: async () => (await import("../analysis/analyze.js")).analyze,
  assembleTests: async () => (await import("../analysis/assembly/assemble.js")).assembleTests,
  contest: async () => (await import("../ml/difficulty/contest.js")).contest,
  findContexts: async () => (await import("../ml/bloom/context.js")).findContexts,
  readMaterial: async () => (await import("../formats/materials/read-material.js")).readMaterial,
  estimateUnanswered: async () => (await import("../analysis/estimate.js")).estimateUnanswered,
  planGrading: async () => (await import("../analysis/marking/plan.js")).planGrading,
  prepareFromWords: async () => (await import("../analysis/marking/plan.js")).prepareFromWords,
  prepareQuestion: async () => (await import("../ml/grading/prepare.js")).prepareQuestion,
  projectToPlane: async () => (await import("../ml/text/projection.js")).projectToPlane,
  readMoodlePackage: async () => (await import("../formats/moodle-backup/package.js")).readMoodlePackage,
  readFiles: async () => (await import("../formats/read-files.js")).readFiles,
  withCanvasReport: async () => (await import("../formats/canvas-reports/with-report.js")).withCanvasReport,
  writeExport: async () => (await import("../formats/write-export.js")).writeExport,
  planImport: async () => (await import("./import/plan.js")).planImport,
  readAndJoin: async () => (await import("../formats/read-files.js")).readAndJoin,
};
export type Tasks = typeof tasks;

/** An error's class does not survive the trip between threads, so a refusal travels as data. */
export type Outcome = { value: unknown } | { refusal: ConstructorParameters<typeof UserError> };

interface Request {
  name: keyof Tasks;
  args: unknown[];
  parcelled: boolean;
}

export default async function run({ name, args, parcelled }: Request): Promise<Outcome> {
  const task = (await tasks[name]()) as (...args: unknown[]) => unknown;
  try {
    if (parcelled) return { value: await pack(await task(...(await Promise.all(args.map(unpack))))) };
    return { value: await task(...args) };
  } catch (error) {
    if (error instanceof UserError) return { refusal: [error.code, error.message, error.field] };
    throw error;
  }
}
