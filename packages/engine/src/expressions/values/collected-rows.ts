/** Batches as JavaScript rows. A column at a time, so that each common type has a tight loop of its own. */
import { isAscii } from "node:buffer";
import { KiB } from "../../core/common/units.js";
import type { Batch } from "../../core/data/batch.js";
import { ByteSink } from "../../core/data/bytes.js";
import { getDatum } from "../../core/data/datum.js";
import type { Field } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import { type Row, requireDistinctNames, type Value, valueReader } from "./results.js";

/** Appends a batch's rows to `into`. */
export type RowsReader<Shape> = (batch: Batch, into: Shape[]) => void;

export function objectsReader(fields: readonly Field[]): RowsReader<Row> {
  // A key is a quoted string. In brackets, even __proto__ is only a name.
  const keyOf = (name: string): string => (name === "__proto__" ? '["__proto__"]' : JSON.stringify(name));
  requireDistinctNames(fields);
  return rowsReader(fields.length, `{ ${fields.map(({ name }, ordinal) => `${keyOf(name)}: ${cellOf(ordinal)}`)} }`);
}

export function arraysReader(fields: readonly Field[]): RowsReader<Value[]> {
  return rowsReader(fields.length, `[${fields.map((_, ordinal) => cellOf(ordinal))}]`);
}

function cellOf(ordinal: number): string {
  return `columns[${ordinal}][row]`;
}

/** V8 learns that the objects of one literal live long, and then makes them where its collector need not move them. */
function rowsReader<Shape>(width: number, literal: string): RowsReader<Shape> {
  const append = new Function("columns, count, into", `for (let row = 0; row < count; row++) into.push(${literal});`);
  const columns = Array.from({ length: width }, (): Value[] => [null]);
  return (batch, into) => {
    for (const [ordinal, values] of columns.entries()) {
      const column = batch.column(ordinal);
      readValues(column, batch.count, values);
      for (let row = 0; column.hasNulls && row < batch.count; row++) if (column.nulls[row] === 1) values[row] = null;
    }
    append(columns, batch.count, into);
  };
}

/** What it leaves in a null's place means nothing. */
function readValues(column: Vector, count: number, into: Value[]): void {
  const { type } = column;
  if (type.kind === "long") readLongs(column, count, into);
  else if (type.kind === "double") readDoubles(column, count, into);
  else if (type.kind === "string") readStrings(column, count, into);
  else readAny(column, 0, count, into);
}

function readAny(column: Vector, from: number, to: number, into: Value[]): void {
  const read = valueReader(column.type);
  for (let row = from; row < to; row++) into[row] = read(getDatum(column, row));
}

/** Each new bigint is an object for the collector to move. Counts and codes can share these. */
const SMALL_LONGS = Array.from({ length: 1024 }, (_, value) => BigInt(value));

function readLongs({ words }: Vector, count: number, into: Value[]): void {
  const longs = new BigInt64Array(words.buffer, words.byteOffset, count);
  /* unroll */ for (let row = 0; row < count; row++) {
    const low = words[2 * row];
    into[row] = words[2 * row + 1] === 0 && low >>> 0 < SMALL_LONGS.length ? SMALL_LONGS[low] : longs[row];
  }
}

function readDoubles({ doubles }: Vector, count: number, into: Value[]): void {
  /* unroll */ for (let row = 0; row < count; row++) into[row] = doubles[row];
}

/** A value that is kept holds on to the whole text that it was cut from. */
const MOST_JOINED_BYTES = 32 * KiB;
const joined = new ByteSink();

/** Decoding costs more for each call than for each byte. Where bytes are characters, one call serves many values. */
function readStrings(column: Vector, count: number, into: Value[]): void {
  const { words, bytes } = column;
  for (let from = 0, to = 0; from < count; from = to) {
    for (joined.size = 0; to < count && joined.size + words[2 * to] <= MOST_JOINED_BYTES; to++)
      joined.append(bytes, words[2 * to + 1], words[2 * to]);
    if (to === from) readAny(column, from, ++to, into);
    else if (!isAscii(joined.bytes.subarray(0, joined.size))) readAny(column, from, to, into);
    else {
      const text = joined.bytes.u8.toString("latin1", 0, joined.size);
      for (let row = from, at = 0; row < to; at += words[2 * row++]) into[row] = text.slice(at, at + words[2 * row]);
    }
  }
}
