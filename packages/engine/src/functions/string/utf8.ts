/** Searching and counting in UTF-8 bytes. Offsets are in bytes from the start of the slice. */
import { equalBytes, type Slice } from "../../data/bytes.js";

/** Above this many bytes, a call into Node pays for itself. */
const NATIVE_SEARCH_BYTES = 128;

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** The offset of the first byte that is not ASCII, or `limit`. */
export function asciiPrefix({ bytes: { view }, start }: Slice, limit: number): number {
  let at = 0;
  while (at + 4 <= limit && (view.getInt32(start + at, true) & 0x80808080) === 0) at += 4;
  while (at < limit && view.getInt8(start + at) >= 0) at++;
  return at;
}

/** The characters that start before the offset `to`. */
export function countCharacters(text: Slice, to = text.length): number {
  const { u8 } = text.bytes;
  let count = to;
  for (let at = asciiPrefix(text, to); at < to; at++) if (isContinuation(u8[text.start + at])) count--;
  return count;
}

/** The offset `count` characters after the offset `from`, or the end. */
export function skipCharacters({ bytes: { u8 }, start, length }: Slice, from: number, count: number): number {
  if (count >= length - from) return length;
  let at = from;
  for (let left = count; left > 0 && at < length; left--) {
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
export function find(text: Slice, part: Slice, from = 0, to = text.length): number {
  if (part.length === 0) return from;
  const { u8 } = text.bytes;
  const { start } = text;
  const first = part.bytes.u8[part.start];
  const last = to - part.length;
  const nearby = Math.min(last, from + (last - from > NATIVE_SEARCH_BYTES ? 16 : NATIVE_SEARCH_BYTES));
  for (let at = from; at <= nearby; at++) if (u8[start + at] === first && matchesAt(text, part, at)) return at;
  if (nearby >= last) return -1;
  const found = u8.subarray(start + nearby, start + to).indexOf(part.bytes.subarray(part.start, part.length));
  return found < 0 ? -1 : nearby + found;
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
