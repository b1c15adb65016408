import { sparkError } from "../../../core/common/errors.js";
import { fixedOffset, parseZone } from "../../../core/common/zone-names.js";
import type { DataType } from "../../../core/data/types.js";
import type { Whole } from "../../../core/data/whole.js";
import { add, multiply } from "../exact.js";
import { DAY_SECONDS, dayOfSeconds, fractionOf, MICROS, microsOf, secondsOf } from "./calendar.js";

/** Offsets are looked up for spans of this many seconds, about six days, in which a zone changes at most once. */
const SPAN = 2 ** 19;
/** About a thousand years. */
const MAX_SPANS = 2 ** 16;
/** `Date` ends here. */
const LAST_SECOND = 8.6e12;

interface Span {
  readonly before: number;
  readonly change: number;
  readonly after: number;
}

/** Converts between instants and "local seconds", which count from 1970 on the zone's wall clock. */
export class Zone {
  private readonly spans = new Map<number, Span>();

  constructor(
    readonly name: string,
    private readonly rules: number | Intl.DateTimeFormat,
  ) {}

  get isFixed(): boolean {
    return typeof this.rules === "number";
  }

  /** Seconds ahead of UTC. */
  offsetAt(seconds: number): number {
    if (typeof this.rules === "number") return this.rules;
    const index = Math.floor(seconds / SPAN);
    const span = this.spans.get(index) ?? this.lookUp(this.rules, index);
    return seconds < span.change ? span.before : span.after;
  }

  localSeconds(micros: Whole): number {
    const seconds = secondsOf(micros);
    return seconds + this.offsetAt(seconds);
  }

  /** What the zone's clocks read at an instant, as a timestamp without a zone. */
  wallClock(micros: Whole): Whole {
    return add(micros, MICROS * this.offsetAt(secondsOf(micros)));
  }

  /** The reverse of `wallClock`. */
  instantOf(wallClock: Whole): Whole {
    return this.instant(secondsOf(wallClock), fractionOf(wallClock));
  }

  dayOf(micros: Whole): number {
    return dayOfSeconds(this.localSeconds(micros));
  }

  /** A time that the clocks skip moves forward. One that they repeat has the `preferred` offset, or the earlier. */
  instant(local: number, fraction = 0, preferred = this.offsetAt(local - DAY_SECONDS)): Whole {
    if (this.offsetAt(local - preferred) === preferred) return microsOf(local - preferred, fraction);
    const after = this.offsetAt(local + DAY_SECONDS);
    const offset = this.offsetAt(local - after) === after ? after : this.offsetAt(local - DAY_SECONDS);
    return microsOf(local - offset, fraction);
  }

  startOf(days: number): Whole {
    const local = days * DAY_SECONDS;
    return typeof this.rules === "number" ? multiply(local - this.rules, MICROS) : this.instant(local);
  }

  private lookUp(rules: Intl.DateTimeFormat, index: number): Span {
    const offsetAt = (seconds: number): number => {
      const text = rules.format(1000 * Math.max(-LAST_SECOND, Math.min(LAST_SECOND, seconds)));
      return fixedOffset(text.slice(text.indexOf("GMT"))) ?? 0;
    };
    let [last, change] = [index * SPAN, (index + 1) * SPAN];
    const [before, after] = [offsetAt(last), offsetAt(change)];
    while (before !== after && change - last > 1) {
      const middle = Math.floor((last + change) / 2);
      if (offsetAt(middle) === before) last = middle;
      else change = middle;
    }
    const span = { before, change, after };
    if (this.spans.size === MAX_SPANS) this.spans.clear();
    this.spans.set(index, span);
    return span;
  }
}

/** The clock of timestamps without a zone. It never changes, and a zone that their text names is not applied. */
export const NO_ZONE = new Zone("UTC", 0);

/** The clock by which values of a type are read: the named zone's for an instant. */
export function clockFor({ kind }: DataType, name: string | undefined): Zone {
  return kind === "timestamp" ? zoneNamed(name) : NO_ZONE;
}

const zones = new Map<string, Zone>();

export function findZone(name: string): Zone | undefined {
  const parsed = zones.has(name) ? undefined : parseZone(name);
  if (parsed) zones.set(name, new Zone(parsed.id, parsed.rules));
  return zones.get(name);
}

let machineZone: string | undefined;

/** The empty name stands for the machine's zone. Finding that loads ICU's data, so it waits until it is needed. */
export function zoneName(name: string | undefined): string {
  if (name) return name;
  machineZone ??= Intl.DateTimeFormat().resolvedOptions().timeZone;
  return machineZone;
}

export function zoneNamed(name: string | undefined): Zone {
  return knownZone(zoneName(name));
}

export function knownZone(name: string): Zone {
  const zone = findZone(name);
  if (zone) return zone;
  const hint = "Use a region such as 'America/Los_Angeles', or an offset such as '+01:00'.";
  throw sparkError("SparkDateTimeException", "INVALID_TIMEZONE", `The time zone '${name}' is not known.`, hint);
}
