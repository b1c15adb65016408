/** `percentile_approx`, by the summary of Greenwald and Khanna with Spark's thresholds, and so with Spark's answers. */

import type { Slice } from "../../../core/data/bytes.js";
import type { Datum } from "../../../core/data/datum.js";
import { type DataType, isInterval, LONG } from "../../../core/data/types.js";
import type { Vector } from "../../../core/data/vector.js";
import { literal } from "../../../core/plan/expressions.js";
import { isDatetime } from "../cast/rules.js";
import { mismatch } from "../coercion.js";
import { type AggregateDefinition, callOf, type Family, type Value } from "../definition.js";
import { ANY, coerce, constant, INTEGRAL, int, NUMERIC, type TypeClass } from "../signature.js";
import { literalValue } from "../values.js";
import type { Sketch } from "./buffers.js";
import { fractionsArgument, fractionsIn, resultFrom, shapedLike, toDouble } from "./fractions.js";
import { sortDoubles } from "./sort-doubles.js";

const DEFAULT_ACCURACY = 10_000;
/** New values wait until there are this many, and are then sorted into the samples together. */
const MOST_WAITING = 50_000;
/** V8 keeps an array of up to 64 bytes on its heap, where it is cheap. */
const FIRST_WAITING = 8;
const COMPRESS_THRESHOLD = 10_000;
const HEADER_BYTES = 24;

/**
 * Samples in ascending order, three numbers for each: the value; the gap, by which its least possible rank is above
 * that of the sample before; and the doubt, by which its true rank may be higher still.
 */
type Samples = Float64Array;
const GAP = 1;
const DOUBT = 2;
const STRIDE = 3;
const NO_SAMPLES: Samples = new Float64Array(0);

/** Space that is used again and again, since fresh memory costs as much as the work that is done in it. */
class Space {
  private numbers = NO_SAMPLES;

  /** What it gave before is lost. */
  take(length: number): Float64Array {
    if (this.numbers.length < length) this.numbers = new Float64Array(this.numbers.length === 0 ? length : 2 * length);
    return this.numbers.length === length ? this.numbers : this.numbers.subarray(0, length);
  }

  copyOf(samples: Samples): Samples {
    const copy = this.take(samples.length);
    copy.set(samples);
    return copy;
  }
}

/** Shared by all summaries: for the values or samples that come in, and for the samples that are being worked on. */
const [incoming, working] = [new Space(), new Space()];

function copySample(from: Samples, at: number, to: Samples, place: number, moreDoubt = 0): void {
  to[place] = from[at];
  to[place + GAP] = from[at + GAP];
  to[place + DOUBT] = from[at + DOUBT] + moreDoubt;
}

/**
 * From the top down, a sample absorbs those below it for as long as its rank stays known to within `limit`. Gives the
 * part of `samples` that is left.
 */
function compressed(samples: Samples, limit: number): Samples {
  // Two samples have gaps of at least 2.
  if (samples.length <= 2 * STRIDE || limit <= 2) return samples;
  let head = samples.length - STRIDE;
  for (let at = head - STRIDE; at >= 0; at -= STRIDE) {
    const isLeast = at === 0;
    if (!isLeast && samples[at + GAP] + samples[head + GAP] + samples[head + DOUBT] < limit) {
      samples[head + GAP] += samples[at + GAP];
    } else {
      head -= STRIDE;
      copySample(samples, at, samples, head);
    }
  }
  return samples.subarray(head);
}

/** Fills `samples` with both, in order. A sample that lands among those of the other summary takes on that one's doubt too. */
function interleave(ours: Samples, ourDoubt: number, theirs: Samples, theirDoubt: number, samples: Samples): void {
  let own = 0;
  let other = 0;
  while (own < ours.length && other < theirs.length) {
    if (ours[own] < theirs[other]) {
      copySample(ours, own, samples, own + other, other > 0 ? theirDoubt : 0);
      own += STRIDE;
    } else {
      copySample(theirs, other, samples, own + other, own > 0 ? ourDoubt : 0);
      other += STRIDE;
    }
  }
  samples.set(own < ours.length ? ours.subarray(own) : theirs.subarray(other), own + other);
}

function readLong(view: DataView, at: number): number {
  return view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4);
}

function writeLong(view: DataView, at: number, value: number): void {
  view.setInt32(at, value / 2 ** 32);
  view.setInt32(at + 4, value);
}

/** What a call asks of each group's summary. */
interface Question {
  readonly input: DataType;
  readonly result: DataType;
  readonly fractions: readonly number[];
  /** The error that a rank may have, as a share of the count. */
  readonly error: number;
}

class QuantileSummary implements Sketch {
  private samples = NO_SAMPLES;
  /** Where `samples` lie. */
  private readonly own = new Space();
  private waiting = NO_SAMPLES;
  private waitingCount = 0;
  /** The values that the samples stand for. */
  private count = 0;
  private isCompressed = true;

  constructor(private readonly question: Question) {}

  get size(): number {
    return this.waitingCount + this.samples.length / STRIDE;
  }

  add(value: Value): void {
    this.isCompressed = false;
    if (this.waitingCount === this.waiting.length) this.growWaiting();
    this.waiting[this.waitingCount++] = toDouble(value, this.question.input);
    if (this.waitingCount < MOST_WAITING) return;
    const samples = this.withWaiting();
    this.isCompressed = samples.length >= STRIDE * COMPRESS_THRESHOLD;
    this.settle(this.isCompressed ? compressed(samples, this.limit) : samples);
  }

  merge({ bytes: { view }, start, length }: Slice): void {
    this.compress();
    const theirs = incoming.take((length - HEADER_BYTES) / 8);
    for (let index = 0, at = start + HEADER_BYTES; index < theirs.length; index += STRIDE, at += 8 * STRIDE) {
      theirs[index] = view.getFloat64(at);
      theirs[index + GAP] = readLong(view, at + 8 * GAP);
      theirs[index + DOUBT] = readLong(view, at + 8 * DOUBT);
    }
    const theirCount = readLong(view, start + 12);
    if (theirCount > 0) this.samples = this.count === 0 ? this.own.copyOf(theirs) : this.mergedWith(theirs, theirCount);
    this.count += theirCount;
  }

  /** Spark's bytes, which are big-endian: the threshold, the error, the count, and the samples after their number. */
  serialize(into: Vector, row: number): void {
    const samples = this.summary();
    const start = into.reserveSlice(row, HEADER_BYTES + 8 * samples.length);
    const { view } = into.bytes;
    view.setInt32(start, COMPRESS_THRESHOLD);
    view.setFloat64(start + 4, this.question.error);
    writeLong(view, start + 12, this.count + this.waitingCount);
    view.setInt32(start + 20, samples.length / STRIDE);
    for (let index = 0, at = start + HEADER_BYTES; index < samples.length; index += STRIDE, at += 8 * STRIDE) {
      view.setFloat64(at, samples[index]);
      writeLong(view, at + 8 * GAP, samples[index + GAP]);
      writeLong(view, at + 8 * DOUBT, samples[index + DOUBT]);
    }
  }

  result(): Datum {
    this.compress();
    const { samples, count } = this;
    if (count === 0) return null;
    const { fractions, error, result } = this.question;
    const last = samples.length - STRIDE;
    let widest = 0;
    for (let at = 0; at <= last; at += STRIDE) widest = Math.max(widest, samples[at + GAP] + samples[at + DOUBT]);
    const slack = Math.floor(widest / 2);
    const quantile = (fraction: number): number => {
      if (fraction <= error) return samples[0];
      const rank = Math.ceil(fraction * count);
      for (let at = 0, least = 0; at < last && fraction < 1 - error; at += STRIDE) {
        least += samples[at + GAP];
        if (least + samples[at + DOUBT] - slack <= rank && rank <= least + slack) return samples[at];
      }
      return samples[last];
    };
    return resultFrom(fractions.map(quantile), result);
  }

  private growWaiting(): void {
    const grown = new Float64Array(Math.min(Math.max(FIRST_WAITING, 3 * this.waitingCount), MOST_WAITING));
    grown.set(this.waiting);
    this.waiting = grown;
  }

  /** How far a sample's rank may be in doubt. */
  private get limit(): number {
    return 2 * this.question.error * (this.count + this.waitingCount);
  }

  /** The fewest samples for all values so far. */
  private summary(): Samples {
    return this.isCompressed ? this.samples : compressed(this.withWaiting(), this.limit);
  }

  private compress(): void {
    if (!this.isCompressed) this.settle(this.summary());
    this.isCompressed = true;
  }

  /** Keeps samples that stand for the waiting values too. */
  private settle(samples: Samples): void {
    this.samples = this.own.copyOf(samples);
    this.count += this.waitingCount;
    this.waiting = NO_SAMPLES;
    this.waitingCount = 0;
  }

  /** The samples with the waiting values among them, in shared space. */
  private withWaiting(): Samples {
    const { samples: old, waiting, count } = this;
    const { error } = this.question;
    const sorted = incoming.take(this.waitingCount);
    for (let index = 0; index < sorted.length; index++) sorted[index] = waiting[index];
    sortDoubles(sorted);
    const samples = working.take(old.length + STRIDE * sorted.length);
    let at = 0;
    let end = 0;
    for (let index = 0; index < sorted.length; index++, end += STRIDE) {
      const value = sorted[index];
      for (; at < old.length && old[at] <= value; at += STRIDE, end += STRIDE) copySample(old, at, samples, end);
      // The ranks of the least and the greatest value are certain.
      const isExtreme = end === 0 || (at === old.length && index === sorted.length - 1);
      samples[end] = value;
      samples[end + GAP] = 1;
      samples[end + DOUBT] = isExtreme ? 0 : Math.floor(2 * error * (count + index + 1));
    }
    for (; at < old.length; at += STRIDE, end += STRIDE) copySample(old, at, samples, end);
    return samples;
  }

  private mergedWith(theirs: Samples, theirCount: number): Samples {
    const { count } = this;
    const { error } = this.question;
    const ourDoubt = Math.floor(2 * error * count);
    const theirDoubt = Math.floor(2 * error * theirCount);
    const ours = working.copyOf(this.samples);
    const samples = this.own.take(ours.length + theirs.length);
    interleave(ours, ourDoubt, theirs, theirDoubt, samples);
    return compressed(samples, 2 * error * (count + theirCount));
  }
}

const MEASURABLE: TypeClass = {
  description: "a number, a date, a timestamp or an interval",
  choose: (type) => (isDatetime(type) || isInterval(type) ? type : NUMERIC.choose(type)),
};

const approximatePercentile: AggregateDefinition = {
  kind: "aggregate",
  usage: "x, fraction, accuracy?",
  about:
    "A value whose rank is off the fraction's by at most 1/`accuracy` of the rows (default 10,000). The buffer's size follows `accuracy`, not the group's.",
  resolve([given, fraction, precision = int(DEFAULT_ACCURACY)], site) {
    const args = coerce([given, fraction, precision], [MEASURABLE, ANY, INTEGRAL], site);
    const fractions = fractionsArgument(args, site);
    const accuracy = constant(args, 2, site);
    if (accuracy === null) throw mismatch("UNEXPECTED_NULL", site, "the accuracy must not be null.");
    if (!(Number(accuracy) > 0 && Number(accuracy) < 2 ** 31))
      throw mismatch("VALUE_OUT_OF_RANGE", site, `the accuracy must be from 1 to ${2 ** 31 - 1}, and is ${accuracy}.`);
    return callOf(site.name, [args[0], fractions, literal(accuracy, LONG)], shapedLike(fractions, args[0].type), true);
  },
  print: ([x, fractions, accuracy = DEFAULT_ACCURACY], style, name) =>
    `${name}(${x}, ${fractions}, ${accuracy}${style === "plan" ? ", 0, 0" : ""})`,
  buffer({ args: [value, fractions, accuracy], type }) {
    const error = 1 / Number(literalValue(accuracy));
    const question = { input: value.type, result: type, fractions: fractionsIn(fractions), error };
    return { kind: "sketch", value, create: () => new QuantileSummary(question) };
  },
};

export const quantiles: Family = { percentile_approx: approximatePercentile, approx_percentile: approximatePercentile };
