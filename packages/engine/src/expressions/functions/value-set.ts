import { type DataType, isFloating } from "../../core/data/types.js";
import type { Value } from "./definition.js";
import { type Hasher, hasherOf } from "./hashing/hasher.js";
import { hashSlice, MURMUR3 } from "./hashing/murmur3.js";
import { Elements } from "./parts.js";
import { type Comparator, comparatorOf } from "./values.js";

const FIRST_CAPACITY = 16;

/** Distinct values, in the order in which they came. NaN equals NaN. */
export class ValueSet {
  readonly members: Elements;
  private readonly hash: Hasher<number>;
  private readonly compare: Comparator;
  /** Open addressing. A slot is two words: a member's index plus one, and its hash. */
  private slots = new Int32Array(2 * FIRST_CAPACITY);

  /** With `signedZeros`, -0.0 differs from 0.0, unless they are inside an array or a struct. */
  constructor(type: DataType, signedZeros = false) {
    this.members = new Elements(type);
    this.hash = type.kind === "string" ? (hashSlice as Hasher<number>) : hasherOf(type, MURMUR3);
    this.compare = signedZeros && isFloating(type) ? (a, b) => (Object.is(a, b) ? 0 : 1) : comparatorOf(type);
  }

  has(value: Value): boolean {
    return this.indexOf(value) >= 0;
  }

  /** Its place among the members, or -1. */
  indexOf(value: Value): number {
    return this.slots[this.find(value, this.hash(value, 0))] - 1;
  }

  /** Whether the value was new. */
  add(value: Value): boolean {
    const hash = this.hash(value, 0);
    const slot = this.find(value, hash);
    if (this.slots[slot] !== 0) return false;
    const { members } = this;
    members.push(value);
    this.slots[slot] = members.count;
    this.slots[slot + 1] = hash;
    if (4 * members.count > this.slots.length) this.grow();
    return true;
  }

  clear(): this {
    if (this.slots.length > 2 * FIRST_CAPACITY + 32 * this.members.count)
      this.slots = new Int32Array(2 * FIRST_CAPACITY);
    else this.slots.fill(0);
    this.members.clear();
    return this;
  }

  private find(value: Value, hash: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const member = slots[slot] - 1;
      if (member < 0) return slot;
      if (slots[slot + 1] !== hash) continue;
      if (this.compare(this.members.get(member) as Value, value) === 0) return slot;
    }
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = (old[from + 1] << 1) & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
