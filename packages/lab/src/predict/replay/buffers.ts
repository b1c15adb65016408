/** The engine's sorter and row buffer, with counts in place of rows. */
import { GiB } from "../../../../engine/src/core/common/units.js";
import type { Settings } from "../../../../engine/src/core/config/settings.js";
import { rowBufferShape, type SorterShape } from "../../../../engine/src/memory/budgets/shapes.js";
import { SorterBudget } from "../../../../engine/src/memory/budgets/sorter.js";
import { HEAP_PER_OPEN_RUN, ROW_OBJECT_BYTES } from "../../../../engine/src/memory/jvm-sizes.js";
import { memoryLayout } from "../../../../engine/src/memory/layout.js";
import { ReplayExecutor, type ReplayTask, type Rows } from "./executor.js";

/** Rows pass from one operator to the next in this many helpings, which is how finely their requests interleave. */
const HELPINGS = 16;

export function* helpings(rows: number): Rows {
  const helping = Math.max(4096, Math.ceil(rows / HELPINGS));
  for (let left = rows; left > 0; left -= helping) yield Math.min(left, helping);
}

/** Charges the heap for merging that many runs at once. */
export function openRuns(task: ReplayTask, runs: number): () => void {
  const hold = task.heap.open({ name: "the read buffers of spilled runs", advice: [] });
  hold(runs * HEAP_PER_OPEN_RUN);
  return () => hold(0);
}

/** An operator that keeps spilling repeats itself, so after a few rounds the rest are counted and not replayed. */
export class SpillCycle {
  private static readonly ROUNDS = 3;
  private rounds = 0;
  private first = { left: 0, memory: 0, disk: 0 };

  constructor(private readonly task: ReplayTask) {}

  /** Call it after each spill, with the rows still to come. It adds the spills that it skips to the task's. */
  spilled(left: number): { runs: number; rows: number } {
    const { task, first } = this;
    if (this.rounds === 0) this.first = { left, memory: task.spilledMemoryBytes, disk: task.spilledDiskBytes };
    if (this.rounds++ !== SpillCycle.ROUNDS || first.left <= left) return { runs: 0, rows: 0 };
    const repeats = Math.max(0, Math.floor((left - 1) / (first.left - left)));
    task.spilledMemoryBytes += repeats * (task.spilledMemoryBytes - first.memory);
    task.spilledDiskBytes += repeats * (task.spilledDiskBytes - first.disk);
    return { runs: repeats * SpillCycle.ROUNDS, rows: repeats * (first.left - left) };
  }
}

export type OnDisk = (rowsInRun: number) => number;

export class CountingSorter {
  readonly budget: SorterBudget;
  runs = 0;
  /** The rows that are in memory. */
  held = 0;
  private total = 0;

  /** `diskBytes` gives what one row takes in a run of so many. */
  constructor(
    private readonly task: ReplayTask,
    name: string,
    shape: SorterShape,
    private readonly rowBytes: number,
    private readonly diskBytes: OnDisk,
  ) {
    this.budget = new SorterBudget(task, { name }, shape, () => this.writeRun(this.held));
  }

  /** Pauses after each request. */
  *insert(rows: number): Rows {
    const { budget } = this;
    const width = Math.ceil(this.rowBytes);
    const record = this.rowBytes + budget.shape.recordOverhead;
    this.total += rows;
    const cycle = new SpillCycle(this.task);
    for (let left = rows; left > 0; ) {
      const { runs } = this;
      const allowed = budget.makeRoom(width);
      if (this.runs > runs) {
        const skipped = cycle.spilled(left);
        this.runs += skipped.runs;
        left -= skipped.rows;
      }
      const taken = Math.min(left, allowed, Math.max(1, Math.floor(budget.pageRoom / record)));
      budget.add(taken, taken * record);
      this.held += taken;
      left -= taken;
      yield 0;
    }
  }

  /** One row that is far wider than the rest. */
  insertWide(bytes: number): void {
    this.budget.makeRoom(Math.ceil(bytes));
    this.budget.add(1, bytes);
  }

  *fill(input: Rows): Rows {
    for (const rows of input) {
      if (rows > 0) yield* this.insert(rows);
      else yield 0;
    }
  }

  /** `inOrder` is the share of the rows that come first, and run by run. Those in memory are the last of them. */
  *sorted(inOrder = 0): Rows {
    const fromDiskFirst = inOrder * (this.total - this.held);
    const closeRuns = openRuns(this.task, this.runs);
    let unread = this.total;
    this.budget.beginReading(() => {
      const rows = Math.round(this.held * Math.min(1, unread / (this.total - fromDiskFirst)));
      return { rows, diskBytes: this.writeRun(rows) };
    });
    // Spark holds every page until it hands over the last row.
    for (const rows of helpings(this.total - 1)) {
      if (this.total - unread >= fromDiskFirst) this.budget.readerMoved();
      yield rows;
      unread -= rows;
    }
    closeRuns();
    this.budget.close();
    if (this.total > 0) yield 1;
  }

  private writeRun(rows: number): number {
    this.runs++;
    this.held = 0;
    return rows * this.diskBytes(rows);
  }
}

/** The rows of one key: a list on the heap up to a limit, and then a sorter. */
export class CountingBuffer {
  private count = 0;
  private sorter: CountingSorter | undefined;
  private readonly hold: (bytes: number) => void;

  constructor(
    private readonly task: ReplayTask,
    private readonly name: string,
    private readonly limits: { readonly onHeap: number; readonly forceSpill: number },
    private readonly rowBytes: number,
    private readonly diskBytes: OnDisk,
  ) {
    this.hold = task.heap.open({ name: "the buffered rows of one key", advice: [] });
  }

  *append(rows: number): Rows {
    this.count += rows;
    if (this.count <= this.limits.onHeap) return this.hold(this.count * (this.rowBytes + ROW_OBJECT_BYTES));
    const moving = this.sorter ? rows : this.count;
    const shape = rowBufferShape(this.task.settings, this.limits.forceSpill);
    this.sorter ??= new CountingSorter(this.task, this.name, shape, this.rowBytes, this.diskBytes);
    this.hold(0);
    yield* this.sorter.insert(moving);
  }

  clear(): void {
    this.sorter?.budget.close();
    this.sorter = undefined;
    this.count = 0;
    this.hold(0);
  }
}

/** The pointer array of a sorter that was never refused. */
export function sorterArrayBytes(rows: number, shape: SorterShape, settings: Settings): number {
  const roomy = { ...settings, "spark.testing.memory": undefined, "spark.memory.offHeap.enabled": false };
  const layout = { ...memoryLayout(roomy, 2 ** 20 * GiB, 1), pageSize: 2 ** 10 * GiB };
  const unforced = { ...shape, maxRecords: Number.POSITIVE_INFINITY, maxBytes: Number.POSITIVE_INFINITY };
  let peak = 0;
  new ReplayExecutor(layout).run(1, 0, settings, function* (task) {
    const sorter = new CountingSorter(task, "Sort", unforced, 0, () => 0);
    yield* sorter.insert(rows);
    peak = sorter.budget.peak;
  });
  return peak - layout.pageSize;
}
