import { Check, Column, Entity } from "typeorm";
import { OwnedBy, Row } from "./course-row.js";

/** `SIGN_IN` is the one-time code of a sign-in link, which buys a `SESSION`. */
export type TokenKind = "API" | "SESSION" | "SIGN_IN";

/** A credential of exactly one of: the admin, a course member, a site's connector. */
@Entity()
@Check(`"admin"::int + ("memberId" IS NOT NULL)::int + ("siteId" IS NOT NULL)::int = 1`)
export class Token extends Row {
  /** A keyed hash. The token itself is shown once and never stored. */
  @Column("text", { unique: true })
  hash!: string;

  @Column("text")
  kind!: TokenKind;

  @Column("text")
  name!: string;

  @Column("boolean", { default: false })
  admin!: boolean;

  @OwnedBy("Member", { nullable: true })
  memberId!: number | null;

  /** The member's course. */
  @OwnedBy("Course", { nullable: true })
  courseId!: number | null;

  @OwnedBy("Site", { nullable: true })
  siteId!: number | null;

  @Column("boolean", { default: false })
  readOnly!: boolean;

  @Column("boolean", { default: false })
  aggregatesOnly!: boolean;

  @Column("timestamptz", { nullable: true })
  expiresAt!: Date | null;
}
