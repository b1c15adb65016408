/** Exact percentiles and the mode. They count each distinct value of a group, so their memory follows those values. */

import { analysisError } from "../../../core/common/errors.js";
import { compareDoubles, valueComparator } from "../../../core/data/compare.js";
import { setDatum } from "../../../core/data/datum.js";
import { BOOLEAN, DAY_TIME, DOUBLE, isFloating, isInterval, LONG, YEAR_MONTH } from "../../../core/data/types.js";
import { type AggregateCall, type Expression, FALSE, literal, TRUE } from "../../../core/plan/expressions.js";
import { castTo } from "../cast/rules.js";
import {
  type AggregateDefinition,
  type CallBuilder,
  callOf,
  type Family,
  type Site,
  type Value,
} from "../definition.js";
import { ANY, coerce, INTEGRAL, NUMERIC, requireOrder } from "../signature.js";
import { literalValue, Values } from "../values.js";
import type { Collection, Finisher, GroupValues } from "./buffers.js";
import { fractionsArgument, fractionsIn, resultFrom, shapedLike, toDouble } from "./fractions.js";
import { sortDoubles } from "./sort-doubles.js";
import { missingOrder, onlyOrder } from "./within-group.js";

const ONCE = literal(1, LONG);
/** Spark sorts a list of pairs, and then makes more lists of the running counts. */
const SORTING_BYTES = 120;

/** The first of `length` ascending numbers that is not below `wanted`. */
function firstAtLeast(numbers: Float64Array, length: number, wanted: number): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareDoubles(numbers[middle], wanted) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A group's values in order, to be looked up by rank. */
class Ranking {
  total = 0;
  private length = 0;
  private sorted = new Float64Array(0);
  /** For each of `sorted`, how many rows have that value or a smaller one. */
  private reached = new Float64Array(0);

  load({ values, counts, length }: GroupValues): void {
    if (this.sorted.length < length) [this.sorted, this.reached] = [0, 1].map(() => new Float64Array(2 * length));
    const { sorted, reached } = this;
    const reader = new Values(values.type, values);
    const valueAt = (at: number): number => toDouble(reader.get(at) as Value, values.type);
    for (let at = 0; at < length; at++) sorted[at] = valueAt(at);
    // Plain numbers sort several times faster than pairs, so the counts find their places afterwards.
    sortDoubles(sorted.subarray(0, length));
    reached.fill(1, 0, length);
    for (let at = 0; at < length; at++)
      if (counts[at] > 1) reached[firstAtLeast(sorted, length, valueAt(at))] += counts[at] - 1;
    for (let at = 1; at < length; at++) reached[at] += reached[at - 1];
    this.length = length;
    this.total = reached[length - 1];
  }

  /** Ranks count from 0. */
  at(rank: number, descending: boolean): number {
    return this.sorted[firstAtLeast(this.reached, this.length, descending ? this.total - rank : rank + 1)];
  }
}

type Percentile = (ranking: Ranking, fraction: number, descending: boolean) => number;

const continuous: Percentile = (ranking, fraction, descending) => {
  const position = (ranking.total - 1) * fraction;
  const [lower, higher] = [Math.floor(position), Math.ceil(position)];
  const [below, above] = [ranking.at(lower, descending), ranking.at(higher, descending)];
  return below === above || lower === higher ? below : (higher - position) * below + (position - lower) * above;
};

const discrete: Percentile = (ranking, fraction, descending) =>
  ranking.at(Math.max(0, Math.ceil(ranking.total * fraction) - 1), descending);

function ranked(
  percentile: Percentile,
  { args, type }: AggregateCall,
  weight: Expression,
  descending: boolean,
): Collection {
  const fractions = fractionsIn(args[1]);
  const finisher = (): Finisher => {
    const ranking = new Ranking();
    return (group, into, row) => {
      if (group.length === 0) return into.setNull(row);
      ranking.load(group);
      setDatum(
        into,
        row,
        resultFrom(
          fractions.map((fraction) => percentile(ranking, fraction, descending)),
          type,
        ),
      );
    };
  };
  return { kind: "tally", value: args[0], weight, anyOrder: true, finishingBytes: SORTING_BYTES, finisher };
}

function percentileCall(name: string, given: readonly Expression[], last: Expression, site: Site): Expression {
  const [x] = isInterval(given[0].type) ? given : coerce([given[0]], [NUMERIC], site);
  const fractions = fractionsArgument(given, site);
  const type = x.type.kind === "year_month" ? YEAR_MONTH : x.type.kind === "day_time" ? DAY_TIME : DOUBLE;
  return callOf(name, [x, fractions, last], shapedLike(fractions, type), true);
}

function sortedPercentile(
  percentile: Percentile,
  about: string,
  inPlan: (args: readonly string[]) => string,
): AggregateDefinition {
  return {
    kind: "aggregate",
    usage: "fraction",
    about,
    sqlOnly: true,
    withinGroup([fraction], order, site, distinct) {
      const { key, descending } = onlyOrder(order, site, distinct);
      return [key, fraction, descending ? TRUE : FALSE];
    },
    resolve(args, site) {
      if (args.length === 1) throw missingOrder(site);
      return percentileCall(site.name, args, args[2], site);
    },
    print: (args, style, name) =>
      style === "plan"
        ? inPlan(args)
        : `${name}(${args[1]}) WITHIN GROUP (ORDER BY ${args[0]}${args[2] === "true" ? " DESC" : ""})`,
    buffer: (call) => ranked(percentile, call, ONCE, literalValue(call.args[2]) === true),
  };
}

/** The second argument, if there is one, says that the least of the commonest values wins, or else the greatest. */
function commonest({ args: [x, least] }: AggregateCall, call: CallBuilder): Collection {
  const sign = literalValue(least) ? -1 : 1;
  const compare = least && valueComparator(x.type);
  const finish: Finisher = ({ values, counts, length }, into, row) => {
    if (length === 0) return into.setNull(row);
    let best = 0;
    for (let at = 1; at < length; at++) {
      const lead = counts[at] - counts[best];
      if (lead > 0 || (lead === 0 && compare && sign * compare(values, at, values, best) > 0)) best = at;
    }
    into.copyValue(row, values, best);
  };
  // Values are told apart by their bits, and NaNs have many.
  const value = isFloating(x.type) ? call("if", call("isnan", x), literal(Number.NaN, x.type), x) : x;
  return { kind: "tally", value, anyOrder: least !== undefined, finisher: () => finish };
}

function isDeterministicMode(flag: Expression, site: Site): boolean {
  const value = site.constantValue(flag);
  const reason = "The second argument of `mode` must be the constant true or false.";
  if (value === undefined) throw analysisError("NON_FOLDABLE_ARGUMENT", reason);
  if (value === null) throw analysisError("DATATYPE_MISMATCH.UNEXPECTED_NULL", reason);
  if (typeof value !== "boolean") throw analysisError("UNEXPECTED_INPUT_TYPE", reason);
  return value;
}

const mode: AggregateDefinition = {
  kind: "aggregate",
  usage: "x?, deterministic?",
  about:
    "The commonest value. Of several, `deterministic` picks the least, and `mode() WITHIN GROUP (ORDER BY x)` the first. It keeps a count for each distinct value, and cannot spill.",
  withinGroup(args, order, site, distinct) {
    if (args.length > 0)
      throw analysisError(
        "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
        "With WITHIN GROUP, `mode` takes no arguments.",
      );
    const { key, descending } = onlyOrder(order, site, distinct);
    return [key, TRUE, descending ? FALSE : TRUE];
  },
  resolve([given, deterministic = FALSE, least = TRUE], site) {
    if (!given) throw missingOrder(site);
    const [x] = coerce([given], [ANY], site);
    if (!isDeterministicMode(deterministic, site)) return callOf("mode", [x], x.type, true);
    return callOf("mode", [x, literal(literalValue(least) === true, BOOLEAN)], requireOrder(x.type, site), true);
  },
  print([x, second, least = "true"], style) {
    if (style === "plan") return `mode(${x}, 0, 0, ${second ? `Some(${second})` : "None"})`;
    // Spark's name for the column has the direction the wrong way round.
    return second === "true" ? `mode() WITHIN GROUP (ORDER BY ${x}${least === "true" ? " DESC" : ""})` : `mode(${x})`;
  },
  buffer: commonest,
};

export const tallies: Family = {
  percentile: {
    kind: "aggregate",
    usage: "x, fraction, frequency?",
    about:
      "The exact percentile, interpolated, for a fraction from 0 to 1 or an array of them. A row counts `frequency` times. It keeps a count for each distinct value, and cannot spill.",
    resolve([x, fractions, frequency = ONCE], site) {
      const [, , times] = coerce([x, fractions, frequency], [ANY, ANY, INTEGRAL], site);
      return percentileCall("percentile", [x, fractions], times, site);
    },
    print: ([x, fractions, frequency = "1"], style) =>
      `percentile(${x}, ${fractions}, ${frequency}${style === "plan" ? ", 0, 0, false" : ""})`,
    buffer: (call) => ranked(continuous, call, castTo(call.args[2], LONG), false),
  },
  median: {
    kind: "aggregate",
    usage: "x",
    about: "`percentile(x, 0.5)`.",
    resolve: ([x], site) => percentileCall("percentile", [x, literal(0.5, DOUBLE)], ONCE, site),
  },
  percentile_cont: sortedPercentile(
    continuous,
    "With `WITHIN GROUP (ORDER BY x)`: `percentile(x, fraction)`, in that order.",
    ([x, fraction, descending]) => `percentile(${x}, ${fraction}, 1, 0, 0, ${descending})`,
  ),
  percentile_disc: sortedPercentile(
    discrete,
    "With `WITHIN GROUP (ORDER BY x)`: the first value that has this fraction of the rows at or before it.",
    (args) => `percentile_disc(${args.join(", ")}, 0, 0, false)`,
  ),
  mode,
};
