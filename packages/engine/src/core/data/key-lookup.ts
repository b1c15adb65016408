import { BATCH_ROWS } from "./batch.js";
import { equalBytes } from "./bytes.js";
import { HASHED, hashOfPrint, PRINT_WORDS, printKeys } from "./key-prints.js";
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

export const BUCKET_WORDS = 4;
const MAX_KEYS = 2 ** 29;
/** A table of this many words no longer fits the processor's cache. */
export const LARGE_TABLE_WORDS = 2 ** 17;

/** The rows that are looked up together in a large table. Their pages stay in the processor's table of addresses. */
const ROWS_IN_LARGE_TABLE = 128;

/** Scratch space for one batch at a time. */
let prints = NO_INDEXES;
const listedRows = new Int32Array(BATCH_ROWS);
const listedIds = new Int32Array(BATCH_ROWS);
/** The keys that have a bucket and are not yet in the store: the row that brought each, and its bucket. */
export const newRows = new Int32Array(BATCH_ROWS);
export const newBuckets = new Int32Array(BATCH_ROWS);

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

export function homeOf(first: number, second: number, third: number, mask: number): number {
  return (hashOfPrint(first, second, third) << 2) & mask;
}

/** Returns whether any print may be a hash. */
export function takePrints(keys: readonly Vector[], from: number, to: number): boolean {
  prints = withRoom(prints, PRINT_WORDS * to);
  return printKeys(keys, from, to, prints);
}

export function stretchEnd({ buckets }: KeyIndex, from: number, to: number): number {
  return Math.min(to, from + (buckets.length < LARGE_TABLE_WORDS ? BATCH_ROWS : ROWS_IN_LARGE_TABLE));
}

/**
 * Most keys are in the first bucket that they try. This finds those, lists the other rows in `listedRows`, and returns
 * their count. No branch depends on what a bucket holds, so none is mispredicted.
 */
export function findAtHome(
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
export function findOrClaim(
  table: KeyIndex & { readonly size: number },
  keys: readonly Vector[],
  from: number,
  to: number,
  ids: Int32Array,
): number {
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
