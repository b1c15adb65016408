/**
 * A cached DataFrame is compressed column batches at every storage level. One batch is
 *
 *     rows (4) | the size that Spark would charge (4) | where each part starts (4 each) | the parts
 *
 * The parts are the columns and then their statistics. One more start marks the end.
 */
import { align8, MiB } from "../../core/common/units.js";
import { KRYO, type Settings } from "../../core/config/settings.js";
import { type Batch, type Batches, columnsOf, lazyBatch } from "../../core/data/batch.js";
import { ByteSink, Bytes } from "../../core/data/bytes.js";
import { type DataType, layoutOf, widthOf } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import type { StorageLevel } from "../../core/plan/storage-level.js";
import type { Bounds } from "../../formats/skipping.js";
import type { PartsLoader } from "../storage/block-format.js";
import type { Elements } from "../storage/block-manager.js";
import { readStatistics, writeStatistics } from "./batch-statistics.js";
import type { ColumnBuilder, ColumnStatistics } from "./column-builder.js";
import { ColumnReader } from "./column-reader.js";
import { NumberBuilder } from "./number-builder.js";
import { SliceBuilder } from "./slice-builder.js";

const MAX_RAW_BATCH_BYTES = 4 * MiB;
const [ROWS_WORD, CHARGE_WORD, STARTS_WORD] = [0, 1, 2];

/** What the planner takes for a cached partition's size. */
export interface RawSize {
  rawBytes: number;
  rows: number;
}

export function chargeOfBatch(batch: Bytes): number {
  return batch.words[CHARGE_WORD];
}

/** The list that holds a block's batches on a JVM's heap. */
export function chargeOfList(batches: number, types: readonly DataType[], level: StorageLevel): number {
  if (!level.deserialized) return 0;
  if (batches === 0) return 16;
  return align8(16 + 4 * batches) + 16 + (types.some(({ kind }) => kind === "string") ? 96 : 0);
}

export function* encodeBatches(
  input: Batches,
  types: readonly DataType[],
  level: StorageLevel,
  settings: Settings,
  total: RawSize,
): Elements {
  let writer: BatchWriter | undefined;
  for (const batch of input) {
    writer ??= new BatchWriter(types, level, settings, total);
    const columns = columnsOf(batch, types.length);
    for (let from = 0; from < batch.count; ) {
      from = writer.append(columns, from, batch.count);
      if (writer.isFull) yield writer.finish();
    }
  }
  if (writer && writer.rows > 0) yield writer.finish();
}

/** A scan copies only its own columns out of the cache's shared memory. */
export function columnsLoader(width: number, ordinals: readonly number[]): PartsLoader {
  const ascending = [...ordinals.toSorted((a, b) => a - b), width];
  return ({ words }, load) => {
    load(0, 4 * (STARTS_WORD + width + 2));
    for (const part of ascending) load(words[STARTS_WORD + part], words[STARTS_WORD + part + 1]);
  };
}

export function statisticsOfBatch({ u8, words }: Bytes, width: number): Bounds[] {
  return readStatistics(u8.toString("utf8", words[STARTS_WORD + width], words[STARTS_WORD + width + 1]));
}

/** Shows the columns numbered `ordinals`, each decoded only if it is used. */
export function* decodeBatches(elements: Elements, types: readonly DataType[], ordinals: readonly number[]): Batches {
  const readers: ColumnReader[] = [];
  for (const bytes of elements) {
    const rows = bytes.words[ROWS_WORD];
    const batch: Batch = lazyBatch(rows, (column) => {
      readers[column] ??= new ColumnReader(types[ordinals[column]]);
      return readers[column].read(bytes, bytes.words[STARTS_WORD + ordinals[column]], rows);
    });
    yield batch;
  }
}

class BatchWriter {
  rows = 0;
  private rawBytes = 0;
  private readonly builders: ColumnBuilder[];
  private readonly sink = new ByteSink();

  constructor(
    private readonly types: readonly DataType[],
    private readonly level: StorageLevel,
    private readonly settings: Settings,
    private readonly total: RawSize,
  ) {
    this.builders = types.map((type) => new (layoutOf(type) === "slice" ? SliceBuilder : NumberBuilder)(type));
  }

  get isFull(): boolean {
    return this.rows >= this.maxRows || this.rawBytes >= MAX_RAW_BATCH_BYTES;
  }

  private get maxRows(): number {
    return this.settings["spark.sql.inMemoryColumnarStorage.batchSize"];
  }

  /** Takes rows until the batch is full, and returns the first that it left. */
  append(columns: readonly Vector[], from: number, count: number): number {
    let to = Math.min(count, from + this.maxRows - this.rows);
    let bytes = rawBytesOf(columns, from, to);
    if (this.rawBytes + bytes >= MAX_RAW_BATCH_BYTES) {
      for (to = from, bytes = 0; this.rawBytes + bytes < MAX_RAW_BATCH_BYTES; to++)
        bytes += rawBytesOf(columns, to, to + 1);
    }
    for (const [ordinal, builder] of this.builders.entries()) builder.append(columns[ordinal], from, to);
    this.rows += to - from;
    this.rawBytes += bytes;
    return to;
  }

  finish(): Bytes {
    const { sink, builders, types, level } = this;
    sink.size = 0;
    sink.reserve(4 * (STARTS_WORD + builders.length + 2));
    const statistics = builders.map((builder) => builder.statistics());
    let charge = level.deserialized ? 40 + align8(16 + 4 * types.length) + align8(16 + 20 * types.length) : 0;
    for (const [ordinal, builder] of builders.entries()) {
      const start = sink.size;
      builder.write(sink, this.settings["spark.sql.inMemoryColumnarStorage.compressed"]);
      sink.bytes.words[STARTS_WORD + ordinal] = start;
      charge += this.chargeOfColumn(types[ordinal], sink.size - start, statistics[ordinal]);
      builder.clear();
    }
    sink.bytes.words[STARTS_WORD + types.length] = sink.size;
    writeStatistics(sink, statistics);
    sink.bytes.words[STARTS_WORD + types.length + 1] = sink.size;
    sink.bytes.words[ROWS_WORD] = this.rows;
    sink.bytes.words[CHARGE_WORD] = charge;
    this.total.rows += this.rows;
    this.total.rawBytes += this.rawBytes;
    this.rows = this.rawBytes = 0;
    // Padded so that, with its frame's header, the next batch lies on a word boundary too.
    sink.reserve((3 - sink.size) & 3);
    return new Bytes(sink.bytes.buffer, 0, sink.size);
  }

  /** The column's bytes, its minimum and maximum, and the Java objects or serializer's notes around them. */
  private chargeOfColumn(type: DataType, bytes: number, { min, max }: ColumnStatistics): number {
    const [least, greatest] = [min, max].map((bound) => (typeof bound === "object" ? bound.length : 0));
    if (!this.level.deserialized)
      return bytes + least + greatest + (this.settings["spark.serializer"] === KRYO ? 40 : 75);
    const boxedBounds = layoutOf(type) === "slice" ? 0 : widthOf(type) === 8 ? 48 : 32;
    return 56 + align8(bytes) + (type.kind === "string" ? 128 + align8(least) + align8(greatest) : boxedBounds);
  }
}

/** A value counts for its width, a slice for its length plus 4, and a null for 4. */
function rawBytesOf(columns: readonly Vector[], from: number, to: number): number {
  let bytes = 0;
  for (const { type, words, nulls, hasNulls, holdsSlices } of columns) {
    const width = holdsSlices ? 4 : widthOf(type);
    bytes += width * (to - from);
    if (holdsSlices) /* unroll */ for (let row = from; row < to; row++) bytes += words[2 * row];
    else if (hasNulls) /* unroll */ for (let row = from; row < to; row++) bytes += nulls[row] * (4 - width);
  }
  return bytes;
}
