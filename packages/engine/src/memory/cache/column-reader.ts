import type { Bytes } from "../../core/data/bytes.js";
import type { DataType } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import { DELTA_ESCAPE, readValue, Scheme, storedWidth } from "./column-format.js";

/** Decodes one column of cached batches. Strings stay in the batch's bytes. */
export class ColumnReader {
  private readonly column: Vector;
  private readonly dictionary: Vector;
  private readonly width: number;

  constructor(type: DataType) {
    this.column = new Vector(type);
    this.dictionary = new Vector(type);
    this.width = storedWidth(this.column);
  }

  read(bytes: Bytes, start: number, rows: number): Vector {
    const column = this.column.reset(rows);
    column.bytes = bytes;
    const nulls = bytes.view.getInt32(start, true);
    const count = rows - nulls;
    const at = start + 8 + 4 * nulls;
    const scheme = bytes.view.getInt32(at - 4, true);
    if (scheme === Scheme.PassThrough) this.readValues(bytes, at, column, count);
    else if (scheme === Scheme.RunLength) this.readRuns(bytes, at, count);
    else if (scheme === Scheme.Dictionary) this.readDictionary(bytes, at, count);
    else if (scheme === Scheme.BitSet) this.readBits(bytes, at + 4, count);
    else readDeltas(bytes.view, at, column.words, count, this.width);
    this.insertNulls(bytes, start + 4, nulls, rows);
    return column;
  }

  private readValues(bytes: Bytes, start: number, into: Vector, count: number): number {
    const { width } = this;
    if (width === 8) {
      new Uint8Array(into.words.buffer).set(bytes.subarray(start, 8 * count));
      return start + 8 * count;
    }
    if (width === 0) return readSlices(bytes.view, start, into.words, count);
    if (width === 4 && into.type.kind !== "float") readInts(bytes.view, start, into.words, count);
    else for (let index = 0; index < count; index++) readValue(bytes, start + index * width, into, index, width);
    return start + count * width;
  }

  private readRuns(bytes: Bytes, start: number, count: number): void {
    const { doubles } = this.column;
    for (let at = start, index = 0; index < count; at += 4) {
      at = readValue(bytes, at, this.column, index, this.width);
      const end = index + bytes.view.getInt32(at, true);
      const slot = doubles[index];
      for (index++; index < end; index++) doubles[index] = slot;
    }
  }

  private readDictionary(bytes: Bytes, start: number, count: number): void {
    const { view } = bytes;
    const size = view.getInt32(start, true);
    const codes = this.readValues(bytes, start + 4, this.dictionary.reset(size), size);
    readCodes(view, codes, this.dictionary.doubles, this.column.doubles, count);
  }

  private readBits({ u8 }: Bytes, start: number, count: number): void {
    const { words } = this.column;
    /* unroll */ for (let index = 0; index < count; index++)
      words[2 * index] = (u8[start + (index >> 3)] >> (index & 7)) & 1;
  }

  /** The values were decoded without gaps. Working from the end moves each to its row. */
  private insertNulls({ view }: Bytes, positions: number, nulls: number, rows: number): void {
    const { doubles, nulls: flags } = this.column;
    if (nulls === 0) return;
    this.column.hasNulls = true;
    /* unroll */ for (let index = 0; index < nulls; index++) flags[view.getInt32(positions + 4 * index, true)] = 1;
    spreadOut(doubles, flags, rows, rows - nulls);
    /* unroll */ for (let index = 0; index < nulls; index++) doubles[view.getInt32(positions + 4 * index, true)] = 0;
  }
}

/** Without a branch on the flags, which come in no pattern. The nulls' slots are left holding anything. */
function spreadOut(slots: Float64Array, flags: Uint8Array, rows: number, values: number): void {
  /* unroll */ for (let row = (rows - 1) | 0, value = (values - 1) | 0; value >= 0; row = (row - 1) | 0) {
    slots[row] = slots[value];
    value = (value - 1 + flags[row]) | 0;
  }
}

function readInts(view: DataView, start: number, words: Int32Array, count: number): void {
  /* unroll */ for (let index = 0; index < count; index++)
    words[index << 1] = view.getInt32((start + (index << 2)) | 0, true);
}

function readSlices(view: DataView, start: number, words: Int32Array, count: number): number {
  let at = start;
  /* unroll */ for (let index = 0; index < count; index++) {
    const length = view.getInt32(at, true);
    words[index << 1] = length;
    words[(index << 1) | 1] = at + 4;
    at = (at + 4 + length) | 0;
  }
  return at;
}

function readCodes(view: DataView, start: number, entries: Float64Array, slots: Float64Array, count: number): void {
  /* unroll */ for (let index = 0; index < count; index++)
    slots[index] = entries[view.getUint16((start + (index << 1)) | 0, true)];
}

function readDeltas(view: DataView, start: number, words: Int32Array, count: number, width: number): void {
  let low = 0;
  let high = 0;
  const isLong = Number(width === 8) | 0;
  /* unroll */ for (let at = start | 0, index = 0; index < count; index++) {
    const step = view.getInt8(at);
    at = (at + 1) | 0;
    if (step === DELTA_ESCAPE) {
      low = view.getInt32(at, true);
      if (isLong === 1) high = view.getInt32(at + 4, true);
      at = (at + width) | 0;
    } else {
      const next = (low + step) | 0;
      // A small step carries or borrows only where the low word passes between -1 and 0.
      if ((low ^ next) < 0 && (next ^ step) >= 0 && isLong === 1) high = (high + (step >> 31 || 1)) | 0;
      low = next;
    }
    words[index << 1] = low;
    words[(index << 1) | 1] = high;
  }
}
