// A process that runs a small model on the device named in its argument, and prints a `ProbeResult`.
import { InferenceSession, Tensor } from "onnxruntime-node";
import type { ProbeResult } from "./devices.js";
import { GraphBuilder } from "./onnx.js";
import { messageOf } from "./thread.js";

const SIZE = 512;
const LAYERS = 8;

/** Milliseconds a row. The input grows only while runs are short, since a software driver is a hundred times slower. */
async function bestTime(device: string): Promise<number> {
  const graph = new GraphBuilder();
  const weights = graph.constant("float32", [SIZE, SIZE], new Float32Array(SIZE * SIZE).fill(1 / SIZE));
  let value = graph.input("x", "float32", ["rows", SIZE]);
  for (let layer = 0; layer < LAYERS; layer++) value = graph.node("MatMul", [value, weights]);
  graph.output("y", value, "float32", ["rows", SIZE]);
  const session = await InferenceSession.create(graph.toBytes(), { executionProviders: [device], logSeverityLevel: 4 });
  const time = async (rows: number): Promise<number> => {
    const x = new Tensor(new Float32Array(rows * SIZE).fill(1), [rows, SIZE]);
    const start = performance.now();
    const { y } = await session.run({ x });
    if (!(Math.abs((y.data[0] as number) - 1) < 0.01)) throw new Error("it computes wrong results");
    return performance.now() - start;
  };
  let best = Infinity;
  for (let rows = 4, took = 0; rows <= 1024 && took < 10; rows *= 4) {
    took = Math.min(await time(rows), await time(rows));
    best = Math.min(best, took / rows);
  }
  await session.release();
  return best;
}

let result: ProbeResult;
try {
  result = { deviceMs: await bestTime(process.argv[2]), cpuMs: await bestTime("cpu") };
} catch (error) {
  result = {
    failure: messageOf(error)
      .replace(/\s+/g, " ")
      .replace(/^.* was false\. /, "")
      .trim(),
  };
}
console.log(JSON.stringify(result));
