/**
 * Arithmetic for values past 2^53. While they and the result fit 64 bits it happens in a typed array, where V8 uses
 * the machine's instructions. Ordinary BigInt arithmetic would convert and allocate at every step.
 */
import { fromWords, highWord, lowWord, type Whole, whole } from "../../core/data/whole.js";

const cells = new BigInt64Array(2);
const halves = new Int32Array(cells.buffer);

/** A result that is roughly below this is surely below 2^63. */
export const SURELY_LONG = 9.2e18;

export function isLong(value: Whole): boolean {
  return typeof value === "number" || BigInt.asIntN(64, value) === value;
}

/** Puts a value into a cell, and gives it roughly. NaN if it is not a long. */
function load(cell: number, value: Whole): number {
  if (typeof value === "number") {
    halves[2 * cell] = lowWord(value);
    halves[2 * cell + 1] = highWord(value);
    return value;
  }
  cells[cell] = value;
  return isLong(value) ? halves[2 * cell + 1] * 2 ** 32 + (halves[2 * cell] >>> 0) : Number.NaN;
}

function fitsLong(rough: number): boolean {
  return Math.abs(rough) < SURELY_LONG;
}

export function addLarge(a: Whole, b: Whole): Whole {
  if (!fitsLong(load(0, a) + load(1, b))) return whole(BigInt(a) + BigInt(b));
  cells[0] = BigInt.asIntN(64, cells[0] + cells[1]);
  return fromWords(halves[0], halves[1]);
}

export function subtractLarge(a: Whole, b: Whole): Whole {
  if (!fitsLong(load(0, a) - load(1, b))) return whole(BigInt(a) - BigInt(b));
  cells[0] = BigInt.asIntN(64, cells[0] - cells[1]);
  return fromWords(halves[0], halves[1]);
}

export function multiplyLarge(a: Whole, b: Whole): Whole {
  if (!fitsLong(load(0, a) * load(1, b))) return whole(BigInt(a) * BigInt(b));
  cells[0] = BigInt.asIntN(64, cells[0] * cells[1]);
  return fromWords(halves[0], halves[1]);
}

export function largeQuotient(a: Whole, b: Whole): Whole {
  if (!fitsLong(load(0, a)) || !fitsLong(load(1, b))) return whole(BigInt(a) / BigInt(b));
  cells[0] /= cells[1];
  return fromWords(halves[0], halves[1]);
}

export function largeRemainder(a: Whole, b: Whole): Whole {
  if (!fitsLong(load(0, a)) || !fitsLong(load(1, b))) return whole(BigInt(a) % BigInt(b));
  cells[0] %= cells[1];
  return fromWords(halves[0], halves[1]);
}

// These three take a long as a double that is within some thousands of it, and its exact low word.

export function highWordNear(rough: number, low: number): number {
  return Math.floor((rough - (low >>> 0)) / 2 ** 32 + 0.5) | 0;
}

/** From 0 up to a positive 32-bit `divisor`. A rough quotient leaves a rest so small that the low words give it. */
export function residueNear(rough: number, low: number, divisor: number): number {
  const rest = (((low - Math.imul(Math.floor(rough / divisor + 0.5), divisor)) | 0) % divisor) | 0;
  return (rest + (divisor & (rest >> 31))) | 0;
}

/** The same with the sign of the long. */
export function remainderNear(rough: number, low: number, divisor: number): number {
  const residue = residueNear(rough, low, divisor);
  return (residue - (divisor & (0 - (Number(rough < 0) & Number(residue > 0))))) | 0;
}
