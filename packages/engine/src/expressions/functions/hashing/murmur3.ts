/** Spark's 32-bit Murmur3, which decides the partition of every shuffled row. */
import type { Bytes, Slice } from "../../../core/data/bytes.js";
import { layoutOf } from "../../../core/data/types.js";
import type { Vector } from "../../../core/data/vector.js";
import { Values } from "../values.js";
import { type HashAlgorithm, hasherOf } from "./hasher.js";

function mix(hash: number, word: number): number {
  const scaled = Math.imul(word, 0xcc9e2d51);
  const mixed = hash ^ Math.imul((scaled << 15) | (scaled >>> 17), 0x1b873593);
  return (Math.imul((mixed << 13) | (mixed >>> 19), 5) + 0xe6546b64) | 0;
}

function finish(hash: number, length: number): number {
  let bits = hash ^ length;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

function hashInt(value: number, seed: number): number {
  return finish(mix(seed, value), 4);
}

function hashLong(low: number, high: number, seed: number): number {
  return finish(mix(mix(seed, low), high), 8);
}

/** Unlike the standard algorithm, Spark's mixes each byte of the tail as a word of its own. */
export function hashBytes({ view }: Bytes, start: number, length: number, seed: number): number {
  const end = start + length;
  let hash = seed;
  let at = start;
  for (; at + 4 <= end; at += 4) hash = mix(hash, view.getInt32(at, true));
  for (; at < end; at++) hash = mix(hash, view.getInt8(at));
  return finish(hash, length);
}

export const MURMUR3: HashAlgorithm<number> = { int: hashInt, long: hashLong, bytes: hashBytes };

export function hashSlice({ bytes, start, length }: Slice, seed: number): number {
  return hashBytes(bytes, start, length, seed);
}

/** Each entry of `hashes` is a row's seed, and becomes its hash. A null leaves it as it is. */
export function hashColumn(column: Vector, count: number, hashes: Int32Array): void {
  const { type, words, nulls, bytes } = column;
  const layout = layoutOf(type);
  if (layout === "int32") {
    for (let row = 0; row < count; row++) if (nulls[row] === 0) hashes[row] = hashInt(words[2 * row], hashes[row]);
  } else if (layout === "int64") {
    for (let row = 0; row < count; row++) {
      if (nulls[row] === 0) hashes[row] = hashLong(words[2 * row], words[2 * row + 1], hashes[row]);
    }
  } else if (type.kind === "string" || type.kind === "binary") {
    for (let row = 0; row < count; row++) {
      if (nulls[row] === 0) hashes[row] = hashBytes(bytes, words[2 * row + 1], words[2 * row], hashes[row]);
    }
  } else {
    const values = new Values(type, column);
    const hash = hasherOf(type, MURMUR3);
    for (let row = 0; row < count; row++) {
      const value = values.get(row);
      if (value !== null) hashes[row] = hash(value, hashes[row]);
    }
  }
}
