import { Column, Entity } from "typeorm";
import { CourseRow } from "./course-row.js";

/** A model that a course trained on its own questions, what users are told of it, or the report of its latest training run. */
@Entity()
export class TrainedModel extends CourseRow {
  @Column("text")
  kind!: "DIFFICULTY" | "DIFFICULTY_SUMMARY" | "DIFFICULTY_TRAINING";

  /** JSON, held as text because the database has no need to parse it. */
  @Column("text")
  data!: string;
}
