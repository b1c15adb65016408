import { KiB, MiB } from "../common/units.js";
import type { Allocate } from "./bytes.js";
import type { Rows } from "./rows.js";
import type { DataType } from "./types.js";
import { hasGaps, VALUE_BYTES, Vector } from "./vector.js";

/** Producers end a batch at about this many rows or bytes, so that it stays in the processor's cache. */
export const BATCH_ROWS = 2048;
export const BATCH_BYTES = 256 * KiB;
/** Where few rows can make many bytes, a batch is cut into pieces whose strings and nested values have about this size. */
export const PIECE_BYTES = MiB;

/**
 * Some rows, as columns. Producers reuse their buffers, so a batch is valid only until the next one is asked for,
 * and a consumer never writes to it. A column that nobody asks for is often never computed.
 */
export interface Batch {
  readonly count: number;
  column(ordinal: number): Vector;
  /** The same data in row form, when the producer has it anyway. */
  readonly rows: Rows | undefined;
}

/** What an operator takes and gives: one partition, in batches that are never empty. */
export type Batches = Generator<Batch, void, void>;

export function vectorsFor(types: readonly DataType[]): Vector[] {
  return types.map((type) => new Vector(type));
}

export function columnsOf(batch: Batch, width: number): Vector[] {
  const columns: Vector[] = [];
  for (let ordinal = 0; ordinal < width; ordinal++) columns.push(batch.column(ordinal));
  return columns;
}

export function batchOf(columns: readonly Vector[], count: number): Batch {
  return { count, column: (ordinal) => columns[ordinal], rows: undefined };
}

/** A batch whose columns are each made once, when first asked for. */
export function lazyBatch(count: number, make: (ordinal: number) => Vector, rows?: Rows): Batch {
  const made: Vector[] = [];
  return { count, column: (ordinal) => (made[ordinal] ??= make(ordinal)), rows };
}

/** The columns of `left`, of which there are `leftWidth`, followed by those of `right`. */
export function sideBySide(left: Batch, leftWidth: number, right: Batch): Batch {
  const column = (ordinal: number): Vector =>
    ordinal < leftWidth ? left.column(ordinal) : right.column(ordinal - leftWidth);
  return { count: left.count, column, rows: undefined };
}

/** Picks rows out of batches. Each result is valid until the next. */
export class RowPicker {
  private readonly vectors: Vector[] = [];
  private run = new Int32Array(0);

  /** A pick of -1 gives a row of nulls. */
  pick(batch: Batch, picks: Int32Array, count: number): Batch {
    let gaps: boolean | undefined;
    return lazyBatch(count, (ordinal) => {
      const source = batch.column(ordinal);
      gaps ??= hasGaps(picks, count);
      this.vectors[ordinal] ??= new Vector(source.type);
      return this.vectors[ordinal].gather(source, picks, count, gaps);
    });
  }

  range(batch: Batch, from: number, to: number): Batch {
    if (from === 0 && to === batch.count) return batch;
    if (this.run.length < to - from) this.run = new Int32Array(to - from);
    /* unroll */ for (let row = from; row < to; row++) this.run[row - from] = row;
    return this.pick(batch, this.run, to - from);
  }
}

/** Rows that outlive the batches they came from, kept as growing columns. */
export class ColumnStore implements Batch {
  readonly vectors: Vector[];
  readonly rows = undefined;
  count = 0;

  constructor(types: readonly DataType[]) {
    this.vectors = vectorsFor(types);
  }

  column(ordinal: number): Vector {
    return this.vectors[ordinal];
  }

  get bytes(): number {
    return this.vectors.reduce((sum, { ownBytes }) => sum + VALUE_BYTES * this.count + ownBytes, 0);
  }

  enlarge(times: number, allocate: Allocate): void {
    for (const vector of this.vectors) vector.enlarge(this.count, times, allocate);
  }

  append(batch: Batch, from = 0, to = batch.count): void {
    for (let ordinal = 0; ordinal < this.vectors.length; ordinal++) {
      this.vectors[ordinal].copyRange(this.count, batch.column(ordinal), from, to);
    }
    this.count += to - from;
  }

  /** Drops all but these rows, in place. `rows` must ascend. */
  keep(rows: Int32Array): void {
    for (const vector of this.vectors) vector.keep(rows);
    this.count = rows.length;
  }

  clear(): void {
    for (const vector of this.vectors) vector.reset(0);
    this.count = 0;
  }
}

/** Cuts a large batch into ones of the usual size. */
export function* inBatches(batch: Batch, from = 0, to = batch.count): Batches {
  const picker = new RowPicker();
  for (let start = from; start < to; start += BATCH_ROWS) {
    yield picker.range(batch, start, Math.min(to, start + BATCH_ROWS));
  }
}

/**
 * The same rows in pieces of bounded size. A join's batch can point at one long string 2,048 times, which costs nothing
 * until a consumer copies it. `slices` are the ordinals of the columns that hold strings or nested values.
 */
export function* inPieces(input: Batches, slices: readonly number[]): Batches {
  const picker = new RowPicker();
  for (const batch of input) {
    const columns = slices.map((ordinal) => batch.column(ordinal));
    for (let from = 0, to = batch.count; from < batch.count; from = to) {
      if (from > 0 || sliceBytes(columns, 0, to) > PIECE_BYTES) to = pieceEnd(columns, from, batch.count);
      yield picker.range(batch, from, to);
    }
  }
}

function pieceEnd(columns: readonly Vector[], from: number, count: number): number {
  let to = from;
  for (let bytes = 0; to < count && bytes < PIECE_BYTES; to++) bytes += sliceBytes(columns, to, to + 1);
  return to;
}

function sliceBytes(columns: readonly Vector[], from: number, to: number): number {
  let bytes = 0;
  for (const { words } of columns) /* unroll */ for (let row = from; row < to; row++) bytes += words[row << 1];
  return bytes;
}

export function* firstRows(most: number, input: Batches): Batches {
  let left = most;
  if (left === 0) return;
  for (const batch of input) {
    yield new RowPicker().range(batch, 0, Math.min(left, batch.count));
    left -= batch.count;
    if (left <= 0) return;
  }
}
