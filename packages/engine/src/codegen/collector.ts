/** Runs `collect_list` and `collect_set`. All groups' values lie in one vector, each linked to its group's previous one. */
import { type Batch, RowPicker } from "../data/batch.js";
import { readElements, setArray } from "../data/nested.js";
import { type ArrayType, BINARY, type DataType, widthOf } from "../data/types.js";
import { NO_INDEXES, Vector, withRoom } from "../data/vector.js";
import type { Value } from "../functions/definition.js";
import { call } from "../functions/index.js";
import { ValueSet } from "../functions/value-set.js";
import { Values } from "../functions/values.js";
import { type Attribute, literal } from "../plan/expressions.js";
import type { AggregateStep } from "../plan/physical.js";
import type { GroupStart, GroupState } from "./group-state.js";
import { compileProjection, type Projection } from "./projection.js";

/** Spark's buffer is a row with the array as its one field, so this much comes before the array. */
const ROW_HEADER_BYTES = 16;

export function planCollector(step: AggregateStep, input: readonly Attribute[]): (partition: number) => GroupState {
  const { args, filter, name, type } = step.call;
  const merges = step.mode === "PartialMerge" || step.mode === "Final";
  const source = merges ? step.buffer : filter ? [call("if", [filter, args[0], literal(null, args[0].type)])] : args;
  return (partition) =>
    new Collector(type as ArrayType, name === "collect_set", merges, compileProjection(source, input, partition));
}

/** Lists of values, by group. */
class Lists {
  readonly values: Vector;
  size = 0;
  lengths = NO_INDEXES;
  private readonly set: ValueSet | undefined;
  private previous = NO_INDEXES;
  private last = NO_INDEXES;
  private picks = NO_INDEXES;
  private reader: Values | undefined;

  constructor(type: DataType, distinct: boolean) {
    this.set = distinct ? new ValueSet(type) : undefined;
    this.values = this.set?.members.vector ?? new Vector(type);
  }

  clear(): this {
    this.set?.clear();
    this.values.reset(0);
    this.size = 0;
    return this;
  }

  open(from: number, to: number): void {
    this.last = withRoom(this.last, to);
    this.lengths = withRoom(this.lengths, to);
    for (let group = from; group < to; group++) this.lengths[group] = 0;
  }

  add(group: number, source: Vector, row: number): void {
    if (this.set) {
      if (this.reader?.vector !== source) this.reader = new Values(source.type, source);
      if (!this.set.add(this.reader.get(row) as Value, group)) return;
    } else {
      this.values.grow(this.size + 1).copyValue(this.size, source, row);
    }
    this.previous = withRoom(this.previous, this.size + 1);
    this.previous[this.size] = this.last[group];
    this.last[group] = this.size++;
    this.lengths[group]++;
  }

  addAll(group: number, source: Vector, count: number): void {
    for (let row = 0; row < count; row++) this.add(group, source, row);
  }

  /** Makes `group` start with the values of `other`, without copying them. Sets cannot do this. */
  share(group: number, other: number): void {
    this.last[group] = this.last[other];
    this.lengths[group] = this.lengths[other];
  }

  read(group: number, into: Vector): Vector {
    const count = this.lengths[group];
    this.picks = withRoom(this.picks, count);
    const { picks, previous } = this;
    for (let at = count - 1, value = this.last[group]; at >= 0; at--, value = previous[value]) picks[at] = value;
    return into.gather(this.values, picks, count);
  }
}

class Collector implements GroupState {
  private readonly distinct: boolean;
  private readonly merges: boolean;
  private readonly source: Projection;
  private readonly picker = new RowPicker();
  private readonly elements: Vector;
  private readonly serialized = new Vector(BINARY);
  private readonly arrays: Vector;
  private lists: Lists;
  private spare: Lists | undefined;

  constructor(type: ArrayType, distinct: boolean, merges: boolean, source: Projection) {
    this.distinct = distinct;
    this.merges = merges;
    this.source = source;
    this.elements = new Vector(type.element);
    this.arrays = new Vector(type);
    this.lists = new Lists(type.element, distinct);
  }

  get heapValues(): number {
    return this.lists.size;
  }

  get heapBytes(): number {
    const { values, size } = this.lists;
    return values.holdsSlices ? values.ownBytes : size * widthOf(values.type);
  }

  open(from: number, to: number): void {
    this.lists.open(from, to);
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void {
    if (this.merges) {
      this.merge(this.source.evaluate(batch), groupOf, from, to);
      return;
    }
    const column = this.source.evaluate(this.picker.range(batch, from, to)).column(0);
    for (let row = from; row < to; row++) {
      onGroup?.(groupOf[row]);
      if (column.nulls[row - from] === 0) this.lists.add(groupOf[row], column, row - from);
    }
  }

  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    const { bytes, words } = buffers.column(0);
    for (let row = from; row < to; row++) {
      const count = readElements(bytes, words[2 * row + 1] + ROW_HEADER_BYTES, this.elements, 0);
      this.lists.addAll(groupOf[row], this.elements, count);
    }
  }

  continueGroup(group: number): void {
    const { lists } = this;
    if (this.distinct) lists.addAll(group, lists.read(group - 1, this.elements), lists.lengths[group - 1]);
    else lists.share(group, group - 1);
  }

  buffers(picks: Int32Array, count: number): Vector[] {
    const vector = this.serialized.reset(count);
    for (let row = 0; row < count; row++) {
      const start = vector.reserveSlice(row, ROW_HEADER_BYTES);
      this.writeArray(vector, row, picks[row]);
      const { bytes, words } = vector;
      bytes.view.setFloat64(start, 0);
      bytes.view.setInt32(start + 8, words[2 * row], true);
      bytes.view.setInt32(start + 12, ROW_HEADER_BYTES, true);
      words[2 * row] += ROW_HEADER_BYTES;
      words[2 * row + 1] = start;
    }
    return [vector];
  }

  result(picks: Int32Array, count: number): Vector {
    this.arrays.reset(count);
    for (let row = 0; row < count; row++) this.writeArray(this.arrays, row, picks[row]);
    return this.arrays;
  }

  keep(picks: Int32Array, count: number): void {
    const old = this.lists;
    // One huge group is kept after every batch. Copying it each time would take quadratic time.
    if (count === 1 && picks[0] === 0 && old.lengths[0] === old.size) return;
    this.lists = this.spare?.clear() ?? new Lists(this.elements.type, this.distinct);
    this.lists.open(0, count);
    for (let group = 0; group < count; group++) {
      this.lists.addAll(group, old.read(picks[group], this.elements), old.lengths[picks[group]]);
    }
    this.spare = old.values.ownBytes + 8 * old.size < 2 ** 20 ? old : undefined;
  }

  private writeArray(into: Vector, row: number, group: number): void {
    setArray(into, row, this.lists.read(group, this.elements), 0, this.lists.lengths[group]);
  }
}
