// Times one @huggingface/transformers pipeline, in a process of its own because it brings another ONNX runtime.
import { createRequire } from "node:module";
import { join } from "node:path";
import { performance } from "node:perf_hooks";

process.once("message", async ({ folder, model, dtype, threads, batch, warmUp, texts }) => {
  const { env, pipeline } = createRequire(join(folder, "index.js"))("@huggingface/transformers");
  env.cacheDir = join(folder, "models");
  const options = { dtype, device: "cpu", session_options: { intraOpNumThreads: threads } };
  const extract = await pipeline("feature-extraction", model, options);
  const encode = async (list) => {
    const order = [...list.keys()];
    // By token count, which wastes less padding than by characters. Counting is not timed.
    if (batch > 1) {
      const lengths = list.map((text) => extract.tokenizer.encode(text).length);
      order.sort((a, b) => lengths[a] - lengths[b]);
    }
    const rows = [];
    const start = performance.now();
    for (let at = 0; at < list.length; at += batch) {
      const chosen = order.slice(at, at + batch);
      const { data, dims } = await extract(
        chosen.map((index) => list[index]),
        { pooling: "mean", normalize: true },
      );
      chosen.forEach((index, row) => (rows[index] = data.subarray(row * dims[1], (row + 1) * dims[1])));
    }
    const rate = (1000 * list.length) / (performance.now() - start);
    return { rate, values: Float32Array.from(rows.flatMap((row) => [...row])) };
  };
  await encode(warmUp);
  process.send(await encode(texts), () => process.disconnect());
});
