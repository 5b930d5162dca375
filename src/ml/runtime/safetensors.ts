import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { quoted } from "../../domain/phrases.js";
import { fromHalf } from "./numbers.js";

const count = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
type Entry = z.infer<typeof entrySchema>;

const DAMAGED = "is cut short or is not safetensors";
const VALUE_BYTES = new Map(Object.entries({ F32: 4, F16: 2, BF16: 2 }));
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

/** Reads a checkpoint's tensors one at a time, since the whole may be gigabytes. */
export class Safetensors {
  private readonly file: number;
  private readonly entries = new Map<string, unknown>();
  private readonly dataStart: number;

  constructor(private readonly path: string) {
    this.file = openSync(path, "r");
    let header: [string, unknown][];
    try {
      this.dataStart = 8 + Math.min(Number(this.bytes(0, 8).readBigUInt64LE()), MAX_HEADER_BYTES);
      header = Object.entries(JSON.parse(this.bytes(8, this.dataStart - 8).toString()) as object);
    } catch {
      this.close();
      throw this.refusal(DAMAGED);
    }
    for (const [name, entry] of header) {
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
    const size = VALUE_BYTES.get(dtype)!;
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
    if (!this.entries.has(name)) throw this.refusal(`has no tensor named ${name}`);
    const { data: entry } = entrySchema.safeParse(this.entries.get(name));
    if (!entry) throw this.refusal(DAMAGED);
    const size = VALUE_BYTES.get(entry.dtype);
    if (!size) throw this.refusal(`holds ${name} as ${quoted(entry.dtype)}, and only F32, F16 and BF16 are read`);
    const [from, to] = entry.data_offsets;
    if (to - from !== entry.shape.reduce((bytes, length) => bytes * length, size)) throw this.refusal(DAMAGED);
    return entry;
  }

  private refusal(cause: string): UserError {
    return new UserError("INVALID_FILE", `${this.path} ${cause}.`);
  }

  private bytes(position: number, length: number): Buffer {
    if (position + length > fstatSync(this.file).size) throw this.refusal(DAMAGED);
    const bytes = Buffer.allocUnsafeSlow(length);
    readSync(this.file, bytes, 0, length, position);
    return bytes;
  }
}
