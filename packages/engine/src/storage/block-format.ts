/**
 * The one format of spill files, shuffle files, cached blocks and task results: a series of checksummed frames.
 *
 *     magic (8) | compressed? (1) | stored length (4) | CRC-32 (4) | raw length (4) | stored bytes
 *
 * The header has the 21 bytes of Spark's LZ4 streams, and an empty frame ends a stream as it does there, so files come
 * out at Spark's sizes. Unlike Spark's, a frame holds whole records: a reader uses them where they lie.
 */
import { crc32 } from "node:zlib";
import { SparkError } from "../common/errors.js";
import { Bytes } from "../data/bytes.js";
import * as lz4 from "./lz4.js";

export const HEADER_BYTES = 21;
const MAGIC = Buffer.from("SPILLWAY");
const [COMPRESSED_AT, STORED_LENGTH_AT, CHECKSUM_AT, RAW_LENGTH_AT] = [8, 9, 13, 17];

export function encodeFrame(
  raw: Uint8Array,
  compress: boolean,
  allocate: (length: number) => Buffer = Buffer.allocUnsafe,
): Buffer {
  // The library puts the raw length before its output, which is why our header ends with it.
  const packed = compress && raw.length > 0 ? lz4.compress(raw) : undefined;
  const compressed = packed !== undefined && packed.length - 4 < raw.length;
  const storedLength = compressed ? packed.length - 4 : raw.length;
  const frame = allocate(HEADER_BYTES + storedLength);
  frame.set(MAGIC);
  frame[COMPRESSED_AT] = Number(compressed);
  frame.writeUInt32LE(storedLength, STORED_LENGTH_AT);
  frame.writeUInt32LE(raw.length, RAW_LENGTH_AT);
  if (compressed) frame.set(packed, RAW_LENGTH_AT);
  else frame.set(raw, HEADER_BYTES);
  frame.writeUInt32LE(crc32(frame.subarray(RAW_LENGTH_AT), Number(compressed)), CHECKSUM_AT);
  return frame;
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

const READ_AHEAD_BYTES = 64 * 1024;

/** Reads frames through one buffer. The contents of each are valid until the next. */
export class FrameReader {
  private buffer = Buffer.alloc(0);
  private bufferStart = 0;
  private bufferEnd = 0;
  private position = 0;
  private source: FrameSource;

  constructor(source: FrameSource) {
    this.source = source;
  }

  /** Moves on to another source, keeping the buffer. */
  open(source: FrameSource): void {
    this.source = source;
    this.position = this.bufferStart = this.bufferEnd = 0;
  }

  next(): Bytes | undefined {
    while (this.position < this.source.length) {
      const header = this.peek(HEADER_BYTES);
      const frame = this.peek(HEADER_BYTES + header.readUInt32LE(STORED_LENGTH_AT));
      const body = frame.subarray(RAW_LENGTH_AT);
      if (!this.source.inMemory && crc32(body, frame[COMPRESSED_AT]) !== checksumOf(frame)) {
        throw damaged(this.source.name, `the checksum at byte ${this.position} is wrong`);
      }
      this.position += frame.length;
      if (frame.length === HEADER_BYTES) continue;
      return Bytes.of(frame[COMPRESSED_AT] ? lz4.uncompress(body) : frame.subarray(HEADER_BYTES));
    }
    return undefined;
  }

  private peek(length: number): Buffer {
    const { position, source } = this;
    if (position + length > source.length) throw damaged(source.name, `the frame at byte ${position} is cut short`);
    if (position + length > this.bufferEnd) {
      const size = Math.min(source.length - position, length + (source.inMemory ? 0 : READ_AHEAD_BYTES));
      // Three spare bytes in front put the first frame's contents on a word boundary.
      if (size > this.buffer.length) this.buffer = Buffer.allocUnsafeSlow(size + (size >> 2) + 3).subarray(3);
      source.read(this.buffer.subarray(0, size), position);
      this.bufferStart = position;
      this.bufferEnd = position + size;
    }
    return this.buffer.subarray(position - this.bufferStart, position - this.bufferStart + length);
  }
}
