import type { Batch } from "../../../core/data/batch.js";
import type { Vector } from "../../../core/data/vector.js";
import { type Expression, literal } from "../../../core/plan/expressions.js";
import type { AggregateStep } from "../../../core/plan/physical.js";
import { call } from "../../functions/index.js";
import type { BufferTable } from "./buffer-table.js";

/** What one aggregate function needs in each task. */
export interface StatePlan {
  /** The first values of the fields that it keeps in the buffer table. */
  readonly initial: readonly Vector[];
  /** The columns that its buffer has in a row. */
  readonly width: number;
  make(partition: number, table: BufferTable, firstField: number): GroupState;
}

/** Called at a row whose group differs from the last row's, before the row is added. */
export type GroupStart = (group: number) => void;

/** One aggregate function's buffers for groups 0 to n - 1. */
export interface GroupState {
  /** For buffers that are not in the table: groups from `from` up to `to` are new. */
  open?(from: number, to: number): void;
  /** Adds the operator's input, as the step's mode says. */
  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void;
  /** Adds buffers, which are the batch's first columns. */
  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void;
  /** Makes a group that has had no rows the same as the one before it. Windows never ask this of a sketch. */
  continueGroup?(group: number): void;
  buffers(picks: Int32Array, count: number): Vector[];
  result(picks: Int32Array, count: number): Vector;
  /** Likewise: as the table's `keep`. */
  keep?(picks: Int32Array, count: number): void;
  readonly heapBytes: number;
  readonly heapValues: number;
}

export function readsBuffers({ mode }: AggregateStep): boolean {
  return mode === "PartialMerge" || mode === "Final";
}

/** What a step reads from each row: a buffer, or else `inputs`, of which the first is null where the filter fails. */
export function sourceOf(step: AggregateStep, inputs: readonly Expression[]): readonly Expression[] {
  if (readsBuffers(step)) return step.buffer;
  const [{ filter }, [value, ...rest]] = [step.call, inputs];
  return filter ? [call("if", [filter, value, literal(null, value.type)]), ...rest] : inputs;
}

/** The rows in one run, or with `onGroup` in a run for each group: one that continues another needs it complete. */
export function* runsOf(
  groupOf: Int32Array,
  from: number,
  to: number,
  onGroup?: GroupStart,
): Generator<[start: number, end: number]> {
  for (let start = from, end = to; start < to; start = end) {
    if (onGroup) {
      onGroup(groupOf[start]);
      for (end = start + 1; end < to && groupOf[end] === groupOf[start]; ) end++;
    }
    yield [start, end];
  }
}
