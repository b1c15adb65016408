/** Prints a value of any flat type as Spark's JSON and CSV writers do. */
import { getDatum } from "../../data/datum.js";
import type { DataType } from "../../data/types.js";
import type { Vector } from "../../data/vector.js";
import type { Whole } from "../../data/whole.js";
import { civilOf, formatDate, formatDatum, formatDecimal, formatDouble, zoneNamed } from "../../functions/text.js";
import { dayOfSeconds, fractionOf, secondOfDay, secondsOf } from "../../functions/time/calendar.js";
import { COLON, DOT, MINUS, PLUS } from "./ascii.js";
import type { TextDialect } from "./dialect.js";
import type { TextSink } from "./sink.js";

export type Printer = (out: TextSink, values: Vector, row: number) => void;

export function textPrinter(type: DataType, dialect: TextDialect): Printer {
  switch (type.kind) {
    case "boolean":
      return (out, { words }, row) => out.ascii(words[2 * row] === 0 ? "false" : "true");
    case "byte":
    case "short":
    case "int":
      return (out, { words }, row) => printWhole(out, words[2 * row]);
    case "long":
      return (out, values, row) => printWhole(out, values.getWhole(row));
    case "double":
      return (out, { doubles }, row) => printDouble(out, doubles[row]);
    case "decimal":
      return (out, values, row) => out.ascii(formatDecimal(values.getWhole(row), type.scale));
    case "date":
      return (out, { words }, row) => printDate(out, words[2 * row]);
    case "timestamp":
      return timestampPrinter(dialect);
    case "string":
      return (out, { bytes, words }, row) => void out.append(bytes, words[2 * row + 1], words[2 * row]);
    case "binary":
      return (out, { bytes, words }, row) =>
        out.text(bytes.u8.toString(dialect.binary, words[2 * row + 1], words[2 * row + 1] + words[2 * row]));
    default:
      return (out, values, row) => out.text(formatDatum(getDatum(values, row), type, dialect.zone, "cast"));
  }
}

function printWhole(out: TextSink, value: Whole): void {
  if (typeof value === "bigint") {
    out.ascii(String(value));
    return;
  }
  if (value < 0) out.byte(MINUS);
  const size = Math.abs(value);
  const billions = size < 1e9 ? 0 : (size - (size % 1e9)) / 1e9;
  if (billions > 0) out.digits(billions);
  out.digits(size - billions * 1e9, billions > 0 ? 9 : 1);
}

/** Prices and measurements have few places. Printing those as two integers spares V8's search for the shortest digits. */
function printDouble(out: TextSink, value: number): void {
  const size = Math.abs(value);
  const millionths = Math.round(size * 1e6);
  if (!(size >= 1e-3 && size < 1e7) || millionths / 1e6 !== size) {
    out.ascii(formatDouble(value));
    return;
  }
  const units = size | 0;
  let fraction = (millionths - units * 1e6) | 0;
  let places = 6;
  for (; places > 1 && fraction % 10 === 0; places--) fraction = (fraction / 10) | 0;
  if (value < 0) out.byte(MINUS);
  out.digits(units);
  out.byte(DOT);
  out.digits(fraction, places);
}

function printDate(out: TextSink, days: number): void {
  const { year, month, day } = civilOf(days);
  if (year < 0 || year > 9999) {
    out.ascii(formatDate(days));
    return;
  }
  out.digits(year, 4);
  out.byte(MINUS);
  out.digits(month, 2);
  out.byte(MINUS);
  out.digits(day, 2);
}

/** Spark's `yyyy-MM-dd'T'HH:mm:ss.SSSXXX`, but with the microseconds and an offset's seconds, where there are any. */
function timestampPrinter(dialect: TextDialect): Printer {
  const zone = zoneNamed(dialect.zone);
  return (out, values, row) => {
    const micros = values.getWhole(row);
    const seconds = secondsOf(micros);
    const offset = zone.offsetAt(seconds);
    const fraction = fractionOf(micros);
    printDate(out, dayOfSeconds(seconds + offset));
    out.ascii("T");
    printClock(out, secondOfDay(seconds + offset), true);
    out.byte(DOT);
    if (fraction % 1000 === 0) out.digits(fraction / 1000, 3);
    else out.digits(fraction, 6);
    if (offset === 0) out.ascii("Z");
    else {
      out.byte(offset > 0 ? PLUS : MINUS);
      printClock(out, Math.abs(offset), offset % 60 !== 0);
    }
  };
}

function printClock(out: TextSink, seconds: number, withSeconds: boolean): void {
  out.digits((seconds / 3600) | 0, 2);
  out.byte(COLON);
  out.digits(((seconds / 60) | 0) % 60, 2);
  if (!withSeconds) return;
  out.byte(COLON);
  out.digits(seconds % 60, 2);
}
