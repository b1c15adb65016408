import { KiB, MiB } from "../common/units.js";
import type { Allocate } from "./bytes.js";
import type { Rows } from "./rows.js";
import type { DataType } from "./types.js";
import { VALUE_BYTES, Vector } from "./vector.js";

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
  /** Where the column's values lie, if it only picks them from another vector and nobody has asked for it yet. */
  picked?(ordinal: number): Picked | undefined;
  /** The same data in row form, when the producer has it anyway. */
  readonly rows: Rows | undefined;
}

/** Row `i` has the value `picks[i]` of `source`. */
export interface Picked {
  readonly source: Vector;
  readonly picks: Int32Array;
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

/** Some of a batch's columns, among others that are made when first asked for. `ordinalOf` gives -1 for those. */
export function withOthers(
  batch: Batch,
  ordinalOf: (column: number) => number,
  make: (column: number) => Vector,
): Batch {
  const others = lazyBatch(batch.count, make);
  return {
    count: batch.count,
    column: (column) => (ordinalOf(column) < 0 ? others.column(column) : batch.column(ordinalOf(column))),
    picked: (column) => (ordinalOf(column) < 0 ? undefined : batch.picked?.(ordinalOf(column))),
    rows: undefined,
  };
}

/** The columns of `left`, of which there are `leftWidth`, followed by those of `right`. */
export function sideBySide(left: Batch, leftWidth: number, right: Batch): Batch {
  const column = (ordinal: number): Vector =>
    ordinal < leftWidth ? left.column(ordinal) : right.column(ordinal - leftWidth);
  const picked = (ordinal: number): Picked | undefined =>
    ordinal < leftWidth ? left.picked?.(ordinal) : right.picked?.(ordinal - leftWidth);
  return { count: left.count, column, picked, rows: undefined };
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
