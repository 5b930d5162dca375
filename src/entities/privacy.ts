import { Column, Entity, Index, Unique } from "typeorm";
import type { AccessAction, StudentDataKind } from "../domain/privacy.js";
import { OwnedBy, RefersTo, Row } from "./course-row.js";
import { ResponseRow } from "./response.js";

/** Someone viewed, exported or erased students' data. */
@Entity()
export class AccessEntry extends Row {
  /** Null where the admin's request found nothing, and so reached no course. */
  @OwnedBy("Course", { nullable: true })
  @Index()
  courseId!: number | null;

  @Column("text")
  action!: AccessAction;

  @Column("text")
  data!: StudentDataKind;

  /** The one student whose records were exported. */
  @RefersTo("Student")
  @Index()
  studentId!: number | null;

  /** A member's role, or the kind of caller. */
  @Column("text")
  role!: string;

  /** Their name is read from the member, so that this log holds none. */
  @RefersTo("Member")
  @Index()
  memberId!: number | null;

  /** An API token's label, which outlasts it. */
  @Column("text", { nullable: true })
  tokenName!: string | null;

  /** Views of the same data by the same caller in a short while share this, and so one entry. */
  @Column("text", { nullable: true, unique: true })
  sitting!: string | null;
}

/** A student's request that a person look again at one mark. */
@Entity()
@Unique(["questionId", "attemptId"])
export class ReviewRequest extends ResponseRow {
  @Column("text")
  message!: string;

  /** The mark that stood when they asked. */
  @Column("double precision")
  score!: number;

  /** Whether that mark was an approved suggestion. */
  @Column("boolean")
  suggested!: boolean;

  @Column("text", { nullable: true })
  reply!: string | null;

  @Column("timestamptz", { nullable: true })
  answeredAt!: Date | null;
}
