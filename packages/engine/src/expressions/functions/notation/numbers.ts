/**
 * Parses numbers exactly from bytes, in place of `Number(string)` and `BigInt(string)`, whose strings cost more than
 * the rest of a record. Each function stores the number at `at` and returns its end, or -1 if it is not one.
 */

import { DOT, LOWER_E, MINUS, PLUS, ZERO } from "../../../core/common/ascii.js";
import { type Bytes, Slice } from "../../../core/data/bytes.js";
import type { Vector } from "../../../core/data/vector.js";
import { EXACT_POWERS, productError } from "../exact.js";

const WORD = 2 ** 32;
const TENS = Int32Array.of(1, 10, 100, 1000, 10_000);

/** Parsers read words, and stop at a byte that is not part of the value, so text from elsewhere needs some after it. */
export function paddedText(text: string): Slice {
  const slice = Slice.of(`${text}\n\n\n\n`);
  slice.length -= 4;
  return slice;
}

/** Four bytes, with each digit turned into its value. Taking four at a time spares a mispredicted branch per number. */
function wordAt(view: DataView, at: number): number {
  return view.getInt32(at, true) ^ 0x30303030;
}

function leadingDigits(word: number): number {
  const aboveNine = ((word + 0x76767676) | word) & 0x80808080;
  return (32 - Math.clz32(~aboveNine & (aboveNine - 1))) >> 3;
}

function valueOfDigits(word: number, count: number): number {
  const digits = (word << (16 - 4 * count)) << (16 - 4 * count);
  const pairs = (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >> 16);
}

export function scanLong({ u8, view }: Bytes, at: number, into: Vector, row: number): number {
  const minus = Number(u8[at] === MINUS);
  const first = at + minus;
  let end = first;
  // The low word is exact, because it wraps. The double is close enough to give the high word.
  let low = 0;
  let rough = 0;
  for (let count = 4; count === 4; end += count) {
    const word = wordAt(view, end);
    count = leadingDigits(word);
    const value = valueOfDigits(word, count);
    low = (Math.imul(low, TENS[count]) + value) | 0;
    rough = rough * TENS[count] + value;
  }
  if (end === first) return -1;
  low = ((low ^ (0 - minus)) + minus) | 0;
  let high = low >> 31;
  if (end - first > 9) {
    const nearest = Math.floor(((minus ? -rough : rough) - (low >>> 0)) / WORD + 0.5);
    high = nearest | 0;
    if (high !== nearest) return -1;
  }
  const { words } = into;
  words[2 * row] = low;
  words[2 * row + 1] = high;
  return end;
}

/** For a byte, short or int column of that many `bits`. */
export function scanInt(bytes: Bytes, at: number, into: Vector, row: number, bits: number): number {
  const end = scanLong(bytes, at, into, row);
  const { words } = into;
  const low = words[2 * row];
  const high = words[2 * row + 1];
  words[2 * row + 1] = 0;
  return high === low >> 31 && (low << (32 - bits)) >> (32 - bits) === low ? end : -1;
}

/** Takes digits, then an optional fraction, then an optional exponent. */
export function scanDouble(bytes: Bytes, at: number, into: Vector, row: number): number {
  const { u8, view } = bytes;
  const first = u8[at] === MINUS ? at + 1 : at;
  let end = first;
  let digits = 0;
  let low = 0;
  let point = -1;
  for (;;) {
    const word = wordAt(view, end);
    const count = leadingDigits(word);
    const value = valueOfDigits(word, count);
    low = (Math.imul(low, TENS[count]) + value) | 0;
    digits = digits * TENS[count] + value;
    end += count;
    if (count === 4) continue;
    if (point >= 0 || u8[end] !== DOT) break;
    point = end++;
  }
  if (end === first || point === first || point === end - 1) return -1;
  let scale = point < 0 ? 0 : end - point - 1;
  if ((u8[end] | 0x20) === LOWER_E) {
    const letter = end;
    end = skipExponent(bytes, letter);
    if (end < 0) return -1;
    scale -= exponentOf(u8, letter, end);
  }
  let value = Number.NaN;
  // Both operands are exact, so the one rounding of the result is the right one.
  if (Math.abs(scale) < EXACT_POWERS.length) {
    if (digits < 2 ** 53) value = scale < 0 ? digits * EXACT_POWERS[-scale] : digits / EXACT_POWERS[scale];
    else if (digits < 1e20 && scale >= 0) value = divide(digits, (low - (digits | 0)) | 0, EXACT_POWERS[scale]);
  }
  if (Number.isNaN(value)) value = Number(u8.toString("latin1", first, end));
  into.doubles[row] = first > at ? -value : value;
  return end;
}

function exponentOf(u8: Uint8Array, letter: number, end: number): number {
  let size = 0;
  for (let at = u8[letter + 1] < ZERO ? letter + 2 : letter + 1; at < end; at++) size = 10 * size + u8[at] - ZERO;
  return u8[letter + 1] === MINUS ? -size : size;
}

/** `at` is on the `e`. */
export function skipExponent(bytes: Bytes, at: number): number {
  const sign = bytes.u8[at + 1];
  const first = sign === MINUS || sign === PLUS ? at + 2 : at + 1;
  const end = skipDigits(bytes, first);
  return end > first ? end : -1;
}

export function skipDigits({ view }: Bytes, at: number): number {
  let end = at;
  for (; ; end += 4) {
    const count = leadingDigits(wordAt(view, end));
    if (count < 4) return end + count;
  }
}

/** `(rough + error) / power`, correctly rounded, or NaN if it lies too near a tie to be sure. */
function divide(rough: number, error: number, power: number): number {
  const quotient = rough / power;
  const correction = (rough - quotient * power - productError(quotient, power) + error) / power;
  const result = quotient + correction * (1 + 1e-9);
  return result === quotient + correction * (1 - 1e-9) ? result : Number.NaN;
}
