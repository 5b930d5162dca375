import { Column, Entity, Index, PrimaryColumn, Unique } from "typeorm";
import type { StudentAliasKind } from "../domain/dataset.js";
import { CourseRow, OwnedBy } from "./course-row.js";

@Entity()
export class Student extends CourseRow {
  @Column("text", { nullable: true })
  name!: string | null;

  /** An observer or a test student, whose attempts never enter statistics. */
  @Column("boolean", { default: false })
  uncounted!: boolean;
}

/** Proof of who a student is. An email is held only as its keyed hash. */
@Entity()
export class StudentAlias {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  @PrimaryColumn("text")
  kind!: StudentAliasKind;

  @PrimaryColumn("text")
  value!: string;

  @OwnedBy("Student")
  @Index()
  studentId!: number;
}

@Entity()
@Unique(["courseId", "name"])
export class Section extends CourseRow {
  @Column("text")
  name!: string;
}

@Entity()
export class SectionStudent {
  @OwnedBy("Section", { primary: true })
  sectionId!: number;

  @OwnedBy("Student", { primary: true })
  @Index()
  studentId!: number;
}

/** What is left of an erased student: a keyed hash of each alias, by which later imports know to leave them out. */
@Entity()
export class ErasedAlias {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  @PrimaryColumn("text")
  hash!: string;

  /** For a student whose retention time ran out: when. Their later work is let in. Null for an erasure on request. */
  @Column("timestamptz", { nullable: true })
  expiredAt!: Date | null;
}
