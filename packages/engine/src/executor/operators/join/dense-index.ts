/**
 * Whole numbers that lie close together, as the keys of a dimension table do, need no hashing: a key less the least of
 * them is a place in an array. The array's first word is that least key, and the others are the keys' ids.
 */
import { ABSENT } from "../../../core/data/key-table.js";
import { layoutOf } from "../../../core/data/types.js";
import { NO_INDEXES, type Vector } from "../../../core/data/vector.js";

/** An array of this length is quick to make, however few keys it has. */
const ALWAYS_DENSE = 2 ** 17;
const MOST_PLACES_PER_KEY = 4;

/** A long's high word only repeats its sign, if it fits an int. An int's is always 0. */
function signMaskOf({ type }: Vector): number {
  return layoutOf(type) === "int64" ? -1 : 0;
}

/** Empty if the keys are of another kind, or too far apart. */
export function denseIndexOf(keys: readonly Vector[], count: number): Int32Array {
  if (keys.length !== 1 || count === 0 || !layoutOf(keys[0].type).startsWith("int")) return NO_INDEXES;
  const [{ words, nulls }, signMask] = [keys[0], signMaskOf(keys[0])];
  let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let id = 0; id < count; id++) {
    if (words[2 * id + 1] !== ((words[2 * id] >> 31) & signMask)) return NO_INDEXES;
    if (nulls[id] === 1) continue;
    least = Math.min(least, words[2 * id]);
    greatest = Math.max(greatest, words[2 * id]);
  }
  const span = greatest - least;
  if (span < 0 || span > Math.max(Math.min(ALWAYS_DENSE, 1024 * count), MOST_PLACES_PER_KEY * count)) return NO_INDEXES;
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
