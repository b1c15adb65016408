import { MiB, sum } from "../../core/common/units.js";
import { BATCH_BYTES, type Batch, type Batches } from "../../core/data/batch.js";
import { findRecords, RowDecoder, RowEncoder, Rows } from "../../core/data/rows.js";
import type { DataType } from "../../core/data/types.js";
import type { SorterShape } from "../../memory/budgets/shapes.js";
import { SorterBudget, type WriteUnread } from "../../memory/budgets/sorter.js";
import type { Owner } from "../../memory/budgets/task.js";
import type { SpillReason } from "../../memory/task-memory.js";
import type { TaskContext } from "../task/task-context.js";
import { admitRows } from "./admit-rows.js";
import type { ComputedKeys } from "./computed-keys.js";
import { type MergeHeap, mergeRows, type RowCursor } from "./merge.js";
import { PagesCursor } from "./pages-cursor.js";
import { RecordPages } from "./record-pages.js";
import { RowCollector } from "./row-collector.js";
import type { RowOrder } from "./row-order.js";
import type { RunFormat } from "./runs.js";
import { SpilledRuns } from "./spilled-runs.js";

const MOST_FREE_KEY_BYTES = 48 * MiB;

/**
 * The one spillable sorter, behind sorts, joins, windows and aggregates. It is the half of Spark's UnsafeExternalSorter
 * that handles rows; its budget is the half that handles memory.
 *
 * Rows gather in memory. When the ledger refuses more, they are sorted and written as a run, and all memory is given
 * back. At the end the runs are merged with the rows that are still in memory.
 */
export class ExternalSorter {
  /** Frees the memory and deletes the runs. */
  readonly close: () => void;
  private readonly format: RunFormat;
  private readonly budget: SorterBudget;
  private readonly pages: RecordPages;
  private readonly runs: SpilledRuns;
  private readonly encoder: RowEncoder;
  private total = 0;
  /** After the unread rows went to disk: whether the merge has passed the row that their reader was on. */
  private hasLeftLastPage: (() => boolean) | undefined;
  /** The bytes of computed keys in the pages, and of the runs that were written to be rid of them. */
  private keyBytes = 0;
  private unseenBytes = 0;

  constructor(
    private readonly task: TaskContext,
    owner: Owner,
    private readonly types: readonly DataType[],
    order: RowOrder,
    shape: SorterShape,
    computed?: ComputedKeys,
  ) {
    this.format = { order, computed };
    this.pages = new RecordPages(order, task.buffers);
    this.runs = new SpilledRuns(task);
    this.encoder = new RowEncoder(types.length);
    this.budget = new SorterBudget(task, owner, shape, (reason) => this.writeRun(reason));
    this.close = task.untilEnd(() => {
      this.pages.free();
      this.runs.delete();
      this.budget.close();
    });
  }

  get peak(): number {
    return this.budget.peak;
  }

  insert(batch: Batch): void {
    for (const rows of this.encoder.encode(batch)) {
      if (this.pages.isFull) this.budget.spill({ cause: "threshold" });
      const lengths = this.format.computed?.lengthsWithout(rows) ?? rows.lengths;
      for (let from = 0; from < rows.count; ) {
        const to = admitRows(this.budget, lengths, from, rows.count);
        this.pages.append(rows, from, to);
        from = to;
      }
      if (this.format.computed)
        this.boundKeys(sum(rows.lengths.subarray(0, rows.count)) - sum(lengths.subarray(0, rows.count)));
    }
    this.total += batch.count;
  }

  /** For a sorter whose rows are read only after other work. */
  endInput(): void {
    this.budget.endInput();
  }

  /** All rows in order, once. */
  *sorted(): Batches {
    const buffer = this.task.buffers.take(BATCH_BYTES);
    try {
      if (this.total === 0) return;
      const inMemory = new PagesCursor(this.pages);
      const heap = mergeRows([...this.runs.openAll(this.format), inMemory], this.format.order);
      const collector = new RowCollector(this.types, buffer);
      this.budget.beginReading(() => this.writeUnread(heap, inMemory));
      for (let left = this.total - 1; left > 0; ) {
        const batch = collector.take(heap, left);
        left -= batch.count;
        if (this.hasLeftLastPage?.()) this.budget.readerMoved();
        yield batch;
      }
      // Spark holds every page until it hands over the last row, so that row travels alone.
      const last = collector.take(heap, 1);
      this.close();
      yield last;
    } finally {
      this.task.buffers.give(buffer);
      this.close();
    }
  }

  /** All rows in the order of their arrival, as often as wanted. Only for a sorter without keys. */
  *replay(): Batches {
    const collector = new RowCollector(this.types);
    for (let run = 0; run < this.runs.count; run++)
      yield* collector.merge([this.runs.open(this.format, run)], this.format.order);
    // Nothing takes pages from a sorter that is being replayed, so its rows are read where they lie.
    const decoder = new RowDecoder(this.types);
    const rows = new Rows();
    for (const records of this.pages.inArrivalOrder())
      yield decoder.decode(findRecords(records, this.types.length, rows));
  }

  /**
   * The ledger is not charged for computed keys, since Spark keeps none. When they grow long the rows go to a run, which
   * has no keys either. To the budget they are still in memory, so this is no spill.
   */
  private boundKeys(added: number): void {
    this.keyBytes += added;
    if (this.keyBytes <= Math.max(MOST_FREE_KEY_BYTES, this.budget.peak)) return;
    this.unseenBytes = this.writeRun({ cause: "threshold" });
    this.runs.unseen++;
  }

  private writeRun({ shortfall }: SpillReason): number {
    const earlier = this.unseenBytes;
    this.keyBytes = this.unseenBytes = 0;
    const diskBytes = earlier + this.runs.write(this.format, (run) => run.addRest(new PagesCursor(this.pages)));
    this.pages.free(shortfall?.cap);
    return diskBytes;
  }

  /** Another operator needs the room. The rows not yet read go to disk, and the merge carries on from there. */
  private writeUnread(heap: MergeHeap<RowCursor>, inMemory: PagesCursor): ReturnType<WriteUnread> {
    const rows = inMemory.remaining;
    const isMerging = heap.holds(inMemory);
    const diskBytes = this.runs.write(this.format, (run) => {
      if (isMerging) run.add(inMemory.bytes, inMemory.start, inMemory.high, inMemory.low);
      run.addRest(inMemory);
    });
    if (isMerging) {
      const onDisk = this.runs.open(this.format, -1);
      onDisk.next();
      heap.replace(inMemory, onDisk);
      const { bytes, start } = onDisk;
      this.hasLeftLastPage = () => onDisk.bytes !== bytes || onDisk.start !== start;
    }
    this.pages.free();
    return { rows, diskBytes };
  }
}
