import { Column, Entity, PrimaryColumn } from "typeorm";

/** How much of its rate limit one busy caller has used in one minute, as all processes have reported it. */
@Entity()
export class RateCount {
  /** A keyed hash of the caller or the address. */
  @PrimaryColumn("text")
  key!: string;

  /** Since 1970. */
  @PrimaryColumn("int")
  minute!: number;

  @Column("int")
  used!: number;
}
