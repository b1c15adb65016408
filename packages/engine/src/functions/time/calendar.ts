/** The proleptic Gregorian calendar. A date is a count of days since 1970, and a timestamp one of microseconds. */
import type { Whole } from "../../data/whole.js";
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
  const marchYear = month <= 2 ? year - 1 : year;
  const era = Math.floor(marchYear / 400);
  const yearOfEra = marchYear - era * 400;
  const dayOfYear = (((153 * ((month + 9) % 12) + 2) / 5) | 0) + day - 1;
  return era * ERA_DAYS + yearOfEra * 365 + (yearOfEra >> 2) - ((yearOfEra / 100) | 0) + dayOfYear - EPOCH_DAY_OF_ERAS;
}

export function civilOf(days: number): CivilDate {
  const era = Math.floor((days + EPOCH_DAY_OF_ERAS) / ERA_DAYS);
  const dayOfEra = (days + EPOCH_DAY_OF_ERAS - era * ERA_DAYS) | 0;
  const leapDays = ((dayOfEra / 1460) | 0) - ((dayOfEra / 36_524) | 0) + ((dayOfEra / 146_096) | 0);
  const yearOfEra = ((dayOfEra - leapDays) / 365) | 0;
  const dayOfYear = dayOfEra - (365 * yearOfEra + (yearOfEra >> 2) - ((yearOfEra / 100) | 0));
  const sinceMarch = ((5 * dayOfYear + 2) / 153) | 0;
  return {
    year: (era * 400 + yearOfEra + (sinceMarch >= 10 ? 1 : 0)) | 0,
    month: sinceMarch < 10 ? sinceMarch + 3 : sinceMarch - 9,
    day: dayOfYear - (((153 * sinceMarch + 2) / 5) | 0) + 1,
  };
}

export function monthLength(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1);
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

/** Null if there is no such day. */
export function validDays(year: number, month: number, day: number): number | null {
  if (month < 1 || month > 12 || day < 1 || day > monthLength(year, month)) return null;
  const days = daysOf(year, month, day);
  return (days | 0) === days ? days : null;
}

/** Monday is 0. */
export function weekdayOf(days: number): number {
  return (((days + 3) % 7) + 7) % 7;
}

export function dayOfYear(days: number): number {
  return days - daysOf(civilOf(days).year, 1, 1) + 1;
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
