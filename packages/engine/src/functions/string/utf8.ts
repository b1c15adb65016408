/** Searching and counting in UTF-8 bytes. Offsets are in bytes from the start of the slice. */
import { equalBytes, type Slice } from "../../data/bytes.js";

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** The offset of the first byte from `from` on that is not ASCII, or `limit`. */
export function skipAscii({ bytes: { view }, start }: Slice, from: number, limit: number): number {
  let at = from;
  while (at + 4 <= limit && (view.getInt32(start + at, true) & 0x80808080) === 0) at += 4;
  while (at < limit && view.getInt8(start + at) >= 0) at++;
  return at;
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
  if (part.length === 0) return from;
  const { u8, view } = text.bytes;
  const { start } = text;
  const first = part.bytes.u8[part.start];
  const fourFirsts = Math.imul(first, 0x01010101);
  const last = text.length - part.length;
  for (let at = from; at <= last; at++) {
    // Skips four bytes at a time while none of them is the first of `part`, which the XOR would turn to zero.
    for (; at + 4 <= last; at += 4) {
      const word = view.getInt32(start + at, true) ^ fourFirsts;
      if (((word - 0x01010101) & ~word & 0x80808080) !== 0) break;
    }
    if (u8[start + at] === first && (part.length === 1 || matchesAt(text, part, at))) return at;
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
