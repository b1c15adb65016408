/** Decodes a page's values into a vector, as their physical type: 32 or 64 bits, floating point, or a slice. */
import type { SchemaElement } from "hyparquet";
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from "hyparquet/src/delta.js";
import { Bytes } from "../../core/data/bytes.js";
import { BINARY, type DataType, DOUBLE, INT, LONG } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";

/** Page buffers have this many bytes to spare, since bits are read a word at a time. */
export const PAGE_PADDING = 8;

/** Some values in a page, from `start` up to `end`. */
export interface Encoded {
  readonly bytes: Bytes;
  readonly start: number;
  readonly end: number;
  readonly count: number;
}

export function physicalType({ type }: SchemaElement): DataType {
  if (type === "BOOLEAN" || type === "INT32") return INT;
  if (type === "FLOAT" || type === "DOUBLE") return DOUBLE;
  return type === "INT64" ? LONG : BINARY;
}

function byteWidth({ type, type_length: length = 0 }: SchemaElement): number {
  if (type === "INT32" || type === "FLOAT") return 4;
  if (type === "INT64" || type === "DOUBLE") return 8;
  return type === "INT96" ? 12 : length;
}

export function decodeValues(encoding: string, page: Encoded, element: SchemaElement, into: Vector): void {
  const { bytes, start, end, count } = page;
  into.reset(count);
  if (count === 0) return;
  const reader = { view: bytes.view, offset: start };
  if (encoding === "PLAIN") {
    decodePlain(page, element, into);
  } else if (encoding === "RLE") {
    const bits = new Uint8Array(count);
    decodeRuns({ bytes, start: start + 4, end, count }, 1, bits);
    /* unroll */ for (let index = 0; index < count; index++) into.words[2 * index] = bits[index];
  } else if (encoding === "DELTA_BINARY_PACKED") {
    const values = element.type === "INT32" ? new Int32Array(count) : new BigInt64Array(count);
    deltaBinaryUnpack(reader, count, values);
    decodePlain({ bytes: new Bytes(values.buffer), start: 0, end: values.byteLength, count }, element, into);
  } else if (encoding === "DELTA_LENGTH_BYTE_ARRAY" || encoding === "DELTA_BYTE_ARRAY") {
    const values: Uint8Array[] = [];
    (encoding === "DELTA_BYTE_ARRAY" ? deltaByteArray : deltaLengthByteArray)(reader, count, values);
    for (const [index, value] of values.entries()) {
      const at = into.reserveSlice(index, value.length);
      into.bytes.u8.set(value, at);
    }
  } else if (encoding === "BYTE_STREAM_SPLIT") {
    const width = byteWidth(element);
    const joined = Bytes.allocate(count * width);
    for (let byte = 0, at = start; byte < width; byte++) {
      /* unroll */ for (let index = 0; index < count; index++) joined.u8[index * width + byte] = bytes.u8[at++];
    }
    decodePlain({ bytes: joined, start: 0, end: joined.length, count }, element, into);
  } else throw new Error(`the encoding ${encoding} is not supported`);
}

function decodePlain({ bytes, start, end, count }: Encoded, element: SchemaElement, into: Vector): void {
  const { view, u8 } = bytes;
  const { words, doubles } = into;
  const width = byteWidth(element);
  let at = start + count * width;
  into.bytes = bytes;
  switch (element.type) {
    case "BOOLEAN":
      /* unroll */ for (let index = 0; index < count; index++)
        words[2 * index] = (u8[start + (index >> 3)] >> (index & 7)) & 1;
      at = start + ((count + 7) >> 3);
      break;
    case "INT32":
      /* unroll */ for (let index = 0; index < count; index++)
        words[2 * index] = view.getInt32(start + 4 * index, true);
      break;
    case "FLOAT":
      /* unroll */ for (let index = 0; index < count; index++)
        doubles[index] = view.getFloat32(start + 4 * index, true);
      break;
    case "INT64":
    case "DOUBLE":
      new Uint8Array(words.buffer, words.byteOffset).set(u8.subarray(start, at));
      break;
    case "BYTE_ARRAY":
      at = start;
      /* unroll */ for (let index = 0; index < count; index++) {
        const length = view.getUint32(at, true);
        words[2 * index] = length;
        words[2 * index + 1] = at + 4;
        at += 4 + length;
      }
      break;
    default:
      /* unroll */ for (let index = 0; index < count; index++) {
        words[2 * index] = width;
        words[2 * index + 1] = start + index * width;
      }
  }
  if (at > end) throw new Error("a page ends before its values do");
}

/**
 * Levels and dictionary indexes: runs of one value, between groups of eight that are packed into `width` bits each.
 * Every value of every column passes through here, and reading a word at a time is several times faster than
 * hyparquet's loop over bytes.
 */
export function decodeRuns({ bytes, start, end, count }: Encoded, width: number, into: Uint8Array | Int32Array): void {
  const { u8, view } = bytes;
  for (let at = start, done = 0; done < count; ) {
    if (at >= end) throw new Error("a page ends before its levels or indexes do");
    let header = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      header |= (u8[at] & 0x7f) << shift;
      more = u8[at++] >= 0x80;
    }
    const length = header >>> 1;
    const stop = Math.min(count, done + (header & 1 ? 8 * length : length));
    if ((header & 1) === 0) {
      into.fill(view.getInt32(at, true) & maskOf(width), done, stop);
      at += (width + 7) >> 3;
    } else {
      unpackBits(view, at, width, into, done, stop);
      at += length * width;
    }
    done = stop;
  }
}

function unpackBits(
  view: DataView,
  start: number,
  width: number,
  into: Uint8Array | Int32Array,
  from: number,
  to: number,
): void {
  const mask = maskOf(width) | 0;
  const step = width | 0;
  /* unroll */ for (let index = from | 0, bit = 0; index < to; index++, bit += step) {
    const byte = (start + (bit >>> 3)) | 0;
    let value = view.getInt32(byte, true) >>> (bit & 7);
    if (step > 25) value |= (view.getUint8(byte + 4) << 24) << (8 - (bit & 7));
    into[index] = value & mask;
  }
}

function maskOf(width: number): number {
  return width === 32 ? -1 : ~(-1 << width);
}

export function bitWidth(largest: number): number {
  return 32 - Math.clz32(largest);
}
