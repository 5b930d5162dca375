import { Column, Entity, Index, Unique } from "typeorm";
import { CourseRow, OwnedBy, RefersTo } from "./course-row.js";
import { ResponseRow } from "./response.js";

/** A course whose Moodle plugin has been in touch. */
@Entity()
export class MoodleLink {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  /** What the site's backups call it, and so part of each alias. */
  @Column("text")
  siteKey!: string;

  @Column("timestamptz")
  contactedAt!: Date;
}

/** A school's API developer key, which is not its LTI key. */
@Entity()
export class CanvasKey {
  @OwnedBy("Site", { primary: true })
  siteId!: number;

  /** The only origin to which requests go. */
  @Column("text")
  origin!: string;

  @Column("text")
  clientId!: string;

  @Column("text")
  sealedSecret!: string;
}

/** An instructor's consent to act for them in one Canvas course. */
@Entity()
export class CanvasGrant {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  /** The tokens go with the key that they were issued under. */
  @OwnedBy("CanvasKey")
  siteId!: number;

  @Column("text")
  userName!: string;

  @Column("text")
  sealedTokens!: string;
}

export type ConnectedQuizKind = "MOODLE" | "CANVAS_CLASSIC" | "CANVAS_NEW";

/** A native quiz that reaches us through a connection. */
@Entity()
@Unique(["courseId", "kind", "lmsId"])
export class ConnectedQuiz extends CourseRow {
  @Column("text")
  kind!: ConnectedQuizKind;

  @Column("text")
  lmsId!: string;

  @Column("text")
  name!: string;

  /** Null until it has been brought in. */
  @RefersTo("Quiz")
  quizId!: number | null;

  /** Of what was last brought in from Canvas, so that the same is not imported again. */
  @Column("text", { nullable: true })
  digest!: string | null;

  @Column("timestamptz", { nullable: true })
  syncedAt!: Date | null;

  /** Why the last try failed. */
  @Column("text", { nullable: true })
  problem!: string | null;
}

export type DeliveryStatus = "WRITTEN" | "KEPT" | "REFUSED" | "MISSING";

/** What became of a mark in the LMS. A mark that has none is still to be written. */
@Entity()
export class MarkDelivery extends ResponseRow {
  @OwnedBy("Mark")
  @Index({ unique: true })
  markId!: number;

  @Column("text")
  status!: DeliveryStatus;
}
