import { type Accumulator, compileProjection, createAccumulator } from "../../codegen/index.js";
import { memoize } from "../../common/memoize.js";
import { formatCount } from "../../common/units.js";
import { BATCH_ROWS, type Batch, type Batches, columnsOf, RowPicker, sideBySide } from "../../data/batch.js";
import type { DataType } from "../../data/types.js";
import type { Vector } from "../../data/vector.js";
import type { HeapUse, HoldHeap } from "../../memory/untracked.js";
import { type Attribute, toAttribute, typesOf } from "../../plan/expressions.js";
import type { AggregateExec } from "../../plan/physical.js";
import { ascendingFields, ColumnOrder } from "../../sort/column-order.js";
import type { SortField } from "../../sort/key-order.js";
import type { Owner, TaskContext } from "../../task/task-context.js";
import { describeKey } from "../describe-key.js";

interface Shape {
  readonly keyTypes: readonly DataType[];
  readonly bufferTypes: readonly DataType[];
  /** The keys, then each step's buffer or result. */
  readonly grouped: readonly Attribute[];
  readonly keyFields: readonly SortField[];
  readonly keyOrder: ColumnOrder;
}

const shapeOf = memoize(({ keys, steps }: AggregateExec): Shape => {
  const keyTypes = typesOf(keys);
  const keyFields = ascendingFields(keyTypes);
  const given = steps.flatMap(({ mode, buffer, result }) => (mode.startsWith("Partial") ? buffer : [result]));
  const bufferTypes = typesOf(steps.flatMap(({ buffer }) => buffer));
  return {
    keyTypes,
    bufferTypes,
    grouped: [...keys.map(toAttribute), ...given],
    keyFields,
    keyOrder: new ColumnOrder(keyFields),
  };
});

/** On a JVM each collected value is an object or two, with a place in a list. */
const VALUE_OBJECT_BYTES = 56;

const COLLECTED_VALUES: HeapUse = {
  name: "the values of collect_list or collect_set",
  advice: [
    "Collect fewer or smaller values: filter first, or aggregate to a count or a top few.",
    "Split the largest group with a second grouping key. More partitions cannot divide one group.",
  ],
};

/** What all the strategies of one aggregate operator have in common. */
export class Grouping {
  readonly node: AggregateExec;
  readonly shape: Shape;
  readonly task: TaskContext;
  readonly owner: Owner;
  private readonly partition: number;
  private readonly keyProjection: ReturnType<typeof compileProjection>;
  private readonly holdHeap: HoldHeap;

  constructor(node: AggregateExec, partition: number, task: TaskContext) {
    this.node = node;
    this.shape = shapeOf(node);
    this.task = task;
    this.owner = { name: node.kind, nodeId: node.id };
    this.partition = partition;
    this.keyProjection = compileProjection(node.keys, node.input.output, partition);
    this.holdHeap = task.heap.open(COLLECTED_VALUES);
  }

  newAccumulator(): Accumulator {
    return createAccumulator(this.node.steps, this.node.input.output, this.partition);
  }

  keysOf(batch: Batch): Vector[] {
    return columnsOf(this.keyProjection.evaluate(batch), this.node.keys.length);
  }

  /** The columns of a row that follow its keys. */
  afterKeys(batch: Batch): Batch {
    return { count: batch.count, column: (ordinal) => batch.column(this.node.keys.length + ordinal), rows: undefined };
  }

  /** The chosen groups as rows: their keys, then their output, or for a spill their buffers. */
  *rowsOf(keys: Batch, accumulator: Accumulator, groups: Int32Array, part: "output" | "buffers"): Batches {
    const picker = new RowPicker();
    for (let from = 0; from < groups.length; from += BATCH_ROWS) {
      const picks = groups.subarray(from, from + BATCH_ROWS);
      yield sideBySide(
        picker.pick(keys, picks, picks.length),
        this.node.keys.length,
        accumulator[part](picks, picks.length),
      );
    }
  }

  /** Puts object buffers on the untracked account. `keys` at `row` is the group that grew last. */
  chargeObjects(accumulator: Accumulator | undefined, keys: readonly Vector[] = [], row = 0): void {
    const { heapBytes = 0, heapValues = 0 } = accumulator ?? {};
    const latest = (): string => (keys.length > 0 ? `, the latest for ${describeKey(keys, row)}` : "");
    this.holdHeap(heapBytes + VALUE_OBJECT_BYTES * heapValues, () => `${formatCount(heapValues)} values${latest()}`);
  }
}
