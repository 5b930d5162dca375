import { Column, Entity, Unique } from "typeorm";
import type { Role } from "../domain/access.js";
import { CourseRow, OwnedBy } from "./course-row.js";

/** A person or a program with a role in a course. */
@Entity()
@Unique(["courseId", "subject"])
export class Member extends CourseRow {
  @Column("text")
  role!: Role;

  /** The LTI subject; null for the holder of an API token. */
  @Column("text", { nullable: true })
  subject!: string | null;

  @Column("text", { nullable: true })
  name!: string | null;

  @OwnedBy("Student", { nullable: true })
  studentId!: number | null;

  /** The only sections whose students this member sees; null for all. */
  @Column("int", { array: true, nullable: true })
  sectionIds!: number[] | null;
}
