import { Column, Entity, ForeignKey, Index, PrimaryColumn } from "typeorm";
import { ResponseStatus } from "../domain/dataset.js";
import type { MarkOrigin } from "../domain/mark.js";
import { CourseRow, RefersTo } from "./course-row.js";

/**
 * One answer in one attempt. A question that was not shown has no row.
 *
 * Checking foreign keys would double the cost of importing millions of these, so the table has none. Triggers delete
 * its rows with their attempt or question instead.
 */
@Entity()
@Index("response_awaiting_mark", ["attemptId"], { where: `status = ${ResponseStatus.AWAITING_MARK}` })
export class Response {
  @PrimaryColumn("int")
  attemptId!: number;

  @PrimaryColumn("int")
  @Index()
  questionId!: number;

  @Column("int")
  versionId!: number;

  @Column("int")
  courseId!: number;

  /** A `ResponseStatus`. */
  @Column("smallint")
  status!: number;

  /** The mark that counts, out of `maxScore`: the latest in the log, or else the source's. */
  @Column("double precision", { nullable: true })
  score!: number | null;

  @Column("double precision")
  maxScore!: number;

  @Column("double precision", { nullable: true })
  sourceScore!: number | null;

  /** The origin of the latest mark in the log; null while the source's first mark stands. */
  @Column("text", { nullable: true })
  origin!: MarkOrigin | null;

  /** Bit `i` is set where option `i` of the version was chosen, in a signed 32-bit number. */
  @Column("int", { default: 0 })
  chosen!: number;

  /** The slot that drew the question, which an import needs where several draw on one pool. */
  @Column("int", { nullable: true })
  slot!: number | null;

  @Column("text", { nullable: true })
  text!: string | null;
}

/** A row that belongs to one response, and follows it when a placeholder is identified. */
@ForeignKey("Response", ["attemptId", "questionId"], ["attemptId", "questionId"], {
  onDelete: "CASCADE",
  onUpdate: "CASCADE",
})
@Index(["attemptId", "questionId"])
export abstract class ResponseRow extends CourseRow {
  @Column("int")
  attemptId!: number;

  @Column("int")
  questionId!: number;
}

/** The append-only log of every mark after the one that a response arrived with. */
@Entity()
export class Mark extends ResponseRow {
  /** Null withdraws the mark. */
  @Column("double precision", { nullable: true })
  score!: number | null;

  @Column("text")
  origin!: MarkOrigin;

  @Column("text", { nullable: true })
  feedback!: string | null;

  /** The source's mark that stood when a person gave this one. Writing it back may replace that mark, and no other. */
  @Column("double precision", { nullable: true })
  replaces!: number | null;

  @RefersTo("Member")
  memberId!: number | null;
}
