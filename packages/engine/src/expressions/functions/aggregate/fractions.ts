/** What the exact and the approximate percentiles share: their fractions, and values as doubles. */
import type { Datum } from "../../../core/data/datum.js";
import { arrayOf, type DataType, DOUBLE, layoutOf } from "../../../core/data/types.js";
import { type Whole, whole } from "../../../core/data/whole.js";
import { type Expression, type Literal, literal } from "../../../core/plan/expressions.js";
import { mismatch } from "../coercion.js";
import type { Site, Value } from "../definition.js";
import { decimalToDouble, doubleToDecimal, MAX_LONG } from "../exact.js";
import { coerce, constant, unexpectedType } from "../signature.js";
import { literalValue } from "../values.js";

/** Checks the second argument, which is a fraction or an array of them, and gives it as a literal. */
export function fractionsArgument([x, given]: readonly Expression[], site: Site): Literal {
  const isArray = given.type.kind === "array";
  if (isArray && given.type.containsNull) throw unexpectedType(site, 1, '"ARRAY<DOUBLE>" without nulls', given.type);
  const type = isArray ? arrayOf(DOUBLE, false) : DOUBLE;
  const value = constant(coerce([x, given], [x.type, type], site), 1, site);
  if (value === null) throw mismatch("UNEXPECTED_NULL", site, "the percentage must not be null.");
  const fractions = literal(value, type);
  const outside = fractionsIn(fractions).find((fraction) => !(fraction >= 0 && fraction <= 1));
  if (outside === undefined) return fractions;
  throw mismatch("VALUE_OUT_OF_RANGE", site, `the percentage must be from 0.0 to 1.0, and is ${outside}.`);
}

export function fractionsIn(fractions: Expression): number[] {
  return [literalValue(fractions)].flat() as number[];
}

/** The result has the shape of the fractions: one value, or an array. */
export function shapedLike(fractions: Expression, type: DataType): DataType {
  return fractions.type.kind === "array" ? arrayOf(type, false) : type;
}

export function toDouble(value: Value, type: DataType): number {
  if (type.kind === "decimal") return decimalToDouble(value as Whole, type.scale);
  return typeof value === "number" ? value : Number(value);
}

function fromDouble(value: number, type: DataType): Datum {
  if (type.kind === "decimal") return doubleToDecimal(value, type.scale, "half-up");
  if (layoutOf(type) === "float64") return value;
  if (value >= 2 ** 63) return MAX_LONG;
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? Math.trunc(value) + 0 : whole(BigInt(value));
}

/** A result of the call's type, from the percentile for each fraction. */
export function resultFrom(percentiles: readonly number[], type: DataType): Datum {
  if (percentiles.length === 0) return null;
  return type.kind === "array"
    ? percentiles.map((value) => fromDouble(value, type.element))
    : fromDouble(percentiles[0], type);
}
