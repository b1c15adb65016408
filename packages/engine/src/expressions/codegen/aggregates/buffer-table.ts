import { KiB } from "../../../core/common/units.js";
import { BATCH_ROWS, vectorsFor } from "../../../core/data/batch.js";
import type { Allocate } from "../../../core/data/bytes.js";
import { LONG } from "../../../core/data/types.js";
import { NO_INDEXES, VALUE_BYTES, Vector, withRoom } from "../../../core/data/vector.js";

/** Replaced strings stay in their field's bytes until there is this much more than was live. */
const GARBAGE_BYTES = 256 * KiB;
/** This many slots no longer fit the processor's cache. */
const MANY_SLOTS = 2 ** 16;
const TOUCHED_AHEAD = 512;

/**
 * The aggregation buffers of groups 0 to n - 1. A group's fields lie side by side, so that updating all of them costs
 * one cache miss. Each field is seen as a vector in which group `g` is value `g * stride`.
 */
export class BufferTable {
  readonly fields: readonly Vector[];
  readonly stride: number;
  groups = 0;
  private slots = new Vector(LONG);
  private readonly picked: readonly Vector[];
  private readonly liveBytes: number[];
  /** Whether the slots are in memory that was only lent. */
  private isEnlarged = false;
  private places = NO_INDEXES;

  /** `initial` has each field's value for a new group. */
  constructor(private readonly initial: readonly Vector[]) {
    const types = initial.map(({ type }) => type);
    this.fields = vectorsFor(types);
    this.stride = types.length;
    this.picked = vectorsFor(types);
    this.liveBytes = types.map(() => 0);
  }

  open(groups: number): void {
    const { stride } = this;
    if (groups * stride > this.slots.nulls.length) this.use(this.slots.grow(groups * stride));
    for (const [field, vector] of this.fields.entries())
      vector.fill(this.groups * stride, groups * stride, stride, this.initial[field]);
    this.groups = groups;
  }

  get bytes(): number {
    return VALUE_BYTES * this.stride * this.groups;
  }

  enlarge(times: number, allocate: Allocate): void {
    this.use(this.slots.enlarge(this.stride * this.groups, times, allocate));
    this.isEnlarged = true;
  }

  /** Fetches the next rows' buffers, so that the cache misses overlap, and returns where those rows end. */
  touchAhead(groupOf: Int32Array, from: number, to: number): number {
    const { stride } = this;
    if (this.groups * stride < MANY_SLOTS) return to;
    const end = Math.min(to, from + TOUCHED_AHEAD);
    const places = this.placesOf(groupOf.subarray(from, end), end - from);
    this.slots.touch(places, 0, end - from);
    if (stride > 1) this.fields[stride - 1].touch(places, 0, end - from);
    return end;
  }

  /** One field of the chosen groups. It is valid until that field is read again. */
  read(field: number, picks: Int32Array, count: number): Vector {
    return this.picked[field].gather(this.fields[field], this.placesOf(picks, count), count, false);
  }

  /** The picks, which ascend, become groups 0 to `count` - 1. The rest go, with their bytes. */
  keep(picks: Int32Array, count: number): void {
    const { stride, slots: old } = this;
    const moves = this.isEnlarged || old.nulls.length > Math.max(MANY_SLOTS, 4 * BATCH_ROWS * stride);
    const kept = moves ? new Vector(LONG).grow(count * stride) : old;
    this.isEnlarged = false;
    for (let group = 0; group < count; group++) {
      for (let field = 0; field < stride; field++)
        kept.copyValue(group * stride + field, old, picks[group] * stride + field);
    }
    if (kept !== old) this.use(kept);
    this.groups = count;
    for (let field = 0; field < stride; field++) if (this.fields[field].holdsSlices) this.compact(field);
  }

  collectGarbage(): void {
    for (let field = 0; field < this.stride; field++) {
      const allowed = 2 * this.liveBytes[field] + 8 * this.groups + GARBAGE_BYTES;
      if (this.fields[field].ownBytes > allowed) this.compact(field);
    }
  }

  private compact(field: number): void {
    const vector = this.fields[field];
    vector.dropUnusedBytes(this.groups * this.stride, this.stride);
    this.liveBytes[field] = vector.ownBytes;
  }

  private use(slots: Vector): void {
    this.slots = slots;
    slots.hasNulls = true; // The fields set their flags without telling it.
    for (const [field, vector] of this.fields.entries()) vector.share(slots, field);
  }

  private placesOf(groups: Int32Array, count: number): Int32Array {
    this.places = withRoom(this.places, count);
    const { places, stride } = this;
    /* unroll */ for (let index = 0; index < count; index++) places[index] = Math.imul(groups[index], stride);
    return places;
  }
}
