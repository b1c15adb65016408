/**
 * LZ4 blocks, each after its raw length.
 *
 * Node frees what the library's compressor returns only when the thread's event loop turns, which it never does inside
 * a task. So a task that has used up an allowance goes on with a slower compressor that leaves nothing behind.
 */
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { MiB } from "../common/units.js";

const library: typeof import("lz4-napi") = createRequire(import.meta.url)("lz4-napi");

let allowance = 0;
let unfreedBytes = 0;

export const uncompress = library.uncompressSync;

/** Sets how much this thread may leave unfreed: its share of the container's overhead, which is there for such things. */
export function allowUnfreed(bytes: number): void {
  allowance = bytes;
}

/** The result is valid until the next call. */
export function compress(raw: Uint8Array): Uint8Array {
  if (unfreedBytes > allowance) return compressHere(raw);
  const packed = library.compressSync(raw as Buffer);
  unfreedBytes += packed.length;
  return packed;
}

/** For a thread to await between tasks. */
export async function freeCompressed(): Promise<void> {
  if (unfreedBytes < MiB) return;
  unfreedBytes = 0;
  await setImmediate();
}

const LEAST_MATCH = 4;
const FARTHEST_MATCH = 0xffff;
/** The format wants a block to end in 5 literals, and its last match to start 12 bytes before the end. */
const [LAST_LITERALS, LAST_MATCH_START] = [5, 12];
const HASH_BITS = 12;
const lastSeen = new Int32Array(2 ** HASH_BITS);
let output = Buffer.alloc(0);

/** Greedy: each position takes the last one whose four bytes hashed alike, and misses lengthen the stride. */
export function compressHere(raw: Uint8Array): Uint8Array {
  const { length } = raw;
  const words = new DataView(raw.buffer, raw.byteOffset, length);
  if (output.length < length + length / 255 + 32) output = Buffer.allocUnsafeSlow(length + (length >> 3) + 32);
  lastSeen.fill(-FARTHEST_MATCH - 1);
  let size = output.writeUInt32LE(length);
  let written = 0;
  for (let at = 0; at <= length - LAST_MATCH_START; ) {
    const word = words.getInt32(at, true);
    const slot = Math.imul(word, 0x9e3779b1) >>> (32 - HASH_BITS);
    const distance = at - lastSeen[slot];
    lastSeen[slot] = at;
    if (distance > FARTHEST_MATCH || words.getInt32(at - distance, true) !== word) {
      at += 1 + ((at - written) >> 6);
      continue;
    }
    let end = at + LEAST_MATCH;
    while (end + 4 <= length - LAST_LITERALS && words.getInt32(end, true) === words.getInt32(end - distance, true))
      end += 4;
    while (end < length - LAST_LITERALS && raw[end] === raw[end - distance]) end++;
    while (at > written && at > distance && raw[at - 1] === raw[at - 1 - distance]) at--;
    size = putLiterals(size, raw, written, at, end - at - LEAST_MATCH);
    output[size++] = distance;
    output[size++] = distance >> 8;
    size = putLongCount(size, end - at - LEAST_MATCH);
    at = written = end;
  }
  return output.subarray(0, putLiterals(size, raw, written, length, 0));
}

/** A sequence starts with one byte that holds both of its counts, up to 15 each. */
function putLiterals(position: number, raw: Uint8Array, from: number, to: number, matched: number): number {
  output[position] = (Math.min(to - from, 15) << 4) | Math.min(matched, 15);
  let size = putLongCount(position + 1, to - from);
  for (let at = from; at < to; at++) output[size++] = raw[at];
  return size;
}

function putLongCount(position: number, count: number): number {
  let size = position;
  for (let left = count - 15; left >= 0; left -= 255) output[size++] = Math.min(left, 255);
  return size;
}
