import { BertWriter, type BertOptions } from "./bert-graph.js";
import { transpose } from "./numbers.js";
import { ELEMENT_TYPES } from "./onnx.js";
import type { Safetensors } from "./safetensors.js";

const DISTANCES = "encoder.rel_embeddings.weight";
/** The longest input, and so the size of the table of distances. */
const MAX_TOKENS = 512;

/**
 * A DeBERTa-v3 classifier (He et al. 2021, 2023). A row of its output holds each class's probability, then the pooled
 * state that they were read from.
 */
export function debertaGraph(weights: Safetensors, options: BertOptions): Uint8Array {
  return new DebertaWriter(weights, options).write();
}

/** Near distances have an embedding each, and far ones share them on a logarithmic scale. */
function distanceBucket(distance: number, buckets: number): number {
  const near = buckets / 2;
  if (Math.abs(distance) <= near) return distance;
  const share = Math.log(Math.abs(distance) / near) / Math.log((MAX_TOKENS - 1) / near);
  return Math.sign(distance) * (Math.ceil(share * (near - 1)) + near);
}

/** The distances that occur in a batch, and where each pair of tokens finds its own among them. */
interface Window {
  start: string;
  end: string;
  forward: string;
  backward: string;
}

class DebertaWriter extends BertWriter {
  private readonly headWidth = this.width / this.options.heads;
  private readonly scale = 1 / Math.sqrt(3 * this.headWidth);

  override write(): Uint8Array {
    const { graph, options, weights, width } = this;
    const [ids, positions, mask] = ["input_ids", "position_ids", "attention_mask"].map((name) =>
      graph.input(name, "int32", ["texts", "tokens"]),
    );
    const padding = options.padded ? this.attentionBias(this.cast(mask)) : null;
    const window = this.window(positions);
    const distances = this.distanceEmbeddings();

    const words = this.words(ids);
    const norm = [this.floats(weights.read("embeddings.LayerNorm.weight")), this.bias("embeddings.LayerNorm")];
    let hidden = graph.node("LayerNormalization", [words, ...norm], { epsilon: { float: options.epsilon } });
    for (let layer = 0; layer < options.layers; layer++) {
      const name = `encoder.layer.${layer}`;
      const context = this.attend(hidden, `${name}.attention.self`, distances, window, padding);
      // Only the first token is read, so the last layer's other rows need no more work.
      const kept = (rows: string): string =>
        layer === options.layers - 1 ? graph.node("Gather", [rows, graph.integers(0)], { axis: 1 }) : rows;
      hidden = this.feedForward(kept(context), kept(hidden), name);
    }

    const first = graph.node("Cast", [graph.node("Flatten", [hidden])], { to: ELEMENT_TYPES.float32 });
    const pooled = graph.fused("Gelu", [this.exactLinear(first, "pooler.dense")]);
    const classes = graph.node("Softmax", [this.exactLinear(pooled, "classifier")]);
    const columns = weights.shape("classifier.bias")[0] + width;
    graph.output("embedding", graph.node("Concat", [classes, pooled], { axis: 1 }), "float32", ["texts", columns]);
    return graph.toBytes();
  }

  /** Attention by content, plus each token's content against its distance from the other, both ways round. */
  private attend(input: string, name: string, distances: string, window: Window, padding: string | null): string {
    const { graph, headWidth, options } = this;
    const parts = ["query", "key", "value"].map((part) => `${name}.${part}_proj`);
    const [query, key, value] = this.multiply(input, parts).map((product, at) =>
      graph.node("Add", [product, this.bias(parts[at])]),
    );
    const against = (content: string, projection: string, places: string): string => {
      const split = graph.node("Reshape", [content, graph.integers(0, 0, options.heads, headWidth)]);
      const table = graph.node("Slice", [
        this.distanceTable(distances, projection),
        window.start,
        window.end,
        graph.integers(2),
      ]);
      const scores = graph.node("MatMul", [graph.node("Transpose", [split], { perm: [0, 2, 1, 3] }), table]);
      return graph.node("GatherElements", [scores, places], { axis: 3 });
    };
    const fromKeys = graph.node("Transpose", [against(key, parts[0], window.backward)], { perm: [0, 1, 3, 2] });
    const relative = graph.node("Add", [against(query, parts[1], window.forward), fromKeys]);
    const bias = padding ? graph.node("Add", [relative, padding]) : relative;
    return graph.fused("MultiHeadAttention", [query, key, value, "", "", bias], {
      num_heads: options.heads,
      scale: { float: this.scale },
    });
  }

  /** A row for each distance from 1 - MAX_TOKENS up. The runtime folds this, and the tables, into constants. */
  private distanceEmbeddings(): string {
    const { graph, weights } = this;
    const buckets = weights.shape(DISTANCES)[0] / 2;
    const rows = Array.from(
      { length: 2 * MAX_TOKENS - 1 },
      (_, at) => distanceBucket(at + 1 - MAX_TOKENS, buckets) + buckets,
    );
    const inputs = [DISTANCES, "encoder.LayerNorm.weight", "encoder.LayerNorm.bias"].map((name) => this.exact(name));
    const normalized = graph.node("LayerNormalization", inputs, { epsilon: { float: this.options.epsilon } });
    return graph.node("Gather", [normalized, graph.integers(...rows)]);
  }

  /** Heads by head width by distances. */
  private distanceTable(distances: string, projection: string): string {
    const { graph } = this;
    const scale = graph.constant("float32", [], Float32Array.of(this.scale));
    const projected = graph.node("Mul", [this.exactLinear(distances, projection), scale]);
    const split = graph.node("Reshape", [projected, graph.integers(0, this.options.heads, this.headWidth)]);
    return this.cast(graph.node("Transpose", [split], { perm: [1, 2, 0] }));
  }

  private window(positions: string): Window {
    const { graph } = this;
    const places = graph.node("Cast", [positions], { to: ELEMENT_TYPES.int64 });
    const last = graph.node("Sub", [graph.node("Shape", [positions], { start: 1 }), graph.integers(1)]);
    const [rows, columns] = [3, 2].map((axis) => graph.node("Unsqueeze", [places, graph.integers(1, axis)]));
    const difference = (a: string, b: string): string =>
      graph.node("Expand", [
        graph.node("Add", [graph.node("Sub", [a, b]), last]),
        graph.integers(1, this.options.heads, 1, 1),
      ]);
    return {
      start: graph.node("Sub", [graph.integers(MAX_TOKENS - 1), last]),
      end: graph.node("Add", [graph.integers(MAX_TOKENS), last]),
      forward: difference(rows, columns),
      backward: difference(columns, rows),
    };
  }

  /** A layer that is too small to be worth reducing in precision. */
  private exactLinear(input: string, name: string): string {
    const { graph, weights } = this;
    const [outputs, inputs] = weights.shape(`${name}.weight`);
    const matrix = graph.constant("float32", [inputs, outputs], transpose(weights.read(`${name}.weight`), outputs));
    return graph.node("Add", [graph.node("MatMul", [input, matrix]), this.exact(`${name}.bias`)]);
  }

  private exact(name: string): string {
    return this.graph.constant("float32", this.weights.shape(name), this.weights.read(name));
  }

  private cast(value: string): string {
    return this.graph.node("Cast", [value], { to: ELEMENT_TYPES[this.type] });
  }
}
