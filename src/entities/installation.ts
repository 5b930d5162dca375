import { Check, Column, Entity, PrimaryColumn } from "typeorm";

/** The one row of facts about this installation. */
@Entity()
@Check(`"id" = 1`)
export class Installation {
  @PrimaryColumn("int")
  id!: number;

  /** Derived from the secret, so that a wrong secret is noticed before it is used. */
  @Column("text")
  secretCheck!: string;

  @Column("boolean", { default: false })
  adminSignedIn!: boolean;

  /** While it is off, triggers drop every person's name that is written. */
  @Column("boolean", { default: true })
  keepNames!: boolean;

  @Column("boolean", { default: true })
  suggestMarks!: boolean;

  /** How long after their last activity a student is erased; null for never. */
  @Column("int", { nullable: true })
  retentionDays!: number | null;

  /** Rises with each erasure, which tells every process to empty its caches of answers. */
  @Column("int", { default: 0 })
  erasures!: number;
}
