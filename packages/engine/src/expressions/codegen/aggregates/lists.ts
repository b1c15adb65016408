import { batchOf } from "../../../core/data/batch.js";
import { KeyTable } from "../../../core/data/key-table.js";
import { type DataType, INT } from "../../../core/data/types.js";
import { NO_INDEXES, Vector, withRoom } from "../../../core/data/vector.js";
import type { GroupValues } from "../../functions/aggregate/buffers.js";
import { inHashSetOrder, inOpenHashMapOrder } from "../../functions/aggregate/jvm-order.js";
import type { Projection } from "../projection.js";

export const NO_COUNTS: Float64Array = new Float64Array(0);

export function withRoomForCounts(counts: Float64Array, length: number): Float64Array {
  if (length <= counts.length) return counts;
  const grown = new Float64Array(Math.max(length, 2 * counts.length));
  grown.set(counts);
  return grown;
}

/** A list of values for each group. All the values lie in one vector, each linked to its group's previous one. */
export class Lists {
  size = 0;
  lengths = NO_INDEXES;
  private previous = NO_INDEXES;
  private last = NO_INDEXES;
  private picks = NO_INDEXES;
  private readonly picked: Vector;

  constructor(readonly values: Vector) {
    this.picked = new Vector(values.type);
  }

  /** Whether clearing it costs less than making another. */
  get isWorthReusing(): boolean {
    return this.values.ownBytes + 8 * this.size < 2 ** 20;
  }

  clear(): this {
    this.values.reset(0);
    this.size = 0;
    return this;
  }

  open(from: number, to: number): void {
    this.last = withRoom(this.last, to);
    this.lengths = withRoom(this.lengths, to).fill(0, from, to);
  }

  /** Adds value `i` to group `groups[i]`. It may change `groups`. */
  add({ values, length }: GroupValues, groups: Int32Array): void {
    this.values.copyRange(this.size, values, 0, length);
    this.link(groups, length);
  }

  /** Makes an empty group the same as a group of `source`. */
  copyGroup(group: number, source: this, other: number): void {
    if (source === this && this.sharesValues) {
      this.last[group] = this.last[other];
      this.lengths[group] = this.lengths[other];
      return;
    }
    const values = source.read(other, true);
    this.picks = withRoom(this.picks, values.length);
    this.add(values, this.picks.fill(group, 0, values.length));
  }

  /** A group's values, in order of arrival or else in that of Spark's buffer. They are valid until the next read. */
  read(group: number, asArrived: boolean): GroupValues {
    const length = this.lengths[group];
    this.picks = withRoom(this.picks, length);
    const { picks, previous } = this;
    for (let at = length - 1, value = this.last[group]; at >= 0; at--, value = previous[value]) picks[at] = value;
    if (!asArrived && length > 1) this.arrange?.(picks, length, group);
    const counts = this.countsOf?.(picks, length) ?? NO_COUNTS;
    return { values: this.picked.gather(this.values, picks, length, false), length, counts };
  }

  /** Whether one group's list can go on from another's, without a copy. */
  protected get sharesValues(): boolean {
    return true;
  }

  protected arrange?(picks: Int32Array, length: number, group: number): void;
  protected countsOf?(picks: Int32Array, length: number): Float64Array;

  protected link(groups: Int32Array, count: number): void {
    this.previous = withRoom(this.previous, this.size + count);
    const { previous, last, lengths, size } = this;
    /* unroll */ for (let index = 0; index < count; index++) {
      const group = groups[index];
      previous[size + index] = last[group];
      last[group] = size + index;
      lengths[group]++;
    }
    this.size += count;
  }
}

/** Lists that take a value only the first time that their group meets it. */
abstract class DistinctLists extends Lists {
  private readonly seen: KeyTable;
  private readonly groupColumn = new Vector(INT);
  private readonly fresh: Vector;
  private ids = NO_INDEXES;

  /** `normalizer` gives equal values equal bytes. Without one they have them already, and need not be kept twice. */
  constructor(
    type: DataType,
    private readonly normalizer?: Projection,
  ) {
    const seen = new KeyTable([INT, type]);
    super(normalizer ? new Vector(type) : seen.keys[1]);
    this.seen = seen;
    this.fresh = new Vector(type);
  }

  override get isWorthReusing(): boolean {
    return super.isWorthReusing && this.seen.buckets.length <= 4096 + 128 * this.size;
  }

  override clear(): this {
    this.seen.clear();
    return super.clear();
  }

  override add(given: GroupValues, groups: Int32Array): void {
    const { values, length } = given;
    const { words } = this.groupColumn.reset(length);
    /* unroll */ for (let row = 0; row < length; row++) words[row << 1] = groups[row];
    this.ids = withRoom(this.ids, length);
    const { ids, size, normalizer } = this;
    this.seen.assign(
      [this.groupColumn, normalizer?.evaluate(batchOf([values], length)).column(0) ?? values],
      0,
      length,
      ids,
    );
    this.note(given, groups, ids);
    // New pairs are numbered in order of arrival. The ids make way for the rows that brought them.
    let added = 0;
    for (let row = 0; row < length; row++) {
      if (ids[row] !== size + added) continue;
      groups[added] = groups[row];
      ids[added++] = row;
    }
    if (normalizer) super.add({ ...given, values: this.fresh.gather(values, ids, added), length: added }, groups);
    else this.link(groups, added);
  }

  protected override get sharesValues(): boolean {
    return false;
  }

  /** Sees each value that is offered, with its id. Those that are new have the ids from `size` on. */
  protected abstract note(given: GroupValues, groups: Int32Array, ids: Int32Array): void;
}

export class Sets extends DistinctLists {
  /** For each group, whether it already had the last value that it was offered. */
  private endedOnRepeat = NO_INDEXES;

  override open(from: number, to: number): void {
    super.open(from, to);
    this.endedOnRepeat = withRoom(this.endedOnRepeat, to);
  }

  override copyGroup(group: number, source: this, other: number): void {
    super.copyGroup(group, source, other);
    this.endedOnRepeat[group] = source.endedOnRepeat[other];
  }

  protected override note({ length }: GroupValues, groups: Int32Array, ids: Int32Array): void {
    const { endedOnRepeat } = this;
    /* unroll */ for (let row = 0, next = this.size; row < length; row++) {
      const isNew = Number(ids[row] === next);
      endedOnRepeat[groups[row]] = 1 - isNew;
      next += isNew;
    }
  }

  protected override arrange(picks: Int32Array, length: number, group: number): void {
    inHashSetOrder(this.values, picks, length, this.endedOnRepeat[group] === 1);
  }
}

/** Sets that also add up how often each value came. */
export class Tallies extends DistinctLists {
  private counts = NO_COUNTS;
  private pickedCounts = NO_COUNTS;

  protected override note(given: GroupValues, _: Int32Array, ids: Int32Array): void {
    const { length, counts: weights } = given;
    this.counts = withRoomForCounts(this.counts, this.size + length).fill(0, this.size, this.size + length);
    const { counts } = this;
    /* unroll */ for (let row = 0; row < length; row++) counts[ids[row]] += weights[row];
  }

  protected override arrange(picks: Int32Array, length: number): void {
    inOpenHashMapOrder(this.values, picks, length);
  }

  protected override countsOf(picks: Int32Array, length: number): Float64Array {
    this.pickedCounts = withRoomForCounts(this.pickedCounts, length);
    const { counts, pickedCounts } = this;
    for (let at = 0; at < length; at++) pickedCounts[at] = counts[picks[at]];
    return pickedCounts;
  }
}
