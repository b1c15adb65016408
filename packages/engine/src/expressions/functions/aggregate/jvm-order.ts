/**
 * The order in which the JVM's hash tables give their members back. It is the order of a `collect_set`, it breaks the
 * ties of `mode`, and it decides how well a buffer compresses in a shuffle.
 */
import { powerOfTwo } from "../../../core/common/units.js";
import { layoutOf } from "../../../core/data/types.js";
import { NO_INDEXES, type Vector, withRoom } from "../../../core/data/vector.js";
import { highWord, lowWord } from "../../../core/data/whole.js";
import { decimalToDouble } from "../exact.js";
import { hashBytes, MURMUR3 } from "../hashing/murmur3.js";

const NONE = -1;
const TOUCHED_AHEAD = 128;
const bits = new DataView(new ArrayBuffer(8));
let [hashes, table, links]: Int32Array[] = [NO_INDEXES, NO_INDEXES, NO_INDEXES];

function floatHash(value: number): number {
  bits.setFloat32(0, value);
  return Number.isNaN(value) ? 0x7fc00000 : bits.getInt32(0);
}

function doubleHash(value: number): number {
  bits.setFloat64(0, value);
  return Number.isNaN(value) ? 0x7ff80000 : bits.getInt32(0) ^ bits.getInt32(4);
}

/** Scala gives equal numbers equal hashes, whatever their types: that of the narrowest type that holds the number. */
function numberHash(value: number, kind?: string): number {
  if ((value | 0) === value) return value | 0;
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 63) return lowWord(value) ^ highWord(value);
  const isFloat = Math.fround(value) === value || (Number.isNaN(value) && kind === "float");
  return isFloat ? floatHash(value) : doubleHash(value);
}

/** Fills `hashes` with the `hashCode` of each picked value's box, or with Scala's variant of it. */
function hashValues(values: Vector, picks: Int32Array, count: number, asScala: boolean): void {
  const { type, words, doubles, bytes } = values;
  const layout = layoutOf(type);
  hashes = withRoom(hashes, count);
  for (let index = 0; index < count; index++) {
    if (index % TOUCHED_AHEAD === 0 && count > TOUCHED_AHEAD)
      values.touch(picks, index, Math.min(count, index + TOUCHED_AHEAD));
    const at = picks[index];
    const low = words[2 * at];
    const high = words[2 * at + 1];
    let hash = low;
    if (type.kind === "decimal") hash = numberHash(decimalToDouble(values.getWhole(at), type.scale));
    else if (layout === "slice") hash = hashBytes(bytes, high, low, 42);
    else if (layout === "int64") hash = asScala && high === low >> 31 ? low : low ^ high;
    else if (layout === "float64")
      hash = asScala
        ? numberHash(doubles[at], type.kind)
        : (type.kind === "float" ? floatHash : doubleHash)(doubles[at]);
    else if (type.kind === "boolean") hash = low === 0 ? 1237 : 1231;
    hashes[index] = hash;
  }
}

/**
 * Puts `picks` in the order of Scala's mutable HashSet: by bucket, and in a bucket by hash. The set grows before it
 * looks a value up, so it counts as one larger if the last value that it was offered was a repeat.
 */
export function inHashSetOrder(values: Vector, picks: Int32Array, count: number, endedOnRepeat: boolean): void {
  hashValues(values, picks, count, true);
  const capacity = Math.max(16, powerOfTwo(Math.floor((count + Number(endedOnRepeat)) / 0.75) + 1));
  table = withRoom(table, capacity).fill(NONE, 0, capacity);
  links = withRoom(links, count);
  const [heads, next, spread] = [table, links, hashes];
  for (let index = 0; index < count; index++) {
    const hash = spread[index] ^ (spread[index] >>> 16);
    spread[index] = hash;
    let before = NONE;
    let after = heads[hash & (capacity - 1)];
    for (; after !== NONE && spread[after] <= hash; after = next[after]) before = after;
    next[index] = after;
    if (before === NONE) heads[hash & (capacity - 1)] = index;
    else next[before] = index;
  }
  for (let index = 0; index < count; index++) spread[index] = picks[index];
  for (let bucket = 0, done = 0; done < count; bucket++)
    for (let index = heads[bucket]; index !== NONE; index = next[index]) picks[done++] = spread[index];
}

/** The slots that Spark's OpenHashMap has for this many keys. It starts with 64, and doubles when over 70% are used. */
export function openHashMapSlots(keys: number): number {
  return Math.max(64, powerOfTwo(Math.ceil(keys / 0.7)));
}

function place(slots: Int32Array, mask: number, hash: number, index: number): void {
  let slot = hash & mask;
  for (let step = 1; slots[slot] !== NONE; step++) slot = (slot + step) & mask;
  slots[slot] = index;
}

/** Puts `picks`, which are in order of arrival, in the order of Spark's OpenHashMap. Each growth moves some keys. */
export function inOpenHashMapOrder(values: Vector, picks: Int32Array, count: number): void {
  hashValues(values, picks, count, false);
  const most = openHashMapSlots(count);
  table = withRoom(table, most);
  links = withRoom(links, count);
  const [slots, listed, mixed] = [table, links, hashes];
  for (let index = 0; index < count; index++) mixed[index] = MURMUR3.int(mixed[index], 0);
  for (let capacity = 64, placed = 0; capacity <= most; capacity *= 2) {
    slots.fill(NONE, 0, capacity);
    for (let at = 0; at < placed; at++) place(slots, capacity - 1, mixed[listed[at]], listed[at]);
    const limit = Math.min(count, Math.floor(0.7 * capacity) + 1);
    for (; placed < limit; placed++) place(slots, capacity - 1, mixed[placed], placed);
    for (let slot = 0, at = 0; at < placed; slot++) if (slots[slot] !== NONE) listed[at++] = slots[slot];
  }
  for (let at = 0; at < count; at++) listed[at] = picks[listed[at]];
  for (let at = 0; at < count; at++) picks[at] = listed[at];
}
