import { Column, Entity, Index, Unique } from "typeorm";
import type { Notice } from "../domain/errors.js";
import type { PassbackStatus } from "../domain/lms.js";
import { CourseRow, OwnedBy } from "./course-row.js";

/** Null means no limit. */
export interface Limits {
  opensAt: Date | null;
  closesAt: Date | null;
  timeLimitMinutes: number | null;
  attemptLimit: number | null;
}

abstract class LimitedRow extends CourseRow implements Limits {
  @Column("timestamptz", { nullable: true })
  opensAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  closesAt!: Date | null;

  @Column("int", { nullable: true })
  timeLimitMinutes!: number | null;

  @Column("int", { nullable: true })
  attemptLimit!: number | null;
}

/** A quiz that students answer in Itemwise, through a link in their LMS. */
@Entity()
@Unique(["courseId", "key"])
export class Activity extends LimitedRow {
  @OwnedBy("Quiz")
  @Index({ unique: true })
  quizId!: number;

  /** What its links carry. A copy of the course keeps it, so that copied links find the copy. */
  @Column("text")
  @Index()
  key!: string;

  @Column("boolean", { default: true })
  shuffleOptions!: boolean;

  /** Whether students who have submitted see the keys, and their marks and feedback for each question. */
  @Column("boolean", { default: false })
  released!: boolean;
}

/** What the gradebook is to show for a student. */
export interface Outcome {
  /** Of the best fully marked attempt; null while there is none. */
  score: number | null;
  maxScore: number;
  attempts: number;
  submittedAt: string;
}

/** One student in one activity. Its limits are their exception: each that is set replaces the activity's. */
@Entity()
@Unique(["activityId", "studentId"])
export class Participant extends LimitedRow {
  @OwnedBy("Activity")
  activityId!: number;

  @OwnedBy("Student")
  @Index()
  studentId!: number;

  /** The link through which the LMS let them in. Without one they cannot see the activity. */
  @Column("text", { nullable: true })
  resourceLinkId!: string | null;

  /** That link's column in the gradebook. */
  @Column("text", { nullable: true })
  lineItemUrl!: string | null;

  @Column("jsonb", { nullable: true })
  outcome!: Outcome | null;

  /** When the outcome last changed. Every try sends this time, so that the LMS can tell it from a newer mark. */
  @Column("timestamptz", { nullable: true })
  changedAt!: Date | null;

  @Column("text", { default: "NOT_SUBMITTED" })
  status!: PassbackStatus;

  @Column("jsonb", { nullable: true })
  problem!: Notice | null;

  @Column("int", { default: 0 })
  tries!: number;

  @Column("timestamptz", { nullable: true })
  nextTryAt!: Date | null;

  /** The time that the latest try carried, which a new outcome's must exceed. */
  @Column("timestamptz", { nullable: true })
  lastStamp!: Date | null;

  /** How many of their submissions the LMS may have heard of. */
  @Column("int", { default: 0 })
  announcedAttempts!: number;

  /** The share of the marks that the LMS last accepted. */
  @Column("double precision", { nullable: true })
  sentShare!: number | null;

  @Column("timestamptz", { nullable: true })
  sentAt!: Date | null;
}

export interface SheetItem {
  questionId: number;
  versionId: number;
  maxScore: number;
  /** For each place on the student's screen, the option that stands there. */
  order: number[];
}

export interface DraftAnswer {
  /** Places on the student's screen. */
  chosen: number[];
  text: string;
}

/** The questions that one attempt at an activity shows, and the answers so far. */
@Entity()
export class AnswerSheet {
  @OwnedBy("Attempt", { primary: true })
  attemptId!: number;

  @OwnedBy("Course")
  @Index()
  courseId!: number;

  @Column("jsonb")
  items!: SheetItem[];

  /** By place in `items`. Submitting moves them into responses. */
  @Column("jsonb", { default: {} })
  answers!: Record<number, DraftAnswer>;

  @Column("timestamptz", { nullable: true })
  submittedAt!: Date | null;

  @Column("text", { nullable: true })
  receipt!: string | null;
}
