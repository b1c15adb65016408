/** Appends numbers to UTF-8 text, without a JavaScript string for the everyday ones. */

import { DOT, MINUS, ZERO } from "../../../core/common/ascii.js";
import type { ByteSink } from "../../../core/data/bytes.js";
import type { Whole } from "../../../core/data/whole.js";
import { EXACT_DIGITS, EXACT_POWERS, productError } from "../exact.js";
import { formatDecimal, formatDouble } from "../numerals.js";

/** Room for a sign, a point, 38 places, and the rest of the last word that is written. */
const MAX_LENGTH = 48;
const ZEROS = 0x30303030;
/** Arithmetic on doubles cannot settle a question that is closer than this. */
const DOUBT = 1e-9;

/** For short text, where a loop beats a native call. */
export function appendAscii(sink: ByteSink, text: string): void {
  const at = sink.reserve(text.length);
  const { u8 } = sink.bytes;
  for (let index = 0; index < text.length; index++) u8[at + index] = text.charCodeAt(index);
}

/** The four digits of a number below 10,000, as the bytes of a word. Both pairs are split by one multiplication. */
export function fourDigits(value: number): number {
  const hundreds = (value / 100) | 0;
  const pairs = hundreds | ((value - 100 * hundreds) << 16);
  const tens = (Math.imul(pairs, 103) >> 10) & 0x000f000f;
  return tens | ((pairs - 10 * tens) << 8) | ZEROS;
}

function putUpToEight(view: DataView, at: number, value: number, count: number): number {
  const high = (value / 10_000) | 0;
  const firstCount = count > 4 ? count - 4 : count;
  view.setInt32(at, fourDigits(count > 4 ? high : value) >> (32 - 8 * firstCount), true);
  if (count > 4) view.setInt32(at + firstCount, fourDigits(value - 10_000 * high), true);
  return at + count;
}

/** Writes a safe integer as `count` digits and returns their end. It may spoil the three bytes after them. */
function putDigits(view: DataView, start: number, value: number, count: number): number {
  if (count <= 8) return putUpToEight(view, start, value | 0, count);
  const high = Math.floor(value / 1e8);
  return putUpToEight(view, putDigits(view, start, high, count - 8), (value - 1e8 * high) | 0, 8);
}

/** How many digits a safe integer has. */
function digitCount(value: number): number {
  const bits = value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
  // 1233 / 4096 is the logarithm of 2, so this is the count or one less.
  const guess = (bits * 1233) >> 12;
  return Math.max(1, guess + Number(value >= EXACT_POWERS[guess]));
}

/** A safe integer that is not negative, with zeros in front up to `width`. */
export function appendDigits(sink: ByteSink, value: number, width: number): void {
  const at = sink.reserve(MAX_LENGTH);
  sink.size = putDigits(sink.bytes.view, at, value, Math.max(width, digitCount(value)));
}

export function appendDecimal(sink: ByteSink, unscaled: Whole, scale: number): void {
  if (typeof unscaled !== "number" || scale >= EXACT_POWERS.length) {
    appendAscii(sink, formatDecimal(unscaled, scale));
    return;
  }
  const start = sink.reserve(MAX_LENGTH);
  const { view } = sink.bytes;
  const size = Math.abs(unscaled);
  const units = scale === 0 ? size : Math.floor(size / EXACT_POWERS[scale]);
  view.setUint8(start, MINUS);
  let end = putDigits(view, start + Number(unscaled < 0), units, digitCount(units));
  if (scale > 0) {
    view.setUint8(end, DOT);
    end = putDigits(view, end + 1, size - units * EXACT_POWERS[scale], scale);
  }
  sink.size = end;
}

export function dropLastZeros(sink: ByteSink): void {
  while (sink.bytes.u8[sink.size - 1] === ZERO) sink.size--;
}

/** The fewest digits that read back as the value. Java gives an exponent to any below 0.001 or from 10 million on. */
export function appendDouble(sink: ByteSink, value: number): void {
  const size = Math.abs(value);
  const start = sink.size;
  const isDone =
    size >= 1e-3 && size < 1e14 && ((size < 1e7 && appendShortDouble(sink, value)) || appendLongDouble(sink, value));
  if (!isDone) appendAscii(sink, formatDouble(value));
  else if (size >= 1e7) moveToExponent(sink, value < 0 ? start + 1 : start, digitCount(Math.floor(size)) - 1);
}

/** Turns `12345678.5`, which begins at `first`, into `1.23456785E7`. */
function moveToExponent(sink: ByteSink, first: number, exponent: number): void {
  const { u8 } = sink.bytes;
  for (let at = first + exponent; at > first; at--) u8[at + 1] = u8[at];
  u8[first + 1] = DOT;
  dropLastZeros(sink);
  if (sink.size === first + 2) sink.size++;
  appendAscii(sink, "E");
  appendDigits(sink, exponent, 1);
}

/** Prices and measurements have up to four places, which make one word. False for any other value. */
function appendShortDouble(sink: ByteSink, value: number): boolean {
  const size = Math.abs(value);
  const units = size | 0;
  const places = ((size - units) * 1e4 + 0.5) | 0;
  if ((units * 1e4 + places) / 1e4 !== size) return false;
  const start = sink.reserve(MAX_LENGTH);
  const { view } = sink.bytes;
  const word = fourDigits(places);
  view.setUint8(start, MINUS);
  const point = putUpToEight(view, value < 0 ? start + 1 : start, units, digitCount(units));
  view.setUint8(point, DOT);
  view.setInt32(point + 1, word, true);
  sink.size = point + 5 - (Math.clz32((word ^ ZEROS) | 1) >> 3);
  return true;
}

/** Appends 15 digits if they are enough, or else 16, or else 17. False if in doubt. */
function appendLongDouble(sink: ByteSink, value: number): boolean {
  const size = Math.abs(value);
  const scale = EXACT_DIGITS - (size < 1 ? digitCount(Math.floor(size * 1e3)) - 3 : digitCount(Math.floor(size)));
  const power = EXACT_POWERS[scale];
  const nearest = Math.round(value * power);
  if (nearest / power === value) {
    // No other number of 15 digits reads as this double, so without its last zeros it is the shortest.
    appendDecimal(sink, nearest, scale);
    dropLastZeros(sink);
    return true;
  }
  const rough = Math.floor(size * power);
  const excess = size * power - rough + productError(size, power);
  const leading = rough + Math.floor(excess);
  const rest = excess - Math.floor(excess);
  const miss = (Math.floor(10 * rest + 0.5) / 10 - rest) / power;
  // The miss is harmless if it is too small to change the double.
  const oneIsEnough = size + miss * (1 + DOUBT) === size;
  if (oneIsEnough !== (size + miss * (1 - DOUBT) === size)) return false;
  const last = (oneIsEnough ? 10 : 100) * rest;
  const digits = Math.floor(last + 0.5);
  if (Math.abs(digits - last) > 0.5 - DOUBT) return false;
  appendDecimal(sink, value < 0 ? -leading : leading, scale);
  appendDigits(sink, digits, oneIsEnough ? 1 : 2);
  return true;
}
