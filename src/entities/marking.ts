import { Column, Entity, Index, Unique } from "typeorm";
import type { Depth } from "../domain/marking.js";
import { CourseRow, OwnedBy, RefersTo } from "./course-row.js";
import { ResponseRow } from "./response.js";

/** The models' work on one question's answers. It derives from what students wrote, so a trigger deletes it with any attempt. */
@Entity()
@Unique(["quizId", "questionId", "wordingHash"])
export class QuestionGrading extends CourseRow {
  @OwnedBy("Quiz")
  quizId!: number;

  @OwnedBy("Question")
  questionId!: number;

  @Column("text")
  wordingHash!: string;

  /** Of the prior, the question's version and the answers that it was made from. */
  @Column("text")
  fingerprint!: string;

  @Column("jsonb")
  depth!: Depth;

  /** A `PreparedQuestion`, in V8's serialisation. */
  @Column("bytea")
  prepared!: Buffer;
}

/** A response that was handed to a marker, with the suggestion as it stood. A finished spot check is the record of it. */
@Entity()
export class MarkingTask extends ResponseRow {
  @OwnedBy("Quiz")
  @Index()
  quizId!: number;

  @Column("text")
  kind!: "MARK" | "SPOT_CHECK";

  @Column("text", { default: "OPEN" })
  status!: "OPEN" | "SKIPPED" | "DONE";

  /** The member or the token that holds it. */
  @Column("text")
  marker!: string;

  /** The other attempts that gave the same answer. */
  @Column("int", { array: true })
  copies!: number[];

  /** Those that gave nearly the same. */
  @Column("int", { array: true })
  alike!: number[];

  /** As a share of the marks. */
  @Column("double precision")
  suggested!: number;

  @Column("double precision")
  confidence!: number;
}

/** One act of approving suggestions, and what was known of their quality then. */
@Entity()
export class Approval extends CourseRow {
  @OwnedBy("Quiz")
  @Index()
  quizId!: number;

  @RefersTo("Member")
  memberId!: number | null;

  /** The name of the member or the token, which outlasts them. */
  @Column("text")
  approvedBy!: string;

  @Column("int")
  count!: number;

  @Column("double precision")
  expectedAgreement!: number;

  @Column("int")
  checks!: number;

  @Column("int")
  checksAgreed!: number;

  @Column("timestamptz", { nullable: true })
  undoneAt!: Date | null;

  @Column("text", { nullable: true })
  undoneBy!: string | null;
}

/** A suggestion as it stood when it was approved. Those that are not approved are worked out afresh, and never stored. */
@Entity()
export class GradeSuggestion extends ResponseRow {
  @OwnedBy("Approval")
  @Index()
  approvalId!: number;

  @Column("double precision")
  score!: number;

  @Column("double precision")
  confidence!: number;

  @Column("double precision")
  exactness!: number;

  @Column("text")
  model!: string;

  /** How many marked answers the model had learned from. */
  @Column("int")
  sampleSize!: number;
}
