import { powerOfTwo } from "../common/units.js";
import { ColumnStore } from "./batch.js";
import { equalBytes } from "./bytes.js";
import type { DataType } from "./types.js";
import type { Vector } from "./vector.js";

/** Whether two values have the same bytes. Two nulls do. */
export function sameValue(a: Vector, i: number, b: Vector, j: number): boolean {
  const first = a.words[2 * i];
  if (first !== b.words[2 * j] || (first === 0 && a.nulls[i] !== b.nulls[j])) return false;
  const aSecond = a.words[2 * i + 1];
  const bSecond = b.words[2 * j + 1];
  return a.holdsSlices ? equalBytes(a.bytes, aSecond, b.bytes, bSecond, first) : aSecond === bSecond;
}

export function sameKey(a: readonly Vector[], i: number, b: readonly Vector[], j: number): boolean {
  for (let column = 0; column < a.length; column++) if (!sameValue(a[column], i, b[column], j)) return false;
  return true;
}

export function hasNull(key: readonly Vector[], row: number): boolean {
  for (let column = 0; column < key.length; column++) if (key[column].nulls[row] === 1) return true;
  return false;
}

export const ABSENT = -1;

/** The arrays that `find` needs. They can be shared between threads. */
export interface KeyIndex {
  /** Open addressing: each bucket is a key's hash and its id plus one. */
  readonly buckets: Int32Array;
  readonly keys: readonly Vector[];
}

/**
 * Numbers distinct keys 0, 1, 2, … in order of arrival. Aggregates, hash joins and the cache's dictionaries all keep
 * their own data in arrays under those ids.
 */
export class KeyTable implements KeyIndex {
  readonly store: ColumnStore;
  readonly keys: readonly Vector[];
  buckets: Int32Array;

  constructor(types: readonly DataType[], expectedKeys = 8) {
    this.store = new ColumnStore(types);
    this.keys = this.store.vectors;
    this.buckets = new Int32Array(4 * powerOfTwo(expectedKeys));
  }

  get size(): number {
    return this.store.count;
  }

  /**
   * Sets `ids` for rows `from` up to `to`, adding the keys that are new. `admit` sees each new key first; the row at
   * which it says no is returned, else `to`.
   */
  assign(keys: readonly Vector[], from: number, to: number, ids: Int32Array, admit?: (row: number) => boolean): number {
    hashKeys(keys, from, to, ids);
    for (let row = from; row < to; row++) {
      const hash = ids[row];
      const bucket = bucketOf(this, keys, row, hash);
      const id = this.buckets[bucket + 1] - 1;
      if (id !== ABSENT) ids[row] = id;
      else if (admit === undefined || admit(row)) ids[row] = this.add(keys, row, hash, bucket);
      else return row;
    }
    return to;
  }

  clear(): void {
    this.store.clear();
    this.buckets.fill(0);
  }

  private add(keys: readonly Vector[], row: number, hash: number, bucket: number): number {
    const id = this.store.count++;
    for (let column = 0; column < keys.length; column++) {
      this.keys[column].grow(id + 1).copyValue(id, keys[column], row);
    }
    this.buckets[bucket] = hash;
    this.buckets[bucket + 1] = id + 1;
    if (4 * id >= this.buckets.length) this.double();
    return id;
  }

  private double(): void {
    const old = this.buckets;
    const buckets = new Int32Array(2 * old.length);
    const mask = buckets.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let bucket = (old[from] << 1) & mask;
      while (buckets[bucket + 1] !== 0) bucket = (bucket + 2) & mask;
      buckets[bucket] = old[from];
      buckets[bucket + 1] = old[from + 1];
    }
    this.buckets = buckets;
  }
}

/** Sets `ids` to each row's key id, or ABSENT. */
export function findKeys(index: KeyIndex, keys: readonly Vector[], count: number, ids: Int32Array): void {
  hashKeys(keys, 0, count, ids);
  for (let row = 0; row < count; row++) ids[row] = index.buckets[bucketOf(index, keys, row, ids[row]) + 1] - 1;
}

/** The bucket that holds this key, or the empty one where it belongs. */
function bucketOf({ buckets, keys: stored }: KeyIndex, keys: readonly Vector[], row: number, hash: number): number {
  const mask = buckets.length - 2;
  for (let bucket = (hash << 1) & mask; ; bucket = (bucket + 2) & mask) {
    const id = buckets[bucket + 1] - 1;
    if (id === ABSENT || (buckets[bucket] === hash && sameKey(keys, row, stored, id))) return bucket;
  }
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Deliberately not Spark's hash: the rows of one shuffle partition agree on that one's low bits. */
function hashKeys(keys: readonly Vector[], from: number, to: number, hashes: Int32Array): void {
  hashes.fill(1, from, to);
  for (const { words, holdsSlices, bytes } of keys) {
    if (!holdsSlices) {
      for (let row = from; row < to; row++) hashes[row] = mix(mix(hashes[row], words[2 * row + 1]), words[2 * row]);
      continue;
    }
    const { view } = bytes;
    for (let row = from; row < to; row++) {
      let at = words[2 * row + 1];
      const end = at + words[2 * row];
      let hash = hashes[row] + words[2 * row];
      let tail = 0;
      for (; at + 4 <= end; at += 4) hash = mix(hash, view.getInt32(at, true));
      for (; at < end; at++) tail = (tail << 8) | view.getUint8(at);
      hashes[row] = mix(mix(hash, 0), tail);
    }
  }
}
