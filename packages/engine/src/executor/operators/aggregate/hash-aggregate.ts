import { type Batch, type Batches, columnsOf } from "../../../core/data/batch.js";
import { MAX_BYTES } from "../../../core/data/bytes.js";
import { type Admit, KeyTable } from "../../../core/data/key-table.js";
import { RowPicker } from "../../../core/data/picking.js";
import { fixedRowBytes, RowEncoder, rowBytes } from "../../../core/data/rows.js";
import { type DataType, layoutOf } from "../../../core/data/types.js";
import { NO_INDEXES, rowNumbers, type Vector, withRoom } from "../../../core/data/vector.js";
import { WIDE_DECIMAL_BYTES } from "../../../core/data/whole.js";
import { typesOf } from "../../../core/plan/expressions.js";
import type { Accumulator } from "../../../expressions/codegen/index.js";
import { AggregateBudget } from "../../../memory/budgets/aggregate.js";
import type { Headroom } from "../../../memory/real/headroom.js";
import { RowCollector } from "../../sort/row-collector.js";
import { FieldOrder } from "../../sort/row-order.js";
import { SpilledRuns } from "../../sort/spilled-runs.js";
import { FastMap } from "./fast-map.js";
import type { Grouping } from "./grouping.js";
import { SortedGroups } from "./sorted-groups.js";

/**
 * Spark's HashAggregateExec. It keeps a buffer for each group, so memory follows the groups and not the rows. When the
 * budget has no room for a new group, the groups are sorted and written as a run. At the end the runs are merged.
 */
export function* hashAggregate(grouping: Grouping, input: Batches): Batches {
  const map = new AggregateMap(grouping);
  try {
    for (const batch of input) map.insert(batch);
    yield* map.results();
  } finally {
    map.close();
  }
}

class AggregateMap {
  readonly close: () => void;
  private readonly fast: FastMap;
  private readonly runs: SpilledRuns;
  private readonly bufferBytes: number;
  private readonly budget: AggregateBudget;
  private readonly headroom: Headroom;
  private table: KeyTable;
  private accumulator: Accumulator;
  private groupOf = NO_INDEXES;

  constructor(private readonly grouping: Grouping) {
    const { task, shape, owner } = grouping;
    const wideDecimals = shape.bufferTypes.filter((type) => layoutOf(type) === "slice").length;
    this.bufferBytes = fixedRowBytes(shape.bufferTypes.length) + WIDE_DECIMAL_BYTES * wideDecimals;
    this.table = new KeyTable(shape.keyTypes);
    this.headroom = task.newHeadroom([...shape.keyTypes, ...shape.bufferTypes]);
    this.accumulator = grouping.newAccumulator();
    this.runs = new SpilledRuns(task);
    this.fast = new FastMap(grouping);
    this.budget = new AggregateBudget(task, owner, () => this.spill());
    this.close = task.untilEnd(() => {
      this.headroom.vacate();
      this.runs.delete();
      task.memory.close(this.fast.budget.reservation);
      this.budget.close();
    });
  }

  insert(batch: Batch): void {
    const keys = this.grouping.keysOf(batch);
    const admit: Admit = (rows, count) => this.admit(keys, rows, count);
    // One column's strings must stay within one buffer, however much memory the task may have.
    if (this.table.keys.some((key) => key.ownBytes > MAX_BYTES / 2)) this.budget.restart({ cause: "threshold" });
    this.groupOf = withRoom(this.groupOf, batch.count);
    for (let from = 0; from < batch.count; ) {
      const to = this.table.assign(keys, from, batch.count, this.groupOf, admit);
      this.accumulator.open(this.table.size);
      this.accumulator.update(batch, this.groupOf, from, to);
      if (to === batch.count) break;
      this.budget.overflow();
      from = to;
    }
    const { table, accumulator } = this;
    this.headroom.follow(table.bytes + accumulator.table.bytes, (times, allocate) => {
      table.enlarge(times, allocate);
      accumulator.table.enlarge(times, allocate);
    });
  }

  *results(): Batches {
    const { grouping, budget } = this;
    budget.endInput();
    yield* grouping.rowsOf(this.table.store, this.accumulator, Int32Array.from(this.fast.groups), "output");
    this.fast.budget.reservation.release();
    yield* budget.hasSpilled ? this.mergeRuns() : this.readMainMap();
  }

  /** Asks for room for each new group in turn, and returns how many got it. */
  private admit(keys: readonly Vector[], rows: Int32Array, count: number): number {
    const { fast, budget, bufferBytes } = this;
    const { size } = this.table;
    const hasSlices = keys.some((key) => key.holdsSlices);
    const fixedBytes = fixedRowBytes(keys.length);
    if (!hasSlices && fast.budget.isFull) return budget.admitAlike(count, fixedBytes + bufferBytes);
    for (let index = 0; index < count; index++) {
      const bytes = (hasSlices ? rowBytes(keys, rows[index]) : fixedBytes) + bufferBytes;
      if (!fast.admit(keys, rows[index], size + index, bytes) && !budget.admit(bytes)) return index;
    }
    return count;
  }

  /** The groups that are not in the fast map. */
  private mainGroups(): Int32Array {
    const { groups: fast } = this.fast;
    const groups = new Int32Array(this.table.size - fast.length);
    for (let group = 0, skipped = 0; group < this.table.size; group++) {
      if (skipped < fast.length && fast[skipped] === group) skipped++;
      else groups[group - skipped] = group;
    }
    return groups;
  }

  private spill(): number {
    const { grouping, table, accumulator } = this;
    const { shape } = grouping;
    const groups = shape.keyOrder.sort(table.keys, this.mainGroups(), table.release());
    const width = shape.keyTypes.length + shape.bufferTypes.length;
    const rows = grouping.rowsOf(table.store, accumulator, groups, "buffers");
    const diskBytes = this.writeRun(rows, width, new FieldOrder(shape.keyFields, width));

    const kept = Int32Array.from(this.fast.groups);
    const keptKeys = columnsOf(new RowPicker().pick(table.store, kept, kept.length), table.keys.length);
    this.table = new KeyTable(shape.keyTypes, kept.length);
    this.headroom.vacate();
    this.table.assign(keptKeys, 0, kept.length, new Int32Array(kept.length));
    accumulator.keep(kept, kept.length);
    this.fast.groups = [...rowNumbers(0, kept.length)];
    return diskBytes;
  }

  private writeRun(batches: Batches, width: number, order: FieldOrder): number {
    const encoder = new RowEncoder(width);
    const prefix = new Int32Array(2);
    return this.runs.write({ order }, (run) => {
      for (const batch of batches) {
        for (const { bytes, starts, count } of encoder.encode(batch)) {
          for (let row = 0; row < count; row++) {
            if (order.keys.length > 0) order.writePrefix(order.keys[0], bytes, starts[row], 0, prefix, 0);
            run.add(bytes, starts[row], prefix[0], prefix[1]);
          }
        }
      }
    });
  }

  private *mergeRuns(): Batches {
    const { keyTypes, bufferTypes, keyFields } = this.grouping.shape;
    const types: DataType[] = [...keyTypes, ...bufferTypes];
    const groups = new SortedGroups(this.grouping);
    const order = new FieldOrder(keyFields, types.length);
    for (const rows of new RowCollector(types).merge(this.runs.openAll({ order }), order)) {
      groups.addKeyed(rows, "merge");
      yield* groups.finished();
    }
    yield* groups.all();
  }

  /**
   * Gives the groups in order of arrival. When another operator takes the map's pages, the batch in its hands may still
   * point into the map, so the unread groups move to disk only when it asks for the next.
   */
  private *readMainMap(): Batches {
    const { grouping, budget } = this;
    const groups = this.mainGroups();
    let read = 0;
    for (const rows of grouping.rowsOf(this.table.store, this.accumulator, groups, "output")) {
      if (budget.hasLostPages) break;
      yield rows;
      read += rows.count;
      budget.passed(rows.count);
    }
    if (read === groups.length) return;

    const types = typesOf(grouping.shape.grouped);
    const asWritten = new FieldOrder([], types.length);
    this.writeRun(
      grouping.rowsOf(this.table.store, this.accumulator, groups.subarray(read), "output"),
      types.length,
      asWritten,
    );
    this.table = new KeyTable([]);
    this.headroom.vacate();
    this.accumulator = grouping.newAccumulator();
    for (const rows of new RowCollector(types).merge([this.runs.open({ order: asWritten }, -1)], asWritten)) {
      yield rows;
      budget.passed(rows.count);
    }
  }
}
