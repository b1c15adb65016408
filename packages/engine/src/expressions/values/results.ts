/** Collected data as JavaScript values. */
import { analysisError } from "../../core/common/errors.js";
import type { Datum } from "../../core/data/datum.js";
import type { DataType, Field } from "../../core/data/types.js";
import type { Whole } from "../../core/data/whole.js";
import { spanOfBytes } from "../functions/time/span.js";
import { Decimal } from "./decimal.js";
import { Duration, Period } from "./intervals.js";

/**
 * A column's value in JavaScript. A long is a `bigint`, a timestamp a `Date`, a date the `Date` of its midnight in UTC,
 * binary a `Uint8Array`, a map a `Map` and a struct a plain object. A timestamp without a zone is the `Date` at which
 * clocks in UTC show it, and an interval a `Period` or a `Duration`.
 */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | Decimal
  | Date
  | Period
  | Duration
  | Uint8Array
  | readonly Value[]
  | ReadonlyMap<Value, Value>
  | Row;

/** A row or a struct, by column name. */
export interface Row {
  readonly [column: string]: Value;
}

export const DAY_MILLIS = 86_400_000;

type Parts = readonly Datum[];

function millisOf(micros: Whole): number {
  if (typeof micros === "number") return Math.floor(micros / 1000);
  return Number((micros < 0n ? micros - 999n : micros) / 1000n);
}

function presentReader(type: DataType): ((datum: never) => Value) | undefined {
  switch (type.kind) {
    case "long":
      return BigInt;
    case "decimal":
      return (unscaled: Whole) => new Decimal(BigInt(unscaled), type.scale);
    case "date":
      return (days: number) => new Date(days * DAY_MILLIS);
    case "timestamp":
    case "timestamp_ntz":
      return (micros: Whole) => new Date(millisOf(micros));
    case "year_month":
      return (months: number) => new Period(months);
    case "day_time":
      return (micros: Whole) => new Duration(BigInt(micros));
    case "calendar_interval":
      return (bytes: Uint8Array) => {
        const { months, days, micros } = spanOfBytes(bytes);
        return { months, days, microseconds: BigInt(micros) };
      };
    case "array": {
      const element = valueReader(type.element);
      return (elements: Parts) => elements.map(element);
    }
    case "map": {
      const [key, value] = [valueReader(type.key), valueReader(type.value)];
      return ([keys, values]: Parts[]) => new Map(keys.map((one, index) => [key(one), value(values[index])]));
    }
    case "struct":
      return objectReader(type.fields);
    case "null":
    case "boolean":
    case "byte":
    case "short":
    case "int":
    case "float":
    case "double":
    case "string":
    case "binary":
      return undefined;
  }
}

export function valueReader(type: DataType): (datum: Datum) => Value {
  const read = presentReader(type);
  return read ? (datum) => (datum === null ? null : read(datum as never)) : (datum) => datum as Value;
}

export function requireDistinctNames(fields: readonly Field[]): void {
  const names = fields.map(({ name }) => name);
  const repeated = names.find((name, ordinal) => names.indexOf(name) !== ordinal);
  if (repeated !== undefined) {
    const reason = `Two columns or fields are named \`${repeated}\`, and an object can hold only one of them.`;
    const hint = "Rename one with as() or toDF(), drop one, or take the rows as arrays with collectArrays().";
    throw analysisError("COLUMN_ALREADY_EXISTS", reason, hint);
  }
}

export function objectReader(fields: readonly Field[]): (row: Parts) => Row {
  requireDistinctNames(fields);
  // Its copies share a shape, and have even a field named __proto__ as their own property.
  const template: Record<string, Value> = Object.fromEntries(fields.map(({ name }) => [name, null]));
  const names = fields.map(({ name }) => name);
  const readers = fields.map(({ type }) => valueReader(type));
  return (row) => {
    const object = { ...template };
    for (let ordinal = 0; ordinal < names.length; ordinal++) object[names[ordinal]] = readers[ordinal](row[ordinal]);
    return object;
  };
}
