/**
 * Parses numbers exactly from bytes, in place of `Number(string)` and `BigInt(string)`, whose strings cost more than
 * the rest of a record. Each function stores the number at `at` and returns its end, or -1 if it is not one.
 */
import type { Vector } from "../../data/vector.js";
import { EXACT_POWERS } from "../../functions/exact.js";
import { DOT, isDigit, MINUS, PLUS, ZERO } from "./ascii.js";

const WORD = 2 ** 32;
const LOWER_E = 0x65;

export function scanLong(u8: Buffer, at: number, into: Vector, row: number): number {
  const negative = u8[at] === MINUS;
  const first = negative ? at + 1 : at;
  let end = first;
  // The low word is exact, because it wraps. The double is close enough to give the high word.
  let low = 0;
  let rough = 0;
  for (let digit = u8[end] - ZERO; digit >>> 0 < 10; digit = u8[++end] - ZERO) {
    low = (Math.imul(low, 10) + digit) | 0;
    rough = rough * 10 + digit;
  }
  if (end === first) return -1;
  if (negative) {
    low = -low | 0;
    rough = -rough;
  }
  let high = low >> 31;
  if (end - first > 9) {
    high = Math.round((rough - (low >>> 0)) / WORD);
    if ((high | 0) !== high) return -1;
  }
  into.words[2 * row] = low;
  into.words[2 * row + 1] = high;
  return end;
}

/** For a byte, short or int column of that many `bits`. */
export function scanInt(u8: Buffer, at: number, into: Vector, row: number, bits: number): number {
  const end = scanLong(u8, at, into, row);
  const low = into.words[2 * row];
  if (into.words[2 * row + 1] !== low >> 31 || (low << (32 - bits)) >> (32 - bits) !== low) return -1;
  into.words[2 * row + 1] = 0;
  return end;
}

/** Takes digits, then an optional fraction, then an optional exponent. */
export function scanDouble(u8: Buffer, at: number, into: Vector, row: number): number {
  const first = u8[at] === MINUS ? at + 1 : at;
  let end = first;
  let digits = 0;
  let low = 0;
  let point = -1;
  for (; ; end++) {
    const digit = u8[end] - ZERO;
    if (digit >>> 0 < 10) {
      digits = digits * 10 + digit;
      low = (Math.imul(low, 10) + digit) | 0;
    } else if (digit === DOT - ZERO && point < 0) point = end;
    else break;
  }
  if (end === first || point === first || point === end - 1) return -1;
  const scale = point < 0 ? 0 : end - point - 1;
  let value = Number.NaN;
  if ((u8[end] | 0x20) === LOWER_E) {
    end = skipExponent(u8, end);
    if (end < 0) return -1;
  } else if (scale < EXACT_POWERS.length) {
    // Both operands are exact, so the one rounding of the division is the right one.
    if (digits < 2 ** 53) value = digits / EXACT_POWERS[scale];
    else if (digits < 1e20) value = divide(digits, (low - (digits | 0)) | 0, EXACT_POWERS[scale]);
  }
  if (Number.isNaN(value)) value = Number(u8.toString("latin1", first, end));
  into.doubles[row] = first > at ? -value : value;
  return end;
}

/** `at` is on the `e`. */
export function skipExponent(u8: Buffer, at: number): number {
  const first = u8[at + 1] === MINUS || u8[at + 1] === PLUS ? at + 2 : at + 1;
  const end = skipDigits(u8, first);
  return end > first ? end : -1;
}

export function skipDigits(u8: Buffer, at: number): number {
  let end = at;
  while (isDigit(u8[end])) end++;
  return end;
}

/** `(rough + error) / power`, correctly rounded, or NaN if it lies too near a tie to be sure. */
function divide(rough: number, error: number, power: number): number {
  const quotient = rough / power;
  const product = quotient * power;
  // Dekker's product: halves of 26 bits multiply exactly, which recovers what `product` rounded away.
  const a = upperHalf(quotient);
  const b = upperHalf(power);
  const lost = a * b - product + a * (power - b) + (quotient - a) * b + (quotient - a) * (power - b);
  const correction = (rough - product - lost + error) / power;
  const result = quotient + correction * (1 + 1e-9);
  return result === quotient + correction * (1 - 1e-9) ? result : Number.NaN;
}

function upperHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
