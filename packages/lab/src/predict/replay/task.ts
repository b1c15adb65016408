/** One task as a pipeline of counts. Each operator asks for memory when the engine's own would. */
import { RelationBudget } from "../../../../engine/src/memory/budgets/hash-join.js";
import { bypassesSorter, shuffleShape, sortShape } from "../../../../engine/src/memory/budgets/shapes.js";
import { ROW_OBJECT_BYTES } from "../../../../engine/src/memory/jvm-sizes.js";
import { OPEN_FILES, openFileBytes } from "../../../../engine/src/memory/working-buffers.js";
import { partitionsOf } from "../flow.js";
import { packedInRun, RUN_RECORD_BYTES } from "../runs.js";
import type { CachedData, Operator, Outlook, RowSize, RunShape, StageLoad, TaskGroup } from "../workload.js";
import { type Doing, hashAggregate, objectAggregate, proportional } from "./aggregates.js";
import { CountingBuffer, CountingSorter, helpings, type OnDisk } from "./buffers.js";
import type { HeldBlock, ReplayTask, Rows } from "./executor.js";

/** What all tasks of a stage have in common. */
export interface StageFacts {
  readonly stage: StageLoad;
  readonly outlook: Outlook;
  readonly datasets: readonly CachedData[];
  /** The size of each broadcast table, by its id. */
  readonly broadcasts: ReadonlyMap<number, number>;
}

/** After so many keys, those that follow meet the same memory. */
const KEYS_REPLAYED = 8;

export function blockOf({ id, level, bytesPerRow }: CachedData, rows: number, outlook: Outlook): HeldBlock {
  return { dataset: id, partition: 0, level, size: Math.ceil(rows * bytesPerRow[outlook]), pins: 0, standsFor: 1 };
}

export class Pipeline {
  private readonly rows: readonly number[];
  private readonly operators: readonly Operator[];
  private readonly outlook: Outlook;

  constructor(
    private readonly task: ReplayTask,
    private readonly facts: StageFacts,
    private readonly group: TaskGroup,
  ) {
    this.rows = group.rows.map(Math.round);
    this.operators = facts.stage.operators;
    this.outlook = facts.outlook;
  }

  *run(): Rows {
    const { task, operators, outlook } = this;
    const { settings } = task;
    const { sink } = this.facts.stage;
    let output = this.open(operators.length - 1);
    if (sink.kind !== "shuffle") return yield* output;
    const { row } = operators[operators.length - 1];
    const partitions = partitionsOf(sink.shuffle, settings);
    const packed = (settings["spark.shuffle.compress"] ? row.packed : row.bytes)[outlook];
    const writer = bypassesSorter(settings, partitions)
      ? undefined
      : new CountingSorter(task, "shuffle writer", shuffleShape(settings), row.bytes[outlook], () => packed);
    if (
      sink.shuffle.partitioning === "roundRobin" &&
      partitions > 1 &&
      settings["spark.sql.execution.sortBeforeRepartition"]
    ) {
      const name = "the sort before round robin";
      const sorter = new CountingSorter(task, name, sortShape(settings), row.bytes[outlook], this.onDisk(row));
      output = this.sort(sorter, output, false);
    }
    if (!writer) {
      const files = Math.min(partitions, this.rows[operators.length - 1]);
      const hold = task.heap.open(OPEN_FILES);
      // The first row opens the first file, and by then the operators below have taken their memory.
      for (const rows of output) {
        if (rows > 0) hold(files * openFileBytes(settings, task.heap.size));
        yield rows;
      }
      return;
    }
    yield* writer.fill(output);
    // Once a writer has spilled, Spark counts its last run as a spill on disk too.
    if (writer.runs > 0) task.spilledDiskBytes += writer.held * packed;
    task.addPeak(undefined, writer.budget.peak);
  }

  /** Rows that are in no known `run` are taken to compress a little better than in a shuffle. */
  private onDisk(row: RowSize, run?: RunShape): OnDisk {
    const { outlook } = this;
    return this.ifCompressed(row, (rows) =>
      run ? packedInRun(run, row, rows, outlook) : row.packed[outlook] * { low: 0.3, likely: 0.85, high: 1.6 }[outlook],
    );
  }

  private ifCompressed(row: RowSize, packed: OnDisk): OnDisk {
    return this.task.settings["spark.shuffle.spill.compress"]
      ? packed
      : () => row.bytes[this.outlook] + RUN_RECORD_BYTES;
  }

  private open(at: number): Rows {
    const { task, outlook, rows } = this;
    const operator = this.operators[at];
    const [first] = operator.inputs;
    if (first === undefined) return helpings(rows[at]);
    const doing = <Kind>(of: Doing<Kind>["operator"]): Doing<Kind> => {
      const counts = { rowsIn: rows[first], rowsOut: rows[at], input: this.operators[first].row };
      return { task, operator: of, outlook, ...counts, onDisk: (row, run) => this.onDisk(row, run) };
    };
    switch (operator.kind) {
      case "sort":
        return this.sortOperator(operator, this.open(first));
      case "hashAggregate":
        return hashAggregate(doing<"hashAggregate">(operator), this.open(first));
      case "objectAggregate":
        return objectAggregate(doing<"objectAggregate">(operator), this.open(first));
      case "union":
        return this.union(operator);
      case "caching":
        return this.cache(operator.dataset, this.open(first), rows[at]);
      case "mergeJoin":
      case "hashJoin":
      case "cartesian": {
        const build = "build" in operator ? operator.build : 1;
        const [streamed, built] = [operator.inputs[1 - build], operator.inputs[build]];
        const joined =
          operator.kind === "hashJoin"
            ? this.hashJoin(operator.name, operator.keyBytes, this.open(streamed), this.open(built), built)
            : this.bufferingJoin(operator, this.open(streamed), this.open(built), streamed, built);
        return proportional(joined, rows[streamed], rows[at]);
      }
      default:
        return proportional(this.streaming(operator, this.open(first)), rows[first], rows[at]);
    }
  }

  private streaming(operator: Operator, input: Rows): Rows {
    const { task, rows, outlook } = this;
    const [first] = operator.inputs;
    if (operator.kind === "window") return this.window(operator, input);
    if (operator.kind === "broadcastJoin" && operator.hashed)
      task.addPeak(undefined, this.facts.broadcasts.get(operator.broadcast) ?? 0);
    if (operator.kind === "limit" && operator.keepsBest) {
      const rowBytes = this.operators[first].row.bytes[outlook] + ROW_OBJECT_BYTES;
      task.heap.open({ name: "the best rows so far", advice: [] })(Math.min(operator.limit, rows[first]) * rowBytes);
    }
    return input;
  }

  private sortOperator(operator: Operator & { kind: "sort" }, input: Rows): Rows {
    const { task, outlook } = this;
    const { row, radix, run, hotRun, spilledRow } = operator;
    const { hot } = this.keysOf(operator.inputs[0]);
    const part = (shape: RunShape, share: number, rows: number): number =>
      share * packedInRun(shape, row, share * rows, outlook);
    const disk = this.ifCompressed(
      row,
      (rows) => spilledRow?.[outlook] ?? part(hotRun, hot, rows) + part(run, 1 - hot, rows),
    );
    const sorter = new CountingSorter(task, "Sort", sortShape(task.settings, radix), row.bytes[outlook], disk);
    if (row.widest && outlook === "high") sorter.insertWide(row.widest);
    return this.sort(sorter, input, true, hotRun.keepsOrder ? hot : 0);
  }

  private *sort(sorter: CountingSorter, input: Rows, reportsPeak: boolean, inOrder = 0): Rows {
    yield* sorter.fill(input);
    if (reportsPeak) this.task.addPeak(undefined, sorter.budget.peak);
    yield* sorter.sorted(inOrder);
  }

  /** A task of a union runs one of its branches. */
  private *union({ inputs }: Operator): Rows {
    const isBusy = (at: number): boolean => this.rows[at] > 0 || this.operators[at].inputs.some(isBusy);
    for (const input of inputs.filter(isBusy)) yield* this.open(input);
  }

  private *cache(id: number, input: Rows, rows: number): Rows {
    const { executor, settings } = this.task;
    const dataset = this.facts.datasets.find((candidate) => candidate.id === id);
    if (!dataset?.level.useMemory) return yield* input;
    const block = blockOf(dataset, rows, this.outlook);
    const unrolling = executor.unrolling(block, settings);
    const batchRows = settings["spark.sql.inMemoryColumnarStorage.batchSize"];
    let [fits, seen, batches] = [unrolling.begin(), 0, 0];
    for (const more of input) {
      seen += more;
      for (; fits && batches * batchRows < seen; batches++)
        fits = unrolling.grow(() => block.size * Math.min(1, ((batches + 1) * batchRows) / rows));
      yield 0;
    }
    // A block that went to disk is read back for this task, and by then the operators below have let go.
    if (!executor.keep(block, unrolling, fits) && dataset.level.useDisk) executor.put(block, settings);
    block.pins++;
    try {
      yield* helpings(rows);
    } finally {
      block.pins--;
    }
  }

  /** The share of an operator's rows that have the task's hottest key, and how many rows any other key has. */
  private keysOf(at: number): { hot: number; usual: number } {
    const operator = this.operators[at];
    const { spread } = this.facts.stage;
    if ("keyGrowth" in operator || this.rows[at] === 0) return { hot: 0, usual: 1 };
    const [main] = operator.inputs.toSorted((a, b) => this.rows[b] - this.rows[a]);
    if (main !== undefined) return this.keysOf(main);
    const usual = spread?.keys ? (spread.even[at] / spread.keys) * Math.max(1, this.rows[at] / this.loggedMost(at)) : 1;
    return { hot: Math.min(1, this.group.hot[at] / this.rows[at]), usual };
  }

  private loggedMost(at: number): number {
    return Math.max(1, ...this.facts.stage.tasks.map(({ rows }) => rows[at]));
  }

  private buffer(
    operator: Operator,
    of: number,
    exec: "windowExec" | "sortMergeJoinExec" | "cartesianProductExec",
  ): CountingBuffer {
    const { task } = this;
    const input = this.operators[of];
    const onHeap = task.settings[`spark.sql.${exec}.buffer.in.memory.threshold`];
    const limits = { onHeap, forceSpill: task.settings[`spark.sql.${exec}.buffer.spill.threshold`] };
    const { outlook } = this;
    // One key's rows come merged from all the runs of the sort below, and are written with no prefix.
    const ofKey = this.keysOf(of).hot * this.rows[of];
    const disk = this.ifCompressed(input.row, (rows) =>
      input.kind === "sort" && exec !== "cartesianProductExec"
        ? packedInRun({ ...input.hotRun, prefix: undefined }, input.row, Math.max(rows, ofKey), outlook)
        : input.row.packed[outlook] * { low: 0.2, likely: 1, high: 1.3 }[outlook],
    );
    return new CountingBuffer(task, operator.name, limits, input.row.bytes[this.outlook], disk);
  }

  /** A window holds all the rows of one key at a time. */
  private *window(operator: Operator & { kind: "window" }, input: Rows): Rows {
    const [first] = operator.inputs;
    const total = this.rows[first];
    const buffer = this.buffer(operator, first, "windowExec");
    const { hot, usual } = this.keysOf(first);
    const undecided = this.outlook === "high" && (this.facts.stage.logged?.tasks ?? 0) < 4;
    const hotRows = operator.smallKeys && !undecided ? Math.round(hot * total) : total;
    let [wanted, held, keys] = [hotRows || Math.ceil(usual), 0, 0];
    for (const rows of input) {
      let left = rows;
      while (left > 0 && keys < KEYS_REPLAYED) {
        const taken = Math.min(left, wanted - held);
        yield* buffer.append(taken);
        [held, left] = [held + taken, left - taken];
        if (held < wanted) break;
        yield* helpings(held);
        buffer.clear();
        [wanted, held, keys] = [Math.ceil(usual), 0, keys + 1];
      }
      yield left;
    }
    yield* helpings(held);
    buffer.clear();
  }

  private *hashJoin(name: string, keyBytes: number, streamed: Rows, build: Rows, built: number): Rows {
    const relation = RelationBudget.inTask(this.task, name, keyBytes === 0);
    const bytes = Math.round(this.operators[built].row.bytes[this.outlook] + keyBytes);
    const { hot, usual } = this.keysOf(built);
    for (const rows of build) {
      const keys = Math.ceil((rows * (1 - hot)) / usual);
      relation.admitAlike(keys, bytes, true);
      relation.admitAlike(rows - keys, bytes, false);
      yield 0;
    }
    yield* streamed;
  }

  /** Both sides advance together, and the rows of one key from the other side wait in a buffer. */
  private *bufferingJoin(operator: Operator, stream: Rows, other: Rows, streamed: number, buffered: number): Rows {
    const isCartesian = operator.kind === "cartesian";
    const buffer = this.buffer(operator, buffered, isCartesian ? "cartesianProductExec" : "sortMergeJoinExec");
    const matched = this.rows[this.operators.indexOf(operator)];
    let wanted = isCartesian
      ? this.rows[buffered]
      : Math.min(matched, Math.round(this.keysOf(buffered).hot * this.rows[buffered]));
    let [seen, read] = [0, 0];
    for (const rows of stream) {
      seen += rows;
      while (rows > 0 && (wanted > 0 || read * this.rows[streamed] < seen * this.rows[buffered])) {
        const next = other.next();
        if (next.done) break;
        read += next.value;
        const taken = Math.min(wanted, next.value);
        wanted -= taken;
        if (taken > 0) yield* buffer.append(taken);
        yield 0;
      }
      yield rows;
      if (rows > 0 && !isCartesian) buffer.clear();
    }
    if (seen > 0) for (const _ of other) yield 0;
    buffer.clear();
  }
}
