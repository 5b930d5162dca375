import { hash, randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writevSync,
} from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";

const KEY_BYTES = 32;
const LENGTH_BYTES = 4;
const CHECKSUM_BYTES = 4;
const MAX_SEGMENTS = 128;

export function textKey(text: string): string {
  return hash("sha256", text, "binary");
}

interface Segment {
  name: string;
  file: number;
  keys: string[];
  bytes: number;
}

/**
 * Vectors by the hash of their text, on disk. Each process appends to segment files of its own and reads those that
 * were there when it started, so none needs a lock. A record that a crash has torn fails its checksum and is a miss.
 * The oldest segments go when the folder outgrows its limit.
 */
export class VectorCache {
  private readonly index = new Map<string, { segment: Segment; position: number; size: number }>();
  private segments: Segment[] = [];
  private writing: Segment | null = null;
  private writable = true;
  private readonly headerBytes: number;

  /** With no `width`, each record states its own. */
  constructor(
    private readonly folder: string,
    private readonly model: string,
    private readonly width: number | null,
    private readonly maxBytes = 512 * 2 ** 20,
  ) {
    this.headerBytes = KEY_BYTES + (width === null ? LENGTH_BYTES : 0);
    this.whileDiskAllows(() => {
      for (const name of this.list()) if (name.endsWith(`.${model}`)) this.load(name);
    });
  }

  read(key: string): Float32Array | null {
    const place = this.index.get(key);
    if (!place) return null;
    const record = Buffer.allocUnsafeSlow(place.size);
    const whole = readSync(place.segment.file, record, 0, place.size, place.position) === place.size;
    const end = place.size - CHECKSUM_BYTES;
    if (!whole || crc32(record.subarray(0, end)) !== record.readUInt32LE(end)) return null;
    return new Float32Array(record.buffer, this.headerBytes, (end - this.headerBytes) / 4);
  }

  write(entries: { key: string; vector: Float32Array }[]): void {
    if (entries.length === 0) return;
    const records = entries.map(({ key, vector }) => {
      const record = Buffer.allocUnsafeSlow(this.sizeOf(vector.length));
      const end = record.length - CHECKSUM_BYTES;
      record.write(key, "binary");
      if (this.width === null) record.writeUInt32LE(vector.length, KEY_BYTES);
      new Float32Array(record.buffer).set(vector, this.headerBytes / 4);
      record.writeUInt32LE(crc32(record.subarray(0, end)), end);
      return record;
    });
    this.whileDiskAllows(() => {
      if (!this.writing || this.writing.bytes >= this.maxBytes / 16) this.writing = this.startSegment();
      writevSync(this.writing.file, records, this.writing.bytes);
      for (const [at, { key }] of entries.entries()) this.remember(key, this.writing, records[at].length);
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
    const { size } = fstatSync(segment.file);
    const header = Buffer.alloc(this.headerBytes);
    while (readSync(segment.file, header, 0, header.length, segment.bytes) === header.length) {
      const recordSize = this.sizeOf(this.width ?? header.readUInt32LE(KEY_BYTES));
      if (segment.bytes + recordSize > size) return;
      this.remember(header.toString("binary", 0, KEY_BYTES), segment, recordSize);
    }
  }

  private sizeOf(length: number): number {
    return this.headerBytes + 4 * length + CHECKSUM_BYTES;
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
    const segment = { name, file: openSync(join(this.folder, name), flags, 0o600), keys: [], bytes: 0 };
    this.segments.push(segment);
    return segment;
  }

  private remember(key: string, segment: Segment, size: number): void {
    this.index.set(key, { segment, position: segment.bytes, size });
    segment.bytes += size;
    segment.keys.push(key);
  }

  private forget(segment: Segment): void {
    for (const key of segment.keys) if (this.index.get(key)?.segment === segment) this.index.delete(key);
    this.segments = this.segments.filter((other) => other !== segment);
    if (this.writing === segment) this.writing = null;
    closeSync(segment.file);
  }
}
