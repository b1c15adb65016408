/** Reads the usual spelling of each type straight from bytes. Anything else is left to parse.ts, by way of a string. */
import type { Bytes } from "../../data/bytes.js";
import { type DataType, type DecimalType, widthOf } from "../../data/types.js";
import type { Vector } from "../../data/vector.js";
import { validDays, type Zone, zoneNamed } from "../../functions/text.js";
import { microsOf } from "../../functions/time/calendar.js";
import { COLON, DOT, MINUS, PLUS, SPACE, ZERO } from "./ascii.js";
import type { TextDialect } from "./dialect.js";
import { scanDouble, scanInt, scanLong, skipDigits } from "./numbers.js";

export type QuickParser = (bytes: Bytes, start: number, length: number, into: Vector, row: number) => boolean;

export function quickParser(type: DataType, dialect: TextDialect): QuickParser | undefined {
  if (type.kind === "string" || (type.kind === "binary" && dialect.binary === "utf8")) return copySlice;
  if (type.kind === "boolean") return parseBoolean;
  if (type.kind === "date") return dialect.dateFormat === undefined ? parseIsoDate : undefined;
  if (type.kind === "timestamp") return dialect.timestampFormat === undefined ? timestampParser(dialect) : undefined;
  if (dialect.numberMarks) return undefined;
  switch (type.kind) {
    case "byte":
    case "short":
    case "int":
      return ({ u8 }, start, length, into, row) => scanInt(u8, start, into, row, 8 * widthOf(type)) === start + length;
    case "long":
      return ({ u8 }, start, length, into, row) => scanLong(u8, start, into, row) === start + length;
    case "double":
      return ({ u8 }, start, length, into, row) => scanDouble(u8, start, into, row) === start + length;
    case "float":
      return parseFloat32;
    case "decimal":
      return decimalParser(type);
    default:
      return undefined;
  }
}

function copySlice(bytes: Bytes, start: number, length: number, into: Vector, row: number): boolean {
  into.setSlice(row, bytes, start, length);
  return true;
}

function parseBoolean({ view }: Bytes, start: number, length: number, into: Vector, row: number): boolean {
  into.words[2 * row] = length === 4 ? 1 : 0;
  // "true", and "fals" before an "e".
  if (length === 4) return view.getInt32(start) === 0x74727565;
  return length === 5 && view.getInt32(start) === 0x66616c73 && view.getUint8(start + 4) === 0x65;
}

function parseFloat32({ u8 }: Bytes, start: number, length: number, into: Vector, row: number): boolean {
  const end = scanDouble(u8, start, into, row);
  into.doubles[row] = Math.fround(into.doubles[row]);
  return end === start + length;
}

/** Takes up to 15 digits, which a double holds exactly, and no more places than the type has. */
function decimalParser({ precision, scale }: DecimalType): QuickParser {
  const limit = 10 ** Math.min(precision, 15);
  return ({ u8 }, start, length, into, row) => {
    const first = u8[start] === MINUS ? start + 1 : start;
    const end = start + length;
    const point = Math.min(end, skipDigits(u8, first));
    const places = point < end ? end - point - 1 : 0;
    if (point <= first || places > scale || (point < end && u8[point] !== DOT)) return false;
    let unscaled = digitsAt(u8, point + 1, places, digitsAt(u8, first, point - first));
    for (let place = places; place < scale; place++) unscaled *= 10;
    if (!(unscaled < limit)) return false;
    into.setWhole(row, first > start ? 0 - unscaled : unscaled);
    return true;
  };
}

/** NaN, which fails every later test, if one of them is not a digit. */
function digitsAt(u8: Buffer, start: number, count: number, before = 0): number {
  let value = before;
  for (let at = start; at < start + count; at++) {
    const digit = u8[at] - ZERO;
    if (digit >>> 0 >= 10) return Number.NaN;
    value = 10 * value + digit;
  }
  return value;
}

/** The ten bytes of `yyyy-MM-dd`. */
function isoDays(u8: Buffer, at: number): number | null {
  if (u8[at + 4] !== MINUS || u8[at + 7] !== MINUS) return null;
  const [year, month, day] = [digitsAt(u8, at, 4), digitsAt(u8, at + 5, 2), digitsAt(u8, at + 8, 2)];
  return year + month + day >= 0 ? validDays(year | 0, month | 0, day | 0) : null;
}

function parseIsoDate({ u8 }: Bytes, start: number, length: number, into: Vector, row: number): boolean {
  const days = length === 10 ? isoDays(u8, start) : null;
  into.words[2 * row] = days ?? 0;
  return days !== null;
}

/** `yyyy-MM-dd HH:mm:ss`, with a `T` or a space, then perhaps a fraction, then perhaps `Z` or `+01:00`. */
function timestampParser(dialect: TextDialect): QuickParser {
  let zone: Zone | undefined;
  return ({ u8 }, start, length, into, row) => {
    const days = length >= 19 ? isoDays(u8, start) : null;
    const clock = start + 11;
    if (days === null || (u8[clock - 1] !== SPACE && u8[clock - 1] !== 0x54) || u8[clock + 5] !== COLON) return false;
    const second = digitsAt(u8, clock + 6, 2);
    const local = 86_400 * days + clockSeconds(u8, clock, 23) + (second < 60 ? second : Number.NaN);
    const end = start + length;
    let at = clock + 8;
    let fraction = 0;
    if (at < end && u8[at] === DOT) {
      const places = Math.min(end, skipDigits(u8, at + 1)) - at - 1;
      fraction = digitsAt(u8, at + 1, Math.min(places, 6));
      for (let place = places; place < 6; place++) fraction *= 10;
      at += places + 1;
    }
    const offset = at === end ? 0 : offsetSeconds(u8, at, end);
    if (Number.isNaN(local + offset)) return false;
    if (at === end) zone ??= zoneNamed(dialect.zone);
    into.setWhole(row, at === end && zone ? zone.instant(local, fraction) : microsOf(local - offset, fraction));
    return true;
  };
}

/** The five bytes of `HH:mm`. */
function clockSeconds(u8: Buffer, at: number, lastHour: number): number {
  const [hour, minute] = [digitsAt(u8, at, 2), digitsAt(u8, at + 3, 2)];
  return u8[at + 2] === COLON && hour <= lastHour && minute < 60 ? 3600 * hour + 60 * minute : Number.NaN;
}

function offsetSeconds(u8: Buffer, at: number, end: number): number {
  if (end === at + 1 && u8[at] === 0x5a) return 0;
  if (end !== at + 6 || (u8[at] !== PLUS && u8[at] !== MINUS)) return Number.NaN;
  return (u8[at] === PLUS ? 1 : -1) * clockSeconds(u8, at + 1, 17);
}
