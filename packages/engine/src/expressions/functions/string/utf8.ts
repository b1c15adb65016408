/** Searching and counting in UTF-8 bytes. Offsets are in bytes from the start of the slice. */
import { equalBytes, type Slice } from "../../../core/data/bytes.js";

const HIGH_BITS = 0x80808080 | 0;

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** Searches test four bytes at once, and set the top bit of those that they want. This says which comes first. */
export function firstMarkedByte(marks: number): number {
  return (31 - Math.clz32(marks & -marks)) >> 3;
}

/** The offset of the first byte from `from` on that is not ASCII, or `limit`. */
export function skipAscii({ bytes: { view }, start }: Slice, from: number, limit: number): number {
  const end = start + limit;
  let at = start + from;
  while (at + 8 <= end && ((view.getInt32(at, true) | view.getInt32(at + 4, true)) & HIGH_BITS) === 0) at += 8;
  // What is left of a text of four bytes or more lies in two words, which may overlap.
  if (end - at < 8 && limit >= 4) {
    if (((view.getInt32(Math.min(at, end - 4), true) | view.getInt32(end - 4, true)) & HIGH_BITS) === 0) return limit;
  }
  while (at < end && view.getInt8(at) >= 0) at++;
  return at - start;
}

/** The characters that start before the offset `to`. */
export function countCharacters(text: Slice, to = text.length): number {
  const { u8 } = text.bytes;
  let count = to;
  for (let at = skipAscii(text, 0, to); at < to; at++) if (isContinuation(u8[text.start + at])) count--;
  return count;
}

/** The offset `count` characters after the offset `from`, or the end. */
export function skipCharacters(text: Slice, from: number, count: number): number {
  const {
    bytes: { u8 },
    start,
    length,
  } = text;
  if (count >= length - from) return length;
  let at = skipAscii(text, from, from + count);
  for (let left = count - (at - from); left > 0 && at < length; left--) {
    at++;
    while (at < length && isContinuation(u8[start + at])) at++;
  }
  return at;
}

export function matchesAt(text: Slice, part: Slice, at: number): boolean {
  const { length } = part;
  if (at < 0 || at + length > text.length) return false;
  return equalBytes(text.bytes, text.start + at, part.bytes, part.start, length);
}

/** The offset of the first `part` at or after `from`, or -1. */
export function find(text: Slice, part: Slice, from = 0): number {
  return part.length === 1 ? findByte(text, part.bytes.u8[part.start], from) : findBytes(text, part, from);
}

/** Marks the first zero byte of a word, and perhaps later bytes. */
function zeroBytes(word: number): number {
  return ((word - 0x01010101) | 0) & ~word & HIGH_BITS;
}

/** A word may run past the text, but not past its buffer. */
function findByte({ bytes, start, length }: Slice, byte: number, from: number): number {
  const { view } = bytes;
  const four = Math.imul(byte, 0x01010101);
  const end = (start + length) | 0;
  const lastWord = Math.min(end - 1, bytes.length - 4) | 0;
  let at = (start + from) | 0;
  for (; at <= lastWord; at = (at + 4) | 0) {
    const zeros = zeroBytes(view.getInt32(at, true) ^ four);
    if (zeros === 0) continue;
    at = (at + firstMarkedByte(zeros)) | 0;
    break;
  }
  while (at < end && view.getUint8(at) !== byte) at++;
  return at < end ? (at - start) | 0 : -1;
}

function findBytes(text: Slice, part: Slice, from: number): number {
  const { length } = part;
  if (length === 0) return from;
  const { view } = text.bytes;
  const { start } = text;
  const first = part.bytes.u8[part.start];
  const last = part.bytes.u8[part.start + length - 1];
  const fourFirsts = Math.imul(first, 0x01010101);
  const fourLasts = Math.imul(last, 0x01010101);
  const limit = start + text.length - length;
  for (let at = start + from; at <= limit; at++) {
    // Tries four places at a time. The XORs leave a zero byte where both ends of `part` are right.
    for (; at + 4 <= limit; at += 4) {
      const word = (view.getInt32(at, true) ^ fourFirsts) | (view.getInt32(at + length - 1, true) ^ fourLasts);
      const zeros = zeroBytes(word);
      if (zeros !== 0) {
        at += firstMarkedByte(zeros);
        break;
      }
    }
    if (view.getUint8(at) !== first || view.getUint8(at + length - 1) !== last) continue;
    if (length <= 2 || matchesAt(text, part, at - start)) return at - start;
  }
  return -1;
}

/** The offset of the last `part` that starts at or before `from`, or -1. */
export function findLast(text: Slice, part: Slice, from: number): number {
  let at = Math.min(from, text.length - part.length);
  while (at >= 0 && !matchesAt(text, part, at)) at--;
  return Math.max(at, -1);
}

/** Points `into` at a part of `text`. */
export function cut(into: Slice, text: Slice, from: number, to: number): Slice {
  return into.point(text.bytes, text.start + from, to - from);
}

/** An array for each length up to which making a string from character codes beats the call into Node. */
const CODES = Array.from({ length: 21 }, (_, length) => Array.from({ length }, () => 0));

export function textOf(text: Slice): string {
  const {
    bytes: { u8 },
    start,
    length,
  } = text;
  if (length >= CODES.length) return text.toString();
  const codes = CODES[length];
  let all = 0;
  /* unroll */ for (let at = 0; at < length; at++) all |= codes[at] = u8[(start + at) | 0];
  return all < 128 ? String.fromCharCode.apply(null, codes) : text.toString();
}
