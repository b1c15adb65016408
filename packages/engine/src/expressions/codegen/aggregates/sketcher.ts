/** Runs the aggregates that keep a sketch object for each group. */
import type { Batch } from "../../../core/data/batch.js";
import { Slice } from "../../../core/data/bytes.js";
import { setDatum } from "../../../core/data/datum.js";
import { RowPicker } from "../../../core/data/picking.js";
import { BINARY } from "../../../core/data/types.js";
import { Vector } from "../../../core/data/vector.js";
import type { Attribute } from "../../../core/plan/expressions.js";
import type { AggregateStep } from "../../../core/plan/physical.js";
import type { Sketch, Sketching } from "../../functions/aggregate/buffers.js";
import { Values } from "../../functions/values.js";
import { compileProjection, type Projection } from "../projection.js";
import { type GroupState, readsBuffers, type StatePlan, sourceOf } from "./group-state.js";

export function planSketcher(step: AggregateStep, sketching: Sketching, input: readonly Attribute[]): StatePlan {
  const source = sourceOf(step, [sketching.value]);
  const make = (partition: number): GroupState =>
    new Sketcher(step, sketching, compileProjection(source, input, partition));
  return { initial: [], width: 1, make };
}

class Sketcher implements GroupState {
  private sketches: Sketch[] = [];
  private readonly picker = new RowPicker();
  private readonly slice = new Slice();
  private readonly serialized = new Vector(BINARY);
  private readonly results: Vector;

  constructor(
    private readonly step: AggregateStep,
    private readonly sketching: Sketching,
    private readonly source: Projection,
  ) {
    this.results = new Vector(step.call.type);
  }

  get heapValues(): number {
    return this.sketches.reduce((sum, { size }) => sum + size, 0);
  }

  get heapBytes(): number {
    return 8 * this.heapValues;
  }

  open(from: number, to: number): void {
    for (let group = from; group < to; group++) this.sketches[group] = this.sketching.create();
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number): void {
    if (readsBuffers(this.step)) {
      this.merge(this.source.evaluate(batch), groupOf, from, to);
      return;
    }
    const column = this.source.evaluate(this.picker.range(batch, from, to)).column(0);
    const values = new Values(column.type, column);
    const { sketches } = this;
    for (let row = from; row < to; row++) {
      const value = values.get(row - from);
      if (value !== null) sketches[groupOf[row]].add(value);
    }
  }

  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    const column = buffers.column(0);
    for (let row = from; row < to; row++) this.sketches[groupOf[row]].merge(column.getSlice(row, this.slice));
  }

  buffers(picks: Int32Array, count: number): Vector[] {
    this.serialized.reset(count);
    for (let row = 0; row < count; row++) this.sketches[picks[row]].serialize(this.serialized, row);
    return [this.serialized];
  }

  result(picks: Int32Array, count: number): Vector {
    this.results.reset(count);
    for (let row = 0; row < count; row++) setDatum(this.results, row, this.sketches[picks[row]].result());
    return this.results;
  }

  keep(picks: Int32Array, count: number): void {
    this.sketches = Array.from(picks.subarray(0, count), (group) => this.sketches[group]);
  }
}
