export const LMS_PRODUCTS = ["MOODLE", "CANVAS", "OTHER"] as const;
export type LmsProduct = (typeof LMS_PRODUCTS)[number];

export const PASSBACK_STATUSES = [
  "NOT_SUBMITTED",
  "AWAITING_MARKS",
  "PENDING",
  "SENT",
  "SUPERSEDED",
  "NO_COLUMN",
  "NOT_GRADED",
  "FAILED",
] as const;
export type PassbackStatus = (typeof PASSBACK_STATUSES)[number];

/** All that is needed to talk to an LMS as the tool that it registered. */
export interface Registration {
  product: LmsProduct;
  issuer: string;
  clientId: string;
  authorizationUrl: string;
  tokenUrl: string;
  /** The audience of our requests for an access token; null where it is `tokenUrl`. */
  tokenAudience: string | null;
  jwksUrl: string;
}
