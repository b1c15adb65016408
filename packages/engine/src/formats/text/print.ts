/** Prints a value of any flat type as Spark's JSON and CSV writers do. */

import type { Slice } from "../../data/bytes.js";
import { getDatum } from "../../data/datum.js";
import type { DataType } from "../../data/types.js";
import type { Vector } from "../../data/vector.js";
import type { Whole } from "../../data/whole.js";
import { writeDate } from "../../functions/cast/datetimes.js";
import { writeDecimal, writeDouble } from "../../functions/cast/numbers.js";
import { magnitude, tenTo } from "../../functions/exact.js";
import { formatDatum, type Zone, zoneNamed } from "../../functions/text.js";
import { dayOfSeconds, fractionOf, secondOfDay, secondsOf } from "../../functions/time/calendar.js";
import { datePattern } from "../../functions/time/pattern.js";
import { Output } from "../../functions/values.js";
import { COLON, DOT, MINUS, PLUS } from "./ascii.js";
import type { TextDialect } from "./dialect.js";
import type { TextSink } from "./sink.js";

export type Printer = (out: TextSink, values: Vector, row: number) => void;

const scratch = new Output();

export function textPrinter(type: DataType, dialect: TextDialect): Printer {
  switch (type.kind) {
    case "boolean":
      return (out, { words }, row) => out.ascii(words[2 * row] === 0 ? "false" : "true");
    case "byte":
    case "short":
    case "int":
      return (out, { words }, row) => printSlice(out, writeDecimal(words[2 * row], 0, scratch));
    case "long":
      return (out, values, row) => printSlice(out, writeDecimal(values.getWhole(row), 0, scratch));
    case "double":
      return (out, { doubles }, row) => printSlice(out, writeDouble(doubles[row], scratch));
    case "decimal":
      return (out, values, row) => printDecimal(out, values.getWhole(row), type.scale);
    case "date":
      if (dialect.dateFormat !== undefined) {
        const utc = zoneNamed("UTC");
        return patternPrinter(dialect.dateFormat, utc, ({ words }, row) => utc.startOf(words[2 * row]));
      }
      return (out, { words }, row) => printSlice(out, writeDate(words[2 * row], scratch));
    case "timestamp":
      if (dialect.timestampFormat === undefined) return timestampPrinter(dialect);
      return patternPrinter(dialect.timestampFormat, zoneNamed(dialect.zone), (values, row) => values.getWhole(row));
    case "string":
      return (out, { bytes, words }, row) => void out.append(bytes, words[2 * row + 1], words[2 * row]);
    case "binary":
      return (out, { bytes, words }, row) =>
        out.text(bytes.u8.toString(dialect.binary, words[2 * row + 1], words[2 * row + 1] + words[2 * row]));
    default:
      return (out, values, row) => out.text(formatDatum(getDatum(values, row), type, dialect.zone, "cast"));
  }
}

function printSlice(out: TextSink, { bytes, start, length }: Slice): void {
  out.append(bytes, start, length);
}

/** Unlike CAST, the writers use Java's exponent below a millionth: zero with ten places is `0E-10`. */
function printDecimal(out: TextSink, unscaled: Whole, scale: number): void {
  if (scale <= 6 || magnitude(unscaled) >= tenTo(scale - 6)) {
    printSlice(out, writeDecimal(unscaled, scale, scratch));
    return;
  }
  const places = String(magnitude(unscaled)).length - 1;
  printSlice(out, writeDecimal(unscaled, places, scratch));
  out.ascii(`E${places - scale}`);
}

function patternPrinter(pattern: string, zone: Zone, microsOf: (values: Vector, row: number) => Whole): Printer {
  const { format } = datePattern(pattern);
  return (out, values, row) => out.text(format(microsOf(values, row), zone));
}

/** Spark's `yyyy-MM-dd'T'HH:mm:ss.SSSXXX`, but with the microseconds and an offset's seconds, where there are any. */
function timestampPrinter(dialect: TextDialect): Printer {
  const zone = zoneNamed(dialect.zone);
  return (out, values, row) => {
    const micros = values.getWhole(row);
    const seconds = secondsOf(micros);
    const offset = zone.offsetAt(seconds);
    const fraction = fractionOf(micros);
    printSlice(out, writeDate(dayOfSeconds(seconds + offset), scratch));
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
