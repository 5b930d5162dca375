import { Column, Entity, Index } from "typeorm";
import { CourseRow, OwnedBy } from "./course-row.js";

@Entity()
export class Attempt extends CourseRow {
  @OwnedBy("Quiz")
  @Index()
  quizId!: number;

  @OwnedBy("Student")
  @Index()
  studentId!: number;

  /** From 1, in order of time, for this student and quiz. */
  @Column("int")
  number!: number;

  @Column("boolean")
  finished!: boolean;

  @Column("timestamptz", { nullable: true })
  startedAt!: Date | null;

  /** The start is a wall-clock time of unknown zone, held as if it were UTC. */
  @Column("boolean", { default: false })
  zoneless!: boolean;
}
