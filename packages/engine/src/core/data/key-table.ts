import { powerOfTwo } from "../common/units.js";
import { BATCH_ROWS, ColumnStore } from "./batch.js";
import { type Allocate, zeroed } from "./bytes.js";
import {
  BUCKET_WORDS,
  findAtHome,
  findOrClaim,
  homeOf,
  type KeyIndex,
  LARGE_TABLE_WORDS,
  newBuckets,
  newRows,
  stretchEnd,
  takePrints,
} from "./key-lookup.js";
import type { DataType } from "./types.js";
import { NO_INDEXES, type Vector } from "./vector.js";

const MOST_EXPECTED_KEYS = 2 ** 26;
/** Spark's maps double at a half. Ours also holds the fast map's groups, and must not double where Spark's cannot. */
const FULLEST_LOAD = 5 / 8;
/** A table below this size stays sparse, since every collision is a branch that the processor cannot predict. */
const SPARSE_TABLE_WORDS = 2 ** 14;

/** Is shown the rows that bring new keys, and says how many of those, from the first, the table may take. */
export type Admit = (rows: Int32Array, count: number) => number;

/**
 * Numbers distinct keys 0, 1, 2, … in order of arrival. Aggregates, hash joins and the cache's dictionaries all keep
 * their own data in arrays under those ids.
 */
export class KeyTable implements KeyIndex {
  readonly store: ColumnStore;
  readonly keys: readonly Vector[];
  buckets: Int32Array;
  /** The buckets are its front, and grow into the rest. */
  private space: Int32Array;

  constructor(types: readonly DataType[], expectedKeys = 8, allocate = zeroed) {
    this.store = new ColumnStore(types);
    this.keys = this.store.vectors;
    this.buckets = this.space = new Int32Array(allocate(4 * wordsFor(expectedKeys)));
  }

  get size(): number {
    return this.store.count;
  }

  /** With two buckets for each key, which is the least that Spark has. */
  get bytes(): number {
    return this.store.bytes + 2 * 4 * BUCKET_WORDS * this.size;
  }

  enlarge(times: number, allocate: Allocate): void {
    this.store.enlarge(times, allocate);
    this.makeSpace(wordsFor(Math.min(times * this.size, MOST_EXPECTED_KEYS)), allocate);
  }

  /** Sets `ids` for rows `from` up to `to`, adding the keys that are new. Returns the row whose key was refused, or `to`. */
  assign(keys: readonly Vector[], from: number, to: number, ids: Int32Array, admit?: Admit): number {
    const hasHashes = takePrints(keys, from, to);
    for (let start = from, end = from; start < to; start = end) {
      end = stretchEnd(this, start, to);
      const misses = findAtHome(this, keys, hasHashes, start, end, ids);
      for (let done = 0; done < misses; ) {
        // Each row may bring a key, and the table grows only between rounds.
        const reached = Math.min(misses, done + this.room);
        const claimed = findOrClaim(this, keys, done, reached, ids);
        const admitted = claimed > 0 && admit ? admit(newRows, claimed) : claimed;
        this.add(keys, admitted, claimed);
        if (admitted < claimed) return newRows[admitted];
        done = reached;
      }
    }
    return to;
  }

  clear(): void {
    this.store.clear();
    this.buckets.fill(0);
  }

  /** Ends the lookups, and gives away the buckets' memory: at least six words for each key. The keys stay. */
  release(): Int32Array {
    const { buckets } = this;
    this.buckets = this.space = NO_INDEXES;
    return buckets;
  }

  /** The keys that it can take before it must grow. */
  private get room(): number {
    const { length } = this.buckets;
    const load = length < SPARSE_TABLE_WORDS ? 1 / 8 : length < LARGE_TABLE_WORDS ? 1 / 2 : FULLEST_LOAD;
    return (((length / BUCKET_WORDS) * load) | 0) + 1 - this.size;
  }

  private add(keys: readonly Vector[], admitted: number, claimed: number): void {
    for (let refused = admitted; refused < claimed; refused++)
      this.buckets.fill(0, newBuckets[refused], newBuckets[refused] + BUCKET_WORDS);
    if (admitted === 0) return;
    for (let column = 0; column < keys.length; column++)
      this.keys[column].copyPicked(this.size, keys[column], newRows, admitted);
    this.store.count += admitted;
    while (this.room <= 0) this.grow();
  }

  private grow(): void {
    const before = this.buckets.length;
    const words = (before < LARGE_TABLE_WORDS ? 4 : 2) * before;
    this.makeSpace(words);
    // Fresh memory is zeroed too. A page that is read before it is written costs two faults.
    this.buckets = this.space.subarray(0, words).fill(0, before);
    rehash(this.buckets, before);
  }

  private makeSpace(words: number, allocate = zeroed): void {
    if (words <= this.space.length) return;
    this.space = new Int32Array(allocate(4 * words));
    this.space.set(this.buckets);
    this.buckets = this.space.subarray(0, this.buckets.length);
  }
}

function wordsFor(keys: number): number {
  return 2 * BUCKET_WORDS * powerOfTwo(keys);
}

/**
 * Spreads the keys in the first `before` words over all the buckets, in place. Taken from front to back, a key moves
 * towards the front or into the new part, and so never in among those that are still waiting. That does not hold for a
 * key that had wrapped round the table's end, so the keys before the first gap go last.
 */
function rehash(buckets: Int32Array, before: number): void {
  let gap = 0;
  while (buckets[gap | 3] !== 0) gap += BUCKET_WORDS;
  const leading = buckets.slice(0, gap);
  buckets.fill(0, 0, gap);
  moveRange(buckets, gap, before, buckets);
  moveRange(leading, 0, gap, buckets);
}

/** The old buckets are full or empty in no pattern, so the full ones are listed first, without a branch. */
function moveRange(old: Int32Array, start: number, end: number, buckets: Int32Array): void {
  for (let from = start; from < end; from += BUCKET_WORDS * BATCH_ROWS)
    moveBuckets(old, listFull(old, from, Math.min(end, from + BUCKET_WORDS * BATCH_ROWS)), buckets);
}

function listFull(buckets: Int32Array, from: number, to: number): number {
  let count = 0;
  /* unroll */ for (let bucket = from; bucket < to; bucket += BUCKET_WORDS) {
    newBuckets[count] = bucket;
    count += (0 - buckets[bucket | 3]) >>> 31;
  }
  return count;
}

function moveBuckets(old: Int32Array, count: number, buckets: Int32Array): void {
  const mask = buckets.length - BUCKET_WORDS;
  for (let index = 0; index < count; index++) {
    const from = newBuckets[index];
    const id = old[from | 3];
    old[from | 3] = 0;
    let bucket = homeOf(old[from], old[from | 1], old[from | 2], mask);
    while (buckets[bucket | 3] !== 0) bucket = (bucket + BUCKET_WORDS) & mask;
    buckets[bucket] = old[from];
    buckets[bucket | 1] = old[from | 1];
    buckets[bucket | 2] = old[from | 2];
    buckets[bucket | 3] = id;
  }
}
