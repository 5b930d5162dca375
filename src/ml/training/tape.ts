import { cached } from "../../domain/collections.js";
import { type Attribute, ELEMENT_TYPES, GraphBuilder } from "../runtime/onnx.js";

export interface Parameter {
  shape: number[];
  values: Float32Array;
  /** A pretrained one moves more slowly. */
  pretrained: boolean;
}

/** Given the gradient of an operation's output, the gradient of one of its inputs. */
type Derivative = (gradient: string) => string;

/**
 * Reverse-mode differentiation that writes ONNX. A network is described once, and becomes either a training step, with
 * its parameters as inputs and their gradients as outputs, or a model to serve, with them as constants. So training runs
 * on ONNX Runtime's kernels, whose JavaScript package has no trainer. A value is its name in the graph.
 */
export class Tape {
  readonly graph = new GraphBuilder();
  private readonly declared = new Map<string, string>();
  private readonly gradients = new Map<string, string[]>();
  private readonly steps: (() => void)[] = [];

  constructor(
    /** Whether the parameters are inputs, and not constants. */
    private readonly open: boolean,
    private readonly parameters: Map<string, Parameter>,
    readonly seed = 0,
    /** The share of the values that a dropout layer drops. */
    readonly dropout = 0,
  ) {}

  parameter(name: string, make: () => Parameter): string {
    return cached(this.declared, name, () => {
      const { shape, values } = cached(this.parameters, name, make);
      if (!this.open) return this.graph.constant("float32", shape, values);
      this.gradients.set(name, []);
      return this.graph.input(name, "float32", shape);
    });
  }

  /** A node through which no gradient flows, unless `record` says how. */
  node(operator: string, inputs: string[], attributes?: Record<string, Attribute>): string {
    return this.graph.node(operator, inputs, attributes);
  }

  scalar(value: number): string {
    return cached(this.declared, `scalar ${value}`, () => this.graph.constant("float32", [], Float32Array.of(value)));
  }

  integers(...values: number[]): string {
    return cached(this.declared, `integers ${values.join()}`, () => this.graph.integers(...values));
  }

  record(output: string, ...inputs: [input: string, derivative: Derivative][]): string {
    const learning = inputs.filter(([input]) => this.gradients.has(input));
    if (learning.length === 0) return output;
    this.gradients.set(output, []);
    this.steps.push(() => {
      const gradient = this.gradientOf(output);
      if (gradient) for (const [input, derivative] of learning) this.gradients.get(input)!.push(derivative(gradient));
    });
    return output;
  }

  /** Declares an output for each parameter's gradient, and returns those parameters' names in order. */
  backward(output: string, gradient: string): string[] {
    this.gradients.get(output)!.push(gradient);
    for (const step of this.steps.toReversed()) step();
    return [...this.parameters].flatMap(([name, { shape }]) => {
      const total = this.gradientOf(name);
      if (total) this.graph.output(`gradient of ${name}`, total, "float32", shape);
      return total ? [name] : [];
    });
  }

  /** Two values of one shape, or a value and one that broadcasts to it and is not learned. */
  add(a: string, b: string): string {
    return this.record(this.node("Add", [a, b]), [a, (gradient) => gradient], [b, (gradient) => gradient]);
  }

  /** As for `add`. */
  multiply(a: string, b: string): string {
    return this.record(
      this.node("Mul", [a, b]),
      [a, (gradient) => this.node("Mul", [gradient, b])],
      [b, (gradient) => this.node("Mul", [gradient, a])],
    );
  }

  /** Adds or multiplies each row of a matrix by a learned vector. */
  eachRow(operator: "Add" | "Mul", rows: string, vector: string): string {
    const times = (gradient: string, other: string): string =>
      operator === "Mul" ? this.node("Mul", [gradient, other]) : gradient;
    return this.record(
      this.node(operator, [rows, vector]),
      [rows, (gradient) => times(gradient, vector)],
      [vector, (gradient) => this.node("ReduceSum", [times(gradient, rows), this.integers(0)], { keepdims: 0 })],
    );
  }

  /** The product of two matrices, or of two equal stacks of them, with the second transposed if `flipped`. */
  product(a: string, b: string, flipped = false): string {
    const times = (x: string, y: string, transA: boolean, transB: boolean): string =>
      transA || transB
        ? this.graph.fused("FusedMatMul", [x, y], { transA: Number(transA), transB: Number(transB) })
        : this.node("MatMul", [x, y]);
    return this.record(
      times(a, b, false, flipped),
      [a, (gradient) => times(gradient, b, false, !flipped)],
      [b, (gradient) => (flipped ? times(gradient, a, true, false) : times(a, gradient, true, false))],
    );
  }

  /** A 0 keeps that dimension, and a -1 takes what is left. */
  reshape(x: string, ...shape: number[]): string {
    const output = this.node("Reshape", [x, this.integers(...shape)]);
    return this.record(output, [x, (gradient) => this.node("Reshape", [gradient, this.node("Shape", [x])])]);
  }

  /** By an order that is its own inverse. */
  transpose(x: string, perm: number[]): string {
    const swap = (value: string): string => this.node("Transpose", [value], { perm });
    return this.record(swap(x), [x, swap]);
  }

  /** The rows of a matrix at these indices. */
  gather(rows: string, indices: string): string {
    return this.record(this.node("Gather", [rows, indices]), [
      rows,
      (gradient) => {
        const wide = this.node("Cast", [indices], { to: ELEMENT_TYPES.int64 });
        const places = this.node("Unsqueeze", [wide, this.integers(-1)]);
        const zeros = this.node("ConstantOfShape", [this.node("Shape", [rows])]);
        return this.node("ScatterND", [zeros, places, gradient], { reduction: "add" });
      },
    ]);
  }

  /** Side by side. Each part comes with its width. */
  concat(parts: [value: string, width: number][]): string {
    let end = 0;
    const inputs = parts.map(([value, width]): [string, Derivative] => {
      const range = [end, (end += width), -1];
      return [value, (gradient) => this.node("Slice", [gradient, ...range.map((each) => this.integers(each))])];
    });
    const values = parts.map(([value]) => value);
    return this.record(this.node("Concat", values, { axis: -1 }), ...inputs);
  }

  private gradientOf(value: string): string | undefined {
    const parts = this.gradients.get(value)!;
    return parts.length > 1 ? this.node("Sum", parts) : parts[0];
  }
}
