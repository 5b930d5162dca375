import { Column, Entity, Index, PrimaryColumn, Unique } from "typeorm";
import type { Dismissal } from "../domain/calibration.js";
import type { DatasetQuestion } from "../domain/dataset.js";
import type { Normal } from "../domain/difficulty.js";
import type { QuestionContent } from "../domain/question.js";
import { CourseRow, OwnedBy } from "./course-row.js";

/** Keeps one identity through every edit; what it says is in its versions. */
@Entity()
export class Question extends CourseRow {
  /** The id that its file gave it, for people to recognise. */
  @Column("text", { nullable: true })
  sourceId!: string | null;

  /** The number of the current version. */
  @Column("int", { default: 1 })
  version!: number;

  @Column("boolean", { default: false })
  placeholder!: boolean;

  @Column("boolean", { default: false })
  excluded!: boolean;

  @Column("jsonb", { nullable: true })
  known!: DatasetQuestion["known"];

  @Column("jsonb", { nullable: true })
  inherited!: DatasetQuestion["inherited"];

  /** An instructor's belief about its difficulty, in logits, for the Bayesian method. */
  @Column("jsonb", { nullable: true })
  prior!: Normal | null;

  @Column("jsonb", { default: [] })
  dismissals!: Dismissal[];
}

/** Never changed once written, since responses point to it. */
@Entity()
@Unique(["questionId", "number"])
export class QuestionVersion extends CourseRow {
  @OwnedBy("Question")
  questionId!: number;

  @Column("int")
  number!: number;

  @Column("jsonb")
  content!: QuestionContent;

  @Column("text")
  wordingHash!: string;

  /** Written in Itemwise rather than imported, so that no import overwrites it silently. */
  @Column("boolean", { default: false })
  editedHere!: boolean;

  /** Pieced together from a report, until the question's own file replaces it. */
  @Column("boolean", { default: false })
  provisional!: boolean;
}

@Entity()
export class QuestionAlias {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  @PrimaryColumn("text")
  value!: string;

  @OwnedBy("Question")
  @Index()
  questionId!: number;
}
