import { createRequire } from "node:module";

/** Loaded on first use: every command that analyses files imports this one, and few write a graph. */
let wire: typeof import("@bufbuild/protobuf/wire") | undefined;

export const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, float16: 10 } as const;
export type ElementType = keyof typeof ELEMENT_TYPES;

/** A bare number is an integer. */
export type Attribute = number | number[] | string | { float: number };
/** By the field numbers of onnx.proto. A list is a repeated field, and bytes are also how one message holds another. */
type Field = number | string | Uint8Array | { float: number };
type Message = Record<number, Field | Field[]>;

const OPSET = 17;
const IR_VERSION = 8;
const FUSED_DOMAIN = "com.microsoft";

/** Writes an ONNX model. Each method returns the name of the value that it adds. */
export class GraphBuilder {
  private readonly nodes: Uint8Array[] = [];
  private readonly constants: Uint8Array[] = [];
  private readonly inputs: Uint8Array[] = [];
  private readonly outputs: Uint8Array[] = [];

  input(name: string, type: ElementType, shape: (number | string)[]): string {
    this.inputs.push(valueInfo(name, type, shape));
    return name;
  }

  output(name: string, value: string, type: ElementType, shape: (number | string)[]): void {
    this.nodes.push(encode({ 1: value, 2: name, 4: "Identity" }));
    this.outputs.push(valueInfo(name, type, shape));
  }

  constant(type: ElementType, shape: number[], values: ArrayBufferView): string {
    return this.tensor(type, shape, { 9: new Uint8Array(values.buffer, values.byteOffset, values.byteLength) });
  }

  integers(...values: number[]): string {
    return this.constant("int64", [values.length], BigInt64Array.from(values, BigInt));
  }

  /** A constant in a file beside the model, which the runtime maps into memory once for all instances. */
  external(type: ElementType, shape: number[], file: string): string {
    return this.tensor(type, shape, { 13: encode({ 1: "location", 2: file }), 14: 1 });
  }

  node(
    operator: string,
    inputs: string[],
    attributes: Record<string, Attribute> = {},
    { domain = "", name = `${operator}_${this.nodes.length}` } = {},
  ): string {
    const encoded = Object.entries(attributes).map(([key, value]) => {
      if (Array.isArray(value)) return encode({ 1: key, 8: value, 20: 7 });
      if (typeof value === "string") return encode({ 1: key, 4: value, 20: 3 });
      return encode(typeof value === "number" ? { 1: key, 3: value, 20: 2 } : { 1: key, 2: value, 20: 1 });
    });
    this.nodes.push(encode({ 1: inputs, 2: name, 3: name, 4: operator, 5: encoded, 7: domain }));
    return name;
  }

  /** One of ONNX Runtime's own operators. */
  fused(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.node(operator, inputs, attributes, { domain: FUSED_DOMAIN });
  }

  toBytes(): Uint8Array {
    const graph = encode({ 1: this.nodes, 2: "model", 5: this.constants, 11: this.inputs, 12: this.outputs });
    const opsets = [encode({ 1: "", 2: OPSET }), encode({ 1: FUSED_DOMAIN, 2: 1 })];
    return encode({ 1: IR_VERSION, 2: "itemwise", 7: graph, 8: opsets });
  }

  private tensor(type: ElementType, shape: number[], data: Message): string {
    const name = `constant_${this.constants.length}`;
    this.constants.push(encode({ 1: shape, 2: ELEMENT_TYPES[type], 8: name, ...data }));
    return name;
  }
}

function valueInfo(name: string, type: ElementType, shape: (number | string)[]): Uint8Array {
  const dimensions = shape.map((size) => encode(typeof size === "number" ? { 1: size } : { 2: size }));
  return encode({ 1: name, 2: encode({ 1: encode({ 1: ELEMENT_TYPES[type], 2: encode({ 1: dimensions }) }) }) });
}

function encode(message: Message): Uint8Array {
  const { BinaryWriter, WireType } = (wire ??= createRequire(import.meta.url)(
    "@bufbuild/protobuf/wire",
  )) as NonNullable<typeof wire>;
  const writer = new BinaryWriter();
  for (const [key, fields] of Object.entries(message)) {
    for (const field of Array.isArray(fields) ? fields : [fields]) {
      if (typeof field === "number") writer.tag(Number(key), WireType.Varint).int64(field);
      else if (typeof field === "string") writer.tag(Number(key), WireType.LengthDelimited).string(field);
      else if (field instanceof Uint8Array) writer.tag(Number(key), WireType.LengthDelimited).bytes(field);
      else writer.tag(Number(key), WireType.Bit32).float(field.float);
    }
  }
  return writer.finish();
}
