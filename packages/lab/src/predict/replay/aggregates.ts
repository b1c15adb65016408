/** The requests of the two aggregates that keep groups in memory. */
import { AggregateBudget, FastMapBudget } from "../../../../engine/src/memory/budgets/aggregate.js";
import { keyValueShape } from "../../../../engine/src/memory/budgets/shapes.js";
import { collectedValueOverhead, listRowBytes } from "../../../../engine/src/memory/jvm-sizes.js";
import { keysMet, possibleKeys } from "../keys.js";
import type { Operator, Outlook, RowSize, RunShape } from "../workload.js";
import { CountingSorter, helpings, type OnDisk, openRuns, SpillCycle } from "./buffers.js";
import type { ReplayTask, Rows } from "./executor.js";

/** One operator in one task. */
export interface Doing<Kind> {
  readonly task: ReplayTask;
  readonly operator: Operator & { readonly kind: Kind };
  readonly outlook: Outlook;
  readonly rowsIn: number;
  readonly rowsOut: number;
  readonly input: RowSize;
  /** What a row of that size takes in a spill file. */
  onDisk(row: RowSize, run?: RunShape): OnDisk;
}

/** In a map, key and value are two rows, each with its word of null bits. */
const SECOND_ROW = 8;
/** A table of counts has a boxed value, a count and free slots for each entry, and doubles. */
const HEAP_PER_COUNTED_BYTE = 2.5;

/**
 * After a spill the map is empty, and keys that it had come up as new. How soon depends on their order, of which a log
 * says little: at best all rows of a key are together, and at worst they are as far apart as can be.
 */
function newGroups(outlook: Outlook, rowsIn: number, groups: number): Arrivals {
  const possible = possibleKeys(rowsIn, groups);
  const perGroup = outlook === "low" ? rowsIn / groups || 1 : 1;
  if (outlook !== "likely" || !Number.isFinite(possible))
    return { after: (rows) => Math.min(groups, rows / perGroup), rowsFor: (keys) => keys * perGroup };
  return {
    after: (rows) => keysMet(rows, possible),
    rowsFor: (keys) => -possible * Math.log1p(-Math.min(1, keys / possible)),
  };
}

/** How many groups an empty map has after some rows, and the reverse. */
interface Arrivals {
  after(rows: number): number;
  rowsFor(groups: number): number;
}

export function* hashAggregate(doing: Doing<"hashAggregate">, input: Rows): Rows {
  const { task, operator, outlook, rowsIn, rowsOut } = doing;
  const bytes = Math.round(operator.entry.bytes[outlook]) + SECOND_ROW;
  const usesFastMap = !!operator.fastMap && task.settings["spark.sql.codegen.aggregate.map.twolevel.enabled"];
  const fast = new FastMapBudget(task, operator, usesFastMap, operator.fastMap === "fixed");
  let [held, runs, seen] = [0, 0, 0];
  const budget = new AggregateBudget(task, operator, () => {
    runs++;
    return held * doing.onDisk(operator.entry, operator.run)(held);
  });
  const inFastMap = Math.min(rowsOut, Math.max(0, fast.roomFor(bytes)));
  const share = 1 - inFastMap / rowsOut || 0;
  const groups = newGroups(
    outlook === "likely" && operator.isClustered ? "low" : outlook,
    rowsIn * share,
    rowsOut - inFastMap,
  );
  const step = Math.max(1, Math.floor(task.memory.pageSize / bytes / 2));
  for (const rows of input) {
    const cycle = new SpillCycle(task);
    for (let left = rows * share; left > 0; ) {
      const wanted = Math.round(groups.after(seen + left)) - held;
      const asked = Math.min(wanted, step);
      const admitted = asked > 0 ? budget.admitAlike(asked, bytes) : 0;
      const used = admitted >= wanted ? left : Math.min(left, groups.rowsFor(held + admitted) - seen);
      [held, seen, left] = [held + admitted, seen + used, left - used];
      if (admitted < asked) {
        budget.overflow();
        const skipped = cycle.spilled(left);
        [held, seen, runs, left] = [0, 0, runs + skipped.runs, left - skipped.rows];
      }
      yield 0;
    }
    yield 0;
  }
  budget.endInput();
  yield* helpings(inFastMap);
  task.memory.close(fast.reservation);
  const closeRuns = openRuns(task, runs);
  for (const rows of helpings(rowsOut - inFastMap)) {
    yield rows;
    if (!budget.hasSpilled) budget.passed(rows);
  }
  closeRuns();
  budget.close();
}

/** Below a count of groups it keeps objects on the heap. From there on it sorts, and holds one group at a time. */
export function* objectAggregate(doing: Doing<"objectAggregate">, input: Rows): Rows {
  const { task, operator, outlook, rowsIn, rowsOut } = doing;
  const { keeps, valuesPerRow, bytesPerRow } = operator.buffer;
  const bytes = rowsIn * bytesPerRow[outlook];
  const values = rowsIn * valuesPerRow;
  const overhead = values * collectedValueOverhead(bytes <= 8.5 * values);
  const onHeap =
    keeps === "values" ? bytes + Math.min(overhead, 3 * bytes) : keeps === "counts" ? bytes * HEAP_PER_COUNTED_BYTE : 0;
  const hold = task.heap.open({ name: `the buffers of ${operator.name}`, advice: [] });
  const groups = Math.max(1, rowsOut);
  const asRow = keeps === "sketch" ? 0 : listRowBytes(bytes / groups, Math.min(values, bytes / 8) / groups);
  if (rowsOut < task.settings["spark.sql.objectHashAggregate.sortBased.fallbackThreshold"]) {
    for (const _ of input) yield 0;
    hold(onHeap + asRow);
    yield* helpings(rowsOut);
    return hold(0);
  }
  const width = operator.keyBytes + doing.input.bytes[outlook] - SECOND_ROW;
  const shape = keyValueShape(task.settings, operator.radix);
  const early = new CountingSorter(task, operator.name, shape, width, () => 0);
  yield* early.insert(1);
  early.budget.endInput();
  const sorter = new CountingSorter(task, operator.name, shape, width, doing.onDisk(doing.input));
  yield* sorter.fill(input);
  hold(onHeap / rowsOut + asRow);
  yield* proportional(sorter.sorted(), rowsIn, rowsOut);
  early.budget.close();
  hold(0);
}

/** An operator that streams: it gives `rowsOut` in all, as its `rowsIn` come. */
export function* proportional(input: Rows, rowsIn: number, rowsOut: number): Rows {
  let [seen, given] = [0, 0];
  for (const rows of input) {
    seen += rows;
    const due = Math.min(rowsOut, Math.floor((seen * rowsOut) / rowsIn) || 0) - given;
    given += due;
    yield due;
  }
  if (given < rowsOut) yield rowsOut - given;
}
