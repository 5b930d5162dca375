import { Column, Entity, Index } from "typeorm";
import type { QuizSource } from "../domain/dataset.js";
import { CourseRow, OwnedBy } from "./course-row.js";

@Entity()
export class Quiz extends CourseRow {
  @Column("text")
  name!: string;

  @Column("text")
  source!: QuizSource;

  @Column("text", { array: true, default: "{}" })
  aliases!: string[];
}

/** A question's place in a quiz. The questions of a random slot share a `slot`. */
@Entity()
export class QuizItem extends CourseRow {
  @OwnedBy("Quiz")
  @Index()
  quizId!: number;

  @OwnedBy("Question")
  @Index()
  questionId!: number;

  @Column("int")
  slot!: number;

  @Column("text")
  label!: string;

  @Column("double precision")
  maxScore!: number;
}
