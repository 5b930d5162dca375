import { Column, Entity, Index } from "typeorm";
import type { Analysis, TextPrediction } from "../domain/analysis.js";
import type { Ability, Flag, QuestionStatistics } from "../domain/calibration.js";
import type { Difficulty } from "../domain/difficulty.js";
import type { EstimateEvidence } from "../domain/evidence.js";
import { CourseRow, OwnedBy } from "./course-row.js";

export interface CalibrationSummary extends Omit<Analysis, "questions" | "abilities"> {
  /** The quiz behind each of `quizzes`. */
  quizIds: number[];
}

/** Here, `closest.questionId` is a question's row id, and `flags` leaves out those that were dismissed. */
export interface StoredStatistics extends QuestionStatistics {
  dismissedFlags: Flag[];
}

/** One analysis of a whole course. The latest is the current one. */
@Entity()
export class Calibration extends CourseRow {
  /** The course's revision when its evidence was read. */
  @Column("int")
  revision!: number;

  @Column("jsonb")
  summary!: CalibrationSummary;
}

/** A question's difficulty at one time, with the evidence behind it. */
@Entity()
@Index(["questionId"], { unique: true, where: `"current"` })
@Index(["questionId", "id"])
export class QuestionEstimate extends CourseRow {
  @OwnedBy("Question")
  questionId!: number;

  /** Of the wording that was estimated. */
  @Column("text")
  wordingHash!: string;

  /** Null for a question written or rewritten before the course's first calibration. */
  @OwnedBy("Calibration", { nullable: true })
  @Index()
  calibrationId!: number | null;

  @Column("boolean")
  current!: boolean;

  @Column("jsonb")
  difficulty!: Difficulty;

  @Column("jsonb", { nullable: true })
  prediction!: TextPrediction | null;

  @Column("jsonb")
  evidence!: EstimateEvidence;

  /** Null for a question written or rewritten since the last calibration. */
  @Column("jsonb", { nullable: true })
  statistics!: StoredStatistics | null;
}

/** A student's ability in the current calibration. */
@Entity()
export class StudentAbility {
  @OwnedBy("Student", { primary: true })
  studentId!: number;

  @OwnedBy("Course")
  @Index()
  courseId!: number;

  @Column("jsonb")
  ability!: Ability;
}
