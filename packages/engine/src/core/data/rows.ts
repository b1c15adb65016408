/**
 * Spark's UnsafeRow, which sorters, shuffles and spill files hold. Using its layout makes their sizes Spark's sizes.
 * Unlike Spark's, our operators pass columns to each other, and make rows only to hold them.
 *
 *     null bits, 8 bytes per 64 fields | one 8-byte slot per field | slices, each padded to 8 bytes
 *
 * A slice's slot holds its length and its offset from the start of the row.
 */

import { align8 } from "../common/units.js";
import { BATCH_BYTES, type Batch, columnsOf, lazyBatch, vectorsFor } from "./batch.js";
import { Bytes, copyPadded, NO_BYTES } from "./bytes.js";
import type { DataType } from "./types.js";
import { NO_INDEXES, type Vector, withRoom } from "./vector.js";

/** Rows that lie in one buffer, each on a 4-byte boundary and right behind its length. */
export class Rows {
  bytes = NO_BYTES;
  starts = NO_INDEXES;
  lengths = NO_INDEXES;
  count = 0;

  makeRoom(count: number): void {
    this.starts = withRoom(this.starts, count);
    this.lengths = withRoom(this.lengths, count);
  }
}

/** In pages and files a record is a row behind its length, which takes this many bytes. */
export const LENGTH_BYTES = 4;

export function nullBitsBytes(fields: number): number {
  return ((fields + 63) >> 6) << 3;
}

/** The size of a row without its slices. */
export function fixedRowBytes(fields: number): number {
  return nullBitsBytes(fields) + 8 * fields;
}

/** Finds the records that fill a buffer, whose rows have this many fields. */
export function findRecords(bytes: Bytes, fields: number, into: Rows): Rows {
  const size = bytes.length;
  into.makeRoom(Math.floor(size / (LENGTH_BYTES + fixedRowBytes(fields))));
  const { words } = bytes;
  const { starts, lengths } = into;
  let count = 0;
  for (let at = LENGTH_BYTES; at <= size; count++) {
    const length = words[(at >> 2) - 1];
    starts[count] = at;
    lengths[count] = length;
    at = (at + length + LENGTH_BYTES) | 0;
  }
  into.bytes = bytes;
  into.count = count;
  return into;
}

/** The size that one row of these columns has in row form. */
export function rowBytes(columns: readonly Vector[], row: number): number {
  let bytes = fixedRowBytes(columns.length);
  for (let field = 0; field < columns.length; field++) {
    if (columns[field].holdsSlices) bytes += align8(columns[field].words[2 * row]);
  }
  return bytes;
}

/** Turns columns into records. */
export class RowEncoder {
  private readonly rows = new Rows();
  /** For each row, where its next slice goes. */
  private tails = NO_INDEXES;
  /** Of the last piece's records. It says how many rows are worth measuring for the next. */
  private averageBytes = LENGTH_BYTES;

  constructor(private readonly width: number) {}

  /** The batch's rows in order, in as many pieces as keep each one small. A piece is valid until the next. */
  *encode(batch: Batch): Generator<Rows, void, void> {
    if (batch.rows) {
      yield batch.rows;
      return;
    }
    const columns = columnsOf(batch, this.width);
    for (let from = 0; from < batch.count; from += this.rows.count) {
      this.layOut(columns, from, batch.count);
      for (let field = 0; field < columns.length; field++) this.writeField(columns[field], field, from);
      yield this.rows;
    }
  }

  private layOut(columns: readonly Vector[], from: number, to: number): void {
    const { rows, width } = this;
    rows.makeRoom(to - from);
    this.tails = withRoom(this.tails, to - from);
    const { starts, lengths } = rows;
    const fixed = fixedRowBytes(width);
    const most = Math.min(to - from, Math.ceil(BATCH_BYTES / this.averageBytes));
    lengths.fill(fixed, 0, most);
    for (const column of columns) if (column.holdsSlices) addSliceLengths(column.words, from, most, lengths);
    let size = 0;
    let count = 0;
    for (; count < most && size < BATCH_BYTES; count++) {
      starts[count] = size + LENGTH_BYTES;
      size += LENGTH_BYTES + lengths[count];
    }
    if (size > rows.bytes.length) rows.bytes = Bytes.allocate(size + (size >> 3));
    rows.count = count;
    this.averageBytes = Math.ceil(size / count) | 0;
    // Null bits and padding must be zero, so that equal rows have equal bytes.
    rows.bytes.words.fill(0, 0, size >> 2);
    const { words } = rows.bytes;
    /* unroll */ for (let row = 0; row < count; row++) words[(starts[row] >> 2) - 1] = lengths[row];
    this.tails.fill(fixed, 0, count);
  }

  private writeField(column: Vector, field: number, from: number): void {
    const slotWord = (nullBitsBytes(this.width) >> 2) + 2 * field;
    if (column.holdsSlices) this.writeSlices(column, slotWord, from);
    else this.writeSlots(column, slotWord, from);
    if (!column.hasNulls) return;
    const {
      bytes: { words },
      starts,
      count,
    } = this.rows;
    const { nulls, holdsSlices } = column;
    /* unroll */ for (let row = 0; row < count; row++) {
      const isNull = nulls[(from + row) | 0];
      words[((starts[row] >> 2) + (field >> 5)) | 0] |= isNull << field;
      if (holdsSlices && isNull === 1) words[(starts[row] >> 2) + slotWord + 1] = 0;
    }
  }

  private writeSlots({ words: slots }: Vector, slotWord: number, from: number): void {
    const { bytes, starts, count } = this.rows;
    const { words } = bytes;
    /* unroll */ for (let row = 0, value = from << 1; row < count; row++, value += 2) {
      const slot = ((starts[row] >> 2) + slotWord) | 0;
      words[slot] = slots[value];
      words[(slot + 1) | 0] = slots[value | 1];
    }
  }

  private writeSlices({ words: slots, bytes: source }: Vector, slotWord: number, from: number): void {
    const { bytes, starts, count } = this.rows;
    const { tails } = this;
    const { words } = bytes;
    for (let row = 0, value = 2 * from; row < count; row++, value += 2) {
      const length = slots[value];
      const tail = tails[row];
      const start = starts[row];
      const slot = ((start >> 2) + slotWord) | 0;
      words[slot] = length;
      words[(slot + 1) | 0] = tail;
      tails[row] = tail + align8(length);
      copyPadded(source, slots[value | 1], bytes, (start + tail) | 0, length);
    }
  }
}

function addSliceLengths(slots: Int32Array, from: number, count: number, lengths: Int32Array): void {
  for (let row = 0; row < count; row++) lengths[row] += align8(slots[2 * (from + row)]);
}

/** Shows rows as a batch. A column is read only if asked for, and its slices stay where they are. */
export class RowDecoder {
  private readonly vectors: Vector[];
  /** Each word of null bits, joined over the batch's rows: which fields have any null. */
  private readonly nullBits: number[] = [];

  constructor(types: readonly DataType[]) {
    this.vectors = vectorsFor(types);
  }

  decode(rows: Rows): Batch {
    this.nullBits.length = 0;
    return lazyBatch(rows.count, (field) => this.readField(rows, field), rows);
  }

  private readField(rows: Rows, field: number): Vector {
    const column = this.vectors[field].reset(rows.count);
    column.bytes = rows.bytes;
    const slot = nullBitsBytes(this.vectors.length) + 8 * field;
    if (column.holdsSlices) readSlices(rows, slot >> 2, column.words);
    else readSlots(rows, slot, column.doubles);
    const word = field >> 5;
    this.nullBits[word] ??= allNullBits(rows, word);
    column.hasNulls = (this.nullBits[word] & (1 << field)) !== 0;
    if (column.hasNulls) readNulls(rows, field, column.nulls);
    return column;
  }
}

function readSlots({ bytes: { view }, starts, count }: Rows, slot: number, into: Float64Array): void {
  /* unroll */ for (let row = 0; row < count; row++) into[row] = view.getFloat64((starts[row] + slot) | 0, true);
}

function readSlices({ bytes: { words }, starts, count }: Rows, slotWord: number, into: Int32Array): void {
  /* unroll */ for (let row = 0; row < count; row++) {
    const start = starts[row];
    const slot = ((start >> 2) + slotWord) | 0;
    const offset = words[(slot + 1) | 0];
    into[row << 1] = words[slot];
    into[(row << 1) | 1] = offset === 0 ? 0 : offset + start; // Only a null's offset is 0.
  }
}

function allNullBits({ bytes: { words }, starts, count }: Rows, word: number): number {
  let bits = 0;
  /* unroll */ for (let row = 0; row < count; row++) bits |= words[((starts[row] >> 2) + word) | 0];
  return bits;
}

function readNulls({ bytes: { words }, starts, count }: Rows, field: number, into: Uint8Array): void {
  /* unroll */ for (let row = 0; row < count; row++)
    into[row] = (words[((starts[row] >> 2) + (field >> 5)) | 0] >>> field) & 1;
}
