/**
 * Spark's row layout, which sorters, shuffles and spill files hold. Using it makes their sizes Spark's sizes.
 *
 *     null bits, 8 bytes per 64 fields | one 8-byte slot per field | slices, each padded to 8 bytes
 *
 * A slice's slot holds its length and its offset from the start of the row.
 */
import { align8 } from "../common/units.js";
import { BATCH_BYTES, type Batch, columnsOf, lazyBatch, vectorsFor } from "./batch.js";
import { Bytes, copyBytes, NO_BYTES } from "./bytes.js";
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
  for (let at = LENGTH_BYTES; at <= size; at += LENGTH_BYTES + lengths[count++]) {
    starts[count] = at;
    lengths[count] = words[(at >> 2) - 1];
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
  private readonly width: number;
  private readonly rows = new Rows();
  /** For each row, where its next slice goes. */
  private tails = NO_INDEXES;
  /** Of the last piece's records. It says how many rows are worth measuring for the next. */
  private averageBytes = LENGTH_BYTES;

  constructor(width: number) {
    this.width = width;
  }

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
    for (let row = 0; row < count; row++) words[(starts[row] >> 2) - 1] = lengths[row];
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
    for (let row = 0; row < count; row++) {
      if (column.nulls[from + row] === 0) continue;
      words[(starts[row] >> 2) + (field >> 5)] |= 1 << field;
      words[(starts[row] >> 2) + slotWord + 1] = 0;
    }
  }

  private writeSlots({ words: slots }: Vector, slotWord: number, from: number): void {
    const {
      bytes: { words },
      starts,
      count,
    } = this.rows;
    for (let row = 0, value = 2 * from; row < count; row++, value += 2) {
      const slot = (starts[row] >> 2) + slotWord;
      words[slot] = slots[value];
      words[slot + 1] = slots[value + 1];
    }
  }

  private writeSlices({ words: slots, bytes: source }: Vector, slotWord: number, from: number): void {
    const { bytes, starts, count } = this.rows;
    const { tails } = this;
    const { words } = bytes;
    const { view } = source;
    const lastSafeEnd = source.length - 4;
    for (let row = 0, value = 2 * from; row < count; row++, value += 2) {
      const length = slots[value];
      const start = slots[value + 1];
      const tail = tails[row];
      const base = starts[row] >> 2;
      words[base + slotWord] = length;
      words[base + slotWord + 1] = tail;
      tails[row] = tail + align8(length);
      if (length > 24 || start + length > lastSafeEnd) {
        copyBytes(source, start, bytes, (base << 2) + tail, length);
        continue;
      }
      // The target is padded, so the last bytes can go as one masked word.
      let target = base + (tail >> 2);
      let done = 0;
      for (; done + 4 <= length; done += 4) words[target++] = view.getInt32(start + done, true);
      if (done < length) words[target] = view.getInt32(start + done, true) & ((1 << ((length - done) << 3)) - 1);
    }
  }
}

function addSliceLengths(slots: Int32Array, from: number, count: number, lengths: Int32Array): void {
  for (let row = 0; row < count; row++) lengths[row] += align8(slots[2 * (from + row)]);
}

/** Shows rows as a batch. A column is read only if asked for, and its slices stay where they are. */
export class RowDecoder {
  private readonly vectors: Vector[];

  constructor(types: readonly DataType[]) {
    this.vectors = vectorsFor(types);
  }

  decode(rows: Rows): Batch {
    return lazyBatch(rows.count, (field) => this.readField(rows, field), rows);
  }

  private readField({ bytes, starts, count }: Rows, field: number): Vector {
    const column = this.vectors[field].reset(count);
    column.bytes = bytes;
    const { words } = bytes;
    const { words: slots, holdsSlices } = column;
    const slotWord = (nullBitsBytes(this.vectors.length) >> 2) + 2 * field;
    for (let row = 0; row < count; row++) {
      const base = starts[row] >> 2;
      if ((words[base + (field >> 5)] & (1 << field)) !== 0) {
        column.setNull(row);
      } else {
        slots[2 * row] = words[base + slotWord];
        slots[2 * row + 1] = words[base + slotWord + 1] + (holdsSlices ? starts[row] : 0);
      }
    }
    return column;
  }
}
