import { type Batch, batchOf } from "../../../core/data/batch.js";
import { type AggregateCall, type Attribute, newAttribute } from "../../../core/plan/expressions.js";
import type { AggregateStep } from "../../../core/plan/physical.js";
import { aggregateBuffer, foldOf, specialBufferOf } from "../../functions/index.js";
import { oncePerPlan } from "../row-loop.js";
import { BufferTable } from "./buffer-table.js";
import { planCollector } from "./collector.js";
import { planFolder } from "./folder.js";
import type { GroupState, StatePlan } from "./group-state.js";
import { planSketcher } from "./sketcher.js";
import { planSlotter } from "./slotter.js";

function planStep(step: AggregateStep, input: readonly Attribute[]): StatePlan {
  const buffer = specialBufferOf(step.call);
  if (!buffer) return planFolder(step, foldOf(step.call), input);
  if (buffer.kind === "slots") return planSlotter(step, buffer, input);
  return buffer.kind === "sketch" ? planSketcher(step, buffer, input) : planCollector(step, buffer, input);
}

const planSteps = oncePerPlan((steps: readonly AggregateStep[], input) => steps.map((step) => planStep(step, input)));

/** The aggregation buffers of groups 0 to n - 1. A batch that it gives is valid until its next call. */
export class Accumulator {
  private readonly states: GroupState[];
  private readonly widths: number[];
  readonly table: BufferTable;
  /** How many groups `scan` has reached. */
  private scanned = 0;

  constructor(
    private readonly steps: readonly AggregateStep[],
    input: readonly Attribute[],
    partition: number,
  ) {
    const plans = planSteps(steps, input);
    this.table = new BufferTable(plans.flatMap(({ initial }) => initial));
    let fields = 0;
    this.states = plans.map(({ make, initial }) => {
      fields += initial.length;
      return make(partition, this.table, fields - initial.length);
    });
    this.widths = plans.map(({ width }) => width);
  }

  /** The bytes of the values that object buffers hold. */
  get heapBytes(): number {
    return this.states.reduce((sum, state) => sum + state.heapBytes, 0);
  }

  get heapValues(): number {
    return this.states.reduce((sum, state) => sum + state.heapValues, 0);
  }

  /** Makes the groups below this number exist. New ones have the initial value. */
  open(groups: number): void {
    if (groups <= this.table.groups) return;
    for (const state of this.states) state.open?.(this.table.groups, groups);
    this.table.open(groups);
  }

  /** Adds row `i` to group `groupOf[i]`, as each step's mode says. */
  update(batch: Batch, groupOf: Int32Array, from: number, to: number): void {
    for (let start = from, end = from; start < to; start = end) {
      end = this.table.touchAhead(groupOf, start, to);
      for (const state of this.states) state.update(batch, groupOf, start, end);
    }
    this.table.collectGarbage();
  }

  /** `update` for running frames: groups ascend, and one with `continues` set starts as a copy of the one before. */
  scan(batch: Batch, groupOf: Int32Array, from: number, to: number, continues: Uint8Array): void {
    if (from === to) return;
    for (const state of this.states) {
      let reached = this.scanned;
      state.update(batch, groupOf, from, to, (group) => {
        if (group < reached) return;
        reached = group + 1;
        if (continues[group] !== 0) state.continueGroup?.(group);
      });
    }
    this.scanned = groupOf[to - 1] + 1;
    this.table.collectGarbage();
  }

  /** Adds rows that `buffers` gave, whatever the modes. */
  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    let next = 0;
    for (const [step, state] of this.states.entries()) {
      const first = next;
      const own: Batch = { count: buffers.count, column: (field) => buffers.column(first + field), rows: undefined };
      state.merge(own, groupOf, from, to);
      next += this.widths[step];
    }
    this.table.collectGarbage();
  }

  buffers(picks: Int32Array, count: number): Batch {
    const columns = this.states.flatMap((state) => state.buffers(picks, count));
    return batchOf(columns, count);
  }

  /** For each step its buffer or its result, by mode. */
  output(picks: Int32Array, count: number): Batch {
    const columns = this.states.flatMap((state, step) => {
      const { mode } = this.steps[step];
      return mode === "Final" || mode === "Complete" ? state.result(picks, count) : state.buffers(picks, count);
    });
    return batchOf(columns, count);
  }

  /** The picks, which ascend, become groups 0 to `count` - 1. The rest go, with their bytes. */
  keep(picks: Int32Array, count: number): void {
    for (const state of this.states) state.keep?.(picks, count);
    this.table.keep(picks, count);
    let scanned = 0;
    while (scanned < count && picks[scanned] < this.scanned) scanned++;
    this.scanned = scanned;
  }
}

export function createAccumulator(
  steps: readonly AggregateStep[],
  input: readonly Attribute[],
  partition: number,
): Accumulator {
  return new Accumulator(steps, input, partition);
}

/** An accumulator that takes rows and gives results, with no shuffle between. */
export function wholeAccumulator(call: AggregateCall, input: readonly Attribute[], partition: number): Accumulator {
  const buffer = aggregateBuffer(call).map(({ name, type, nullable }) => newAttribute(name, type, nullable));
  const result = newAttribute(call.name, call.type, call.nullable);
  return new Accumulator([{ call, mode: "Complete", buffer, result }], input, partition);
}
