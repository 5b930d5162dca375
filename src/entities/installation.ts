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
}
