import { memoize } from "../../core/common/memoize.js";
import type { DataType } from "../../core/data/types.js";
import { NO_INDEXES, type Vector } from "../../core/data/vector.js";
import type { Expression, SortOrder } from "../../core/plan/expressions.js";
import { KeyOrder, type SortField } from "./key-order.js";
import { ENTRY_WORDS, sortEntries } from "./prefix-sort.js";

export const keysOf = memoize((order: readonly SortOrder[]): Expression[] => order.map(({ key }) => key));

/** The fields of a sort whose keys are the columns 0, 1, 2, …. */
export function leadingFields(order: readonly SortOrder[]): SortField[] {
  return order.map(({ key, descending, nullsFirst }, ordinal) => ({ ordinal, type: key.type, descending, nullsFirst }));
}

export function ascendingFields(types: readonly DataType[]): SortField[] {
  return types.map((type, ordinal) => ({ ordinal, type, descending: false, nullsFirst: true }));
}

/** A sort order over rows that are held as columns. */
export class ColumnOrder {
  readonly keys: readonly KeyOrder[];

  constructor(fields: readonly SortField[]) {
    this.keys = fields.map((field) => new KeyOrder(field));
  }

  compare(a: readonly Vector[], i: number, b: readonly Vector[], j: number): number {
    for (let index = 0; index < this.keys.length; index++) {
      const key = this.keys[index];
      const left = a[key.ordinal];
      const right = b[key.ordinal];
      const order =
        (left.nulls[i] | right.nulls[j]) === 0
          ? key.compare(
              left.words[2 * i],
              left.words[2 * i + 1],
              left.bytes,
              right.words[2 * j],
              right.words[2 * j + 1],
              right.bytes,
            )
          : key.compareNulls(left.nulls[i] === 1, right.nulls[j] === 1);
      if (order !== 0) return order;
    }
    return 0;
  }

  /** Among sorted rows `from` up to `to` of `a`, the first that is above row `j` of `b`. */
  firstAbove(a: readonly Vector[], from: number, to: number, b: readonly Vector[], j: number): number {
    let [low, high] = [from, to];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(a, middle, b, j) > 0) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Sorts `rows`, a list of row numbers, in place. Equal rows keep their order. It works in `space` if that will do. */
  sort(columns: readonly Vector[], rows: Int32Array, space = NO_INDEXES): Int32Array {
    const words = ENTRY_WORDS * rows.length;
    const both = space.length >= 2 * words ? space : new Int32Array(2 * words);
    const entries = both.subarray(0, words);
    for (let index = 0; index < rows.length; index++) entries[ENTRY_WORDS * index + 2] = rows[index];
    const sortable = {
      keys: this.keys,
      compare: (a: number, b: number): number => this.compare(columns, a, columns, b),
      loadPrefixes(into: Int32Array, from: number, to: number, key: KeyOrder, depth: number): void {
        for (let at = from; at < to; at += ENTRY_WORDS)
          writeColumnPrefix(key, columns[key.ordinal], into[at + 2], depth, into, at);
      },
    };
    sortEntries(sortable, entries, both.subarray(words), rows.length);
    for (let index = 0; index < rows.length; index++) rows[index] = entries[ENTRY_WORDS * index + 2];
    return rows;
  }
}

export function writeColumnPrefix(
  key: KeyOrder,
  column: Vector,
  row: number,
  depth: number,
  into: Int32Array,
  at: number,
): void {
  if (column.nulls[row] === 1) key.writeNullPrefix(into, at);
  else key.writePrefix(column.words[2 * row], column.words[2 * row + 1], column.bytes, depth, into, at);
}
