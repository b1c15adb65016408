/** Runs the aggregates whose own kernels change their fields of the buffer table. */
import type { Batch } from "../../../core/data/batch.js";
import { setDatum, vectorOf } from "../../../core/data/datum.js";
import { RowPicker } from "../../../core/data/picking.js";
import { NO_INDEXES, Vector, withRoom } from "../../../core/data/vector.js";
import type { Attribute } from "../../../core/plan/expressions.js";
import type { AggregateStep } from "../../../core/plan/physical.js";
import type { SlotKernels, Slots } from "../../functions/aggregate/buffers.js";
import { compileProjection, type Projection } from "../projection.js";
import type { BufferTable } from "./buffer-table.js";
import { type GroupStart, type GroupState, readsBuffers, runsOf, type StatePlan, sourceOf } from "./group-state.js";
import { TableState } from "./table-state.js";

export function planSlotter(step: AggregateStep, slots: Slots, input: readonly Attribute[]): StatePlan {
  const source = sourceOf(step, slots.inputs);
  return {
    initial: slots.fields.map(({ type, initial }) => vectorOf(type, [initial])),
    width: slots.fields.length,
    make: (partition, table, firstField) =>
      new Slotter(step, slots, compileProjection(source, input, partition), table, firstField),
  };
}

class Slotter extends TableState implements GroupState {
  private readonly kernels: SlotKernels;
  private readonly picker = new RowPicker();
  private readonly results: Vector;
  private places = NO_INDEXES;

  constructor(
    private readonly step: AggregateStep,
    slots: Slots,
    private readonly source: Projection,
    table: BufferTable,
    firstField: number,
  ) {
    super(table, firstField, slots.fields.length);
    this.kernels = slots.kernels();
    this.results = new Vector(step.call.type);
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void {
    const add = readsBuffers(this.step) ? this.kernels.merge : this.kernels.update;
    for (const [start, end] of runsOf(groupOf, from, to, onGroup))
      add(this.source.evaluate(this.picker.range(batch, start, end)), this.fields, this.placesOf(groupOf, start, end));
  }

  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    this.kernels.merge(this.picker.range(buffers, from, to), this.fields, this.placesOf(groupOf, from, to));
  }

  result(picks: Int32Array, count: number): Vector {
    const { results, kernels, fields, table } = this;
    results.reset(count);
    for (let row = 0; row < count; row++) {
      if (row > 0 && picks[row] === picks[row - 1]) results.copyValue(row, results, row - 1);
      else setDatum(results, row, kernels.result(fields, picks[row] * table.stride));
    }
    return results;
  }

  private placesOf(groupOf: Int32Array, from: number, to: number): Int32Array {
    this.places = withRoom(this.places, to - from);
    const { places, table } = this;
    /* unroll */ for (let row = from; row < to; row++) places[row - from] = groupOf[row] * table.stride;
    return places;
  }
}
