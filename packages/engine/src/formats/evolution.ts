/** Files that carry their own schema may disagree: a column is added, or its type grows. Nothing may be lost by that. */

import { analysisError, SparkError, sparkError } from "../core/common/errors.js";
import { type Batches, withOthers } from "../core/data/batch.js";
import { type Datum, getDatum, setDatum } from "../core/data/datum.js";
import {
  arrayOf,
  type DataType,
  type DecimalType,
  decimalOf,
  type Field,
  isIntegral,
  isInterval,
  isTimestamp,
  MAX_PRECISION,
  mapOf,
  sameName,
  sameType,
  structOf,
  typeName,
  widthOf,
} from "../core/data/types.js";
import { Vector } from "../core/data/vector.js";
import type { Whole } from "../core/data/whole.js";
import type { DataFile, FileSource } from "../core/plan/files.js";
import { shift } from "../expressions/functions/exact.js";
import { flagOption } from "../expressions/functions/notation/options.js";
import { unlessFaulty } from "./faulty-files.js";
import { unreadableFile } from "./text/input.js";

/** Spark reads one file's schema unless `mergeSchema` is set, and so drops the columns that only others have. */
export function mergedSchema({ files, options }: FileSource, schemaOf: (file: DataFile) => Field[]): Field[] {
  let merged: Field[] = [];
  for (const file of files.filter(({ length }) => length > 0)) {
    const fields = unlessFaulty(file, options, () => readingFile(file, () => schemaOf(file)));
    if (!fields) continue;
    merged = mergeFields(merged, fields, (name, a, b) => {
      const reason = `The column \`${name}\` is ${typeName(b)} in ${file.path}, but ${typeName(a)} in earlier files.`;
      throw analysisError("CANNOT_MERGE_SCHEMAS", reason, "Read the files separately, and cast before a union.");
    });
    if (!flagOption(options, "mergeSchema", true)) break;
  }
  return merged;
}

/** A library's complaint about a damaged file becomes an error that names the file. */
export function readingFile<Result>(file: DataFile, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof SparkError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw unreadableFile(file.path, `it is damaged or in another format (${(error as Error).message})`);
  }
}

type OnConflict = (name: string, a: DataType, b: DataType) => never;

function mergeFields(earlier: readonly Field[], later: readonly Field[], onConflict: OnConflict): Field[] {
  const merged = [...earlier];
  for (const [position, field] of later.entries()) {
    const index = ordinalOf(earlier, field.name, position);
    if (index < 0) merged.push(field);
    else
      merged[index] = { ...earlier[index], type: mergeTypes(field.name, earlier[index].type, field.type, onConflict) };
  }
  return merged;
}

/** Files mostly agree, so the same position is tried first. */
export function ordinalOf(fields: readonly { name: string }[], name: string, position = 0): number {
  if (fields[position]?.name === name) return position;
  const exact = fields.findIndex((field) => field.name === name);
  return exact >= 0 ? exact : fields.findIndex((field) => sameName(field.name, name));
}

function mergeTypes(name: string, a: DataType, b: DataType, onConflict: OnConflict): DataType {
  const merge = (x: DataType, y: DataType): DataType => mergeTypes(name, x, y, onConflict);
  if (a.kind === "struct" && b.kind === "struct") return structOf(mergeFields(a.fields, b.fields, onConflict));
  if (a.kind === "array" && b.kind === "array") return arrayOf(merge(a.element, b.element));
  if (a.kind === "map" && b.kind === "map") return mapOf(merge(a.key, b.key), merge(a.value, b.value));
  if (widening(b, a)) return a;
  if (widening(a, b)) return b;
  const [x, y] = [asDecimal(a), asDecimal(b)];
  if (!x || !y) return onConflict(name, a, b);
  const scale = Math.max(x.scale, y.scale);
  const precision = Math.max(x.precision - x.scale, y.precision - y.scale) + scale;
  return precision <= MAX_PRECISION ? decimalOf(precision, scale) : onConflict(name, a, b);
}

const WHOLE_DIGITS: Record<string, number> = { byte: 3, short: 5, int: 10, long: 19 };

function asDecimal(type: DataType): DecimalType | undefined {
  if (type.kind === "decimal") return type;
  return isIntegral(type) ? decimalOf(WHOLE_DIGITS[type.kind], 0) : undefined;
}

type Widen = (value: Datum) => Datum;

/** Undefined if some value of `from` has no exact form as `to`. */
function widening(from: DataType, to: DataType): Widen | undefined {
  const widen = wideningOfValue(from, to);
  return widen && ((value) => (value === null ? null : widen(value)));
}

function wideningOfValue(from: DataType, to: DataType): Widen | undefined {
  const same: Widen = (value) => value;
  if (from.kind === "null" || sameType(from, to)) return same;
  if (isIntegral(from) && isIntegral(to)) return widthOf(from) <= widthOf(to) ? same : undefined;
  if (to.kind === "double")
    return from.kind === "float" || (isIntegral(from) && from.kind !== "long") ? same : undefined;
  // As on Spark, a time without a zone is then read as UTC.
  if ((isTimestamp(from) && isTimestamp(to)) || (isInterval(from) && from.kind === to.kind)) return same;
  if (from.kind === "binary" && to.kind === "string") return same;
  const decimal = asDecimal(from);
  if (decimal && to.kind === "decimal") {
    const places = to.scale - decimal.scale;
    return places >= 0 && decimal.precision + places <= to.precision
      ? (value) => shift(value as Whole, places)
      : undefined;
  }
  if (from.kind === "array" && to.kind === "array") {
    const element = widening(from.element, to.element);
    return element && ((value) => (value as Datum[]).map(element));
  }
  if (from.kind === "map" && to.kind === "map") {
    const parts = [widening(from.key, to.key), widening(from.value, to.value)];
    if (!parts.every((part) => part !== undefined)) return undefined;
    return (value) => (value as Datum[][]).map((list, side) => list.map(parts[side]));
  }
  if (from.kind !== "struct" || to.kind !== "struct") return undefined;
  const ordinals = to.fields.map((field, position) => ordinalOf(from.fields, field.name, position));
  const parts = ordinals.map((ordinal, field) =>
    ordinal < 0 ? same : widening(from.fields[ordinal].type, to.fields[field].type),
  );
  if (!parts.every((part) => part !== undefined)) return undefined;
  return (value) => ordinals.map((ordinal, field) => parts[field]((value as Datum[])[ordinal] ?? null));
}

/** Turns batches of the `stored` columns of a file into batches of the `wanted` ones. A missing column is null. */
export function* conform(
  file: DataFile,
  batches: Batches,
  stored: readonly Field[],
  wanted: readonly Field[],
): Batches {
  const columns = wanted.map(({ name, type }, position) => {
    const ordinal = ordinalOf(stored, name, position);
    const from = stored[ordinal]?.type ?? type;
    const widen = widening(from, type);
    if (widen) return { ordinal, widen, isSame: ordinal >= 0 && sameType(from, type), vector: new Vector(type) };
    const cause = `its column \`${name}\` is ${typeName(from)}, which cannot be read as ${typeName(type)} without loss`;
    const [errorClass, hint] = [
      "FAILED_READ_FILE.COLUMN_DATA_TYPE_MISMATCH",
      "Read it with its own type, and cast it.",
    ];
    throw sparkError("SparkException", errorClass, `Cannot read ${file.path}: ${cause}.`, hint);
  });
  const storedOrdinal = (position: number): number => (columns[position].isSame ? columns[position].ordinal : -1);
  try {
    for (;;) {
      const { done, value: batch } = readingFile(file, () => batches.next());
      if (done) return;
      yield withOthers(batch, storedOrdinal, (position) => {
        const { ordinal, widen, vector } = columns[position];
        const source = ordinal < 0 ? undefined : readingFile(file, () => batch.column(ordinal));
        vector.reset(batch.count);
        for (let row = 0; row < batch.count; row++) setDatum(vector, row, source ? widen(getDatum(source, row)) : null);
        return vector;
      });
    }
  } finally {
    batches.return();
  }
}
