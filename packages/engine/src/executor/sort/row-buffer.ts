import { sum } from "../../core/common/units.js";
import { type Batch, ColumnStore } from "../../core/data/batch.js";
import { RowPicker } from "../../core/data/picking.js";
import { fixedRowBytes } from "../../core/data/rows.js";
import type { DataType } from "../../core/data/types.js";
import { rowBufferShape } from "../../memory/budgets/shapes.js";
import type { Owner } from "../../memory/budgets/task.js";
import { ROW_OBJECT_BYTES } from "../../memory/jvm-sizes.js";
import type { HeapUse, HoldHeap } from "../../memory/untracked.js";
import type { TaskContext } from "../task/task-context.js";
import { ExternalSorter } from "./external-sorter.js";
import { FieldOrder } from "./row-order.js";

export interface BufferLimits {
  /** Rows that stay on the heap, untracked. One more moves them all into tracked pages. */
  readonly onHeap: number;
  readonly forceSpill: number;
}

const LISTED_ROWS: HeapUse = {
  name: "the buffered rows of one key",
  advice: [
    "Put the side with the hot key first in the join, where it is streamed, or salt the key.",
    "Lower spark.sql.sortMergeJoinExec.buffer.in.memory.threshold (to 4096, say), so that the buffer can spill.",
  ],
};

/** What these rows would take as a list on a JVM's heap. */
export function listedBytes({ count, vectors }: ColumnStore): number {
  return count * (ROW_OBJECT_BYTES + fixedRowBytes(vectors.length)) + sum(vectors.map((vector) => vector.ownBytes));
}

/**
 * Rows that are read more than once: a window's partition, a join's matches, one side of a cartesian product. Spark's
 * ExternalAppendOnlyUnsafeRowArray.
 */
export class RowBuffer {
  count = 0;
  private readonly list: ColumnStore;
  private readonly picker = new RowPicker();
  private sorter: ExternalSorter | undefined;
  private readonly onHeap: number;
  private readonly newSorter: () => ExternalSorter;
  private readonly holdHeap: HoldHeap;

  constructor(task: TaskContext, owner: Owner, types: readonly DataType[], limits: BufferLimits) {
    const shape = rowBufferShape(task.settings, limits.forceSpill);
    this.list = new ColumnStore(types);
    this.onHeap = limits.onHeap;
    this.holdHeap = task.heap.open(LISTED_ROWS);
    this.newSorter = () => new ExternalSorter(task, owner, types, new FieldOrder([], types.length), shape);
  }

  /** `describe` says whose rows these are, should they exhaust the heap. */
  append(batch: Batch, from: number, to: number, describe?: () => string): void {
    this.count += to - from;
    if (this.count <= this.onHeap) {
      this.list.append(batch, from, to);
      this.holdHeap(listedBytes(this.list), describe);
      return;
    }
    if (!this.sorter) {
      this.sorter = this.newSorter();
      this.sorter.insert(this.list);
      this.clearList();
    }
    this.sorter.insert(this.picker.range(batch, from, to));
  }

  /** The rows from the start. Several readers may be under way at once. */
  *read(): Generator<Batch, void, void> {
    if (this.sorter) yield* this.sorter.replay();
    else if (this.count > 0) yield this.list;
  }

  clear(): void {
    this.sorter?.close();
    this.sorter = undefined;
    this.clearList();
    this.count = 0;
  }

  private clearList(): void {
    this.list.clear();
    this.holdHeap(0);
  }
}
