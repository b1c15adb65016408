/** A broadcast relation as bare arrays. The driver builds it once, and each executor's threads read one shared copy. */
import { memoize } from "../../../core/common/memoize.js";
import { batchOf, columnsOf } from "../../../core/data/batch.js";
import { Bytes } from "../../../core/data/bytes.js";
import type { DataType } from "../../../core/data/types.js";
import { Vector } from "../../../core/data/vector.js";
import type { Relation } from "./relation.js";

interface VectorImage {
  readonly type: DataType;
  readonly hasNulls: boolean;
}

export interface BroadcastImage {
  readonly id: number;
  /** The relation's size in Spark, and that of the compressed pieces in which it travels. Storage pays for both. */
  readonly size: number;
  readonly piecesSize: number;
  /** The rows that were collected, and those that are kept: a null key matches nothing. */
  readonly rows: number;
  readonly count: number;
  readonly sawNullKey: boolean;
  readonly keys: readonly VectorImage[];
  readonly columns: readonly VectorImage[];
  /** The buckets, dense index, heads and links, and then the slots, null flags and bytes of each key and each column. */
  readonly arrays: readonly Uint8Array[];
}

function bytesOf(array: ArrayBufferView, length = array.byteLength): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, length);
}

function wordsOf({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length / 4);
}

export function toImage(
  relation: Relation,
  width: number,
): Omit<BroadcastImage, "id" | "size" | "piecesSize" | "rows"> {
  const { rows, index, dense, heads, next, sawNullKey } = relation;
  const arrays = [index.buckets, dense, heads, next].map((array) => bytesOf(array));
  const imagesOf = (vectors: readonly Vector[], count: number): VectorImage[] =>
    vectors.map(({ type, hasNulls, words, nulls, bytes, ownBytes }) => {
      arrays.push(bytesOf(words, 8 * count), bytesOf(nulls, count), bytes.subarray(0, ownBytes));
      return { type, hasNulls };
    });
  const keys = imagesOf(index.keys, heads.length);
  return { count: rows.count, sawNullKey, keys, columns: imagesOf(columnsOf(rows, width), rows.count), arrays };
}

export const fromImage = memoize(({ count, sawNullKey, keys, columns, arrays }: BroadcastImage): Relation => {
  const [buckets, dense, heads, next] = arrays.slice(0, 4).map(wordsOf);
  const vectors = [...keys, ...columns].map(({ type, hasNulls }, ordinal) => {
    const [slots, nulls, bytes] = arrays.slice(4 + 3 * ordinal);
    const doubles = new Float64Array(slots.buffer, slots.byteOffset, slots.length / 8);
    return Object.assign(new Vector(type), { words: wordsOf(slots), doubles, nulls, hasNulls, bytes: Bytes.of(bytes) });
  });
  const index = { buckets, keys: vectors.slice(0, keys.length) };
  return { rows: batchOf(vectors.slice(keys.length), count), index, dense, heads, next, sawNullKey };
});
