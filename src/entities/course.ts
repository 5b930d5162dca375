import { Column, Entity, Unique } from "typeorm";
import type { CalibrationMethod } from "../domain/calibration.js";
import type { AttemptRule } from "../domain/dataset.js";
import { RefersTo, Row } from "./course-row.js";

/** The boundary of all access. */
@Entity()
@Unique(["siteId", "contextId"])
export class Course extends Row {
  @Column("text")
  name!: string;

  @RefersTo("Site")
  siteId!: number | null;

  /** The course's id in its LMS. */
  @Column("text", { nullable: true })
  contextId!: string | null;

  /** Whether the site's connector may reach this course. */
  @Column("boolean", { default: false })
  connected!: boolean;

  @Column("boolean", { default: false })
  simulated!: boolean;

  @Column("double precision", { array: true })
  levelCuts!: number[];

  @Column("text", { default: "FIRST" })
  attemptRule!: AttemptRule;

  @Column("text", { default: "BAYES" })
  calibrationMethod!: CalibrationMethod;

  /** Rises with every change of the evidence. A result made from a lower revision is outdated. */
  @Column("int", { default: 0 })
  revision!: number;
}
