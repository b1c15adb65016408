import { powerOfTwo } from "../common/units.js";
import { ColumnStore } from "./batch.js";
import { type Allocator, type Bytes, equalBytes } from "./bytes.js";
import { HASHED, hashOfPrint, PRINT_WORDS, printKeys } from "./key-prints.js";
import type { DataType } from "./types.js";
import { NO_INDEXES, type Vector, withRoom } from "./vector.js";

/** Whether two values have the same bytes. Two nulls do. */
function sameValue(a: Vector, i: number, b: Vector, j: number): boolean {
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

/** The arrays that a lookup needs. They can be shared between threads. */
export interface KeyIndex {
  /** Open addressing: each bucket is a key's print and then its id plus one. At most half are in use. */
  readonly buckets: Int32Array;
  readonly keys: readonly Vector[];
}

const BUCKET_WORDS = 4;
/** A table of this many words no longer fits the processor's cache. */
const LARGE_TABLE_WORDS = 2 ** 17;

/** A table below this size stays sparse, since every collision is a branch that the processor cannot predict. */
const SPARSE_TABLE_WORDS = 2 ** 14;

/** Few enough that their pages stay in the processor's table of addresses. */
const TOUCHED_AHEAD = 128;

/** Scratch space for one batch at a time. */
let prints = NO_INDEXES;
const likelyIds = new Int32Array(TOUCHED_AHEAD);

/**
 * Numbers distinct keys 0, 1, 2, … in order of arrival. Aggregates, hash joins and the cache's dictionaries all keep
 * their own data in arrays under those ids.
 */
export class KeyTable implements KeyIndex {
  readonly store: ColumnStore;
  readonly keys: readonly Vector[];
  buckets: Int32Array;
  private readonly pool: Allocator | undefined;
  private pooled: Bytes | undefined;

  /** With a `pool`, large buckets come from there, and the owner calls `release` when it has finished. */
  constructor(types: readonly DataType[], expectedKeys = 8, pool?: Allocator) {
    this.pool = pool;
    this.store = new ColumnStore(types);
    this.keys = this.store.vectors;
    this.buckets = new Int32Array(2 * BUCKET_WORDS * powerOfTwo(expectedKeys));
  }

  get size(): number {
    return this.store.count;
  }

  /**
   * Sets `ids` for rows `from` up to `to`, adding the keys that are new. `admit` sees each new key first; the row at
   * which it says no is returned, else `to`.
   */
  assign(keys: readonly Vector[], from: number, to: number, ids: Int32Array, admit?: (row: number) => boolean): number {
    const printed = printsOf(keys, from, to);
    for (let row = from; row < to; ) {
      const end = touchAhead(this, printed, row, to);
      for (row = findUntilAbsent(this, keys, printed, row, end, ids, true); row < end; ) {
        if (admit !== undefined && !admit(row)) return row;
        ids[row] = this.add(keys, row, printed, ids[row]);
        row = findUntilAbsent(this, keys, printed, row + 1, end, ids, true);
      }
    }
    return to;
  }

  clear(): void {
    this.store.clear();
    this.buckets.fill(0);
  }

  /** Ends the lookups. The keys stay. */
  release(): void {
    if (this.pooled) this.pool?.give(this.pooled);
    this.pooled = undefined;
    this.buckets = NO_INDEXES;
  }

  private add(keys: readonly Vector[], row: number, printed: Int32Array, bucket: number): number {
    const id = this.store.count++;
    for (let column = 0; column < keys.length; column++) {
      this.keys[column].grow(id + 1).copyValue(id, keys[column], row);
    }
    const { buckets } = this;
    buckets[bucket] = printed[PRINT_WORDS * row];
    buckets[bucket + 1] = printed[PRINT_WORDS * row + 1];
    buckets[bucket + 2] = printed[PRINT_WORDS * row + 2];
    buckets[bucket + 3] = id + 1;
    if ((buckets.length < SPARSE_TABLE_WORDS ? 8 : 2) * BUCKET_WORDS * id >= buckets.length) this.grow();
    return id;
  }

  private grow(): void {
    const words = (this.buckets.length < LARGE_TABLE_WORDS ? 4 : 2) * this.buckets.length;
    const pooled = words > LARGE_TABLE_WORDS ? this.pool?.take(4 * words) : undefined;
    const buckets = pooled ? pooled.words.subarray(0, words).fill(0) : new Int32Array(words);
    rehash(this.buckets, buckets);
    this.release();
    this.buckets = buckets;
    this.pooled = pooled;
  }
}

/** Sets `ids` to each row's key id, or ABSENT. */
export function findKeys(index: KeyIndex, keys: readonly Vector[], count: number, ids: Int32Array): void {
  const printed = printsOf(keys, 0, count);
  for (let row = 0; row < count; ) {
    row = findUntilAbsent(index, keys, printed, row, touchAhead(index, printed, row, count), ids, false);
  }
}

function homeOf(first: number, second: number, third: number, mask: number): number {
  return (hashOfPrint(first, second, third) << 2) & mask;
}

function printsOf(keys: readonly Vector[], from: number, to: number): Int32Array {
  prints = withRoom(prints, PRINT_WORDS * to);
  printKeys(keys, from, to, prints);
  return prints;
}

/**
 * Loads the buckets of the next rows, and returns where those end. No branch depends on these loads, so their cache
 * misses overlap, and the lookups that follow find their buckets cached.
 */
function touchAhead({ buckets, keys }: KeyIndex, printed: Int32Array, from: number, to: number): number {
  if (buckets.length < LARGE_TABLE_WORDS) return to;
  const count = Math.min(to - from, TOUCHED_AHEAD);
  const mask = buckets.length - BUCKET_WORDS;
  for (let row = 0, at = PRINT_WORDS * from; row < count; row++, at += PRINT_WORDS) {
    likelyIds[row] = buckets[homeOf(printed[at], printed[at + 1], printed[at + 2], mask) | 3];
  }
  // A match of hashes is checked against the stored key, which is most likely the one in the first bucket.
  let hashed = 0;
  for (let row = 0, at = PRINT_WORDS * from + 2; row < count; row++, at += PRINT_WORDS) {
    const isChecked = Number(printed[at] === HASHED) & Number(likelyIds[row] !== 0);
    likelyIds[hashed] = likelyIds[row] - 1;
    hashed += isChecked;
  }
  for (const key of keys) key.touch(likelyIds, 0, hashed);
  return from + count;
}

/** If it `stops` at an absent key, it returns that row and leaves in `ids` the bucket where the key belongs. */
function findUntilAbsent(
  { buckets, keys: stored }: KeyIndex,
  keys: readonly Vector[],
  printed: Int32Array,
  from: number,
  to: number,
  ids: Int32Array,
  stops: boolean,
): number {
  const mask = buckets.length - BUCKET_WORDS;
  for (let row = from; row < to; row++) {
    const first = printed[PRINT_WORDS * row];
    const second = printed[PRINT_WORDS * row + 1];
    const third = printed[PRINT_WORDS * row + 2];
    let bucket = homeOf(first, second, third, mask);
    let id = buckets[bucket + 3] - 1;
    for (; id !== ABSENT; id = buckets[bucket + 3] - 1) {
      const isSamePrint = buckets[bucket] === first && buckets[bucket + 1] === second && buckets[bucket + 2] === third;
      if (isSamePrint && (third !== HASHED || sameKey(keys, row, stored, id))) break;
      bucket = (bucket + BUCKET_WORDS) & mask;
    }
    ids[row] = stops && id === ABSENT ? bucket : id;
    if (stops && id === ABSENT) return row;
  }
  return to;
}

function rehash(old: Int32Array, buckets: Int32Array): void {
  const mask = buckets.length - BUCKET_WORDS;
  for (let from = 0; from < old.length; from += BUCKET_WORDS) {
    if (old[from + 3] === 0) continue;
    let bucket = homeOf(old[from], old[from + 1], old[from + 2], mask);
    while (buckets[bucket + 3] !== 0) bucket = (bucket + BUCKET_WORDS) & mask;
    for (let word = 0; word < BUCKET_WORDS; word++) buckets[bucket + word] = old[from + word];
  }
}
