import { memoize } from "../../../core/common/memoize.js";
import { formatBytes, formatCount } from "../../../core/common/units.js";
import { BATCH_ROWS, type Batch, type Batches, columnsOf, sideBySide } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { type DataType, layoutOf } from "../../../core/data/types.js";
import type { Vector } from "../../../core/data/vector.js";
import { type Attribute, toAttribute, typesOf } from "../../../core/plan/expressions.js";
import type { AggregateExec } from "../../../core/plan/physical.js";
import {
  type Accumulator,
  compileProjection,
  createAccumulator,
  type Projection,
} from "../../../expressions/codegen/index.js";
import { specialBufferOf, usesObjectBuffer } from "../../../expressions/functions/index.js";
import type { Owner } from "../../../memory/budgets/task.js";
import { collectedValueOverhead, listRowBytes } from "../../../memory/jvm-sizes.js";
import type { HeapUse, HoldHeap } from "../../../memory/untracked.js";
import { ascendingFields, ColumnOrder } from "../../sort/column-order.js";
import type { SortField } from "../../sort/key-order.js";
import { describeKey } from "../../task/describe-key.js";
import type { TaskContext } from "../../task/task-context.js";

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

const COLLECTED_VALUES: HeapUse = {
  name: "the values of collect_list or collect_set",
  advice: [
    "Collect fewer or smaller values: filter first, or aggregate to a count or a top few.",
    "Split the largest group with a second grouping key. More partitions cannot divide one group.",
  ],
};

const COUNTED_VALUES: HeapUse = {
  name: "the distinct values of percentile, median or mode",
  advice: [
    "Use percentile_approx, whose buffer does not grow with the group.",
    "Round the values, so that fewer are distinct. More partitions cannot divide one group.",
  ],
};

const SKETCHES: HeapUse = {
  name: "the samples of percentile_approx",
  advice: ["Lower its accuracy, or ask for all the fractions of a column in one array."],
};

/** Of the operator's object buffers, the kind that can grow the most. */
const heapUseOf = memoize(({ steps }: AggregateExec): HeapUse => {
  const kinds = new Set(steps.map(({ call }) => specialBufferOf(call)?.kind));
  if (kinds.has("list") || kinds.has("set")) return COLLECTED_VALUES;
  return kinds.has("tally") ? COUNTED_VALUES : SKETCHES;
});

/** What all the strategies of one aggregate operator have in common. */
export class Grouping {
  readonly shape: Shape;
  readonly owner: Owner;
  private readonly keyProjection: Projection;
  private readonly holdHeap: HoldHeap;
  private readonly holdRow: HoldHeap;
  private readonly isFixedWidth: boolean;

  constructor(
    readonly node: AggregateExec,
    private readonly partition: number,
    readonly task: TaskContext,
  ) {
    this.shape = shapeOf(node);
    this.owner = { name: node.kind, nodeId: node.id };
    this.keyProjection = compileProjection(node.keys, node.input.output, partition);
    this.holdHeap = task.heap.open(heapUseOf(node));
    this.holdRow = task.heap.open({ ...heapUseOf(node), name: "a collected list on its way into a row" });
    this.isFixedWidth = node.steps.every(
      ({ call }) => !usesObjectBuffer(call) || layoutOf(call.args[0].type) !== "slice",
    );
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
    const width =
      part === "buffers" ? this.shape.bufferTypes.length : this.shape.grouped.length - this.node.keys.length;
    for (let from = 0; from < groups.length; from += BATCH_ROWS) {
      const picks = groups.subarray(from, from + BATCH_ROWS);
      const [groupKeys, values] = [picker.pick(keys, picks, picks.length), accumulator[part](picks, picks.length)];
      if (accumulator.heapValues > 0) this.chargeLongestList(groupKeys, columnsOf(values, width), accumulator);
      yield sideBySide(groupKeys, this.node.keys.length, values);
    }
    this.holdRow(0);
  }

  /** Spark turns one group at a time into a row, so only the longest list counts. */
  private chargeLongestList(keys: Batch, values: readonly Vector[], { heapBytes, heapValues }: Accumulator): void {
    let [longest, at] = [0, 0];
    for (const { holdsSlices, words } of values) {
      for (let row = 0; holdsSlices && row < keys.count; row++)
        if (words[2 * row] > longest) [longest, at] = [words[2 * row], row];
    }
    const width = this.node.keys.length;
    const whose = (): string => (width > 0 ? ` for ${describeKey(columnsOf(keys, width), at)}` : "");
    const eachValue = 8 + (this.isFixedWidth ? 0 : heapBytes / heapValues);
    this.holdRow(listRowBytes(longest, longest / eachValue), () => `${formatBytes(longest)}${whose()}`);
  }

  /** Puts object buffers on the untracked account. `keys` at `row` is the group that grew last. */
  chargeObjects(accumulator: Accumulator | undefined, keys: readonly Vector[] = [], row = 0): void {
    const { heapBytes = 0, heapValues = 0 } = accumulator ?? {};
    const latest = (): string => (keys.length > 0 ? `, the latest for ${describeKey(keys, row)}` : "");
    const overhead = collectedValueOverhead(this.isFixedWidth);
    this.holdHeap(heapBytes + overhead * heapValues, () => `${formatCount(heapValues)} values${latest()}`);
  }
}
