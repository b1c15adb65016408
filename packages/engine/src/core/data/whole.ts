/**
 * An exact integer: a long, a timestamp's microseconds or a decimal's unscaled digits.
 *
 * It is a `number` whenever it is a safe integer and a `bigint` only beyond that, so everyday values never leave the
 * machine's registers. Each value has one form, and so `===` and `<` work on any pair.
 */
export type Whole = number | bigint;

const WORD = 2 ** 32;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const MIN_SAFE = -MAX_SAFE;
/** One long seen two ways. Going through it makes no intermediate BigInt, as shifting and masking would. */
const long = new BigInt64Array(1);
const halves = new Int32Array(long.buffer);

export function whole(value: bigint): Whole {
  return value >= MIN_SAFE && value <= MAX_SAFE ? Number(value) : value;
}

/** The long whose two's complement halves these are. */
export function fromWords(low: number, high: number): Whole {
  if (high === low >> 31) return low;
  const value = high * WORD + (low >>> 0);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  halves[0] = low;
  halves[1] = high;
  return long[0];
}

export function lowWord(value: Whole): number {
  if (typeof value === "number") return value | 0;
  long[0] = value;
  return halves[0];
}

export function highWord(value: Whole): number {
  if (typeof value === "number") return (value | 0) === value ? value >> 31 : Math.floor(value / WORD) | 0;
  long[0] = value;
  return halves[1];
}

/** A decimal above 18 digits is a slice of this many bytes: its unscaled value, little-endian. */
export const WIDE_DECIMAL_BYTES = 16;

export function readWide(view: DataView, at: number): Whole {
  const high = view.getInt32(at + 4, true);
  if (view.getInt32(at + 8, true) === high >> 31 && view.getInt32(at + 12, true) === high >> 31) {
    return fromWords(view.getInt32(at, true), high);
  }
  return (view.getBigInt64(at + 8, true) << 64n) | view.getBigUint64(at, true);
}

export function writeWide(view: DataView, at: number, value: Whole): void {
  if (typeof value === "bigint") {
    view.setBigInt64(at, value, true);
    view.setBigInt64(at + 8, value >> 64n, true);
    return;
  }
  const high = highWord(value);
  view.setInt32(at, value | 0, true);
  view.setInt32(at + 4, high, true);
  view.setInt32(at + 8, high >> 31, true);
  view.setInt32(at + 12, high >> 31, true);
}
