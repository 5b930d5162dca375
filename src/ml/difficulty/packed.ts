import { cached } from "../../domain/collections.js";

type Packable = Int8Array | Int32Array | Float32Array;

/** A typed array's bytes in base64: a fraction of the size of a list, and quick to pass to a thread. */
export function pack(values: Packable): string {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString("base64");
}

export function unpack<Values extends Packable>(type: new (bytes: ArrayBuffer) => Values, text: string): Values {
  return new type(new Uint8Array(Buffer.from(text, "base64")).buffer);
}

const unpacked = new WeakMap<object, unknown>();

/** What `open` makes of that part of a stored model, kept for as long as the part is. */
export function opened<Value>(part: object, open: () => Value): Value {
  return cached(unpacked, part, open) as Value;
}
