/** Each column's least and greatest value in a cached batch, by which a filter skips the batch undecoded. */
import { isUtf8 } from "node:buffer";
import type { ByteSink } from "../../core/data/bytes.js";
import type { Bounds } from "../../formats/skipping.js";
import type { ColumnStatistics, Extreme } from "./column-builder.js";

/** A longer string is left unknown. */
const LONGEST_BOUND = 256;

type Stored = [min: Plain, max: Plain, mayHoldNulls: number, mayHoldValues: number];
type Plain = number | boolean | string | null;

function plain(value: Extreme): Plain {
  if (typeof value !== "object") return value ?? null;
  return value.length <= LONGEST_BOUND && isUtf8(value) ? Buffer.from(value).toString() : null;
}

export function writeStatistics(sink: ByteSink, columns: readonly ColumnStatistics[]): void {
  const text = JSON.stringify(
    columns.map((each): Stored => [plain(each.min), plain(each.max), +each.mayHoldNulls, +each.mayHoldValues]),
  );
  const at = sink.reserve(Buffer.byteLength(text));
  sink.bytes.u8.write(text, at);
}

export function readStatistics(text: string): Bounds[] {
  return (JSON.parse(text) as Stored[]).map(([min, max, nulls, values]) => ({
    min: min ?? undefined,
    max: max ?? undefined,
    mayHoldNulls: nulls > 0,
    mayHoldValues: values > 0,
  }));
}
