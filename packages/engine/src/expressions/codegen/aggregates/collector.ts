/** Runs the aggregates that keep a list, a set or a tally of each group's values. */
import { sparkError } from "../../../core/common/errors.js";
import type { Batch } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { BINARY, type DataType, widthOf } from "../../../core/data/types.js";
import { NO_INDEXES, Vector, withRoom } from "../../../core/data/vector.js";
import type { Attribute } from "../../../core/plan/expressions.js";
import type { AggregateStep } from "../../../core/plan/physical.js";
import type { Collection, Finisher } from "../../functions/aggregate/buffers.js";
import { openHashMapSlots } from "../../functions/aggregate/jvm-order.js";
import { hasFloat, normalized } from "../../functions/normalized.js";
import { compileProjection, type Projection } from "../projection.js";
import { ARRAY_IN_A_ROW, type Arrivals, COUNTED_ROWS, type CollectionFormat } from "./collection-formats.js";
import { type GroupStart, type GroupState, readsBuffers, runsOf, type StatePlan, sourceOf } from "./group-state.js";
import { Lists, NO_COUNTS, Sets, Tallies, withRoomForCounts } from "./lists.js";

/** A slot of a tally's hash map is a reference and a long. */
const MAP_SLOT_BYTES = 12;

function listsFor(kind: Collection["kind"], type: DataType): () => Lists {
  if (kind === "list") return () => new Lists(new Vector(type));
  if (kind === "tally") return () => new Tallies(type);
  const element: Attribute[] = [{ kind: "Attribute", id: -1, name: "element", type, nullable: false }];
  const normalForm = element.map(normalized);
  return () => new Sets(type, hasFloat(type) ? compileProjection(normalForm, element, 0) : undefined);
}

export function planCollector(step: AggregateStep, collection: Collection, input: readonly Attribute[]): StatePlan {
  const { kind, value, weight } = collection;
  const source = sourceOf(step, weight ? [value, weight] : [value]);
  const newLists = listsFor(kind, value.type);
  const make = (partition: number): GroupState =>
    new Collector(step, collection, newLists, compileProjection(source, input, partition));
  return { initial: [], width: 1, make };
}

class Collector implements GroupState {
  private readonly picker = new RowPicker();
  private readonly format: CollectionFormat;
  private readonly finish: Finisher;
  private readonly arrivals: Arrivals;
  private readonly serialized = new Vector(BINARY);
  private readonly results: Vector;
  private lists: Lists;
  private spare: Lists | undefined;
  /** For each value on its way into the lists, its row and its group. */
  private rows = NO_INDEXES;
  private groups = NO_INDEXES;
  private longest = 0;

  constructor(
    private readonly step: AggregateStep,
    private readonly collection: Collection,
    private readonly newLists: () => Lists,
    private readonly source: Projection,
  ) {
    this.format = collection.kind === "tally" ? COUNTED_ROWS : ARRAY_IN_A_ROW;
    this.finish = collection.finisher();
    this.arrivals = { values: new Vector(collection.value.type), length: 0, counts: NO_COUNTS };
    this.results = new Vector(step.call.type);
    this.lists = newLists();
  }

  get heapValues(): number {
    return this.lists.size;
  }

  get heapBytes(): number {
    const { values, size } = this.lists;
    const own = values.holdsSlices ? values.ownBytes : size * widthOf(values.type);
    if (this.collection.kind !== "tally" || size === 0) return own;
    const finishing = this.step.mode.startsWith("Partial") ? 0 : (this.collection.finishingBytes ?? 0);
    return own + MAP_SLOT_BYTES * openHashMapSlots(size) + finishing * this.longest;
  }

  open(from: number, to: number): void {
    this.lists.open(from, to);
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void {
    if (readsBuffers(this.step)) {
      this.merge(this.source.evaluate(batch), groupOf, from, to);
      return;
    }
    const inputs = this.source.evaluate(this.picker.range(batch, from, to));
    const column = inputs.column(0);
    this.rows = withRoom(this.rows, to - from);
    this.groups = withRoom(this.groups, to - from);
    const { rows, groups, arrivals } = this;
    for (const [start, end] of runsOf(groupOf, from, to, onGroup)) {
      let count = 0;
      /* unroll */ for (let row = start; row < end; row++) {
        rows[count] = row - from;
        groups[count] = groupOf[row];
        count += 1 - column.nulls[row - from];
      }
      arrivals.length = this.collection.kind === "tally" ? this.weigh(inputs, count) : count;
      arrivals.values.gather(column, rows, arrivals.length, false);
      this.addArrivals();
    }
  }

  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    const { bytes, words } = buffers.column(0);
    const { arrivals } = this;
    arrivals.length = 0;
    for (let row = from; row < to; row++) {
      const first = arrivals.length;
      this.format.read(bytes, words[2 * row + 1], arrivals);
      this.groups = withRoom(this.groups, arrivals.length);
      for (let at = first; at < arrivals.length; at++) this.groups[at] = groupOf[row];
    }
    this.addArrivals();
  }

  continueGroup(group: number): void {
    this.lists.copyGroup(group, this.lists, group - 1);
  }

  buffers(picks: Int32Array, count: number): Vector[] {
    this.serialized.reset(count);
    for (let row = 0; row < count; row++) this.format.write(this.lists.read(picks[row], false), this.serialized, row);
    return [this.serialized];
  }

  result(picks: Int32Array, count: number): Vector {
    const { results, lists } = this;
    results.reset(count);
    for (let row = 0; row < count; row++) {
      // The rows of a window's frame all ask for the same group.
      if (row > 0 && picks[row] === picks[row - 1]) results.copyValue(row, results, row - 1);
      else this.finish(lists.read(picks[row], this.collection.anyOrder === true), results, row);
    }
    return results;
  }

  keep(picks: Int32Array, count: number): void {
    const old = this.lists;
    // One huge group is kept after every batch. Copying it each time would take quadratic time.
    if (count === 1 && picks[0] === 0 && old.lengths[0] === old.size) return;
    this.lists = this.spare?.clear() ?? this.newLists();
    this.lists.open(0, count);
    for (let group = 0; group < count; group++) this.lists.copyGroup(group, old, picks[group]);
    this.spare = old.isWorthReusing ? old : undefined;
    this.longest = this.lists.size;
  }

  /** Gives the first `count` rows their weights, drops those that weigh nothing, and returns how many remain. */
  private weigh(inputs: Batch, count: number): number {
    const { rows, groups, arrivals } = this;
    arrivals.counts = withRoomForCounts(arrivals.counts, count).fill(1, 0, count);
    if (!this.collection.weight) return count;
    const weights = inputs.column(1);
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const weight = Number(weights.getWhole(rows[at]));
      if (weight < 0) {
        const reason = `The frequency of a value in \`percentile\` cannot be negative, and is ${weight}.`;
        throw sparkError("SparkIllegalArgumentException", "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", reason);
      }
      rows[kept] = rows[at];
      groups[kept] = groups[at];
      arrivals.counts[kept] = weight;
      kept += Number(weight > 0);
    }
    return kept;
  }

  private addArrivals(): void {
    const { lists, groups, arrivals } = this;
    const before = lists.size;
    lists.add(arrivals, groups);
    if (!this.collection.finishingBytes) return;
    for (let at = 0; at < lists.size - before; at++) this.longest = Math.max(this.longest, lists.lengths[groups[at]]);
  }
}
