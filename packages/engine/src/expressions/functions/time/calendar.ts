/** The proleptic Gregorian calendar. A date is a count of days since 1970, and a timestamp one of microseconds. */
import type { Whole } from "../../../core/data/whole.js";
import { add, divide, multiply } from "../exact.js";

export const DAY_SECONDS = 86_400;
export const MICROS = 1_000_000;

/** Counting years from March puts each leap day last. 400 such years make an era. */
const ERA_DAYS = 146_097;
const EPOCH_DAY_OF_ERAS = 719_468;

export interface CivilDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export function daysOf(year: number, month: number, day: number): number {
  const beforeMarch = (month - 3) >>> 31;
  const marchYear = year - beforeMarch;
  const era = Math.floor(marchYear / 400);
  const yearOfEra = (marchYear - era * 400) | 0;
  const dayOfYear = daysSinceMarch(month - 3 + 12 * beforeMarch) + day - 1;
  return era * ERA_DAYS + yearOfEra * 365 + (yearOfEra >> 2) - ((yearOfEra / 100) | 0) + dayOfYear - EPOCH_DAY_OF_ERAS;
}

/** The days before a month, when March is 0. The months from March on average 30.6 days. */
function daysSinceMarch(month: number): number {
  return (979 * month + 15) >> 5;
}

/** The calendar repeats with each era. For each day of one that has been met: its year in the era, month and day. */
const datesInEra = new Int32Array(ERA_DAYS);

export function civilOf(days: number): CivilDate {
  const era = Math.floor((days + EPOCH_DAY_OF_ERAS) / ERA_DAYS);
  const dayOfEra = (days + EPOCH_DAY_OF_ERAS - era * ERA_DAYS) | 0;
  const date = datesInEra[dayOfEra] || learnDate(dayOfEra);
  return { year: (era * 400 + (date >> 9)) | 0, month: (date >> 5) & 15, day: date & 31 };
}

function learnDate(dayOfEra: number): number {
  // In quarter days, every century is as long as an era is in days, and every year is 1,461 long.
  const inEra = (dayOfEra << 2) | 3;
  const century = Math.floor(inEra / ERA_DAYS);
  const inCentury = (inEra % ERA_DAYS) | 3;
  const dayOfYear = (inCentury % 1461) >> 2;
  const sinceMarch = (535 * dayOfYear + 333) >> 14;
  const year = century * 100 + Math.floor(inCentury / 1461) + Number(sinceMarch > 9);
  datesInEra[dayOfEra] =
    (year << 9) | ((((sinceMarch + 2) % 12) + 1) << 5) | (dayOfYear - daysSinceMarch(sinceMarch) + 1);
  return datesInEra[dayOfEra];
}

export function monthLength(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1);
  return (year & 3) === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

/** Null if there is no such day. */
export function validDays(year: number, month: number, day: number): number | null {
  if (month < 1 || month > 12 || day < 1 || day > monthLength(year, month)) return null;
  const days = daysOf(year, month, day);
  return (days | 0) === days ? days : null;
}

/** Monday is 0. */
export function weekdayOf(days: number): number {
  return (days + 3 - 7 * Math.floor((days + 3) / 7)) | 0;
}

export function dayOfYear(days: number): number {
  const { year, month, day } = civilOf(days);
  return month < 3 ? 31 * (month - 1) + day : 31 + monthLength(year, 2) + daysSinceMarch(month - 3) + day;
}

/** A day that the new month lacks becomes its last. */
export function addMonths(days: number, months: number): number {
  const { year, month, day } = civilOf(days);
  const total = year * 12 + month - 1 + months;
  const newYear = Math.floor(total / 12);
  const newMonth = total - newYear * 12 + 1;
  return daysOf(newYear, newMonth, Math.min(day, monthLength(newYear, newMonth)));
}

export function secondsOf(micros: Whole): number {
  return typeof micros === "number" ? Math.floor(micros / MICROS) : Number(divide(micros, MICROS, "floor"));
}

/** The microseconds past the second. */
export function fractionOf(micros: Whole): number {
  if (typeof micros === "number" && micros >= 0) return micros - secondsOf(micros) * MICROS;
  return (Number(BigInt(micros) % 1_000_000n) + MICROS) % MICROS;
}

export function microsOf(seconds: number, fraction = 0): Whole {
  return add(multiply(seconds, MICROS), fraction);
}

export function dayOfSeconds(seconds: number): number {
  return Math.floor(seconds / DAY_SECONDS);
}

export function secondOfDay(seconds: number): number {
  return (seconds - dayOfSeconds(seconds) * DAY_SECONDS) | 0;
}
