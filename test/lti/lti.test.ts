import { afterAll, beforeAll, describe } from "vitest";
import { startTestServer } from "../support/server.js";
import { activities } from "./activities.js";
import { courseCopy } from "./course-copy.js";
import { launches } from "./launches.js";
import { passback } from "./passback.js";
import { registration } from "./registration.js";
import { roster } from "./roster.js";
import { registeredLms } from "./support/launch.js";
import { started, world } from "./support/world.js";

// One server serves every topic, since starting it costs more than they do.
beforeAll(async () => {
  world.server = await startTestServer();
  world.MOODLE = await registeredLms(world.server, "MOODLE");
  world.CANVAS = await registeredLms(world.server, "CANVAS");
});
afterAll(async () => {
  await world.server.stop();
  await Promise.all([world.MOODLE, world.CANVAS, ...started].map((lms) => lms.stop()));
});

describe("registration", registration);
describe("a launch", launches);
describe("an activity", activities);
describe("grade passback", passback);
describe("the roster", roster);
describe("a copied course", courseCopy);
