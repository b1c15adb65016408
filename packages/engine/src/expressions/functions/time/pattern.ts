/** Spark's datetime patterns, such as `yyyy-MM-dd HH:mm:ss`, for both printing and parsing. */

import { sparkError } from "../../../core/common/errors.js";
import type { ByteSink } from "../../../core/data/bytes.js";
import type { Whole } from "../../../core/data/whole.js";
import {
  civilOf,
  DAY_SECONDS,
  dayOfSeconds,
  daysOf,
  fractionOf,
  secondOfDay,
  secondsOf,
  validDays,
} from "./calendar.js";
import { DayTexts } from "./day-texts.js";
import { LETTERS, type Moment, NO_MATCH, type Parsed, type Part, verbatim } from "./pattern-parts.js";
import { NO_ZONE, type Zone } from "./zone.js";

export interface DatePattern {
  print(sink: ByteSink, micros: Whole, zone: Zone): void;
  /** Null if the text does not fit the pattern or is no real time. A zone in the text overrides `zone`. */
  parse(text: string, zone: Zone): Whole | null;
  /** `parse` without a string, for digits and the text between them. Null says only that `parse` must decide. */
  scan(u8: Uint8Array, start: number, length: number, zone: Zone): Whole | null;
}

const INVALID = "INVALID_DATETIME_PATTERN.WITH_SUGGESTION";
const DROPPED = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION";

/** Spark tells apart what is no pattern at all, and what only Spark 2 took. */
function errorClassFor([letter]: string): string {
  if ("ec".includes(letter)) return "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN";
  if ("ABnNp".includes(letter)) return "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER";
  return "GyYMLwWDdFEuaHkKhmsSzZ".includes(letter) ? DROPPED : INVALID;
}

function invalidPattern(pattern: string, why: string, errorClass = INVALID): Error {
  const hint = `The pattern letters are ${Object.keys(LETTERS).join(" ")}. Put other letters in single quotes.`;
  const reason = `The datetime pattern '${pattern}' cannot be used: ${why}.`;
  const type = errorClass.startsWith("INCONSISTENT") ? "SparkUpgradeException" : "SparkRuntimeException";
  return sparkError(type, errorClass, reason, hint);
}

function partOf(token: string, pattern: string, hasEra: boolean): Part {
  if (token === "[" || token === "]") return { print() {}, syntax: token === "[" ? "(?:" : ")?" };
  if (token === "'") throw invalidPattern(pattern, "a quote is not closed");
  if (/^[a-z]/i.test(token)) {
    const [widest = 0, make] = LETTERS[token[0]] ?? [];
    if (token.length > widest) throw invalidPattern(pattern, `${token} has no meaning`, errorClassFor(token));
    return make(token.length, hasEra);
  }
  return verbatim(token === "''" ? "'" : token[0] === "'" ? token.slice(1, -1).replaceAll("''", "'") : token);
}

function nothingParsed(zone: Zone): Parsed {
  return {
    era: 2,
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
}

function toMicros(parsed: Parsed): Whole | null {
  const { zone } = parsed;
  const year = parsed.era === 1 ? 1 - parsed.year : parsed.year;
  const days = parsed.dayOfYear === 0 ? validDays(year, parsed.month, parsed.day) : daysOf(year, 1, parsed.dayOfYear);
  const hour = parsed.hour === -1 ? parsed.halfDayHour + 12 * (parsed.halfDay - 1) : parsed.hour;
  const local = (days ?? Number.NaN) * DAY_SECONDS + hour * 3600 + parsed.minute * 60 + parsed.second;
  if (!zone || Number.isNaN(local) || year > 290_000 || local >= daysOf(year + 1, 1, 1) * DAY_SECONDS) return null;
  return zone.instant(local, parsed.fraction);
}

function momentOf(micros: Whole, zone: Zone): Moment {
  const local = zone.localSeconds(micros);
  const days = dayOfSeconds(local);
  const offset = local - secondsOf(micros);
  return { date: civilOf(days), days, time: secondOfDay(local), fraction: fractionOf(micros), offset, zone };
}

function printParts(parts: readonly Part[], sink: ByteSink, moment: Moment): void {
  for (let at = 0; at < parts.length; at++) parts[at].print(sink, moment);
}

export function datePattern(pattern: string): DatePattern {
  const tokens: string[] = pattern.match(/'(?:[^']|'')*'|([a-zA-Z])\1*|[\s\S]/gu) ?? [];
  let open = 0;
  for (const token of tokens) {
    open += token === "[" ? 1 : token === "]" ? -1 : 0;
    if (open < 0) throw invalidPattern(pattern, "] comes before [");
  }
  const hasEra = tokens.some((token) => token[0] === "G");
  const parts = tokens.map((token) => partOf(token, pattern, hasEra));
  const readers = parts.filter((part) => part.read);
  const printOnly = tokens.find((_, at) => parts[at].syntax === undefined);
  const source = parts.map(({ syntax = "", read }) => (read ? `(${syntax})` : syntax)).join("");
  const regex = new RegExp(`^${source}${")?".repeat(open)}$`, "i");
  // What a pattern prints before its first letter of the clock or the zone depends only on the day.
  const clockAt = tokens.findIndex((token) => /^[aHkKhmsSXxZOzV]/.test(token));
  const dateParts = clockAt < 0 ? parts : parts.slice(0, clockAt);
  const [otherParts, dayTexts] = [parts.slice(dateParts.length), new DayTexts()];
  return {
    print(sink, micros, zone) {
      const days = zone.dayOf(micros);
      if (!dayTexts.append(sink, days)) {
        const start = sink.size;
        printParts(dateParts, sink, momentOf(micros, zone));
        dayTexts.remember(sink, start, days);
      }
      if (otherParts.length > 0) printParts(otherParts, sink, momentOf(micros, zone));
    },
    parse(text, zone) {
      if (printOnly)
        throw invalidPattern(pattern, `${printOnly} can be printed but not parsed`, errorClassFor(printOnly));
      const match = regex.exec(text);
      if (!match) return null;
      const parsed = nothingParsed(zone);
      for (let at = 0; at < readers.length; at++)
        if (match[at + 1] !== undefined) readers[at].read?.(match[at + 1], parsed);
      return toMicros(zone === NO_ZONE && parsed.zone ? { ...parsed, zone } : parsed);
    },
    scan(u8, start, length, zone) {
      const [parsed, end] = [nothingParsed(zone), start + length];
      let at = start;
      for (let part = 0; part < parts.length && at !== NO_MATCH; part++)
        at = parts[part].scan?.(u8, at, end, parsed) ?? NO_MATCH;
      return at === end ? toMicros(parsed) : null;
    },
  };
}
