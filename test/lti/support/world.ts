import type { TestServer } from "../../support/server.js";
import type { Product } from "./claims.js";
import type { TestLms } from "./lms.js";

/** The server, and one registered LMS of each kind. */
export const world = {} as { server: TestServer } & Record<Product, TestLms>;
export const PRODUCTS = ["MOODLE", "CANVAS"] as const;
export const SOON = { timeout: 30_000, interval: 100 };

export const started: TestLms[] = [];

/** Another LMS. It runs as long as the server, whose jobs may still call it. */
export async function another(starting: Promise<TestLms>) {
  const lms = await starting;
  started.push(lms);
  return lms;
}

export async function platformOf({ issuer, clientId }: TestLms) {
  const { platforms } = await world.server.admin.query(`{ platforms { nodes {
    id issuer clientId enabled deploymentIds pendingDeploymentIds sites { nodes { name courseCount } } } } }`);
  return platforms.nodes.find((each: TestLms) => each.issuer === issuer && each.clientId === clientId);
}
