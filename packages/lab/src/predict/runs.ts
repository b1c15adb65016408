/**
 * What LZ4 leaves of rows in a sorted run. Sorting brings equal keys together and makes neighbours alike, so a key
 * costs less the longer the run is. Every other column costs what it does in a shuffle, or more if it was in order.
 */
import { keysMet } from "./keys.js";
import type { Outlook, RowSize, RunShape, SortedColumn } from "./workload.js";

/** What LZ4 spends on saying "as before". */
export const MATCH = 3;
/** Rows that are all the same shrink by this much: a match costs a byte in 255, and each block starts afresh. */
export const BEST_RATIO = 170;
/** A row in a run follows its length and its key's prefix. */
export const RUN_RECORD_BYTES = 12;
/** Columns that go with the key are sorted along with it, and a log does not show which do. */
const LEAST_SHARE = 0.25;

/** The bytes for each row, when `before` values of the earlier keys have cut the run into stretches. */
function sortedBytes({ packed, distinct = Infinity, isText }: SortedColumn, before: number, rows: number): number {
  const changes = keysMet(rows, before * distinct);
  // Neighbours among n sorted values share the leading digits that it takes to count to n.
  const shared = Math.log(changes / keysMet(rows, before)) / Math.log(isText ? 16 : 256);
  const each = Math.min(packed, Math.max(MATCH + 1, packed - shared + 1));
  return (each * changes) / rows;
}

function likelyBytes({ prefix, keys, rest }: RunShape, width: number, rows: number): number {
  let [bytes, before] = [rest + (prefix ? sortedBytes(prefix, 1, rows) : 0), 1];
  for (const key of keys) {
    bytes += sortedBytes(key, before, rows);
    before *= key.distinct ?? Infinity;
  }
  return bytes + (width + RUN_RECORD_BYTES) / BEST_RATIO;
}

/** The bytes of one row in a run of `rows`. */
export function packedInRun(shape: RunShape, row: RowSize, rows: number, outlook: Outlook): number {
  const keys = shape.keys.map((key) => ({ ...key, distinct: key.distinct ?? 1 }));
  const hopeful = { keys, rest: (shape.rest * row.packed.low) / row.packed.likely || 0 };
  const likely = likelyBytes(outlook === "low" ? hopeful : shape, row.bytes.likely, Math.max(1, rows));
  if (outlook === "high") return Math.max(1.6 * likely, 1.5 * row.packed.high + 8);
  return outlook === "low" ? LEAST_SHARE * likely : likely;
}
