import { hash, randomUUID } from "node:crypto";
import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, readSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";

const KEY_BYTES = 32;
const CHECKSUM_BYTES = 4;
const MAX_SEGMENTS = 128;

export function textKey(text: string): string {
  return hash("sha256", text, "binary");
}

interface Segment {
  name: string;
  file: number;
  keys: string[];
}

/**
 * Vectors by the hash of their text, on disk. Each process appends to segment files of its own and reads those that
 * were there when it started, so none needs a lock. A record that a crash has torn fails its checksum and is a miss.
 * The oldest segments go when the folder outgrows its limit.
 */
export class VectorCache {
  private readonly index = new Map<string, { segment: Segment; position: number }>();
  private segments: Segment[] = [];
  private writing: Segment | null = null;
  private writable = true;
  private readonly record: Buffer;

  constructor(
    private readonly folder: string,
    private readonly model: string,
    private readonly width: number,
    private readonly maxBytes = 512 * 2 ** 20,
  ) {
    this.record = Buffer.alloc(KEY_BYTES + 4 * width + CHECKSUM_BYTES);
    this.whileDiskAllows(() => {
      for (const name of this.list()) if (name.endsWith(`.${model}`)) this.load(name);
    });
  }

  /** Copies the vector into that row of `values`, if it is there. */
  read(key: string, values: Float32Array, row: number): boolean {
    const place = this.index.get(key);
    if (!place) return false;
    const { record, width } = this;
    const whole = readSync(place.segment.file, record, 0, record.length, place.position) === record.length;
    const end = record.length - CHECKSUM_BYTES;
    if (!whole || crc32(record.subarray(0, end)) !== record.readUInt32LE(end)) return false;
    values.set(new Float32Array(record.buffer, KEY_BYTES, width), row * width);
    return true;
  }

  write(entries: { key: string; vector: Float32Array }[]): void {
    if (entries.length === 0) return;
    const size = this.record.length;
    const bytes = Buffer.allocUnsafeSlow(entries.length * size);
    const floats = new Float32Array(bytes.buffer);
    entries.forEach(({ key, vector }, row) => {
      const end = (row + 1) * size - CHECKSUM_BYTES;
      bytes.write(key, row * size, "binary");
      floats.set(vector, (row * size + KEY_BYTES) / 4);
      bytes.writeUInt32LE(crc32(bytes.subarray(row * size, end)), end);
    });
    this.whileDiskAllows(() => {
      if (!this.writing || this.writing.keys.length * size >= this.maxBytes / 16) this.writing = this.startSegment();
      writeSync(this.writing.file, bytes, 0, bytes.length, this.writing.keys.length * size);
      for (const { key } of entries) this.remember(key, this.writing);
    });
  }

  /** Lets go of the segments that another process, or an erasure, has deleted. */
  dropDeleted(): void {
    for (const segment of this.segments) if (fstatSync(segment.file).nlink === 0) this.forget(segment);
  }

  close(): void {
    this.writable = false;
    for (const segment of this.segments) this.forget(segment);
  }

  /** A full or read-only disk costs the cache, not the prediction. */
  private whileDiskAllows(action: () => void): void {
    try {
      if (this.writable) action();
    } catch {
      this.writable = false;
    }
  }

  private list(): string[] {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return readdirSync(this.folder);
  }

  private load(name: string): void {
    const segment = this.open(name, "r");
    const count = Math.floor(fstatSync(segment.file).size / this.record.length);
    for (let at = 0; at < count; at++) {
      readSync(segment.file, this.record, 0, KEY_BYTES, at * this.record.length);
      this.remember(this.record.toString("binary", 0, KEY_BYTES), segment);
    }
  }

  private startSegment(): Segment {
    let bytes = this.maxBytes / 16;
    const newestFirst = this.list().sort().reverse();
    const kept = newestFirst.filter((name, age) => {
      bytes += statSync(join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0;
      if (bytes <= this.maxBytes && age < MAX_SEGMENTS) return true;
      rmSync(join(this.folder, name), { force: true });
      return false;
    });
    for (const segment of this.segments) if (!kept.includes(segment.name)) this.forget(segment);
    return this.open(
      `${Date.now()}-${String(process.hrtime.bigint()).padStart(20, "0")}-${randomUUID()}.${this.model}`,
      "wx+",
    );
  }

  private open(name: string, flags: string): Segment {
    const segment = { name, file: openSync(join(this.folder, name), flags, 0o600), keys: [] };
    this.segments.push(segment);
    return segment;
  }

  private remember(key: string, segment: Segment): void {
    this.index.set(key, { segment, position: segment.keys.length * this.record.length });
    segment.keys.push(key);
  }

  private forget(segment: Segment): void {
    for (const key of segment.keys) if (this.index.get(key)?.segment === segment) this.index.delete(key);
    this.segments = this.segments.filter((other) => other !== segment);
    if (this.writing === segment) this.writing = null;
    closeSync(segment.file);
  }
}
