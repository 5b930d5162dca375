import { Column, Entity } from "typeorm";
import { CourseRow } from "./course-row.js";

/** Slides or notes that the course was taught from. */
@Entity()
export class Material extends CourseRow {
  @Column("text")
  name!: string;

  /** The text of each page or slide. */
  @Column("text", { array: true })
  pages!: string[];
}
