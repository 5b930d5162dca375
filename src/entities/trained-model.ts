import { Column, Entity } from "typeorm";
import { CourseRow } from "./course-row.js";

/** A model that a course trained on its own questions. */
@Entity()
export class TrainedModel extends CourseRow {
  @Column("text")
  kind!: "DIFFICULTY";

  /** JSON, held as text because the database has no need to parse it. */
  @Column("text")
  data!: string;
}
