/**
 * Fingerprints ("prints") of the keys of a hash table. Comparing a key with a stored one means a jump to wherever that
 * is stored, which costs more than all the rest of a lookup. So each bucket holds a print: three 32-bit words.
 *
 * - An *exact* print is the key itself: one number, a string of up to 11 bytes with its length, or several small values
 *   side by side. Equal prints are then equal keys, and a lookup touches nothing but its bucket.
 * - Any other key's print is a hash, marked `HASHED`. Equal prints are then only a hint, and the keys must be compared.
 *
 * As in `vector.ts`, a "slot" is the 8 bytes of a fixed-width value, and a "slice" is a string or other run of bytes.
 */
import { NO_INDEXES, type Vector, withRoom } from "./vector.js";

export const PRINT_WORDS = 3;
/** As a print's last word. An exact print's is never negative, unless its key is one null. */
export const HASHED = -1;
const NULL_KEY = -2;
const MAX_EXACT_LENGTH = 11;

/** Deliberately not Spark's hash: the rows of one shuffle partition agree on that one's low bits. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashOfPrint(first: number, second: number, third: number): number {
  return mix(mix((second + Math.imul(third, 0x85ebca6b)) | 0, 0), first);
}

/** Writes the prints of rows `from` to `to`. Returns whether any is a hash, as do the other `print…` functions. */
export function printKeys(keys: readonly Vector[], from: number, to: number, prints: Int32Array): boolean {
  if (keys.length !== 1) return printSeveral(keys, from, to, prints);
  const [key] = keys;
  const hasHashes = (key.holdsSlices ? printSlices : printSlots)(key, from, to, prints);
  if (key.hasNulls)
    /* unroll */ for (let row = from; row < to; row++)
      if (key.nulls[row] === 1) prints[PRINT_WORDS * row + 2] = NULL_KEY;
  return hasHashes;
}

function printSlots({ words }: Vector, from: number, to: number, prints: Int32Array): boolean {
  /* unroll */ for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    prints[at] = words[2 * row];
    prints[at + 1] = words[2 * row + 1];
    prints[at + 2] = 0;
  }
  return false;
}

/** The bits of a print that several columns can share: all but the last, which says that they did not fit. */
const PACKED_BITS = 32 * PRINT_WORDS - 1;
/** That last bit. In a code, too, it marks a value that is too large to have one. */
const MISFIT = 1 << 31;
/** One number for each row: a column's code while columns are packed, and then the hash of a key that did not fit. */
let scratch = NO_INDEXES;

/**
 * Each column gets an equal share of the print's bits, and puts its value there as a small number, a "code". A row with
 * any code that is too wide for its share gets a hash of all its columns instead.
 */
function printSeveral(keys: readonly Vector[], from: number, to: number, prints: Int32Array): boolean {
  const bits = Math.min(31, Math.floor(PACKED_BITS / keys.length));
  scratch = withRoom(scratch, to);
  prints.fill(0, PRINT_WORDS * from, PRINT_WORDS * to);
  let misfits = 0;
  for (const [column, key] of keys.entries()) {
    (key.holdsSlices ? codeSlices : codeSlots)(key, from, to, scratch);
    misfits |= packCodes(scratch, from, to, column * bits, bits, prints);
  }
  if (misfits === 0) return false;
  scratch.fill(0, from, to);
  for (const key of keys) (key.holdsSlices ? hashSlices : hashSlots)(key, from, to, scratch);
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    if (prints[at + 2] >= 0) continue;
    prints[at] = scratch[row];
    prints[at + 1] = 0;
    prints[at + 2] = HASHED;
  }
  return true;
}

// A null's code is 0, a small whole number's is one more than itself, and a string of up to 3 bytes is those bytes
// after a 1. Any other value's has the MISFIT bit. The arithmetic avoids branches, which would be mispredicted.

function codeSlots({ words, nulls }: Vector, from: number, to: number, codes: Int32Array): void {
  /* unroll */ for (let row = from; row < to; row++) {
    const low = words[row << 1];
    const high = words[(row << 1) | 1];
    codes[row] = (low + 1 - nulls[row]) | ((low | high | (0 - high)) & MISFIT);
  }
}

function codeSlices({ words, nulls, bytes: { u8 } }: Vector, from: number, to: number, codes: Int32Array): void {
  for (let row = from; row < to; row++) {
    const length = words[row << 1];
    const start = words[(row << 1) | 1];
    let code = length > 3 ? MISFIT : 1 - nulls[row];
    for (let at = 0; length <= 3 && at < length; at++) code = (code << 8) | u8[start + at];
    codes[row] = code;
  }
}

/** Puts each code at bit `offset` of its row's print, and marks the rows whose code is wider than `bits`. Returns 0 if none is. */
function packCodes(
  codes: Int32Array,
  from: number,
  to: number,
  offset: number,
  bits: number,
  prints: Int32Array,
): number {
  const word = offset >> 5;
  let all = 0;
  /* unroll */ for (let row = from, at = PRINT_WORDS * from + word; row < to; row++, at += PRINT_WORDS) {
    prints[at] |= codes[row] << offset;
    all |= codes[row];
  }
  if ((offset & 31) > Math.clz32(all) && word + 1 < PRINT_WORDS) {
    /* unroll */ for (let row = from, at = PRINT_WORDS * from + word + 1; row < to; row++, at += PRINT_WORDS)
      prints[at] |= (codes[row] >>> 1) >>> ~offset;
  }
  if (all >>> bits === 0) return 0;
  /* unroll */ for (let row = from, at = PRINT_WORDS * from + 2; row < to; row++, at += PRINT_WORDS)
    prints[at] |= (codes[row] | (0 - (codes[row] >>> bits))) & MISFIT;
  return 1;
}

/** For each length, the bits of a print's three words that such a string fills. */
const MASKS = Int32Array.from({ length: PRINT_WORDS * (MAX_EXACT_LENGTH + 1) }, (_, index) => {
  const filled = Math.floor(index / PRINT_WORDS) - 4 * (index % PRINT_WORDS);
  return 2 ** (8 * Math.min(4, Math.max(0, filled))) - 1;
});

/** Holds a string that lies too near its buffer's end to be read in whole words. */
const padded = new DataView(new ArrayBuffer(4 * PRINT_WORDS));

function printSlices({ words, bytes }: Vector, from: number, to: number, prints: Int32Array): boolean {
  const lastSafeStart = bytes.length - 4 * PRINT_WORDS;
  let hasHashes = false;
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    const length = words[2 * row];
    let start = words[2 * row + 1];
    let { view } = bytes;
    if (length > MAX_EXACT_LENGTH) {
      prints[at] = hashSlice(view, start, length, 0);
      prints[at + 1] = length;
      prints[at + 2] = HASHED;
      hasHashes = true;
      continue;
    }
    if (start > lastSafeStart) {
      for (let offset = 0; offset < length; offset++) padded.setUint8(offset, view.getUint8(start + offset));
      view = padded;
      start = 0;
    }
    prints[at] = view.getInt32(start, true) & MASKS[PRINT_WORDS * length];
    prints[at + 1] = view.getInt32(start + 4, true) & MASKS[PRINT_WORDS * length + 1];
    prints[at + 2] = (view.getInt32(start + 8, true) & MASKS[PRINT_WORDS * length + 2]) | (length << 24);
  }
  return hasHashes;
}

function hashSlots({ words }: Vector, from: number, to: number, hashes: Int32Array): void {
  /* unroll */ for (let row = from; row < to; row++)
    hashes[row] = mix(mix((hashes[row] + 1) | 0, words[(row << 1) | 1]), words[row << 1]);
}

function hashSlices({ words, bytes: { view } }: Vector, from: number, to: number, hashes: Int32Array): void {
  for (let row = from; row < to; row++) hashes[row] = hashSlice(view, words[2 * row + 1], words[2 * row], hashes[row]);
}

function hashSlice(view: DataView, start: number, length: number, seed: number): number {
  const end = start + length;
  let hash = mix(seed, length + 1);
  if (length >= 4) {
    for (let at = start; at + 4 < end; at += 4) hash = mix(hash, view.getInt32(at, true));
    return mix(hash, view.getInt32(end - 4, true));
  }
  for (let at = start; at < end; at++) hash = mix(hash, view.getUint8(at));
  return hash;
}
