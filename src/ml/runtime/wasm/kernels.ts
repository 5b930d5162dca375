import { setFlagsFromString } from "node:v8";
import { assemble } from "./assembler.js";
import { attentionKernel, geluKernel, normalizeKernel } from "./layers.js";
import { productKernel, quantizeKernel, rotateKernel } from "./product.js";

type Name = "rotate" | "quantize" | "product" | "gelu" | "normalize" | "attend";
interface Memory {
  buffer: ArrayBuffer;
  grow(pages: number): number;
}
/** Each takes addresses and counts, as its writer's comment lists them. */
export type Exports = Record<Name, (...values: number[]) => void> & { memory: Memory };

// Node's types leave this global to the DOM's.
declare const WebAssembly: {
  validate(bytes: Uint8Array): boolean;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
};

const PAGE_BYTES = 2 ** 16;

export function startKernels({ width, heads, epsilon }: Record<"width" | "heads" | "epsilon", number>): Exports {
  const bytes = assemble({
    rotate: rotateKernel(),
    quantize: quantizeKernel(),
    product: productKernel(),
    gelu: geluKernel(),
    normalize: normalizeKernel(width, epsilon),
    attend: attentionKernel(width, width / heads),
  });
  // Node 20 has relaxed SIMD behind a flag.
  if (!WebAssembly.validate(bytes)) setFlagsFromString("--experimental-wasm-relaxed-simd");
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
}

/** The memory as floats, once it has at least this many bytes. Growing it ends every earlier view. */
export function reserve({ memory }: Exports, bytes: number): Float32Array {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
  return new Float32Array(memory.buffer);
}
