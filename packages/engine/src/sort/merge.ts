import type { Bytes } from "../data/bytes.js";
import type { RowOrder } from "./row-order.js";

/** Steps through sorted rows. The fields describe the current row: where it starts, and its key's prefix. */
export interface RowCursor {
  bytes: Bytes;
  start: number;
  high: number;
  low: number;
  next(): boolean;
}

const prefix = new Int32Array(2);

/** Works out the prefix of the cursor's row. */
export function loadPrefix(cursor: RowCursor, order: RowOrder): void {
  order.writePrefix(order.keys[0], cursor.bytes, cursor.start, 0, prefix, 0);
  cursor.high = prefix[0];
  cursor.low = prefix[1];
}

/**
 * Merges runs through a binary heap. The heap's moves are exactly those of Java's priority queue, because they decide
 * the order of equal keys: on one hot key the merge alternates between runs, and that changes how well a cache of the
 * result compresses.
 */
export class MergeHeap {
  private readonly heap: RowCursor[] = [];
  /** The cursor whose row was returned last. It is out of the heap until it has moved on. */
  private taken: RowCursor | undefined;
  private readonly order: RowOrder;

  constructor(cursors: readonly RowCursor[], order: RowOrder) {
    this.order = order;
    for (const cursor of cursors) if (cursor.next()) this.add(cursor);
  }

  /** Whether the cursor that `next` gave is the only one left, so that its rows can be taken without the heap. */
  get isLastSource(): boolean {
    return this.heap.length === 0;
  }

  /** The cursor that is on the next row, if there is one. */
  next(): RowCursor | undefined {
    const { heap, taken } = this;
    if (taken?.next()) {
      if (heap.length === 0) return taken;
      this.add(taken);
    }
    const last = heap.pop();
    this.taken = heap.length > 0 ? heap[0] : last;
    if (last && heap.length > 0) this.sink(last);
    return this.taken;
  }

  /** Puts `to`, which must be on the same row as `from`, in its place. */
  replace(from: RowCursor, to: RowCursor): void {
    if (this.taken === from) this.taken = to;
    else this.heap[this.heap.indexOf(from)] = to;
  }

  /** Whether the cursor still has a row to give, or has given the last one and not been asked again. */
  holds(cursor: RowCursor): boolean {
    return this.taken === cursor || this.heap.includes(cursor);
  }

  private add(cursor: RowCursor): void {
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && this.isBelow(cursor, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = cursor;
  }

  private sink(cursor: RowCursor): void {
    const { heap } = this;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && this.isBelow(heap[child + 1], heap[child])) child++;
      if (!this.isBelow(heap[child], cursor)) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = cursor;
  }

  private isBelow(a: RowCursor, b: RowCursor): boolean {
    if (a.high !== b.high) return a.high >>> 0 < b.high >>> 0;
    if (a.low !== b.low) return a.low >>> 0 < b.low >>> 0;
    const { keys } = this.order;
    if (keys.length === 1 && keys[0].tieAt(a.high, a.low) === "next key") return false;
    return this.order.compare(a.bytes, a.start, b.bytes, b.start) < 0;
  }
}
