import { Column, Entity } from "typeorm";
import type { Notice } from "../domain/errors.js";
import { CourseRow } from "./course-row.js";

export const JOB_KINDS = ["CALIBRATION", "PASSBACK", "ROSTER", "IMPORT", "GRADING", "CANVAS_SYNC", "TRAINING"] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export const JOB_STATUSES = ["QUEUED", "RUNNING", "SUCCEEDED", "FAILED"] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

/** What users see of a piece of queued work. The queue itself holds only this row's id. */
@Entity()
export class Job extends CourseRow {
  @Column("text")
  kind!: JobKind;

  @Column("jsonb", { default: {} })
  payload!: object;

  @Column("text", { default: "QUEUED" })
  status!: JobStatus;

  /** From 0 to 1. */
  @Column("double precision", { default: 0 })
  progress!: number;

  /** What it is doing now. */
  @Column("text", { nullable: true })
  step!: string | null;

  @Column("jsonb", { nullable: true })
  error!: Notice | null;

  @Column("timestamptz", { nullable: true })
  finishedAt!: Date | null;
}
