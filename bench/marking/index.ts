import type { Precision } from "../../src/ml/runtime/settings.js";

const USAGE = "npm run bench -- marking [unseen [fp32|int8] [CORPUS…] | loop [CORPUS[:words|:fp32]…] | speed [CORPUS]]";

export async function run([part, ...args]: string[]): Promise<void> {
  if (part === "speed") return (await import("./speed.js")).speed(args[0] ?? "scientsbank");
  if (part !== undefined && part !== "unseen" && part !== "loop") throw new Error(USAGE);
  const precision = ["fp32", "int8"].includes(args[0]) ? (args.shift() as Precision) : "int8";
  if (part !== "loop") await (await import("./unseen.js")).unseen(args, precision);
  if (part !== "unseen") await (await import("./loop.js")).loop(args);
}
