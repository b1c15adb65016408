/**
 * Arrays, structs and maps are slices in Spark's layouts, so sorters and shuffles move them like strings.
 *
 *     array:  8-byte count | null bits | elements at their own width, padded | the elements' slices
 *     struct: a row (rows.ts)
 *     map:    8-byte size of the key array | key array | value array
 */

import { align8 } from "../common/units.js";
import { type Bytes, copyPadded } from "./bytes.js";
import { fixedRowBytes, nullBitsBytes, rowBytes } from "./rows.js";
import type { Vector } from "./vector.js";

export function arrayLength(bytes: Bytes, array: number): number {
  return bytes.view.getInt32(array, true);
}

export function mapKeysStart(map: number): number {
  return map + 8;
}

export function mapValuesStart(bytes: Bytes, map: number): number {
  return map + 8 + bytes.view.getInt32(map, true);
}

/** Sets `into[index]` to one element of the array that starts at `array`. A slice is borrowed from `bytes`. */
export function readElement(bytes: Bytes, array: number, element: number, into: Vector, index: number): void {
  const width = into.width;
  const at = array + 8 + nullBitsBytes(arrayLength(bytes, array)) + element * width;
  if (isBitSet(bytes, array + 8, element)) into.setNull(index);
  else readValue(bytes, array, at, width, into, index);
}

/** Puts all of an array's elements in `into` from `index` on, growing it as needed, and returns their count. */
export function readElements(bytes: Bytes, array: number, into: Vector, index: number): number {
  const count = arrayLength(bytes, array);
  const width = into.width;
  const slots = array + 8 + nullBitsBytes(count);
  into.grow(index + count);
  if (width === 8 && count > 0 && count <= 32 && bytes.view.getInt32(array + 8, true) === 0) {
    readWords(bytes, slots, count, into.holdsSlices ? array : 0, into, index);
    return count;
  }
  for (let element = 0; element < count; element++) {
    if (isBitSet(bytes, array + 8, element)) into.setNull(index + element);
    else readValue(bytes, array, slots + element * width, width, into, index + element);
  }
  return count;
}

/** For 8-byte elements of which none is null. `base` is added to the offsets of slices. */
function readWords(bytes: Bytes, slots: number, count: number, base: number, into: Vector, index: number): void {
  const { view } = bytes;
  const { words, nulls } = into;
  if (into.bytes !== bytes) into.bytes = bytes;
  for (let at = slots, to = index; to < index + count; at += 8, to++) {
    words[2 * to] = view.getInt32(at, true);
    words[2 * to + 1] = view.getInt32(at + 4, true) + base;
    nulls[to] = 0;
  }
}

/** Sets `into[index]` to one field of a struct of `fields` fields. A slice is borrowed from `bytes`. */
export function readField(
  bytes: Bytes,
  struct: number,
  fields: number,
  field: number,
  into: Vector,
  index: number,
): void {
  if (isBitSet(bytes, struct, field)) into.setNull(index);
  else readValue(bytes, struct, struct + nullBitsBytes(fields) + 8 * field, 8, into, index);
}

/** Sets `into[index]` to the array of `elements` from `from` up to `to`. */
export function setArray(into: Vector, index: number, elements: Vector, from: number, to: number): void {
  const start = reserveZeroed(into, index, arrayBytes(elements, from, to));
  writeArray(into.bytes, start, elements, from, to);
}

export function setMap(into: Vector, index: number, keys: Vector, values: Vector, from: number, to: number): void {
  const keyBytes = arrayBytes(keys, from, to);
  const start = reserveZeroed(into, index, 8 + keyBytes + arrayBytes(values, from, to));
  into.bytes.view.setInt32(start, keyBytes, true);
  writeArray(into.bytes, start + 8, keys, from, to);
  writeArray(into.bytes, start + 8 + keyBytes, values, from, to);
}

/** Sets `into[index]` to the struct that row `row` of `fields` makes. */
export function setStruct(into: Vector, index: number, fields: readonly Vector[], row: number): void {
  const start = reserveZeroed(into, index, rowBytes(fields, row));
  const slots = start + nullBitsBytes(fields.length);
  let tail = fixedRowBytes(fields.length);
  for (let field = 0; field < fields.length; field++) {
    if (fields[field].nulls[row] === 1) setBit(into.bytes, start, field);
    else tail = writeValue(into.bytes, start, slots + 8 * field, 8, tail, fields[field], row);
  }
}

function fixedArrayBytes(count: number, width: number): number {
  return 8 + nullBitsBytes(count) + align8(count * width);
}

function arrayBytes(elements: Vector, from: number, to: number): number {
  let size = fixedArrayBytes(to - from, elements.width);
  if (elements.holdsSlices) for (let row = from; row < to; row++) size += align8(elements.words[2 * row]);
  return size;
}

function writeArray(bytes: Bytes, start: number, elements: Vector, from: number, to: number): void {
  const count = to - from;
  const width = elements.width;
  const slots = start + 8 + nullBitsBytes(count);
  bytes.view.setInt32(start, count, true);
  if (elements.holdsSlices) writeSlices(bytes, start, slots, elements, from, to);
  else if (width === 8) writeSlots(bytes.view, slots, elements.doubles, from, to);
  else
    for (let row = from; row < to; row++)
      writeValue(bytes, start, slots + (row - from) * width, width, 0, elements, row);
  if (!elements.hasNulls) return;
  for (let row = from; row < to; row++) if (elements.nulls[row] === 1) setBit(bytes, start + 8, row - from);
}

function writeSlots(view: DataView, slots: number, doubles: Float64Array, from: number, to: number): void {
  for (let row = from, at = slots; row < to; row++, at = (at + 8) | 0) view.setFloat64(at, doubles[row], true);
}

function writeSlices(bytes: Bytes, array: number, slots: number, elements: Vector, from: number, to: number): void {
  const { view } = bytes;
  const { words, nulls, bytes: source } = elements;
  let tail = (slots + ((to - from) << 3)) | 0;
  for (let row = from, at = slots; row < to; row++, at = (at + 8) | 0) {
    if (nulls[row] === 1) continue;
    const length = words[row << 1];
    view.setInt32(at, length, true);
    view.setInt32((at + 4) | 0, (tail - array) | 0, true);
    copyPadded(source, words[(row << 1) | 1], bytes, tail, length);
    tail = (tail + align8(length)) | 0;
  }
}

function reserveZeroed(into: Vector, index: number, length: number): number {
  const start = into.reserveSlice(index, length);
  const { view } = into.bytes;
  if (length > 256) into.bytes.u8.fill(0, start, start + length);
  else for (let at = start, end = (start + length) | 0; at < end; at = (at + 8) | 0) view.setFloat64(at, 0, true);
  return start;
}

function isBitSet(bytes: Bytes, bits: number, bit: number): boolean {
  return (bytes.u8[bits + (bit >> 3)] & (1 << (bit & 7))) !== 0;
}

function setBit(bytes: Bytes, bits: number, bit: number): void {
  bytes.u8[bits + (bit >> 3)] |= 1 << (bit & 7);
}

function readValue(bytes: Bytes, base: number, at: number, width: number, into: Vector, index: number): void {
  const { view } = bytes;
  into.nulls[index] = 0;
  if (width === 8) {
    into.words[2 * index] = view.getInt32(at, true);
    into.words[2 * index + 1] = view.getInt32(at + 4, true) + (into.holdsSlices ? base : 0);
    if (into.bytes !== bytes) into.bytes = bytes;
  } else if (into.type.kind === "float") into.doubles[index] = view.getFloat32(at, true);
  else if (width === 4) into.words[2 * index] = view.getInt32(at, true);
  else into.words[2 * index] = width === 2 ? view.getInt16(at, true) : view.getInt8(at);
}

/** Returns the offset from `base` at which the next slice goes. */
function writeValue(
  bytes: Bytes,
  base: number,
  at: number,
  width: number,
  tail: number,
  from: Vector,
  row: number,
): number {
  const { view } = bytes;
  const first = from.words[2 * row];
  if (width === 8) {
    view.setInt32(at, first, true);
    view.setInt32(at + 4, from.holdsSlices ? tail : from.words[2 * row + 1], true);
  } else if (from.type.kind === "float") view.setFloat32(at, from.doubles[row], true);
  else if (width === 4) view.setInt32(at, first, true);
  else if (width === 2) view.setInt16(at, first, true);
  else view.setInt8(at, first);
  if (!from.holdsSlices) return tail;
  copyPadded(from.bytes, from.words[2 * row + 1], bytes, base + tail, first);
  return tail + align8(first);
}
