import { type Batch, ColumnStore, RowPicker } from "../data/batch.js";
import type { DataType } from "../data/types.js";
import { sorterShape } from "../memory/sorter-budget.js";
import type { Owner, TaskContext } from "../task/task-context.js";
import { ExternalSorter } from "./external-sorter.js";
import { FieldOrder } from "./row-order.js";

export interface BufferLimits {
  /** Rows that stay on the heap, untracked. One more moves them all into tracked pages. */
  readonly onHeap: number;
  readonly forceSpill: number;
}

const INITIAL_ENTRIES = 1024;

/** Rows that are read more than once: a window's partition, a join's matches, one side of a cartesian product. */
export class RowBuffer {
  count = 0;
  private readonly list: ColumnStore;
  private readonly picker = new RowPicker();
  private sorter: ExternalSorter | undefined;
  private readonly onHeap: number;
  private readonly newSorter: () => ExternalSorter;

  constructor(task: TaskContext, owner: Owner, types: readonly DataType[], limits: BufferLimits) {
    const shape = sorterShape(task.settings, { initialEntries: INITIAL_ENTRIES, maxRecords: limits.forceSpill });
    this.list = new ColumnStore(types);
    this.onHeap = limits.onHeap;
    this.newSorter = () => new ExternalSorter(task, owner, types, new FieldOrder([], types.length), shape);
  }

  append(batch: Batch, from = 0, to = batch.count): void {
    this.count += to - from;
    if (this.count <= this.onHeap) {
      this.list.append(batch, from, to);
      return;
    }
    if (!this.sorter) {
      this.sorter = this.newSorter();
      this.sorter.insert(this.list);
      this.list.clear();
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
    this.list.clear();
    this.count = 0;
  }
}
