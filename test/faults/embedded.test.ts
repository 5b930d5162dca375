import { describe } from "vitest";
import { faultTests } from "./faults.js";

describe("on the embedded database", () => faultTests("embedded"));
