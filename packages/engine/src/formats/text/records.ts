/** The batch that a text parser is filling, and what each `mode` does with a malformed record. */
import { BATCH_ROWS, type Batches, batchOf, vectorsFor } from "../../core/data/batch.js";
import { inBatches } from "../../core/data/picking.js";
import type { Field } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import type { FileOptions } from "../../core/plan/files.js";
import { Malformed, MODE_HINT } from "../../expressions/functions/notation/malformed.js";
import { corruptColumnName, type ParseMode, parseMode } from "../../expressions/functions/notation/options.js";
import type { TextWindow } from "./window.js";

/** Keeps the batches of a very wide file small. */
const BATCH_VALUES = 2 ** 17;

export class Records {
  readonly vectors: Vector[];
  readonly mode: ParseMode;
  readonly capacity: number;
  /** The column that gets the text of malformed records, and is not read from the file. */
  readonly corrupt: Vector | undefined;
  count = 0;

  constructor(columns: readonly Field[], options: FileOptions) {
    this.vectors = vectorsFor(columns.map((column) => column.type));
    this.mode = parseMode(options);
    this.capacity = Math.min(BATCH_ROWS, Math.ceil(BATCH_VALUES / columns.length));
    this.corrupt = this.vectors[columns.findIndex((column) => isCorruptColumn(column, options))];
    this.reset();
  }

  /** Keeps the row that was just filled. */
  accept(): void {
    this.corrupt?.setNull(this.count);
    this.count++;
  }

  /** Keeps the row with the text that could not be read. The caller has set what it could salvage. */
  acceptCorrupt(text: TextWindow, start: number, end: number): void {
    this.corrupt?.setSlice(this.count, text.bytes, start, end - start);
    this.count++;
  }

  /** Forgets the rows from `row` on, including one that is half filled. */
  rewind(row: number): void {
    for (const vector of this.vectors) vector.nulls.fill(0, row, this.count + 1);
    this.count = row;
  }

  *flush(): Batches {
    yield* inBatches(batchOf(this.vectors, this.count));
    this.reset();
  }

  private reset(): void {
    for (const vector of this.vectors) vector.reset(this.capacity);
    this.count = 0;
  }
}

/** Without PERMISSIVE it is an ordinary column, so that a saved copy of the bad records reads back. */
export function isCorruptColumn({ name, type }: Field, options: FileOptions): boolean {
  return name === corruptColumnName(options) && type.kind === "string" && parseMode(options) === "PERMISSIVE";
}

/** Returns only if `error` is a malformed record that the mode lets pass. */
export function tolerate(error: unknown, text: TextWindow, mode: ParseMode, hint = MODE_HINT): void {
  if (!(error instanceof Malformed)) throw error;
  if (mode === "FAILFAST") throw text.failure(new Malformed(error.at, error.cause, error.hint ?? hint));
}
