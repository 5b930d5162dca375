import type { BertShape, Pooling } from "./checkpoint.js";
import { quantizeColumns, rotateBlocks, ROTATION_SIZE, toHalf, transpose } from "./numbers.js";
import { ELEMENT_TYPES, GraphBuilder } from "./onnx.js";
import type { Safetensors } from "./safetensors.js";
import type { Precision } from "./settings.js";

export const WORD_TABLE_FILE = "words.fp16";
export const WORD_LOOKUP_NODES = ["look_up_words", "cast_words"];
export const WORDS = "embeddings.word_embeddings.weight";
const GELU_MINIMUM = -0.17;

/** What made a layer's input, which tells how its values are spread. */
type Source = "normalization" | "attention" | "gelu";

export interface BertOptions extends BertShape {
  precision: Precision;
  /** Whether batches hold padding that attention must not see. */
  padded: boolean;
  /** Null for each token's state. */
  pooling: Pooling | null;
}

/** The word embeddings, which are most of a multilingual model. Every precision shares them. */
export function* wordTable(weights: Safetensors): Iterable<Uint8Array> {
  const [words, width] = weights.shape(WORDS);
  for (let at = 0; at < words * width; at += 2 ** 22) {
    yield new Uint8Array(toHalf(weights.read(WORDS, at, at + 2 ** 22)).buffer);
  }
}

/** What is added to a word for its place in the text. Every text is the first segment. */
export function positionTable(weights: Safetensors, firstPosition: number): Float32Array {
  const [, width] = weights.shape(WORDS);
  const segment = weights.read("embeddings.token_type_embeddings.weight", 0, width);
  return weights
    .read("embeddings.position_embeddings.weight", firstPosition * width)
    .map((value, at) => value + segment[at % width]);
}

/** A BERT encoder and its pooling, written straight in ONNX Runtime's fused operators. */
export function bertGraph(weights: Safetensors, options: BertOptions): Uint8Array {
  return new BertWriter(weights, options).write();
}

export class BertWriter {
  protected readonly graph = new GraphBuilder();
  protected readonly type: "float16" | "float32";
  protected readonly width: number;

  constructor(
    protected readonly weights: Safetensors,
    protected readonly options: BertOptions,
  ) {
    this.type = options.precision === "fp16" ? "float16" : "float32";
    this.width = weights.shape(WORDS)[1];
  }

  write(): Uint8Array {
    const { graph, options } = this;
    const [ids, positions, mask] = ["input_ids", "position_ids", "attention_mask"].map((name) =>
      graph.input(name, "int32", ["texts", "tokens"]),
    );
    const present = graph.node("Cast", [mask], { to: ELEMENT_TYPES[this.type] });
    const attentionBias = options.padded ? this.attentionBias(present) : null;

    let hidden = this.embeddings(ids, positions);
    for (let layer = 0; layer < options.layers; layer++) {
      hidden = this.layer(hidden, `encoder.layer.${layer}`, attentionBias);
    }
    if (options.pooling === null) {
      const states = graph.node("Cast", [hidden], { to: ELEMENT_TYPES.float32 });
      graph.output("states", states, "float32", ["texts", "tokens", this.width]);
      return graph.toBytes();
    }
    const pooled =
      options.pooling === "mean"
        ? graph.node("MatMul", [graph.node("Unsqueeze", [present, graph.integers(1)]), hidden])
        : graph.node("Gather", [hidden, graph.integers(0)], { axis: 1 });
    const rows = graph.node("Cast", [graph.node("Flatten", [pooled])], { to: ELEMENT_TYPES.float32 });
    graph.output("embedding", rows, "float32", ["texts", this.width]);
    return graph.toBytes();
  }

  protected words(ids: string): string {
    const { graph } = this;
    const table = graph.external("float16", this.weights.shape(WORDS), WORD_TABLE_FILE);
    const [lookUp, widen] = WORD_LOOKUP_NODES;
    const rows = graph.node("Gather", [table, ids], {}, { name: lookUp });
    return graph.node("Cast", [rows], { to: ELEMENT_TYPES[this.type] }, { name: widen });
  }

  private embeddings(ids: string, positions: string): string {
    const { graph, weights, width } = this;
    const places = positionTable(weights, this.options.firstPosition);
    const placed = graph.node("Gather", [this.floats(places, [places.length / width, width]), positions]);
    return this.addAndNormalize(this.words(ids), placed, "embeddings", []);
  }

  /** Far below zero wherever the key is padding. */
  protected attentionBias(present: string): string {
    const { graph } = this;
    const scalar = (value: number): string => this.floats(Float32Array.of(value), []);
    const keys = graph.node("Mul", [graph.node("Sub", [present, scalar(1)]), scalar(10_000)]);
    const queries = graph.node("Unsqueeze", [graph.node("Mul", [present, scalar(0)]), graph.integers(1, 3)]);
    return graph.node("Add", [graph.node("Unsqueeze", [keys, graph.integers(1, 2)]), queries]);
  }

  private layer(input: string, name: string, attentionBias: string | null): string {
    const { graph } = this;
    const projections = ["query", "key", "value"].map((part) => `${name}.attention.self.${part}`);
    const context = graph.fused(
      "MultiHeadAttention",
      [...this.multiply(input, projections), this.bias(...projections), ...(attentionBias ? ["", attentionBias] : [])],
      { num_heads: this.options.heads },
    );
    return this.feedForward(context, input, name);
  }

  protected feedForward(context: string, input: string, name: string): string {
    const { graph } = this;
    const attended = this.residual(context, input, `${name}.attention.output`, "attention");
    const expansion = `${name}.intermediate.dense`;
    const expanded = graph.fused("BiasGelu", [...this.multiply(attended, [expansion]), this.bias(expansion)]);
    return this.residual(expanded, attended, `${name}.output`, "gelu");
  }

  private residual(input: string, skip: string, name: string, source: Source): string {
    const [product] = this.multiply(input, [`${name}.dense`], source);
    return this.addAndNormalize(product, skip, name, [this.bias(`${name}.dense`)]);
  }

  private addAndNormalize(input: string, skip: string, name: string, bias: string[]): string {
    const gain = this.floats(this.weights.read(`${name}.LayerNorm.weight`));
    const shift = this.bias(`${name}.LayerNorm`);
    const epsilon = { epsilon: { float: this.options.epsilon } };
    const { graph } = this;
    if (this.options.padded) return graph.fused("SkipLayerNormalization", [input, skip, gain, shift, ...bias], epsilon);
    // The CPU's fused kernel is not vectorised, and takes four times as long as its parts.
    const sum = [...bias, skip].reduce((total, term) => graph.node("Add", [total, term]), input);
    return graph.node("LayerNormalization", [sum, gain, shift], epsilon);
  }

  /** The input times each of these layers' weights. Their biases are left to the fused operator that follows. */
  protected multiply(input: string, names: string[], source: Source = "normalization"): string[] {
    const { graph, weights } = this;
    const shape = (name: string): number[] => weights.shape(`${name}.weight`).toReversed();
    const matrix = (name: string, values: Float32Array): Float32Array => transpose(values, shape(name)[1]);
    if (this.options.precision !== "int8") {
      return names.map((name) =>
        graph.node("MatMul", [input, this.floats(matrix(name, weights.read(`${name}.weight`)), shape(name))]),
      );
    }
    const rotated = source === "normalization" && this.width % ROTATION_SIZE === 0;
    const tokens = this.quantizeTokens(rotated ? this.rotate(input) : input, source);
    return names.map((name) => {
      const original = weights.read(`${name}.weight`);
      const { values, scales } = quantizeColumns(
        matrix(name, rotated ? rotateBlocks(original) : original),
        shape(name)[1],
      );
      const integers = graph.constant("int8", shape(name), values);
      const product = graph.fused("MatMulIntegerToFloat", [
        tokens.values,
        integers,
        tokens.unit,
        this.floats(scales),
        tokens.zero,
      ]);
      return graph.node("Mul", [product, tokens.scales]);
    });
  }

  /**
   * A few dimensions of BERT's hidden state are huge, and would leave the others only a few levels. Rotating both the
   * state and the weights spreads them out and leaves the product as it was.
   */
  private rotate(input: string): string {
    const { graph } = this;
    const identity = new Float32Array(ROTATION_SIZE ** 2).map((_, at) => Number(at % (ROTATION_SIZE + 1) === 0));
    const blocks = graph.node("Reshape", [input, graph.integers(0, 0, -1, ROTATION_SIZE)]);
    const product = graph.node("MatMul", [blocks, this.floats(rotateBlocks(identity), [ROTATION_SIZE, ROTATION_SIZE])]);
    return graph.node("Reshape", [product, graph.integers(0, 0, this.width)]);
  }

  /** A scale for each token. The usual one scale for the whole tensor would make a text depend on its batch. */
  private quantizeTokens(
    input: string,
    source: Source,
  ): { values: string; scales: string; zero: string; unit: string } {
    const { graph } = this;
    const scalar = (value: number): string => this.floats(Float32Array.of(value), []);
    // GELU is never far below zero, so nearly all the levels can go above it.
    const zeroLevel = source === "gelu" ? 24 : 128;
    const levelsAbove = 255 - zeroLevel;
    const least = source === "gelu" ? (-GELU_MINIMUM * levelsAbove) / zeroLevel : 1e-12;
    const peaks = graph.node("ReduceMax", [source === "gelu" ? input : graph.node("Abs", [input])], { axes: [2] });
    const scales = graph.node("Max", [peaks, scalar(least)]);
    const zero = graph.constant("uint8", [], Uint8Array.of(zeroLevel));
    const unit = scalar(1 / levelsAbove);
    return {
      values: graph.node("QuantizeLinear", [graph.node("Div", [input, scales]), unit, zero]),
      scales,
      zero,
      unit,
    };
  }

  protected bias(...names: string[]): string {
    return this.floats(Float32Array.from(names.flatMap((name) => [...this.weights.read(`${name}.bias`)])));
  }

  protected floats(values: Float32Array, shape = [values.length]): string {
    return this.graph.constant(this.type, shape, this.type === "float16" ? toHalf(values) : values);
  }
}
