/** Turns a page's physical values into what their annotation says they are. */

import { setDatum } from "../../core/data/datum.js";
import { isTimestamp, layoutOf } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import { type Whole, whole } from "../../core/data/whole.js";
import { add, divide, multiply } from "../../expressions/functions/exact.js";
import { DAY_SECONDS, microsOf } from "../../expressions/functions/time/calendar.js";
import { annotationOf, type Leaf, typeOfNode } from "./schema.js";

/** The Julian day number of 1970-01-01. */
const EPOCH_JULIAN_DAY = 2_440_588;

export type Convert = (physical: Vector, count: number) => Vector;

/** The result has the layout of the leaf's type, and is valid until the next call. Undefined if the values have it. */
export function converterFor(leaf: Leaf): Convert | undefined {
  const into = new Vector(typeOfNode(leaf));
  if (annotationOf(leaf.element) === "UUID") {
    return ({ bytes, words }, count) => {
      into.reset(count);
      for (let index = 0; index < count; index++) {
        const hex = bytes.u8.toString("hex", words[2 * index + 1], words[2 * index + 1] + 16);
        setDatum(into, index, hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"));
      }
      return into;
    };
  }
  if (leaf.element.type === "INT32" && into.type.kind === "decimal" && !into.holdsSlices)
    return ({ words }, count) => widened(words, count, into.reset(count + 1));
  const read = wholeReader(leaf);
  if (!read) return undefined;
  return (physical, count) => {
    into.reset(count);
    for (let index = 0; index < count; index++) into.setWhole(index, read(physical, index));
    return into;
  };
}

function widened(ints: Int32Array, count: number, into: Vector): Vector {
  const { words } = into;
  /* unroll */ for (let at = 0, end = count << 1; at < end; at += 2) {
    words[at] = ints[at];
    words[at | 1] = ints[at] >> 31;
  }
  return into;
}

type ReadWhole = (physical: Vector, index: number) => Whole;

/** Undefined when the physical values are already right. */
function wholeReader(leaf: Leaf): ReadWhole | undefined {
  const { type: physical, logical_type: logical } = leaf.element;
  const annotation = annotationOf(leaf.element);
  const type = typeOfNode(leaf);
  if (physical === "INT96") return readInt96;
  if (annotation === "UINT_32") return ({ words }, index) => words[2 * index] >>> 0;
  if (annotation === "UINT_64") return (values, index) => whole(BigInt.asUintN(64, BigInt(values.getWhole(index))));
  if (type.kind === "decimal") {
    if (physical === "INT32") return ({ words }, index) => words[2 * index];
    if (physical !== "INT64") return readBigEndian;
    return layoutOf(type) === "int64" ? undefined : (values, index) => values.getWhole(index);
  }
  if (!isTimestamp(type)) return undefined;
  const unit = logical?.type === "TIMESTAMP" ? logical.unit : annotation?.replace("TIMESTAMP_", "");
  if (unit === "MILLIS") return (values, index) => multiply(values.getWhole(index), 1000);
  return unit === "NANOS" ? (values, index) => divide(values.getWhole(index), 1000, "floor") : undefined;
}

/** What Spark writes by default: nanoseconds of the day, then the Julian day. */
function readInt96({ bytes: { view }, words }: Vector, index: number): Whole {
  const at = words[2 * index + 1];
  const nanos = view.getUint32(at, true) + view.getInt32(at + 4, true) * 2 ** 32;
  return add(microsOf((view.getInt32(at + 8, true) - EPOCH_JULIAN_DAY) * DAY_SECONDS), Math.floor(nanos / 1000));
}

function readBigEndian({ bytes: { u8, view }, words }: Vector, index: number): Whole {
  const length = words[2 * index];
  const start = words[2 * index + 1];
  if (length === 0) return 0;
  let value = view.getInt8(start);
  for (let at = start + 1; at < start + length; at++) value = 256 * value + u8[at];
  if (Math.abs(value) < 2 ** 52) return value;
  return whole(BigInt.asIntN(8 * length, BigInt(`0x${u8.toString("hex", start, start + length)}`)));
}
