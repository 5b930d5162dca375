import { describe } from "vitest";
import { faultTests } from "./faults.js";

describe("on a PostgreSQL server", () => faultTests("server"));
