/** Reads numbers from UTF-8 text, without a JavaScript string for the everyday ones. */

import { DOT, LF, MINUS, PLUS, ZERO } from "../../../core/common/ascii.js";
import { Bytes, copyBytes, type Slice } from "../../../core/data/bytes.js";
import { type DecimalType, DOUBLE } from "../../../core/data/types.js";
import { Vector } from "../../../core/data/vector.js";
import { type Whole, whole } from "../../../core/data/whole.js";
import { EXACT_DIGITS, EXACT_POWERS } from "../exact.js";
import { scanDouble } from "../notation/numbers.js";

/** Without the spaces and control characters at either end, which casts ignore. */
export function trimmedText({ bytes: { u8 }, start, length }: Slice): string {
  let from = start;
  let to = start + length;
  while (from < to && (u8[from] <= 32 || u8[from] === 127)) from++;
  while (from < to && (u8[to - 1] <= 32 || u8[to - 1] === 127)) to--;
  return u8.toString("utf8", from, to);
}

/** Reads `count` digits, which follow those of `before`. NaN if one is not a digit. */
export function digitsAt(u8: Uint8Array, start: number, count: number, before = 0): number {
  let value = before;
  for (let at = start; at < start + count; at++) {
    const digit = u8[at] - ZERO;
    if (digit >>> 0 >= 10) return Number.NaN;
    value = 10 * value + digit;
  }
  return value;
}

/** Reads a decimal of up to 15 digits that needs no rounding. Null for anything else. */
export function readShortDecimal(
  u8: Uint8Array,
  start: number,
  length: number,
  { precision, scale }: DecimalType,
): number | null {
  const first = u8[start] === MINUS ? start + 1 : start;
  const end = start + length;
  let point = first;
  while (point < end && u8[point] !== DOT) point++;
  const places = Math.max(0, end - point - 1);
  if (point === first || places > scale) return null;
  const unscaled = digitsAt(u8, point + 1, places, digitsAt(u8, first, point - first)) * EXACT_POWERS[scale - places];
  if (!(unscaled < EXACT_POWERS[Math.min(precision, EXACT_DIGITS)])) return null;
  return first > start ? 0 - unscaled : unscaled;
}

/** Reads a sign and up to 15 digits, with a point among them if `fractional`. NaN for anything else. */
function readShort({ bytes: { u8 }, start, length }: Slice, fractional: boolean): number {
  const end = start + length;
  const first = u8[start] === MINUS || u8[start] === PLUS ? start + 1 : start;
  if (first >= end || end - first > EXACT_DIGITS) return Number.NaN;
  let digits = 0;
  let point = -1;
  for (let at = first; at < end; at++) {
    const digit = u8[at] - ZERO;
    if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    else if (u8[at] === DOT && fractional && point < 0 && end - first > 1) point = at;
    else return Number.NaN;
  }
  const size = point < 0 ? digits : digits / EXACT_POWERS[end - point - 1];
  return u8[start] === MINUS ? -size : size;
}

export function readInteger(slice: Slice): Whole | null {
  const short = readShort(slice, false);
  if (!Number.isNaN(short)) return short + 0;
  const match = /^([+-]?)0*(\d{1,19})$/.exec(trimmedText(slice));
  return match && whole(BigInt(match[1] + match[2]));
}

const FLOATING = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)[df]?$/i;

/** The scanner of files reads the usual spellings, from text that has a line end and some room after it. */
const LONGEST_SCANNED = 32;
const padded = Bytes.allocate(LONGEST_SCANNED + 8);
const scanned = new Vector(DOUBLE).reset(1);

export function readDouble(slice: Slice): number | null {
  const short = readShort(slice, true);
  if (!Number.isNaN(short)) return short;
  if (slice.length <= LONGEST_SCANNED) {
    copyBytes(slice.bytes, slice.start, padded, 0, slice.length);
    padded.u8[slice.length] = LF;
    if (scanDouble(padded, 0, scanned, 0) === slice.length) return scanned.doubles[0];
  }
  const text = trimmedText(slice);
  const match = FLOATING.exec(text);
  if (match) return Number(match[1]);
  if (/^[+-]?inf(inity)?$/i.test(text)) return text[0] === "-" ? -Infinity : Infinity;
  return text.toLowerCase() === "nan" || /^[+-]NaN$/.test(text) ? Number.NaN : null;
}
