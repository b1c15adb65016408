import { sparkError } from "../common/errors.js";

/** Offsets are 32-bit integers, so this is the largest buffer. */
export const MAX_BYTES = 2 ** 31 - 16;

/** Gives at least `length` bytes. They may have been used before. */
export type Allocate = (length: number) => ArrayBufferLike;

export const zeroed: Allocate = (length) => new ArrayBuffer(length);
export const shareable: Allocate = (length) => new SharedArrayBuffer(length);

/** One buffer seen four ways. `words` suits rows, which start on 4-byte boundaries; `view` suits anything. */
export class Bytes {
  readonly u8: Buffer;
  readonly words: Int32Array;
  readonly view: DataView;
  /** Starts at the 8-byte boundary at or before `offset`. */
  readonly doubles: Float64Array;
  readonly offset: number;
  readonly length: number;

  constructor(
    readonly buffer: ArrayBufferLike,
    offset = 0,
    length = buffer.byteLength - offset,
  ) {
    this.u8 = Buffer.from(buffer, offset, length);
    this.words = new Int32Array(buffer, offset, length >>> 2);
    this.view = new DataView(buffer, offset, length);
    this.doubles = new Float64Array(buffer, offset - (offset % 8), ((offset % 8) + length) >>> 3);
    this.offset = offset;
    this.length = length;
  }

  /** Uninitialised, and costing no resident memory until it is written. */
  static allocate(length: number): Bytes {
    if (length > MAX_BYTES) {
      throw sparkError("SparkException", "VALUE_TOO_LARGE", `${length} bytes of values do not fit one 2 GiB buffer.`);
    }
    return new Bytes(Buffer.allocUnsafeSlow(length).buffer);
  }

  /** Shares the array's memory, if it starts on a word boundary. */
  static of(array: Uint8Array): Bytes {
    const aligned = array.byteOffset % 4 === 0 ? array : new Uint8Array(array);
    return new Bytes(aligned.buffer, aligned.byteOffset, aligned.length);
  }

  subarray(start: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, this.offset + start, length);
  }
}

export const NO_BYTES = Bytes.allocate(0);

/** Above this length `set` is worth the cost of making a view for it. */
const LOOP_COPY_LIMIT = 320;

/**
 * Doubles are the widest values that JavaScript moves cheaply, and V8 keeps their bits, those of NaNs too. After each
 * store through a DataView it checks all of its arrays again, so only the two ends go that way, and last.
 */
export function copyBytes(from: Bytes, start: number, to: Bytes, at: number, length: number): void {
  const source = from.view;
  if (length < 8) copyFew(source, start, to.view, at, length);
  else if (length > LOOP_COPY_LIMIT) to.u8.set(from.subarray(start, length), at);
  else {
    const head = source.getFloat64(start, true);
    const tail = source.getFloat64((start + length - 8) | 0, true);
    if (length > 16) copyAligned(source, start, to.doubles, (at + (to.offset & 7)) | 0, length);
    const target = to.view;
    target.setFloat64(at, head, true);
    target.setFloat64((at + length - 8) | 0, tail, true);
  }
}

/** Sets the doubles of the target that lie between the first 8 bytes and the last, or reach into them. */
function copyAligned(source: DataView, start: number, target: Float64Array, at: number, length: number): void {
  const shift = (start - at) | 0;
  /* unroll */ for (let index = (at >> 3) + 1, end = (at + length - 1) >> 3; index < end; index++)
    target[index] = source.getFloat64(((index << 3) + shift) | 0, true);
}

function copyFew(source: DataView, start: number, target: DataView, at: number, length: number): void {
  if (length < 4) {
    for (let done = 0; done < length; done++) target.setUint8(at + done, source.getUint8(start + done));
    return;
  }
  target.setInt32(at, source.getInt32(start, true), true);
  target.setInt32(at + length - 4, source.getInt32(start + length - 4, true), true);
}

/** For each length below 8, the two words that have so many bytes set. */
const LOW_BYTES = new Int32Array(
  BigUint64Array.from({ length: 8 }, (_, bytes) => (1n << BigInt(8 * bytes)) - 1n).buffer,
);

/** The target starts on a word, and is padded with zeros to a multiple of 8 bytes, so a short value goes as two masked words. */
export function copyPadded(from: Bytes, start: number, to: Bytes, at: number, length: number): void {
  if (length >= 8 || length === 0 || start + 8 > from.length) {
    copyBytes(from, start, to, at, length);
    return;
  }
  to.words[at >> 2] = from.view.getInt32(start, true) & LOW_BYTES[length << 1];
  to.words[(at >> 2) + 1] = from.view.getInt32((start + 4) | 0, true) & LOW_BYTES[(length << 1) | 1];
}

/** Orders by unsigned bytes, which for UTF-8 is Spark's string order. */
export function compareBytes(
  a: Bytes,
  aStart: number,
  aLength: number,
  b: Bytes,
  bStart: number,
  bLength: number,
): number {
  const shared = Math.min(aLength, bLength);
  const left = a.view;
  const right = b.view;
  let at = 0;
  while (at + 4 <= shared && left.getInt32(aStart + at, true) === right.getInt32(bStart + at, true)) at += 4;
  for (; at < shared; at++) {
    const difference = left.getUint8(aStart + at) - right.getUint8(bStart + at);
    if (difference !== 0) return difference;
  }
  return aLength - bLength;
}

export function equalBytes(a: Bytes, aStart: number, b: Bytes, bStart: number, length: number): boolean {
  const left = a.view;
  const right = b.view;
  let at = 0;
  // Equal doubles have equal bits unless they are zeros. Any doubt falls through to the words.
  for (; at + 16 <= length; at = (at + 16) | 0) {
    const first = left.getFloat64((aStart + at) | 0, true);
    const second = left.getFloat64((aStart + at + 8) | 0, true);
    if (first !== right.getFloat64((bStart + at) | 0, true) || first === 0) break;
    if (second !== right.getFloat64((bStart + at + 8) | 0, true) || second === 0) break;
  }
  if (length >= 4) {
    const last = length - 4;
    while (at < last && left.getInt32(aStart + at, true) === right.getInt32(bStart + at, true)) at += 4;
    return at >= last && left.getInt32(aStart + last, true) === right.getInt32(bStart + last, true);
  }
  while (at < length && left.getUint8(aStart + at) === right.getUint8(bStart + at)) at++;
  return at === length;
}

/** A buffer that is filled from the front and grows as needed. Growing replaces `bytes`. */
export class ByteSink {
  bytes: Bytes;
  size = 0;

  constructor(bytes = NO_BYTES) {
    this.bytes = bytes;
  }

  /** Makes room for `length` more bytes and returns where they start. */
  reserve(length: number): number {
    const start = this.size;
    if (start + length > this.bytes.length) this.grow(start + length);
    this.size = start + length;
    return start;
  }

  append(from: Bytes, start: number, length: number): number {
    const at = this.reserve(length);
    const { bytes } = this;
    if (length > 16 || start + 16 > from.length || at + 16 > bytes.length) copyBytes(from, start, bytes, at, length);
    else {
      // Copying too much, into space that is still free, spares a loop whose length the processor cannot guess.
      const second = from.view.getFloat64((start + 8) | 0, true);
      const { view } = bytes;
      view.setFloat64(at, from.view.getFloat64(start, true), true);
      view.setFloat64((at + 8) | 0, second, true);
    }
    return at;
  }

  /** Makes room for so many times the contents. */
  enlarge(times: number, allocate: Allocate): void {
    const length = Math.min(Math.ceil(times * this.size), MAX_BYTES);
    if (length > this.bytes.length) this.moveTo(new Bytes(allocate(length)));
  }

  private grow(needed: number): void {
    this.moveTo(Bytes.allocate(Math.max(needed, 256, Math.min(2 * this.bytes.length, MAX_BYTES))));
  }

  private moveTo(grown: Bytes): void {
    copyBytes(this.bytes, 0, grown, 0, this.size);
    this.bytes = grown;
  }
}

/** A string, binary, array, struct or map value: a stretch of some buffer. Hot loops reuse one and re-point it. */
export class Slice {
  bytes = NO_BYTES;
  start = 0;
  length = 0;

  static of(value: string | Uint8Array): Slice {
    const bytes = Bytes.of(typeof value === "string" ? Buffer.from(value) : value);
    return new Slice().point(bytes, 0, bytes.length);
  }

  point(bytes: Bytes, start: number, length: number): this {
    if (this.bytes !== bytes) this.bytes = bytes; // Storing an object calls the collector's barrier. A test does not.
    this.start = start;
    this.length = length;
    return this;
  }

  toString(): string {
    return this.bytes.u8.toString("utf8", this.start, this.start + this.length);
  }
}
