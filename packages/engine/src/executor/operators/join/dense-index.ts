/**
 * Whole numbers that lie close together, as the keys of a dimension table do, need no hashing: a key less the least of
 * them is a place in an array. The array's first word is that least key, and the others are the keys' ids.
 */
import { ABSENT } from "../../../core/data/key-lookup.js";
import { layoutOf } from "../../../core/data/types.js";
import { NO_INDEXES, type Vector } from "../../../core/data/vector.js";

/** An array of this length is quick to make, however few keys it has. */
const ALWAYS_DENSE = 2 ** 17;
const MOST_PLACES_PER_KEY = 4;

/** A long's high word only repeats its sign, if it fits an int. An int's is always 0. */
function signMaskOf({ type }: Vector): number {
  return layoutOf(type) === "int64" ? -1 : 0;
}

/** Of keys that are one whole number each, the least and the greatest. Otherwise the two are infinitely far apart. */
export function rangeOf(keys: readonly Vector[], count: number): [least: number, greatest: number] {
  if (keys.length !== 1 || !layoutOf(keys[0].type).startsWith("int")) return [-Infinity, Infinity];
  const [{ words, nulls }, isLong] = [keys[0], signMaskOf(keys[0]) !== 0];
  let [least, greatest] = [Infinity, -Infinity];
  for (let id = 0; id < count; id++) {
    if (nulls[id] === 1) continue;
    const key = isLong ? words[2 * id + 1] * 2 ** 32 + (words[2 * id] >>> 0) : words[2 * id];
    least = Math.min(least, key);
    greatest = Math.max(greatest, key);
  }
  return least <= greatest ? [least, greatest] : [-Infinity, Infinity];
}

/** Empty if the keys are too large or too far apart. */
export function denseIndexOf(keys: readonly Vector[], count: number, least: number, greatest: number): Int32Array {
  const span = greatest - least;
  if ((least | 0) !== least || (greatest | 0) !== greatest) return NO_INDEXES;
  if (span > Math.max(Math.min(ALWAYS_DENSE, 1024 * count), MOST_PLACES_PER_KEY * count)) return NO_INDEXES;
  const [{ words, nulls }] = keys;
  const index = new Int32Array(span + 2).fill(ABSENT);
  index[0] = least;
  for (let id = 0; id < count; id++) if (nulls[id] === 0) index[words[2 * id] - least + 1] = id;
  return index;
}

/** Sets `ids` to each row's key id, or ABSENT. A null is looked up as 0. No branch depends on the keys. */
export function findDense(index: Int32Array, key: Vector, count: number, ids: Int32Array): void {
  const { words } = key;
  const signMask = signMaskOf(key) | 0;
  const least = index[0];
  const places = (index.length - 1) | 0;
  /* unroll */ for (let row = 0; row < count; row++) {
    const low = words[row << 1];
    const place = (low - least) | 0;
    const misses = Number(place >>> 0 >= places) | Number(words[(row << 1) | 1] !== ((low >> 31) & signMask));
    ids[row] = index[((place + 1) | 0) & (misses - 1)] | (0 - misses);
  }
}
