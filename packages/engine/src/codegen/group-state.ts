import type { Batch } from "../data/batch.js";
import type { Vector } from "../data/vector.js";

/** Called at a row whose group differs from the last row's, before the row is added. */
export type GroupStart = (group: number) => void;

/** One aggregate function's buffers for groups 0 to n - 1. */
export interface GroupState {
  /** Groups from `from` up to `to` are new. */
  open(from: number, to: number): void;
  /** Adds the operator's input, as the step's mode says. */
  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void;
  /** Adds buffers, which are the batch's first columns. */
  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void;
  /** Makes a group that has had no rows the same as the one before it. */
  continueGroup(group: number): void;
  buffers(picks: Int32Array, count: number): Vector[];
  result(picks: Int32Array, count: number): Vector;
  keep(picks: Int32Array, count: number): void;
  readonly heapBytes: number;
  readonly heapValues: number;
}
