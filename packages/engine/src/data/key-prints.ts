/**
 * A key's print is three words that stand for it in a hash table. For one number, two small ones or one short string
 * the print is the key itself, so a lookup touches nothing but its bucket. For any other key it is a hash, and a match
 * must be checked.
 */
import type { Vector } from "./vector.js";

export const PRINT_WORDS = 3;
/** As a print's last word. No exact print has these: a string's ends with its length, which is at most 11. */
export const HASHED = -1;
const NULL_KEY = -2;
const MAX_EXACT_LENGTH = 11;

/** Deliberately not Spark's hash: the rows of one shuffle partition agree on that one's low bits. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashOfPrint(first: number, second: number, third: number): number {
  return mix(mix(second + Math.imul(third, 0x85ebca6b), 0), first);
}

export function printKeys(keys: readonly Vector[], from: number, to: number, prints: Int32Array): void {
  if (keys.length === 2 && !keys[0].holdsSlices && !keys[1].holdsSlices) {
    printPairs(keys[0], keys[1], from, to, prints);
    return;
  }
  if (keys.length !== 1) {
    for (let at = PRINT_WORDS * from; at < PRINT_WORDS * to; at += PRINT_WORDS) {
      prints[at] = prints[at + 1] = 0;
      prints[at + 2] = HASHED;
    }
    for (const key of keys) (key.holdsSlices ? hashSlices : hashSlots)(key, from, to, prints);
    return;
  }
  const [key] = keys;
  (key.holdsSlices ? printSlices : printSlots)(key, from, to, prints);
  if (!key.hasNulls) return;
  for (let row = from; row < to; row++) if (key.nulls[row] === 1) prints[PRINT_WORDS * row + 2] = NULL_KEY;
}

function printSlots({ words }: Vector, from: number, to: number, prints: Int32Array): void {
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    prints[at] = words[2 * row];
    prints[at + 1] = words[2 * row + 1];
    prints[at + 2] = 0;
  }
}

function printPairs(a: Vector, b: Vector, from: number, to: number, prints: Int32Array): void {
  const { words: aWords, nulls: aNulls } = a;
  const { words: bWords, nulls: bNulls } = b;
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    const aHigh = aWords[(row << 1) | 1];
    const bHigh = bWords[(row << 1) | 1];
    const isSmall = (aHigh | bHigh) === 0;
    prints[at] = isSmall ? aWords[row << 1] : mix(mix(1, aHigh), aWords[row << 1]);
    prints[at + 1] = isSmall ? bWords[row << 1] : mix(mix(1, bHigh), bWords[row << 1]);
    prints[at + 2] = isSmall ? aNulls[row] | (bNulls[row] << 1) : HASHED;
  }
}

/** For each length, the bits of a print's three words that such a string fills. */
const MASKS = Int32Array.from({ length: PRINT_WORDS * (MAX_EXACT_LENGTH + 1) }, (_, index) => {
  const filled = Math.floor(index / PRINT_WORDS) - 4 * (index % PRINT_WORDS);
  return 2 ** (8 * Math.min(4, Math.max(0, filled))) - 1;
});

/** Holds a string that lies too near its buffer's end to be read in whole words. */
const padded = new DataView(new ArrayBuffer(4 * PRINT_WORDS));

function printSlices({ words, bytes }: Vector, from: number, to: number, prints: Int32Array): void {
  const lastSafeStart = bytes.length - 4 * PRINT_WORDS;
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    const length = words[2 * row];
    let start = words[2 * row + 1];
    let { view } = bytes;
    if (length > MAX_EXACT_LENGTH) {
      prints[at] = hashSlice(view, start, length, 0);
      prints[at + 1] = length;
      prints[at + 2] = HASHED;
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
}

function hashSlots({ words }: Vector, from: number, to: number, prints: Int32Array): void {
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    prints[at] = mix(mix(prints[at] + 1, words[2 * row + 1]), words[2 * row]);
  }
}

function hashSlices({ words, bytes: { view } }: Vector, from: number, to: number, prints: Int32Array): void {
  for (let row = from, at = PRINT_WORDS * from; row < to; row++, at += PRINT_WORDS) {
    prints[at] = hashSlice(view, words[2 * row + 1], words[2 * row], prints[at]);
  }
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
