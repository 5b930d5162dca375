import { Column, Entity, Unique } from "typeorm";
import { OwnedBy, Row } from "./course-row.js";

/** An LTI registration with an LMS. */
@Entity()
@Unique(["issuer", "clientId"])
export class Platform extends Row {
  @Column("text")
  name!: string;

  @Column("text")
  issuer!: string;

  @Column("text")
  clientId!: string;

  @Column("boolean", { default: true })
  enabled!: boolean;
}

/** One school on a platform. Schools can share an issuer, so the deployment tells them apart. */
@Entity()
@Unique(["platformId", "deploymentId"])
export class Site extends Row {
  @OwnedBy("Platform")
  platformId!: number;

  @Column("text")
  deploymentId!: string;

  @Column("text")
  name!: string;
}
