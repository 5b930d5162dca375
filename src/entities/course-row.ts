import { Column, ForeignKey, Index, PrimaryGeneratedColumn } from "typeorm";

export abstract class Row {
  @PrimaryGeneratedColumn("identity", { type: "int" })
  id!: number;

  /** In milliseconds, like a `Date`, so that a row that is read and written back is unchanged. */
  @Column({ type: "timestamptz", precision: 3, default: () => "now()" })
  createdAt!: Date;
}

/** A row that one course owns: access is scoped by `courseId`, and the row goes when the course does. */
export abstract class CourseRow extends Row {
  @Column("int")
  @Index()
  @ForeignKey("Course", { onDelete: "CASCADE" })
  courseId!: number;
}

/** A column that points to the row's owner, with which the row is deleted. */
export function OwnedBy(entity: string, options: { primary?: boolean; nullable?: boolean } = {}): PropertyDecorator {
  return (target, property) => {
    Column("int", options)(target, property);
    ForeignKey(entity, { onDelete: "CASCADE" })(target, property);
  };
}

/** A column that points to a row which may be deleted first. */
export function RefersTo(entity: string): PropertyDecorator {
  return (target, property) => {
    Column("int", { nullable: true })(target, property);
    ForeignKey(entity, { onDelete: "SET NULL" })(target, property);
  };
}
