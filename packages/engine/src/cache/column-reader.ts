import type { Bytes } from "../data/bytes.js";
import type { DataType } from "../data/types.js";
import { Vector } from "../data/vector.js";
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
    else this.readDeltas(bytes, at, count);
    this.insertNulls(bytes, start + 4, nulls, rows);
    return column;
  }

  private readValues(bytes: Bytes, start: number, into: Vector, count: number): number {
    const { width } = this;
    if (width === 8) {
      new Uint8Array(into.words.buffer).set(bytes.subarray(start, 8 * count));
      return start + 8 * count;
    }
    let at = start;
    for (let index = 0; index < count; index++) at = readValue(bytes, at, into, index, width);
    return at;
  }

  private readRuns(bytes: Bytes, start: number, count: number): void {
    const { words } = this.column;
    for (let at = start, index = 0; index < count; at += 4) {
      at = readValue(bytes, at, this.column, index, this.width);
      const end = index + bytes.view.getInt32(at, true);
      const first = words[2 * index];
      const second = words[2 * index + 1];
      for (index++; index < end; index++) {
        words[2 * index] = first;
        words[2 * index + 1] = second;
      }
    }
  }

  private readDictionary(bytes: Bytes, start: number, count: number): void {
    const { view } = bytes;
    const size = view.getInt32(start, true);
    const codes = this.readValues(bytes, start + 4, this.dictionary.reset(size), size);
    const { words } = this.column;
    const { words: entries } = this.dictionary;
    for (let index = 0; index < count; index++) {
      const code = view.getInt16(codes + 2 * index, true);
      words[2 * index] = entries[2 * code];
      words[2 * index + 1] = entries[2 * code + 1];
    }
  }

  private readBits({ u8 }: Bytes, start: number, count: number): void {
    const { words } = this.column;
    for (let index = 0; index < count; index++) words[2 * index] = (u8[start + (index >> 3)] >> (index & 7)) & 1;
  }

  private readDeltas(bytes: Bytes, start: number, count: number): void {
    const { column, width } = this;
    const { words } = column;
    for (let at = start, index = 0; index < count; index++) {
      const step = bytes.view.getInt8(at++);
      if (step === DELTA_ESCAPE) {
        at = readValue(bytes, at, column, index, width);
        continue;
      }
      const low = (words[2 * index - 2] >>> 0) + step;
      words[2 * index] = low;
      if (width === 8) words[2 * index + 1] = words[2 * index - 1] + (low < 0 ? -1 : low > 0xffffffff ? 1 : 0);
    }
  }

  /** The values were decoded without gaps. Working from the end moves each to its row. */
  private insertNulls({ view }: Bytes, positions: number, nulls: number, rows: number): void {
    const { words } = this.column;
    for (let row = rows - 1, left = nulls; left > 0; row--) {
      if (row === view.getInt32(positions + 4 * (left - 1), true)) {
        this.column.setNull(row);
        left--;
      } else {
        words[2 * row] = words[2 * (row - left)];
        words[2 * row + 1] = words[2 * (row - left) + 1];
      }
    }
  }
}
