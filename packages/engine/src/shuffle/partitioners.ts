import { compileProjection } from "../codegen/index.js";
import { memoize } from "../common/memoize.js";
import { type Batch, ColumnStore, columnsOf } from "../data/batch.js";
import { batchesOfData, type Datum } from "../data/datum.js";
import type { Vector } from "../data/vector.js";
import { hashColumn } from "../functions/murmur3.js";
import { XorShiftRandom } from "../functions/random.js";
import { type Attribute, type Expression, type SortOrder, typesOf } from "../plan/expressions.js";
import type { ShufflePartitioning } from "../plan/physical.js";
import { ColumnOrder, keysOf, leadingFields, writeColumnPrefix } from "../sort/column-order.js";

/** A partitioning that is ready to run: a range has its bounds, and one partition more than it has of those. */
export type ResolvedPartitioning = Exclude<ShufflePartitioning, { kind: "range" }> | RangeBounds;

interface RangeBounds {
  readonly kind: "range";
  readonly partitions: number;
  readonly order: readonly SortOrder[];
  readonly bounds: readonly (readonly Datum[])[];
}

/** Writes each row's partition into `ids`. */
export type Partitioner = (batch: Batch, ids: Int32Array) => void;

export function partitionerFor(
  partitioning: ResolvedPartitioning,
  input: readonly Attribute[],
  map: number,
): Partitioner {
  if (partitioning.kind === "single" || partitioning.partitions === 1) return (_, ids) => void ids.fill(0);
  if (partitioning.kind === "hash") return byHash(partitioning.keys, partitioning.partitions, input, map);
  return partitioning.kind === "range" ? byRange(partitioning, input, map) : inTurn(partitioning.partitions, map);
}

function byHash(
  keys: readonly Expression[],
  partitions: number,
  input: readonly Attribute[],
  map: number,
): Partitioner {
  const projection = compileProjection(keys, input, map);
  return (batch, ids) => {
    const { count } = batch;
    ids.fill(42, 0, count);
    for (const column of columnsOf(projection.evaluate(batch), keys.length)) hashColumn(column, count, ids);
    reduceHashes(ids, count, partitions);
  };
}

/** The remainder, never negative. Flooring a quotient avoids a branch that could not be predicted. */
function reduceHashes(hashes: Int32Array, count: number, partitions: number): void {
  for (let row = 0; row < count; row++) hashes[row] -= Math.floor(hashes[row] / partitions) * partitions;
}

function inTurn(partitions: number, map: number): Partitioner {
  let partition = new XorShiftRandom(map).nextInt(partitions);
  return ({ count }, ids) => {
    for (let row = 0; row < count; row++) {
      partition = partition + 1 === partitions ? 0 : partition + 1;
      ids[row] = partition;
    }
  };
}

function byRange(range: RangeBounds, input: readonly Attribute[], map: number): Partitioner {
  const projection = compileProjection(keysOf(range.order), input, map);
  const search = searchOf(range);
  return (batch, ids) => search.locate(columnsOf(projection.evaluate(batch), range.order.length), batch.count, ids);
}

const searchOf = memoize((range: RangeBounds) => new BoundSearch(range));

/** Finds the first bound that is not below a key. */
class BoundSearch {
  private readonly order: ColumnOrder;
  private readonly bounds: ColumnStore;
  /** The bounds' prefixes, rounded to doubles. Comparing these settles nearly every row. */
  private readonly rough: Float64Array;
  private readonly prefix = new Int32Array(2);

  constructor({ order, bounds }: RangeBounds) {
    const types = typesOf(keysOf(order));
    this.order = new ColumnOrder(leadingFields(order));
    this.bounds = new ColumnStore(types);
    for (const batch of batchesOfData(types, bounds)) this.bounds.append(batch);
    this.rough = Float64Array.from(bounds, (_, bound) => this.roughPrefix(this.bounds.column(0), bound));
  }

  locate(keys: readonly Vector[], count: number, ids: Int32Array): void {
    const { rough, order } = this;
    const { vectors: bounds } = this.bounds;
    for (let row = 0; row < count; row++) {
      const key = this.roughPrefix(keys[0], row);
      let low = 0;
      for (let span = rough.length; span > 1; span -= span >> 1)
        low += (span >> 1) & -Number(rough[low + (span >> 1) - 1] < key);
      low += Number(rough[low] < key);
      let high = low < rough.length && rough[low] === key ? rough.length : low;
      for (let step = 0; low < high; step++) {
        const middle = step === 0 ? low : (low + high) >>> 1;
        if (rough[middle] > key || order.compare(keys, row, bounds, middle) <= 0) high = middle;
        else low = middle + 1;
      }
      ids[row] = low;
    }
  }

  private roughPrefix(column: Vector, row: number): number {
    const { prefix } = this;
    writeColumnPrefix(this.order.keys[0], column, row, 0, prefix, 0);
    // Centred on zero, so that longs of ordinary size keep every bit.
    return (prefix[0] ^ (1 << 31)) * 2 ** 32 + (prefix[1] >>> 0);
  }
}
