import type { Bytes } from "../../core/data/bytes.js";
import type { RowOrder } from "./row-order.js";

/** Steps through a sorted run. `high` and `low` are the current item's prefix: 64 bits that order as its key does. */
export interface Cursor {
  high: number;
  low: number;
  next(): boolean;
}

/** The current row starts at `start` in `bytes`. */
export interface RowCursor extends Cursor {
  bytes: Bytes;
  start: number;
}

const NONE = -1;
const prefix = new Int32Array(2);

/** Works out the prefix of the cursor's row. */
export function loadPrefix(cursor: RowCursor, order: RowOrder): void {
  order.writePrefix(order.keys[0], cursor.bytes, cursor.start, 0, prefix, 0);
  cursor.high = prefix[0];
  cursor.low = prefix[1];
}

export function mergeRows(cursors: readonly RowCursor[], order: RowOrder): MergeHeap<RowCursor> {
  const { keys } = order;
  return new MergeHeap(cursors, (a, b) => {
    const undecided = keys[0]?.tieAt(a.high, a.low) === "next key" ? 1 : 0;
    return undecided < keys.length && order.compare(a.bytes, a.start, b.bytes, b.start, undecided) < 0;
  });
}

/**
 * Merges runs of rows or of objects through a binary heap, as Spark's UnsafeSorterSpillMerger does.
 *
 * The heap's moves are exactly those of Java's priority queue, because they decide
 * the order of equal keys: on one hot key the merge alternates between runs, and that changes how well a cache of the
 * result compresses.
 */
export class MergeHeap<Run extends Cursor> {
  private readonly cursors: Run[];
  /** Numbers of cursors, of which `size` are in use. */
  private readonly heap: Int32Array;
  private size = 0;
  /** Each cursor's prefix, as it was when it entered the heap. */
  private readonly prefixes: Uint32Array;
  /** The cursor whose row was returned last. It is out of the heap until it has moved on. */
  private taken = NONE;

  /** `winsTie` says whether the first of two items with equal prefixes must come before the second. */
  constructor(
    cursors: readonly Run[],
    private readonly winsTie: (a: Run, b: Run) => boolean,
  ) {
    this.cursors = [...cursors];
    this.heap = new Int32Array(cursors.length);
    this.prefixes = new Uint32Array(2 * cursors.length);
    for (const [source, cursor] of cursors.entries()) if (cursor.next()) this.add(source);
  }

  /** Whether the cursor that `next` gave is the only one left, so that its rows can be taken without the heap. */
  get isLastSource(): boolean {
    return this.size === 0;
  }

  /** The cursor that is on the next row, if there is one. */
  next(): Run | undefined {
    const { heap, cursors, taken } = this;
    if (taken !== NONE && cursors[taken].next()) {
      if (this.size === 0) return cursors[taken];
      this.add(taken);
    }
    this.taken = this.size === 0 ? NONE : heap[0];
    if (this.taken === NONE) return undefined;
    if (--this.size > 0) this.sink(heap[this.size]);
    return cursors[this.taken];
  }

  /** Puts `to`, which must be on the same row as `from`, in its place. */
  replace(from: Run, to: Run): void {
    this.cursors[this.cursors.indexOf(from)] = to;
  }

  /** Whether the cursor still has a row to give, or has given the last one and not been asked again. */
  holds(cursor: Run): boolean {
    const source = this.cursors.indexOf(cursor);
    return source >= 0 && (this.taken === source || this.heap.subarray(0, this.size).includes(source));
  }

  private add(source: number): void {
    const { heap, prefixes } = this;
    const { high, low } = this.cursors[source];
    prefixes[source << 1] = high;
    prefixes[(source << 1) | 1] = low;
    let at = this.size++;
    for (; at > 0 && this.isBelow(source, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = source;
  }

  private sink(source: number): void {
    const { heap, size } = this;
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && this.isBelow(heap[child + 1], heap[child])) child++;
      if (!this.isBelow(heap[child], source)) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = source;
  }

  private isBelow(first: number, second: number): boolean {
    const { prefixes } = this;
    const a = first << 1;
    const b = second << 1;
    if (prefixes[a] !== prefixes[b]) return prefixes[a] < prefixes[b];
    if (prefixes[a | 1] !== prefixes[b | 1]) return prefixes[a | 1] < prefixes[b | 1];
    return this.winsTie(this.cursors[first], this.cursors[second]);
  }
}
