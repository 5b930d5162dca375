import { afterAll, beforeAll, describe } from "vitest";
import { canvasTests } from "./canvas.js";
import { connectorTests } from "./connector.js";
import { startWorld, type World } from "./support/world.js";

// One server for both, since starting it costs more than the tests do.
const world = {} as World;
beforeAll(async () => void Object.assign(world, await startWorld()));
afterAll(() => world.stop());

describe("Canvas", () => canvasTests(world));
describe("a Moodle site's connector", () => connectorTests(world));
