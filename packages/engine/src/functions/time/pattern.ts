/** Spark's datetime patterns, such as `yyyy-MM-dd HH:mm:ss`, for both printing and parsing. */
import { sparkError } from "../../common/errors.js";
import type { Whole } from "../../data/whole.js";
import { formatYear, padded } from "../numerals.js";
import {
  type CivilDate,
  civilOf,
  DAY_SECONDS,
  dayOfSeconds,
  dayOfYear,
  daysOf,
  fractionOf,
  secondOfDay,
  secondsOf,
  validDays,
  weekdayOf,
} from "./calendar.js";
import { findZone, type Zone } from "./zone.js";

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

export interface DatePattern {
  format(micros: Whole, zone: Zone): string;
  /** Null if the text does not fit the pattern or is no real time. A zone in the text overrides `zone`. */
  parse(text: string, zone: Zone): Whole | null;
}

interface Moment {
  readonly date: CivilDate;
  readonly days: number;
  readonly time: number;
  readonly fraction: number;
  readonly offset: number;
  readonly zone: Zone;
}

type Slot =
  "year" | "month" | "day" | "dayOfYear" | "hour" | "halfDayHour" | "halfDay" | "minute" | "second" | "fraction";
type Parsed = Record<Slot, number> & { zone: Zone | undefined };

interface Part {
  print(moment: Moment): string;
  /** A regular expression. Absent for the letters that can only be printed. */
  readonly syntax?: string;
  read?(text: string, into: Parsed): void;
}

function numeric(
  slot: Slot,
  width: number,
  value: (moment: Moment) => number,
  convert: (read: number) => number = Number,
  widest = 2,
): Part {
  return {
    print: (moment) => padded(value(moment), width),
    syntax: `\\d{${width},${Math.max(width, widest)}}`,
    read(text, into) {
      into[slot] = convert(Number(text));
    },
  };
}

function named(names: readonly string[], width: number, index: (moment: Moment) => number, slot?: Slot): Part {
  const spelt = names.map((name) => (width < 4 ? name.slice(0, 3) : name));
  const print = (moment: Moment): string => spelt[index(moment)];
  if (!slot) return { print };
  return {
    print,
    syntax: spelt.join("|"),
    read(text, into) {
      into[slot] = spelt.findIndex((name) => name.toLowerCase() === text.toLowerCase()) + 1;
    },
  };
}

function zonePart(print: Part["print"], syntax: string): Part {
  return {
    print,
    syntax,
    read(text, into) {
      into.zone = findZone(text === "z" ? "Z" : text);
    },
  };
}

function offsetPart(width: number, forZero: string | undefined): Part {
  const colon = width === 3 || width === 5 ? ":" : "";
  const print = ({ offset }: Moment): string => {
    if (offset === 0 && forZero) return forZero;
    const minutes = Math.floor(Math.abs(offset) / 60);
    const rest = width === 1 && minutes % 60 === 0 ? "" : colon + padded(minutes % 60, 2);
    return `${offset < 0 ? "-" : "+"}${padded(Math.floor(minutes / 60), 2)}${rest}`;
  };
  return zonePart(print, `${forZero ? "Z|" : ""}[+-]\\d\\d(?:${colon}\\d\\d)${width === 1 ? "?" : ""}`);
}

const hourOf = ({ time }: Moment): number => Math.floor(time / 3600);
const within = (least: number, most: number, wrap: number) => (read: number) =>
  read < least || read > most ? Number.NaN : read % wrap;

function yearPart(width: number): Part {
  if (width === 2)
    return numeric(
      "year",
      2,
      ({ date }) => date.year % 100,
      (read) => 2000 + read,
    );
  const part = numeric("year", width, ({ date }) => date.year, Number, width === 4 ? 4 : 6);
  return width === 4 ? { ...part, print: ({ date }) => formatYear(date.year) } : part;
}

function fractionPart(width: number): Part {
  return {
    print: ({ fraction }) => padded(fraction, 6).padEnd(width, "0").slice(0, width),
    syntax: `\\d{1,${width}}`,
    read(text, into) {
      into.fraction = Number(text.slice(0, 6).padEnd(6, "0"));
    },
  };
}

function monthPart(width: number): Part {
  if (width < 3) return numeric("month", width, ({ date }) => date.month);
  return named(MONTH_NAMES, width, ({ date }) => date.month - 1, "month");
}

function quarterPart(width: number): Part {
  return { print: ({ date }) => `${["", "0", "Q"][width - 1]}${Math.ceil(date.month / 3)}` };
}

/** For each letter, how often it may be repeated and what it then means. */
const LETTERS: Record<string, readonly [number, (width: number) => Part]> = {
  y: [6, yearPart],
  M: [4, monthPart],
  L: [4, monthPart],
  Q: [3, quarterPart],
  q: [3, quarterPart],
  d: [2, (width) => numeric("day", width, ({ date }) => date.day)],
  D: [3, (width) => numeric("dayOfYear", width, ({ days }) => dayOfYear(days), within(1, 366, 367), 3)],
  E: [4, (width) => named(DAY_NAMES, width, ({ days }) => weekdayOf(days))],
  a: [1, () => named(["AM", "PM"], 1, ({ time }) => Math.floor(time / 43_200), "halfDay")],
  H: [2, (width) => numeric("hour", width, hourOf, within(0, 23, 24))],
  k: [2, (width) => numeric("hour", width, (moment) => hourOf(moment) || 24, within(1, 24, 24))],
  K: [2, (width) => numeric("halfDayHour", width, (moment) => hourOf(moment) % 12, within(0, 11, 12))],
  h: [2, (width) => numeric("halfDayHour", width, (moment) => hourOf(moment) % 12 || 12, within(1, 12, 12))],
  m: [2, (width) => numeric("minute", width, ({ time }) => Math.floor(time / 60) % 60, within(0, 59, 60))],
  s: [2, (width) => numeric("second", width, ({ time }) => time % 60, within(0, 59, 60))],
  S: [9, fractionPart],
  X: [5, (width) => offsetPart(width, "Z")],
  x: [5, (width) => offsetPart(width, undefined)],
  Z: [3, () => offsetPart(2, undefined)],
  V: [2, () => zonePart(({ zone }) => zone.name, "[\\w/+:-]+")],
};

function invalidPattern(pattern: string, why: string): Error {
  const hint = `The pattern letters are ${Object.keys(LETTERS).join(" ")}. Put other letters in single quotes.`;
  const reason = `The datetime pattern '${pattern}' cannot be used: ${why}.`;
  return sparkError("SparkRuntimeException", "INVALID_DATETIME_PATTERN.WITH_SUGGESTION", reason, hint);
}

function partOf(token: string, pattern: string): Part {
  if (token === "[" || token === "]") return { print: () => "", syntax: token === "[" ? "(?:" : ")?" };
  if (token === "'") throw invalidPattern(pattern, "a quote is not closed");
  if (/^[a-z]/i.test(token)) {
    const [widest = 0, make] = LETTERS[token[0]] ?? [];
    if (token.length > widest) throw invalidPattern(pattern, `${token} has no meaning`);
    return make(token.length);
  }
  const text = token === "''" ? "'" : token[0] === "'" ? token.slice(1, -1).replaceAll("''", "'") : token;
  return { print: () => text, syntax: text.replace(/[^\w\s]/g, "\\$&") };
}

function toMicros(parsed: Parsed): Whole | null {
  const { year, zone } = parsed;
  const days = parsed.dayOfYear === 0 ? validDays(year, parsed.month, parsed.day) : daysOf(year, 1, parsed.dayOfYear);
  const hour = parsed.hour === -1 ? parsed.halfDayHour + 12 * (parsed.halfDay - 1) : parsed.hour;
  const local = (days ?? Number.NaN) * DAY_SECONDS + hour * 3600 + parsed.minute * 60 + parsed.second;
  if (!zone || Number.isNaN(local) || year > 290_000 || local >= daysOf(year + 1, 1, 1) * DAY_SECONDS) return null;
  return zone.instant(local, parsed.fraction);
}

export function datePattern(pattern: string): DatePattern {
  const tokens: string[] = pattern.match(/'(?:[^']|'')*'|([a-zA-Z])\1*|[\s\S]/g) ?? [];
  let open = 0;
  for (const token of tokens) {
    open += token === "[" ? 1 : token === "]" ? -1 : 0;
    if (open < 0) throw invalidPattern(pattern, "] comes before [");
  }
  const parts = tokens.map((token) => partOf(token, pattern));
  const readers = parts.filter((part) => part.read);
  const printOnly = tokens.find((_, at) => parts[at].syntax === undefined);
  const source = parts.map(({ syntax = "", read }) => (read ? `(${syntax})` : syntax)).join("");
  const regex = new RegExp(`^${source}${")?".repeat(open)}$`, "i");
  return {
    format(micros, zone) {
      const local = zone.localSeconds(micros);
      const days = dayOfSeconds(local);
      const offset = local - secondsOf(micros);
      const moment = {
        date: civilOf(days),
        days,
        time: secondOfDay(local),
        fraction: fractionOf(micros),
        offset,
        zone,
      };
      let text = "";
      for (const part of parts) text += part.print(moment);
      return text;
    },
    parse(text, zone) {
      if (printOnly) throw invalidPattern(pattern, `${printOnly} can be printed but not parsed`);
      const match = regex.exec(text);
      if (!match) return null;
      const parsed = {
        year: 1970,
        month: 1,
        day: 1,
        dayOfYear: 0,
        hour: -1,
        halfDayHour: 0,
        halfDay: 1,
        minute: 0,
        second: 0,
        fraction: 0,
        zone,
      };
      for (let at = 0; at < readers.length; at++)
        if (match[at + 1] !== undefined) readers[at].read?.(match[at + 1], parsed);
      return toMicros(parsed);
    },
  };
}
