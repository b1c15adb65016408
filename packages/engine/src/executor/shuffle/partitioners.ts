import { memoize } from "../../core/common/memoize.js";
import { type Batch, columnsOf } from "../../core/data/batch.js";
import type { Datum } from "../../core/data/datum.js";
import type { Vector } from "../../core/data/vector.js";
import type { Attribute, SortOrder } from "../../core/plan/expressions.js";
import type { ShufflePartitioning } from "../../core/plan/physical.js";
import { compileProjection, type Projection } from "../../expressions/codegen/index.js";
import { hashColumn } from "../../expressions/functions/hashing/murmur3.js";
import { XorShiftRandom } from "../../expressions/functions/random.js";
import { keysOf } from "../sort/column-order.js";
import { BoundSearch } from "./bound-search.js";

/** A partitioning that is ready to run: a range has its bounds, and one partition more than it has of those. */
export type ResolvedPartitioning = Exclude<ShufflePartitioning, { kind: "range" }> | RangeBounds;

interface RangeBounds {
  readonly kind: "range";
  readonly partitions: number;
  readonly order: readonly SortOrder[];
  readonly bounds: readonly (readonly Datum[])[];
}

/** Writes each record's partition into `ids`. */
export type Partitioner<Records = Batch> = (records: Records, ids: Int32Array) => void;

/** What depends on whether the records are rows or objects. Each writes a number for every record. */
export interface ShuffleKeys<Records> {
  hash(records: Records, hashes: Int32Array): void;
  /** The first of a range's bounds that is not below the record's key. */
  locate(records: Records, ids: Int32Array): void;
}

/** Spark's HashPartitioner, RangePartitioner and round robin. */
export function partitionerFor<Records extends { readonly count: number }>(
  { kind, partitions }: Pick<ResolvedPartitioning, "kind" | "partitions">,
  keys: ShuffleKeys<Records>,
  map: number,
): Partitioner<Records> {
  if (partitions === 1) return (_, ids) => void ids.fill(0);
  if (kind === "range") return keys.locate;
  if (kind === "roundRobin") return inTurn(partitions, map);
  return (records, ids) => {
    keys.hash(records, ids);
    reduceHashes(ids, records.count, partitions);
  };
}

export function rowKeys(
  partitioning: ResolvedPartitioning,
  input: readonly Attribute[],
  map: number,
): ShuffleKeys<Batch> {
  const keys = "order" in partitioning ? keysOf(partitioning.order) : "keys" in partitioning ? partitioning.keys : [];
  let projection: Projection | undefined;
  /** Gives `work` the keys of each piece of a batch, and the place for that piece's numbers. */
  const byPiece =
    (work: (columns: Vector[], count: number, numbers: Int32Array) => void): Partitioner =>
    (batch, numbers) => {
      projection ??= compileProjection(keys, input, map);
      let from = 0;
      for (const piece of projection.evaluateInPieces(batch)) {
        work(columnsOf(piece, keys.length), piece.count, numbers.subarray(from));
        from += piece.count;
      }
    };
  return {
    hash: byPiece((columns, count, hashes) => {
      hashes.fill(42, 0, count);
      for (const column of columns) hashColumn(column, count, hashes);
    }),
    locate: byPiece((columns, count, ids) => searchOf(partitioning as RangeBounds).locate(columns, count, ids)),
  };
}

/** The remainder, never negative. Flooring a quotient avoids a branch that could not be predicted. */
function reduceHashes(hashes: Int32Array, count: number, partitions: number): void {
  /* unroll */ for (let row = 0; row < count; row++) hashes[row] -= Math.floor(hashes[row] / partitions) * partitions;
}

function inTurn(partitions: number, map: number): Partitioner<{ readonly count: number }> {
  let partition = new XorShiftRandom(map).nextInt(partitions);
  return ({ count }, ids) => {
    /* unroll */ for (let row = 0; row < count; row++) {
      partition = partition + 1 === partitions ? 0 : partition + 1;
      ids[row] = partition;
    }
  };
}

const searchOf = memoize((range: RangeBounds) => new BoundSearch(range.order, range.bounds));
