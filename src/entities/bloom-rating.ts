import { Column, Entity, Index } from "typeorm";
import type { BloomKnowledge, BloomProcess } from "../domain/bloom.js";
import { CourseRow, OwnedBy } from "./course-row.js";

/** One person's Bloom levels for a question. It outlasts edits of the question. */
@Entity()
export class BloomRating extends CourseRow {
  @OwnedBy("Question")
  @Index()
  questionId!: number;

  /** Tells the raters apart, since two people may share a name. */
  @Column("text")
  raterKey!: string;

  @Column("text")
  rater!: string;

  @Column("text", { nullable: true })
  process!: BloomProcess | null;

  @Column("text", { nullable: true })
  knowledge!: BloomKnowledge | null;
}
