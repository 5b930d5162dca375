import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { fromHalf } from "./numbers.js";

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Reads a checkpoint's tensors one at a time, since the whole may be gigabytes. */
export class Safetensors {
  private readonly file: number;
  private readonly entries = new Map<string, Entry>();
  private readonly dataStart: number;

  constructor(private readonly path: string) {
    this.file = openSync(path, "r");
    const headerLength = Number(this.bytes(0, 8).readBigUInt64LE());
    const header = JSON.parse(this.bytes(8, headerLength).toString()) as Record<string, Entry>;
    this.dataStart = 8 + headerLength;
    for (const [name, entry] of Object.entries(header)) {
      // Checkpoints with a task head put the encoder under a prefix, and the oldest keep TensorFlow's names.
      const plain = name
        .replace(/^(bert|roberta|deberta)\./, "")
        .replace(/\.gamma$/, ".weight")
        .replace(/\.beta$/, ".bias");
      this.entries.set(plain, entry);
    }
  }

  shape(name: string): number[] {
    return this.entry(name).shape;
  }

  /** The values from `start` up to `end`, or all of them. */
  read(name: string, start = 0, end = Infinity): Float32Array {
    const { dtype, data_offsets: offsets } = this.entry(name);
    if (!["F32", "F16", "BF16"].includes(dtype)) throw new Error(`${name} in ${this.path} has the type ${dtype}.`);
    const size = dtype === "F32" ? 4 : 2;
    const length = Math.min(end * size, offsets[1] - offsets[0]) - start * size;
    const { buffer } = this.bytes(this.dataStart + offsets[0] + start * size, length);
    if (dtype === "F32") return new Float32Array(buffer);
    if (dtype === "F16") return fromHalf(new Uint16Array(buffer));
    return new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer);
  }

  close(): void {
    closeSync(this.file);
  }

  private entry(name: string): Entry {
    const entry = this.entries.get(name);
    if (!entry) throw new Error(`${this.path} has no tensor named ${name}.`);
    return entry;
  }

  private bytes(position: number, length: number): Buffer {
    if (position + length > fstatSync(this.file).size)
      throw new Error(`${this.path} is cut short or is not safetensors.`);
    const bytes = Buffer.allocUnsafeSlow(length);
    readSync(this.file, bytes, 0, length, position);
    return bytes;
  }
}
