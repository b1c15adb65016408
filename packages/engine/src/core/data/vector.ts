import { MiB } from "../common/units.js";
import { type Allocate, ByteSink, type Bytes, NO_BYTES, type Slice, zeroed } from "./bytes.js";
import { type DataType, layoutOf, widthOf } from "./types.js";
import { fromWords, highWord, lowWord, readWide, type Whole, WIDE_DECIMAL_BYTES, writeWide } from "./whole.js";

const NO_WORDS = new Int32Array(0);
const NO_DOUBLES = new Float64Array(0);
const NO_FLAGS = new Uint8Array(0);
const MOST_SPARE_BYTES = MiB;
/** A slot and a null flag. */
export const VALUE_BYTES = 9;
const MOST_VALUES = 2 ** 27;
/** Takes what a loop loaded only to have it cached, so that the compiler keeps the loads. */
export const touched = new Int32Array(1);

/**
 * One column. Each value has the 8-byte slot that it would have in a row, so a single loop moves any type.
 *
 * | Layout  | `words[2i]`             | `words[2i + 1]`  |
 * | ------- | ----------------------- | ---------------- |
 * | int32   | the value; true is 1    | 0                |
 * | int64   | low half                | high half        |
 * | float64 | read it as `doubles[i]` |                  |
 * | slice   | length                  | start in `bytes` |
 *
 * Any slot can be moved as a double, in one step. A null's slot is all zeros. `bytes` is either borrowed from the source of the values, or the vector's own.
 */
export class Vector {
  readonly holdsSlices: boolean;
  /** The type's `widthOf`. */
  readonly width: number;
  words: Int32Array = NO_WORDS;
  doubles: Float64Array = NO_DOUBLES;
  /** 1 for each null. */
  nulls: Uint8Array = NO_FLAGS;
  /** False promises that `nulls` is all zeros. Whoever sets a flag sets this too. */
  hasNulls = false;
  bytes = NO_BYTES;
  private own = new ByteSink();
  private spare: ByteSink | undefined = undefined;

  constructor(readonly type: DataType) {
    this.holdsSlices = layoutOf(type) === "slice";
    this.width = widthOf(type);
  }

  /** The bytes that were copied in since the last `reset`. */
  get ownBytes(): number {
    return this.own.size;
  }

  /** Forgets the nulls and slices and makes room for `count` values, whose slots are stale until set. */
  reset(count: number): this {
    if (this.hasNulls) this.nulls.fill(0);
    this.hasNulls = false;
    this.own.size = 0;
    return this.grow(count);
  }

  /** Makes room for `count` values and keeps those it has. Growing replaces `words`, `doubles` and `nulls`. */
  grow(count: number, allocate = zeroed): this {
    if (count <= this.nulls.length) return this;
    const capacity = Math.max(count, 2 * this.nulls.length);
    const buffer = allocate(VALUE_BYTES * capacity);
    const words = new Int32Array(buffer, 0, 2 * capacity);
    const nulls = new Uint8Array(buffer, 8 * capacity, capacity);
    words.set(this.words);
    nulls.set(this.nulls);
    this.words = words;
    this.doubles = new Float64Array(buffer, 0, capacity);
    this.nulls = nulls;
    return this;
  }

  /** Makes room for so many times its `count` values, and their bytes, which must be its own. The new room may
   * hold anything, so only `copyRange`, `copyPicked`, `copyValue` and `fill` may write to it. */
  enlarge(count: number, times: number, allocate: Allocate): this {
    this.own.enlarge(times, allocate);
    this.bytes = this.own.bytes;
    return this.grow(Math.min(Math.ceil(times * count), MOST_VALUES), allocate);
  }

  setNull(index: number): void {
    this.words[2 * index] = 0;
    this.words[2 * index + 1] = 0;
    this.nulls[index] = 1;
    this.hasNulls = true;
  }

  /** Reads a long, a timestamp or a decimal of any width. */
  getWhole(index: number): Whole {
    const second = this.words[2 * index + 1];
    return this.holdsSlices ? readWide(this.bytes.view, second) : fromWords(this.words[2 * index], second);
  }

  setWhole(index: number, value: Whole): void {
    if (this.holdsSlices) {
      const at = this.reserveSlice(index, WIDE_DECIMAL_BYTES);
      writeWide(this.bytes.view, at, value);
    } else {
      this.words[2 * index] = lowWord(value);
      this.words[2 * index + 1] = highWord(value);
    }
  }

  getSlice(index: number, into: Slice): Slice {
    return into.point(this.bytes, this.words[2 * index + 1], this.words[2 * index]);
  }

  /** Copies a slice into the vector's own bytes. */
  setSlice(index: number, from: Bytes, start: number, length: number): void {
    this.words[2 * index] = length;
    this.words[2 * index + 1] = this.own.append(from, start, length);
    if (this.bytes !== this.own.bytes) this.bytes = this.own.bytes;
  }

  /** Gives the value `length` of the vector's own bytes to fill in, and returns where in `bytes` they start. */
  reserveSlice(index: number, length: number): number {
    const start = this.own.reserve(length);
    this.words[2 * index] = length;
    this.words[2 * index + 1] = start;
    if (this.bytes !== this.own.bytes) this.bytes = this.own.bytes;
    return start;
  }

  /** Sets one value to a copy that outlives `source`. */
  copyValue(index: number, source: Vector, from: number): void {
    const { words } = source;
    if (source.nulls[from] === 1) {
      this.setNull(index);
      return;
    }
    this.nulls[index] = 0;
    if (this.holdsSlices) {
      this.setSlice(index, source.bytes, words[2 * from + 1], words[2 * from]);
    } else {
      this.doubles[index] = source.doubles[from];
    }
  }

  /** Sets every `stride`th value from `from` up to `to` to a copy of the first of `source`. */
  fill(from: number, to: number, stride: number, source: Vector): void {
    const { doubles, nulls } = this;
    const [slot, flag] = [source.doubles[0], source.nulls[0]];
    this.hasNulls ||= flag === 1;
    if (this.holdsSlices && flag === 0) {
      for (let index = from; index < to; index += stride) this.copyValue(index, source, 0);
      return;
    }
    /* unroll */ for (let index = from; index < to; index += stride) {
      doubles[index] = slot;
      nulls[index] = flag;
    }
  }

  /** Takes the slots of `other` from `offset` on for its own, until either grows. */
  share(other: Vector, offset: number): void {
    this.words = other.words.subarray(2 * offset);
    this.doubles = other.doubles.subarray(offset);
    this.nulls = other.nulls.subarray(offset);
  }

  /** Frees the vector's own bytes, except for those of every `stride`th value below `end`. */
  dropUnusedBytes(end: number, stride: number): void {
    const { words, nulls, bytes } = this;
    const old = this.own;
    this.own = this.spare ?? new ByteSink();
    this.own.size = 0;
    this.spare = old.bytes.length <= MOST_SPARE_BYTES ? old : undefined;
    this.bytes = NO_BYTES;
    for (let index = 0; index < end; index += stride) {
      if (nulls[index] === 0) this.setSlice(index, bytes, words[2 * index + 1], words[2 * index]);
    }
  }

  /** Keeps only the picked values, and moves them to the front. Their bytes must be its own, in the picks' order. */
  keep(picks: Int32Array): void {
    const { words, doubles, nulls, own } = this;
    own.size = 0;
    for (const [index, pick] of picks.entries()) {
      doubles[index] = doubles[pick];
      nulls[index] = nulls[pick];
      if (!this.holdsSlices || nulls[index] === 1) continue;
      const [length, start] = [words[2 * index], words[2 * index + 1]];
      own.bytes.u8.copyWithin(own.size, start, start + length);
      words[2 * index + 1] = own.reserve(length);
    }
    nulls.fill(0, picks.length);
  }

  /** Copies values `from` up to `to` of `source` to position `at` onwards, growing as needed. */
  copyRange(at: number, source: Vector, from: number, to: number): void {
    this.grow(at + to - from);
    if (this.holdsSlices || to - from < 16) {
      for (let row = from; row < to; row++) this.copyValue(at + row - from, source, row);
    } else {
      this.words.set(source.words.subarray(2 * from, 2 * to), 2 * at);
      this.nulls.set(source.nulls.subarray(from, to), at);
      this.hasNulls ||= source.hasNulls;
    }
  }

  /** Copies the chosen values of `source` to position `at` onwards, growing as needed. */
  copyPicked(at: number, source: Vector, picks: Int32Array, count: number): void {
    this.grow(at + count);
    if (this.holdsSlices || this.hasNulls || source.hasNulls) {
      for (let index = 0; index < count; index++) this.copyValue(at + index, source, picks[index]);
    } else {
      const [from, to] = [source.doubles, this.doubles];
      /* unroll */ for (let index = 0; index < count; index++) to[at + index] = from[picks[index]];
      this.nulls.fill(0, at, at + count);
    }
  }

  /** Becomes the chosen values of `source`, borrowing its bytes. A pick of -1 is a gap, and gives a null. */
  gather(source: Vector, picks: Int32Array, count: number, mayHaveGaps = hasGaps(picks, count)): this {
    this.reset(count);
    this.bytes = source.bytes;
    if (mayHaveGaps) this.hasNulls = gatherWithGaps(source, picks, count, this);
    else {
      gatherSlots(source.doubles, picks, count, this.doubles);
      this.hasNulls = source.hasNulls && gatherFlags(source.nulls, picks, count, this.nulls);
    }
    return this;
  }

  /** Brings the chosen values into the processor's cache. No branch depends on these loads, so their misses overlap. */
  touch(picks: Int32Array, from: number, to: number): void {
    const { words, nulls } = this;
    let loaded = 0;
    /* unroll */ for (let row = from; row < to; row++) loaded ^= words[picks[row] << 1];
    if (this.hasNulls) /* unroll */ for (let row = from; row < to; row++) loaded ^= nulls[picks[row]];
    if (this.holdsSlices && this.bytes.length > 0) {
      const { u8, length } = this.bytes;
      /* unroll */ for (let row = from; row < to; row++)
        loaded ^= u8[Math.min(length - 1, words[(picks[row] << 1) | 1])];
    }
    touched[0] = loaded;
  }
}

export function hasGaps(picks: Int32Array, count: number): boolean {
  let signs = 0;
  /* unroll */ for (let row = 0; row < count; row++) signs |= picks[row];
  return signs < 0;
}

function gatherSlots(from: Float64Array, picks: Int32Array, count: number, to: Float64Array): void {
  /* unroll */ for (let row = 0; row < count; row++) to[row] = from[picks[row]];
}

/** Returns whether any is set. It does not branch on the flags, which come in no pattern. */
function gatherFlags(from: Uint8Array, picks: Int32Array, count: number, to: Uint8Array): boolean {
  let any = 0;
  /* unroll */ for (let row = 0; row < count; row++) {
    const flag = from[picks[row]];
    to[row] = flag;
    any |= flag;
  }
  return any !== 0;
}

/** Returns whether any value is null. */
function gatherWithGaps({ doubles, nulls }: Vector, picks: Int32Array, count: number, into: Vector): boolean {
  const { doubles: slots, nulls: flags } = into;
  let any = 0;
  /* unroll */ for (let row = 0; row < count; row++) {
    const pick = picks[row];
    slots[row] = pick < 0 ? 0 : doubles[pick];
    flags[row] = pick < 0 ? 1 : nulls[pick];
    any |= flags[row];
  }
  return any !== 0;
}

/** `array` if it holds `count` entries, else a larger one with the same contents. */
export function withRoom(array: Int32Array, count: number): Int32Array {
  if (count <= array.length) return array;
  const grown = new Int32Array(Math.max(count, 2 * array.length));
  grown.set(array);
  return grown;
}

export const NO_INDEXES: Int32Array = NO_WORDS;

/** The numbers `from` up to `to`. */
export function rowNumbers(from: number, to: number): Int32Array {
  const rows = new Int32Array(to - from);
  /* unroll */ for (let row = from; row < to; row++) rows[row - from] = row;
  return rows;
}
