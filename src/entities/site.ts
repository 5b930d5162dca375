import { Column, Entity, Index, PrimaryColumn, Unique } from "typeorm";
import type { LmsProduct, Registration } from "../domain/lms.js";
import { OwnedBy, Row } from "./course-row.js";

/** An LTI registration with an LMS. */
@Entity()
@Unique(["issuer", "clientId"])
export class Platform extends Row implements Registration {
  @Column("text")
  name!: string;

  @Column("text", { default: "OTHER" })
  product!: LmsProduct;

  @Column("text")
  issuer!: string;

  @Column("text")
  clientId!: string;

  @Column("text", { default: "" })
  authorizationUrl!: string;

  @Column("text", { default: "" })
  tokenUrl!: string;

  @Column("text", { nullable: true })
  tokenAudience!: string | null;

  @Column("text", { default: "" })
  jwksUrl!: string;

  @Column("boolean", { default: true })
  enabled!: boolean;

  /** The installs in the LMS that may launch. While there is none, the first to launch is taken. */
  @Column("text", { array: true, default: "{}" })
  deploymentIds!: string[];

  /** Installs that have tried to launch, and wait for the admin. */
  @Column("text", { array: true, default: "{}" })
  pendingDeploymentIds!: string[];

  /** For Canvas's beta or test environment: the registration that it is a copy of. */
  @OwnedBy("Platform", { nullable: true })
  productionId!: number | null;
}

/** One school on a platform. Schools can share a registration, and a reinstall changes the deployment. */
@Entity()
@Unique(["platformId", "guid"])
export class Site extends Row {
  @OwnedBy("Platform")
  platformId!: number;

  /** The school's own id, or else its deployment's. */
  @Column("text")
  guid!: string;

  @Column("text")
  name!: string;

  /** Where its pages are, which may frame ours. */
  @Column("text", { array: true, default: "{}" })
  origins!: string[];
}

/** What launches have told of a site's course. */
@Entity()
export class LmsCourse {
  @OwnedBy("Course", { primary: true })
  courseId!: number;

  /** The id in the LMS's own addresses and API, which in Canvas is not the LTI context's. */
  @Column("text", { nullable: true })
  lmsId!: string | null;

  @Column("text", { nullable: true })
  rosterUrl!: string | null;

  @Column("timestamptz", { nullable: true })
  rosterRequestedAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  rosterSyncedAt!: Date | null;

  /** The sections that the LMS named, as against those from files, which it must leave alone. */
  @Column("text", { array: true, default: "{}" })
  sectionNames!: string[];

  /** The courses whose questions it has been given. */
  @Column("int", { array: true, default: "{}" })
  copiedFrom!: number[];
}

/** A key with which Itemwise signs its messages to every LMS. */
@Entity()
export class ToolKey extends Row {
  @Column("text", { unique: true })
  kid!: string;

  @Column("jsonb")
  publicJwk!: object;

  @Column("text")
  sealedPrivateKey!: string;

  /** When a replaced key stops being published; null for the current one. */
  @Column("timestamptz", { nullable: true })
  expiresAt!: Date | null;
}

/** A short-lived fact of the protocol: a spent nonce, an access token, a registration link. */
@Entity()
export class LtiRecord {
  @PrimaryColumn("text")
  kind!: string;

  /** A keyed hash. */
  @PrimaryColumn("text")
  key!: string;

  @Column("text", { nullable: true })
  sealed!: string | null;

  @Column("timestamptz")
  @Index()
  expiresAt!: Date;
}
