import { powerOfTwo } from "../common/units.js";
import { BATCH_ROWS, ColumnStore } from "./batch.js";
import { type Allocate, equalBytes, zeroed } from "./bytes.js";
import { HASHED, hashOfPrint, PRINT_WORDS, printKeys } from "./key-prints.js";
import type { DataType } from "./types.js";
import { NO_INDEXES, touched, type Vector, withRoom } from "./vector.js";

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
  /** Open addressing: each bucket is a key's print and then its id plus one. Zero there marks a free one. */
  readonly buckets: Int32Array;
  readonly keys: readonly Vector[];
}

const BUCKET_WORDS = 4;
const MAX_KEYS = 2 ** 29;
const MOST_EXPECTED_KEYS = 2 ** 26;
/** Spark's maps double at a half. Ours also holds the fast map's groups, and must not double where Spark's cannot. */
const FULLEST_LOAD = 5 / 8;
/** A table of this many words no longer fits the processor's cache. */
const LARGE_TABLE_WORDS = 2 ** 17;

/** A table below this size stays sparse, since every collision is a branch that the processor cannot predict. */
const SPARSE_TABLE_WORDS = 2 ** 14;

/** The rows that are looked up together in a large table. Their pages stay in the processor's table of addresses. */
const ROWS_IN_LARGE_TABLE = 128;

/** Scratch space for one batch at a time. */
let prints = NO_INDEXES;
const listedRows = new Int32Array(BATCH_ROWS);
const listedIds = new Int32Array(BATCH_ROWS);
/** The keys that have a bucket and are not yet in the store: the row that brought each, and its bucket. */
const newRows = new Int32Array(BATCH_ROWS);
const newBuckets = new Int32Array(BATCH_ROWS);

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

/** Sets `ids` to each row's key id, or ABSENT. */
export function findKeys(index: KeyIndex, keys: readonly Vector[], count: number, ids: Int32Array): void {
  const hasHashes = takePrints(keys, 0, count);
  for (let start = 0, end = 0; start < count; start = end) {
    end = stretchEnd(index, start, count);
    const misses = findAtHome(index, keys, hasHashes, start, end, ids);
    for (let miss = 0; miss < misses; miss++)
      ids[listedRows[miss]] = index.buckets[bucketOf(index, keys, listedRows[miss], MAX_KEYS) + 3] - 1;
  }
}

function homeOf(first: number, second: number, third: number, mask: number): number {
  return (hashOfPrint(first, second, third) << 2) & mask;
}

/** Returns whether any print may be a hash. */
function takePrints(keys: readonly Vector[], from: number, to: number): boolean {
  prints = withRoom(prints, PRINT_WORDS * to);
  return printKeys(keys, from, to, prints);
}

function stretchEnd({ buckets }: KeyIndex, from: number, to: number): number {
  return Math.min(to, from + (buckets.length < LARGE_TABLE_WORDS ? BATCH_ROWS : ROWS_IN_LARGE_TABLE));
}

/**
 * Most keys are in the first bucket that they try. This finds those, lists the other rows in `listedRows`, and returns
 * their count. No branch depends on what a bucket holds, so none is mispredicted.
 */
function findAtHome(
  index: KeyIndex,
  keys: readonly Vector[],
  hasHashes: boolean,
  from: number,
  to: number,
  ids: Int32Array,
): number {
  if (index.buckets.length >= LARGE_TABLE_WORDS) touchHomes(index.buckets, prints, from, to, ids);
  matchPrints(index.buckets, prints, from, to, ids);
  if (!hasHashes) return listAbsent(from, to, ids);
  matchDisplaced(index.buckets, prints, listAbsent(from, to, ids), ids);
  checkHashes(index, keys, listHashed(prints, from, to, ids), ids);
  return listAbsent(from, to, ids);
}

/** The processor looks only so many instructions ahead. In a loop that does nothing else, three times as many misses overlap. */
function touchHomes(buckets: Int32Array, printed: Int32Array, from: number, to: number, homes: Int32Array): void {
  const mask = buckets.length - BUCKET_WORDS;
  /* unroll */ for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS)
    homes[row] = homeOf(printed[at], printed[at + 1], printed[at + 2], mask);
  let loaded = 0;
  /* unroll */ for (let row = from; row < to; row++) loaded ^= buckets[homes[row]];
  touched[0] = loaded;
}

function matchPrints(buckets: Int32Array, printed: Int32Array, from: number, to: number, ids: Int32Array): void {
  const mask = buckets.length - BUCKET_WORDS;
  /* unroll */ for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    const home = homeOf(printed[at], printed[at + 1], printed[at + 2], mask);
    const differing =
      (buckets[home] ^ printed[at]) | (buckets[home | 1] ^ printed[at + 1]) | (buckets[home | 2] ^ printed[at + 2]);
    ids[row] = (buckets[home | 3] - 1) | ((differing | (0 - differing)) >> 31);
  }
}

/** Finds the listed rows' prints further on, so that their keys too are fetched and compared many at a time. */
function matchDisplaced(buckets: Int32Array, printed: Int32Array, count: number, ids: Int32Array): void {
  const mask = buckets.length - BUCKET_WORDS;
  for (let miss = 0; miss < count; miss++) {
    const at = PRINT_WORDS * listedRows[miss];
    const home = homeOf(printed[at], printed[at + 1], printed[at + 2], mask);
    ids[listedRows[miss]] = buckets[nextWithPrint(buckets, home, printed, at) | 3] - 1;
  }
}

/** The first bucket from `from` on that is free, or has the print at `at`. */
function nextWithPrint(buckets: Int32Array, from: number, printed: Int32Array, at: number): number {
  const mask = buckets.length - BUCKET_WORDS;
  for (let bucket = from & mask; ; bucket = (bucket + BUCKET_WORDS) & mask) {
    if (buckets[bucket | 3] === 0) return bucket;
    const differing =
      (buckets[bucket] ^ printed[at]) |
      (buckets[bucket | 1] ^ printed[at + 1]) |
      (buckets[bucket | 2] ^ printed[at + 2]);
    if (differing === 0) return bucket;
  }
}

function listHashed(printed: Int32Array, from: number, to: number, ids: Int32Array): number {
  let count = 0;
  /* unroll */ for (let row = from, at = PRINT_WORDS * from + 2; row < to; row++, at += PRINT_WORDS) {
    listedRows[count] = row;
    listedIds[count] = ids[row];
    count += Number(printed[at] === HASHED) & (~ids[row] >>> 31);
  }
  return count;
}

/** Equal hashes prove nothing, so the listed rows are compared with the stored keys. */
function checkHashes(
  { buckets, keys: stored }: KeyIndex,
  keys: readonly Vector[],
  count: number,
  ids: Int32Array,
): void {
  for (let column = 0; column < keys.length; column++) {
    const [given, known] = [keys[column], stored[column]];
    if (given.holdsSlices && buckets.length >= LARGE_TABLE_WORDS) known.touch(listedIds, 0, count);
    (given.holdsSlices ? checkSlices : checkSlots)(given, known, count, ids);
    if (given.hasNulls || known.hasNulls) checkNulls(given.nulls, known.nulls, count, ids);
  }
}

function checkSlots({ words: given }: Vector, { words: known }: Vector, count: number, ids: Int32Array): void {
  /* unroll */ for (let at = 0; at < count; at++) {
    const row = listedRows[at];
    const id = listedIds[at];
    const differing = (given[row << 1] ^ known[id << 1]) | (given[(row << 1) | 1] ^ known[(id << 1) | 1]);
    ids[row] |= (differing | (0 - differing)) >> 31;
  }
}

function checkSlices(given: Vector, known: Vector, count: number, ids: Int32Array): void {
  const [{ words, bytes }, { words: knownWords, bytes: knownBytes }] = [given, known];
  for (let at = 0; at < count; at++) {
    const row = listedRows[at];
    const id = listedIds[at];
    const length = words[row << 1];
    if (
      length !== knownWords[id << 1] ||
      !equalBytes(bytes, words[(row << 1) | 1], knownBytes, knownWords[(id << 1) | 1], length)
    )
      ids[row] = ABSENT;
  }
}

function checkNulls(given: Uint8Array, known: Uint8Array, count: number, ids: Int32Array): void {
  /* unroll */ for (let at = 0; at < count; at++)
    ids[listedRows[at]] |= 0 - (given[listedRows[at]] ^ known[listedIds[at]]);
}

function listAbsent(from: number, to: number, ids: Int32Array): number {
  let count = 0;
  /* unroll */ for (let row = from; row < to; row++) {
    listedRows[count] = row;
    count += ids[row] >>> 31;
  }
  return count;
}

/** Takes the listed rows `from` up to `to`. Gives each new key a bucket and an id, and returns how many there are. */
function findOrClaim(table: KeyTable, keys: readonly Vector[], from: number, to: number, ids: Int32Array): number {
  const { buckets, size } = table;
  const printed = prints;
  let claimed = 0;
  for (let miss = from; miss < to; miss++) {
    const row = listedRows[miss];
    const bucket = bucketOf(table, keys, row, size);
    if (buckets[bucket | 3] === 0) {
      buckets[bucket] = printed[PRINT_WORDS * row];
      buckets[bucket | 1] = printed[PRINT_WORDS * row + 1];
      buckets[bucket | 2] = printed[PRINT_WORDS * row + 2];
      newRows[claimed] = row;
      newBuckets[claimed++] = bucket;
      buckets[bucket | 3] = size + claimed;
    }
    ids[row] = buckets[bucket | 3] - 1;
  }
  return claimed;
}

/** Where the row's key is, or else belongs. The keys from id `firstNew` on are still in their rows. */
function bucketOf({ buckets, keys: stored }: KeyIndex, keys: readonly Vector[], row: number, firstNew: number): number {
  const printed = prints;
  const at = PRINT_WORDS * row;
  const home = homeOf(printed[at], printed[at + 1], printed[at + 2], buckets.length - BUCKET_WORDS);
  for (let bucket = home; ; bucket = (bucket + BUCKET_WORDS) | 0) {
    bucket = nextWithPrint(buckets, bucket, printed, at);
    const id = buckets[bucket | 3] - 1;
    if (id === ABSENT || printed[at + 2] !== HASHED) return bucket;
    if (id < firstNew ? sameKey(keys, row, stored, id) : sameKey(keys, row, keys, newRows[id - firstNew]))
      return bucket;
  }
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
