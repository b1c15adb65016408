/**
 * The one format of spill files, shuffle files, cached blocks and task results: a series of checksummed frames.
 *
 *     magic (8) | compressed? (1) | stored length (4) | CRC-32 (4) | raw length (4) | stored bytes
 *
 * The header has the 21 bytes of Spark's LZ4 streams, and an empty frame ends a stream as it does there, so files come
 * out at Spark's sizes. Unlike Spark's, a frame holds whole records: a reader uses them where they lie.
 */
import { createRequire } from "node:module";
import { crc32 } from "node:zlib";
import { SparkError } from "../../core/common/errors.js";
import { KiB } from "../../core/common/units.js";
import { ByteSink, Bytes, MAX_BYTES, NO_BYTES } from "../../core/data/bytes.js";
import * as lz4 from "./lz4.js";

const HEADER_BYTES = 21;
const MAGIC = Buffer.from("SPILLWAY");
const [COMPRESSED_AT, STORED_LENGTH_AT, CHECKSUM_AT, RAW_LENGTH_AT] = [8, 9, 13, 17];

const READ_AHEAD_BYTES = 64 * KiB;
/** Room for a frame that is larger than this is not kept for the next. */
const MOST_KEPT_BYTES = 256 * KiB;

const packed = new ByteSink();

/** The raw size of the largest frame that this thread has made or read since the figure was reset. */
export const largestFrame = { bytes: 0 };

/** Call it before taking the room for a frame, since the thread's memory can be measured at any moment. */
export function expectFrame(rawBytes: number): void {
  largestFrame.bytes = Math.max(largestFrame.bytes, rawBytes);
}

export function encodeFrame(
  raw: Uint8Array,
  compress: boolean,
  allocate: (length: number) => Buffer = Buffer.allocUnsafe,
): Buffer {
  expectFrame(raw.length);
  packed.size = 0;
  if (compress) lz4.compress(raw, packed);
  const compressed = compress && packed.size < raw.length;
  const stored = compressed ? packed.bytes.subarray(0, packed.size) : raw;
  const frame = allocate(HEADER_BYTES + stored.length);
  frame.set(MAGIC);
  frame[COMPRESSED_AT] = Number(compressed);
  frame.writeUInt32LE(stored.length, STORED_LENGTH_AT);
  frame.writeUInt32LE(raw.length, RAW_LENGTH_AT);
  frame.set(stored, HEADER_BYTES);
  frame.writeUInt32LE(checksum(stored, raw.length, frame[COMPRESSED_AT]), CHECKSUM_AT);
  if (packed.bytes.length > 8 * MOST_KEPT_BYTES) packed.bytes = NO_BYTES;
  return frame;
}

/** What these bytes take in Spark's stream, which compresses each `blockSize` alone, and so less well than one frame. */
export function streamedSize(raw: Uint8Array, blockSize: number): number {
  let size = 0;
  for (let start = 0; start < raw.length; start += blockSize) {
    const block = raw.subarray(start, start + blockSize);
    packed.size = 0;
    lz4.compress(block, packed);
    size += HEADER_BYTES + Math.min(packed.size, block.length);
  }
  return size;
}

/** The same function as zlib's, five times as fast. Loading it takes 6 ms, which a query with only small frames is spared. */
let hardware: typeof import("@node-rs/crc32") | undefined;

/** Its seed makes it cover the header too. */
function checksum(stored: Uint8Array, rawLength: number, compressed: number): number {
  if (stored.length > 4 * KiB) hardware ??= createRequire(import.meta.url)("@node-rs/crc32");
  return (hardware?.crc32 ?? crc32)(stored, (rawLength ^ (compressed << 24)) >>> 0);
}

export function checksumOf(frame: Buffer): number {
  return frame.readUInt32LE(CHECKSUM_AT);
}

export const END_OF_STREAM = encodeFrame(new Uint8Array(0), false);

/** A stretch of a file or of memory that holds whole frames. */
export interface FrameSource {
  readonly name: string;
  readonly length: number;
  /** Memory cannot have been damaged, so its checksums are not verified. */
  readonly inMemory?: boolean;
  /** Fills `into` from this position in the stretch. */
  read(into: Buffer, position: number): void;
}

export function damaged(name: string, how: string): SparkError {
  return new SparkError({
    type: "SparkException",
    errorClass: "DAMAGED_TEMPORARY_FILE",
    reason: `The temporary data in ${name} cannot be read back: ${how}.`,
    hint: "Something else changed the scratch folder, or the disk is failing. Set spark.local.dir to a safe place.",
  });
}

export function memorySource(name: string, bytes: Uint8Array): FrameSource {
  const read = (into: Buffer, position: number): void => into.set(bytes.subarray(position, position + into.length));
  return { name, length: bytes.length, inMemory: true, read };
}

/** Bytes put before a series of frames in memory, so that the first frame's contents start on an 8-byte boundary. */
export const LEAD_BYTES = 24 - HEADER_BYTES;

/** Loads the stretches of a frame's contents that will be used, front to back. The rest may then hold anything. */
export type PartsLoader = (contents: Bytes, load: (from: number, to: number) => void) => void;

interface Header {
  readonly storedLength: number;
  readonly rawLength: number;
  readonly compressed: number;
  readonly expected: number;
}

/** Reads frames through one buffer. The contents of each are valid until the next. */
export class FrameReader {
  private buffer = NO_BYTES;
  /** The source's position of the buffer's first byte, and that up to which it is filled. */
  private bufferStart = 0;
  private bufferEnd = 0;
  private position = 0;
  private readonly unpacked = new ByteSink();

  constructor(private source: FrameSource) {}

  /** Moves on to another source, keeping the buffer. */
  open(source: FrameSource): void {
    this.source = source;
    this.position = this.bufferStart = this.bufferEnd = 0;
  }

  next(loadParts?: PartsLoader): Bytes | undefined {
    const { unpacked } = this;
    const header = this.nextHeader();
    if (!header) return undefined;
    const { compressed, rawLength } = header;
    if (!compressed)
      return loadParts && this.source.inMemory
        ? this.readParts(rawLength, loadParts)
        : Bytes.of(this.readStored(header));
    unpacked.size = 0;
    lz4.uncompress(this.readStored(header), rawLength, unpacked);
    return new Bytes(unpacked.bytes.buffer, 0, rawLength);
  }

  /** Adds the next frame's contents to what `into` has. False if there is none. */
  appendNext(into: ByteSink): boolean {
    const header = this.nextHeader();
    if (!header) return false;
    const stored = this.readStored(header);
    if (header.compressed) lz4.uncompress(stored, header.rawLength, into);
    else {
      const at = into.reserve(stored.length);
      into.bytes.u8.set(stored, at);
    }
    return true;
  }

  /** Passes over the empty frames that end streams. */
  private nextHeader(): Header | undefined {
    while (this.position < this.source.length) {
      const at = this.fill(HEADER_BYTES);
      const { view } = this.buffer;
      const header = {
        storedLength: view.getUint32(at + STORED_LENGTH_AT, true),
        rawLength: view.getUint32(at + RAW_LENGTH_AT, true),
        compressed: view.getUint8(at + COMPRESSED_AT),
        expected: view.getUint32(at + CHECKSUM_AT, true),
      };
      expectFrame(header.rawLength);
      if (header.storedLength > 0) return header;
      this.readStored(header);
    }
    return undefined;
  }

  private readStored({ storedLength, rawLength, compressed, expected }: Header): Uint8Array {
    const { source } = this;
    const at = this.fill(HEADER_BYTES + storedLength);
    const stored = this.buffer.subarray(at + HEADER_BYTES, storedLength);
    if (!source.inMemory && checksum(stored, rawLength, compressed) !== expected) {
      throw damaged(source.name, `the checksum at byte ${this.position} is wrong`);
    }
    this.position += HEADER_BYTES + storedLength;
    return stored;
  }

  /** What `decode` makes of the next frame. A merge has a reader on every run, so none keeps room for a large one. */
  decodeNext<Decoded>(decode: (contents: Bytes) => Decoded): Decoded | undefined {
    const contents = this.next();
    const decoded = contents && decode(contents);
    if (this.unpacked.bytes.length > MOST_KEPT_BYTES) this.unpacked.bytes = NO_BYTES;
    if (this.buffer.length > MOST_KEPT_BYTES) [this.buffer, this.bufferEnd] = [NO_BYTES, 0];
    return decoded;
  }

  private readParts(length: number, loadParts: PartsLoader): Bytes {
    const start = this.position + HEADER_BYTES;
    const at = this.restart(start, length) & ~3;
    const contents = new Bytes(this.buffer.buffer, at, length);
    loadParts(contents, (from, to) => this.source.read(contents.u8.subarray(from, to), start + from));
    this.position = start + length;
    return contents;
  }

  /** Brings the next `length` bytes into the buffer, and returns where they are. */
  private fill(length: number): number {
    const { position, source } = this;
    if (position + length > source.length) throw damaged(source.name, `the frame at byte ${position} is cut short`);
    if (position + length > this.bufferEnd) {
      const size = Math.min(source.length - position, length + (source.inMemory ? 0 : READ_AHEAD_BYTES));
      const at = this.restart(position, size);
      source.read(this.buffer.u8.subarray(at, at + size), position);
      this.bufferEnd = position + size;
    }
    return position - this.bufferStart;
  }

  /** Empties the buffer for `size` bytes from this position, and gives them the alignment that they have in memory. */
  private restart(position: number, size: number): number {
    const at = (position + LEAD_BYTES) % 8;
    if (at + size > this.buffer.length) this.buffer = Bytes.allocate(Math.min(MAX_BYTES, size + (size >>> 2) + 8));
    this.bufferStart = position - at;
    this.bufferEnd = 0;
    return at;
  }
}
