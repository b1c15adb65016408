import { type Bytes, compareBytes } from "../../core/data/bytes.js";
import { nullBitsBytes } from "../../core/data/rows.js";
import { type DataType, LONG, layoutOf } from "../../core/data/types.js";
import { hashBytes } from "../../expressions/functions/hashing/murmur3.js";
import { KeyOrder, type SortField, type Tie } from "./key-order.js";

/** A sort order over rows in row form. A row is a buffer and the offset at which it starts. */
export interface RowOrder {
  readonly keys: readonly KeyOrder[];
  writePrefix(key: KeyOrder, bytes: Bytes, row: number, depth: number, into: Int32Array, at: number): void;
  /** The keys before `firstKey` are known to be equal. */
  compare(a: Bytes, aRow: number, b: Bytes, bRow: number, firstKey?: number): number;
}

/** By some of the row's fields. With none, all rows are equal. */
export class FieldOrder implements RowOrder {
  readonly keys: readonly KeyOrder[];
  private readonly firstSlot: number;

  constructor(fields: readonly SortField[], width: number) {
    this.keys = fields.map((field) => new KeyOrder(field));
    this.firstSlot = nullBitsBytes(width) >> 2;
  }

  writePrefix(key: KeyOrder, bytes: Bytes, row: number, depth: number, into: Int32Array, at: number): void {
    const { words } = bytes;
    const slot = (row >> 2) + this.firstSlot + 2 * key.ordinal;
    if (isNull(words, row, key.ordinal)) key.writeNullPrefix(into, at);
    else
      key.writePrefix(words[slot], key.holdsSlices ? row + words[slot + 1] : words[slot + 1], bytes, depth, into, at);
  }

  /** Copies the first two words of the first key, a string. A row pads it with zeros. */
  copyLeadingText({ words }: Bytes, row: number, into: Int32Array, at: number): void {
    const slot = (row >> 2) + this.firstSlot + 2 * this.keys[0].ordinal;
    const text = (row + words[slot + 1]) >> 2;
    const isEmpty = words[slot] === 0;
    into[at] = isEmpty ? 0 : words[text];
    into[at + 1] = isEmpty ? 0 : words[text + 1];
  }

  compare(a: Bytes, aRow: number, b: Bytes, bRow: number, firstKey = 0): number {
    for (let index = firstKey; index < this.keys.length; index++) {
      const key = this.keys[index];
      const aIsNull = isNull(a.words, aRow, key.ordinal);
      const bIsNull = isNull(b.words, bRow, key.ordinal);
      const aSlot = (aRow >> 2) + this.firstSlot + 2 * key.ordinal;
      const bSlot = (bRow >> 2) + this.firstSlot + 2 * key.ordinal;
      const aSecond = a.words[aSlot + 1] + (key.holdsSlices ? aRow : 0);
      const bSecond = b.words[bSlot + 1] + (key.holdsSlices ? bRow : 0);
      const order =
        aIsNull || bIsNull
          ? key.compareNulls(aIsNull, bIsNull)
          : key.compare(a.words[aSlot], aSecond, a, b.words[bSlot], bSecond, b);
      if (order !== 0) return order;
    }
    return 0;
  }
}

function isNull(words: Int32Array, row: number, field: number): boolean {
  return (words[(row >> 2) + (field >> 5)] & (1 << field)) !== 0;
}

class HashKey extends KeyOrder {
  override tieAt(): Tie {
    return "full comparison";
  }
}

/** By the hash of the whole row, then by its bytes: an order that does not depend on how the rows arrived. */
export class ContentOrder implements RowOrder {
  readonly keys = [new HashKey({ ordinal: 0, type: LONG, descending: false, nullsFirst: true })];

  writePrefix(key: KeyOrder, bytes: Bytes, row: number, _depth: number, into: Int32Array, at: number): void {
    const hash = hashBytes(bytes, row, lengthOf(bytes, row), 42);
    key.writePrefix(hash, hash >> 31, bytes, 0, into, at);
  }

  /** Only ever asked about rows with equal hashes. */
  compare(a: Bytes, aRow: number, b: Bytes, bRow: number): number {
    const length = lengthOf(a, aRow);
    return length - lengthOf(b, bRow) || compareBytes(a, aRow, length, b, bRow, length);
  }
}

export function lengthOf(bytes: Bytes, row: number): number {
  return bytes.words[(row >> 2) - 1];
}

/** Whether the 8 bytes that a sorter keeps of a key are all of it, so that Spark sorts by radix. */
export function fitsPrefix(keyTypes: readonly DataType[]): boolean {
  return keyTypes.length === 1 && layoutOf(keyTypes[0]) !== "slice";
}
