/**
 * The HyperLogLog sketch of Apache DataSketches, which Spark uses, with a byte for each register. It starts as a list of
 * coupons, becomes a hash set of them, and turns to registers once those are no larger.
 */
import { ADDRESS_BITS, ADDRESS_MASK } from "./coupons.js";
import { estimateFromCoupons, estimateFromRegisters } from "./estimates.js";

export const LIST_SLOTS = 8;
const FIRST_SET_SLOTS = 32;
export const [LEAST_LG_K, MOST_LG_K] = [4, 21];

const INVERSE_POWERS = Float64Array.from({ length: 64 }, (_, rank) => 2 ** -rank);

export class Coupons {
  count = 0;

  /** Zero is an empty slot. */
  constructor(
    readonly lgK: number,
    readonly slots = new Int32Array(LIST_SLOTS),
  ) {}

  get isList(): boolean {
    return this.slots.length === LIST_SLOTS;
  }

  get estimate(): number {
    return estimateFromCoupons(this.count);
  }

  /** Gives the sketch to go on with. */
  add(coupon: number): HllSketch {
    const { slots, lgK, isList } = this;
    const mask = slots.length - 1;
    const stride = isList ? 1 : ((coupon & ADDRESS_MASK) >>> (32 - Math.clz32(mask))) | 1;
    let at = isList ? 0 : coupon & mask;
    for (; slots[at] !== 0; at = (at + stride) & mask) if (slots[at] === coupon) return this;
    slots[at] = coupon;
    this.count++;
    if (isList ? this.count < LIST_SLOTS : 4 * this.count <= 3 * slots.length) return this;
    const wider = isList ? FIRST_SET_SLOTS : 2 * slots.length;
    if (wider <= 2 ** (lgK - 3)) return this.addTo(new Coupons(lgK, new Int32Array(wider)));
    const registers = this.addTo(new Registers(lgK)) as Registers;
    registers.history = this.estimate;
    return registers;
  }

  addTo(target: HllSketch): HllSketch {
    let sketch = target;
    for (const coupon of this.slots) if (coupon !== 0) sketch = sketch.add(coupon);
    return sketch;
  }
}

export class Registers {
  /** The "historic inverse probability" estimate, to which each change of a register adds. */
  history = 0;
  /** Merged registers have no history. */
  isMerged = false;
  /** The sum of 2 to the power of minus each rank, in two parts so that the tiny terms of high ranks are not lost. */
  readonly sums: Float64Array;
  leastRank = 0;
  atLeastRank: number;
  /** A merge leaves the three figures above to be counted when they are next needed. */
  private needsRecount = false;

  constructor(
    readonly lgK: number,
    readonly ranks = new Uint8Array(2 ** lgK),
  ) {
    this.sums = Float64Array.of(ranks.length, 0);
    this.atLeastRank = ranks.length;
  }

  get estimate(): number {
    if (!this.isMerged) return this.history;
    this.recount();
    return estimateFromRegisters(this.lgK, this.sums[0] + this.sums[1], this.leastRank === 0 ? this.atLeastRank : 0);
  }

  add(coupon: number): this {
    const { ranks, sums } = this;
    const at = coupon & (ranks.length - 1);
    const rank = coupon >>> ADDRESS_BITS;
    const old = ranks[at];
    if (rank <= old) return this;
    ranks[at] = rank;
    this.history += ranks.length / (sums[0] + sums[1]);
    sums[old >>> 5] -= INVERSE_POWERS[old];
    sums[rank >>> 5] += INVERSE_POWERS[rank];
    if (old === 0) this.atLeastRank--;
    return this;
  }

  /** `other` must have at least as many registers. */
  merge(other: Registers): this {
    const { ranks } = this;
    const mask = ranks.length - 1;
    for (let at = 0; at < other.ranks.length; at++) ranks[at & mask] = Math.max(ranks[at & mask], other.ranks[at]);
    this.history = 0;
    this.isMerged = this.needsRecount = true;
    return this;
  }

  foldedTo(lgK: number): Registers {
    if (lgK >= this.lgK) return this;
    const folded = new Registers(lgK);
    for (let at = 0; at < this.ranks.length; at++) folded.add((this.ranks[at] << ADDRESS_BITS) | at);
    folded.isMerged = this.isMerged;
    folded.history = this.isMerged ? 0 : this.history;
    return folded;
  }

  recount(): void {
    if (!this.needsRecount) return;
    const { ranks, sums } = this;
    const counts = new Int32Array(INVERSE_POWERS.length);
    sums.set([ranks.length, 0]);
    for (let at = 0; at < ranks.length; at++) {
      sums[ranks[at] >>> 5] += INVERSE_POWERS[ranks[at]] - 1;
      counts[ranks[at]]++;
    }
    this.leastRank = counts.findIndex((count) => count > 0);
    this.atLeastRank = counts[this.leastRank];
    this.needsRecount = false;
  }
}

export type HllSketch = Coupons | Registers;

/** Uses up both sketches. Registers take the precision of the coarser one. */
export function union(target: HllSketch, source: HllSketch): HllSketch {
  if (source instanceof Coupons) return source.addTo(target);
  if (target instanceof Coupons) return target.addTo(source.foldedTo(target.lgK));
  return target.foldedTo(source.lgK).merge(source);
}

/** As `union`, except that an empty target takes over a set as it is, with each coupon in its slot. */
export function adoptingUnion(target: HllSketch, source: HllSketch): HllSketch {
  const adopts = target instanceof Coupons && target.count === 0 && target.lgK === source.lgK;
  return adopts ? source : union(target, source);
}
