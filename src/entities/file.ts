import { Column, Entity, PrimaryColumn } from "typeorm";
import { CourseRow, OwnedBy } from "./course-row.js";

/** A file on its way in. It is deleted once imported or abandoned. */
@Entity()
export class Upload extends CourseRow {
  @Column("text")
  name!: string;

  /** The token that sent it. */
  @Column("int", { nullable: true })
  tokenId!: number | null;

  @Column("bytea")
  bytes!: Buffer;
}

@Entity()
export class Image {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  @PrimaryColumn("text")
  hash!: string;

  @Column("text")
  mediaType!: string;

  @Column("bytea")
  bytes!: Buffer;
}
