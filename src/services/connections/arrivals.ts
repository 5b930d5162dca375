import type { Dataset } from "../../domain/dataset.js";
import type { ConnectedQuizKind } from "../../entities/index.js";
import type { Context } from "../context.js";
import { changeCourse } from "../courses.js";
import { importDataset } from "../imports.js";
import { followingLmsMarks } from "./deliveries.js";

export interface Arrival {
  kind: ConnectedQuizKind;
  /** What the list of imports calls it. */
  name: string;
  /** With at most one quiz, whose first alias ends in the LMS's id. */
  dataset: Dataset;
  digest?: string;
}

/** Imports what a connection has brought, as a file's contents would be. */
export function importArrival(ctx: Context, courseId: number, arrival: Arrival): Promise<void> {
  const { kind, name, dataset, digest = null } = arrival;
  return changeCourse(ctx, courseId, "RESPONSES_IMPORT", async () => {
    const { summary } = await followingLmsMarks(ctx, courseId, () => importDataset(ctx, courseId, name, dataset));
    const [quiz] = dataset.quizzes;
    if (!quiz) return;
    const quizId = summary!.quizzes[0].quizId!;
    await ctx.db.query(
      `INSERT INTO connected_quiz ("courseId", kind, "lmsId", name, "quizId", digest, "syncedAt")
       VALUES ($1, $2, $3, $4, $5, $6, now()) ON CONFLICT ("courseId", kind, "lmsId")
       DO UPDATE SET name = $4, "quizId" = $5, digest = $6, "syncedAt" = now(), problem = NULL`,
      [courseId, kind, quiz.aliases[0].split(":").at(-1), quiz.name, quizId, digest],
    );
  });
}
