/** Vectors as Arrow's arrays. The arrays are copies, so they outlive the batch. */
import * as arrow from "apache-arrow";
import { type Batch, vectorsFor } from "../../core/data/batch.js";
import { Bytes, copyBytes, Slice } from "../../core/data/bytes.js";
import { mapKeysStart, mapValuesStart, readElements, readField } from "../../core/data/nested.js";
import type { DataType, Field } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import { highWord, lowWord, WIDE_DECIMAL_BYTES, writeWide } from "../../core/data/whole.js";
import { multiply } from "../../expressions/functions/exact.js";
import { isLong } from "../../expressions/functions/longs.js";
import { intervalOverflow, spanOf } from "../../expressions/functions/time/span.js";
import { zoneName } from "../../expressions/functions/time/zone.js";

export function schemaToArrow(fields: readonly Field[], zone: string | undefined): arrow.Schema {
  return new arrow.Schema(fields.map(({ name, type }) => fieldToArrow(name, type, zone)));
}

function fieldToArrow(name: string, type: DataType, zone: string | undefined, nullable = true): arrow.Field {
  return new arrow.Field(name, typeToArrow(type, zone), nullable);
}

// biome-ignore format: a table
const FLAT_TYPES = {
  null: arrow.Null, boolean: arrow.Bool, byte: arrow.Int8, short: arrow.Int16, int: arrow.Int32, long: arrow.Int64,
  float: arrow.Float32, double: arrow.Float64, string: arrow.Utf8, binary: arrow.Binary, date: arrow.DateDay,
  timestamp_ntz: arrow.TimestampMicrosecond, year_month: arrow.IntervalYearMonth, day_time: arrow.DurationMicrosecond,
  calendar_interval: arrow.IntervalMonthDayNano,
};

function typeToArrow(type: DataType, zone: string | undefined): arrow.DataType {
  switch (type.kind) {
    case "timestamp":
      return new arrow.TimestampMicrosecond(zoneName(zone));
    case "decimal":
      return new arrow.Decimal(type.scale, type.precision, 128);
    case "array":
      return new arrow.List(fieldToArrow("element", type.element, zone));
    case "map": {
      const entry = new arrow.Struct([
        fieldToArrow("key", type.key, zone, false),
        fieldToArrow("value", type.value, zone),
      ]);
      return new arrow.Map_(new arrow.Field("entries", entry, false));
    }
    case "struct":
      return new arrow.Struct(type.fields.map((field) => fieldToArrow(field.name, field.type, zone)));
    default:
      return new FLAT_TYPES[type.kind]();
  }
}

export function batchToArrow(schema: arrow.Schema, batch: Batch): arrow.RecordBatch {
  const children = schema.fields.map((field, ordinal) => toData(field.type, batch.column(ordinal), batch.count));
  return new arrow.RecordBatch(schema, structData(new arrow.Struct(schema.fields), batch.count, children));
}

function structData(type: arrow.Struct, length: number, children: arrow.Data[]): arrow.Data<arrow.Struct> {
  return arrow.makeData({ type, length, nullCount: 0, children });
}

function toData(type: arrow.DataType, vector: Vector, length: number): arrow.Data {
  let nullCount = 0;
  /* unroll */ for (let row = 0; row < length; row++) nullCount += vector.nulls[row];
  const nullBitmap = nullCount > 0 ? bitsOf(length, (row) => 1 - vector.nulls[row]) : undefined;
  return arrow.makeData({ type, length, nullCount, nullBitmap, ...buffersOf(type, vector, length) });
}

function bitsOf(length: number, bitAt: (row: number) => number): Uint8Array {
  const bits = new Uint8Array((length + 7) >> 3);
  for (let row = 0; row < length; row++) bits[row >> 3] |= bitAt(row) << (row & 7);
  return bits;
}

function buffersOf(type: arrow.DataType, vector: Vector, length: number): object {
  const { words, doubles } = vector;
  switch (vector.type.kind) {
    case "null":
      return {};
    case "boolean":
      return { data: bitsOf(length, (row) => words[2 * row]) };
    case "long":
    case "timestamp":
    case "timestamp_ntz":
    case "day_time":
      return { data: new BigInt64Array(words.slice(0, 2 * length).buffer) };
    case "calendar_interval":
      return { data: monthsDaysAndNanos(vector, length) };
    case "float":
    case "double":
      return { data: new type.ArrayType(doubles.subarray(0, length)) };
    case "decimal": {
      const view = new DataView(new ArrayBuffer(WIDE_DECIMAL_BYTES * length));
      for (let row = 0; row < length; row++) {
        if (vector.nulls[row] === 0) writeWide(view, WIDE_DECIMAL_BYTES * row, vector.getWhole(row));
      }
      return { data: new Uint32Array(view.buffer) };
    }
    case "string":
    case "binary":
      return sliceBuffers(vector, length);
    case "array":
    case "map":
    case "struct":
      return childBuffers(type, vector, length);
    case "byte":
    case "short":
    case "int":
    case "year_month":
    case "date": {
      const data = new type.ArrayType(length);
      /* unroll */ for (let row = 0; row < length; row++) data[row] = words[2 * row];
      return { data };
    }
  }
}

/** Arrow has our layout, but counts nanoseconds. */
function monthsDaysAndNanos(vector: Vector, length: number): Int32Array {
  const [data, slice] = [new Int32Array(4 * length), new Slice()];
  for (let row = 0; row < length; row++) {
    if (vector.nulls[row] === 1) continue;
    const { months, days, micros } = spanOf(vector.getSlice(row, slice), vector.type);
    const nanos = multiply(micros, 1000);
    if (!isLong(nanos)) throw intervalOverflow(`counting ${micros} microseconds in Arrow's nanoseconds`);
    data.set([months, days, lowWord(nanos), highWord(nanos)], 4 * row);
  }
  return data;
}

function sliceBuffers({ words, bytes }: Vector, length: number): object {
  const valueOffsets = new Int32Array(length + 1);
  /* unroll */ for (let row = 0; row < length; row++) valueOffsets[row + 1] = valueOffsets[row] + words[2 * row];
  const data = Bytes.allocate(valueOffsets[length]);
  // Values that are neighbours already move together.
  for (let from = 0, to = 1; from < length; from = to++) {
    const shift = words[2 * from + 1] - valueOffsets[from];
    while (to < length && words[2 * to + 1] - valueOffsets[to] === shift) to++;
    copyBytes(bytes, words[2 * from + 1], data, valueOffsets[from], valueOffsets[to] - valueOffsets[from]);
  }
  return { valueOffsets, data: data.subarray(0, data.length) };
}

function childBuffers(arrowType: arrow.DataType, { type, words, bytes, nulls }: Vector, length: number): object {
  if (type.kind === "struct") {
    const children = vectorsFor(type.fields.map((field) => field.type)).map((part, field) => {
      part.reset(length);
      for (let row = 0; row < length; row++) {
        if (nulls[row] === 1) part.setNull(row);
        else readField(bytes, words[2 * row + 1], type.fields.length, field, part, row);
      }
      return toData(arrowType.children[field].type, part, length);
    });
    return { children };
  }
  const parts = vectorsFor(type.kind === "map" ? [type.key, type.value] : type.kind === "array" ? [type.element] : []);
  const valueOffsets = new Int32Array(length + 1);
  for (let row = 0; row < length; row++) {
    const start = words[2 * row + 1];
    const at = valueOffsets[row];
    valueOffsets[row + 1] = at;
    if (nulls[row] === 1) continue;
    valueOffsets[row + 1] += readElements(bytes, type.kind === "map" ? mapKeysStart(start) : start, parts[0], at);
    if (type.kind === "map") readElements(bytes, mapValuesStart(bytes, start), parts[1], at);
  }
  const count = valueOffsets[length];
  const inner = arrowType.children[0].type;
  if (type.kind !== "map") return { valueOffsets, child: toData(inner, parts[0], count) };
  const entries = parts.map((part, side) => toData(inner.children[side].type, part, count));
  return { valueOffsets, child: structData(inner, count, entries) };
}
