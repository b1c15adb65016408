/** A collection as the binary value that goes through sorters and shuffles. The bytes are Spark's, and so the sizes. */
import { align8 } from "../../../core/common/units.js";
import { type Bytes, copyBytes } from "../../../core/data/bytes.js";
import { readElements, readField, setArray } from "../../../core/data/nested.js";
import type { Vector } from "../../../core/data/vector.js";
import type { GroupValues } from "../../functions/aggregate/buffers.js";
import { withRoomForCounts } from "./lists.js";

/** Values on their way into lists. */
export interface Arrivals {
  readonly values: Vector;
  length: number;
  counts: Float64Array;
}

export interface CollectionFormat {
  write(group: GroupValues, into: Vector, row: number): void;
  /** Appends the values of the buffer that begins at `start`. They borrow its bytes. */
  read(bytes: Bytes, start: number, into: Arrivals): void;
}

const ONE_FIELD_ROW = 16;

/** A row with the array as its one field. */
export const ARRAY_IN_A_ROW: CollectionFormat = {
  write({ values, length }, into, row) {
    const start = into.reserveSlice(row, ONE_FIELD_ROW);
    setArray(into, row, values, 0, length);
    const { bytes, words } = into;
    bytes.view.setFloat64(start, 0);
    bytes.view.setInt32(start + 8, words[2 * row], true);
    bytes.view.setInt32(start + 12, ONE_FIELD_ROW, true);
    words[2 * row] += ONE_FIELD_ROW;
    words[2 * row + 1] = start;
  },
  read(bytes, start, into) {
    into.length += readElements(bytes, start + ONE_FIELD_ROW, into.values, into.length);
  },
};

const TWO_FIELD_ROW = 24;
const END = -1;

/** A row of each value and its count, after that row's big-endian size. An 8-byte number takes 28 bytes here. */
export const COUNTED_ROWS: CollectionFormat = {
  write({ values, length, counts }, into, row) {
    const { holdsSlices, words, doubles } = values;
    let total = (4 + TWO_FIELD_ROW) * length + 4;
    if (holdsSlices) for (let index = 0; index < length; index++) total += align8(words[2 * index]);
    let at = into.reserveSlice(row, total);
    const { bytes } = into;
    const { view } = bytes;
    for (let index = 0; index < length; index++) {
      const size = TWO_FIELD_ROW + (holdsSlices ? align8(words[2 * index]) : 0);
      view.setInt32(at, size);
      at += 4;
      view.setFloat64(at, 0);
      view.setFloat64(at + 8, doubles[index], true);
      if (holdsSlices) {
        view.setInt32(at + 12, TWO_FIELD_ROW, true);
        view.setFloat64(at + size - 8, 0);
        copyBytes(values.bytes, words[2 * index + 1], bytes, at + TWO_FIELD_ROW, words[2 * index]);
      }
      view.setInt32(at + 16, counts[index] | 0, true);
      view.setInt32(at + 20, Math.floor(counts[index] / 2 ** 32), true);
      at += size;
    }
    view.setInt32(at, END);
  },
  read(bytes, start, into) {
    const { view } = bytes;
    for (let at = start; view.getInt32(at) !== END; at += 4 + view.getInt32(at)) {
      const index = into.length++;
      readField(bytes, at + 4, 2, 0, into.values.grow(into.length), index);
      into.counts = withRoomForCounts(into.counts, into.length);
      into.counts[index] = view.getUint32(at + 20, true) + 2 ** 32 * view.getInt32(at + 24, true);
    }
  },
};
