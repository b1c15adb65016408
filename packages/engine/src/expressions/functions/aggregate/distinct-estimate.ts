/**
 * `approx_count_distinct`, by HyperLogLog++. A value's hash picks one of 2^precision registers, which remembers the
 * longest run of leading zeros that it has seen in the rest of a hash. Spark packs ten registers of six bits into a long.
 */
import { analysisError, sparkError } from "../../../core/common/errors.js";
import { DOUBLE, LONG } from "../../../core/data/types.js";
import { NO_INDEXES, type Vector, withRoom } from "../../../core/data/vector.js";
import { literal } from "../../../core/plan/expressions.js";
import { castTo } from "../cast/rules.js";
import { callOf, type Family } from "../definition.js";
import { xxhashColumn } from "../hashing/xxhash64.js";
import { literalValue } from "../values.js";
import type { SlotKernels } from "./buffers.js";
import { biasTables } from "./distinct-estimate-bias.js";

const DEFAULT_DEVIATION = 0.05;
const [LEAST_PRECISION, MOST_PRECISION] = [4, 18];
const SEED = 42;
const NEIGHBOURS = 6;
const POWERS = Float64Array.from({ length: 64 }, (_, exponent) => 2 ** -exponent);

function precisionFor(deviation: number): number {
  return Math.ceil((2 * Math.log(1.106 / deviation)) / Math.log(2));
}

// Five registers fit the 32 bits that JavaScript can shift, so a long is handled as two halves of 30.
const HALF = 2 ** 30 - 1;

function readHalf(words: Int32Array, place: number, upper: number): number {
  return (upper === 0 ? words[2 * place] : (words[2 * place] >>> 30) | (words[2 * place + 1] << 2)) & HALF;
}

function writeHalf(words: Int32Array, place: number, upper: number, half: number): void {
  if (upper === 0) words[2 * place] = (words[2 * place] & ~HALF) | half;
  else {
    words[2 * place] = (words[2 * place] & HALF) | (half << 30);
    words[2 * place + 1] = half >>> 2;
  }
}

function observe(fields: readonly Vector[], place: number, low: number, high: number, precision: number): void {
  const register = high >>> (32 - precision);
  const rest = (high << precision) | (low >>> (32 - precision));
  const run = 1 + (rest !== 0 ? Math.clz32(rest) : 32 + Math.clz32((low << precision) | (1 << (precision - 1))));
  const half = (register / 5) | 0;
  const shift = 6 * (register - 5 * half);
  const { words } = fields[half >> 1];
  const known = readHalf(words, place, half & 1);
  if (run > ((known >>> shift) & 63)) writeHalf(words, place, half & 1, (known & ~(63 << shift)) | (run << shift));
}

function mergeField(from: Int32Array, into: Int32Array, places: Int32Array, count: number): void {
  for (let row = 0; row < count; row++) {
    if ((from[2 * row] | from[2 * row + 1]) === 0) continue;
    for (let upper = 0; upper < 2; upper++) {
      const ours = readHalf(into, places[row], upper);
      const theirs = readHalf(from, row, upper);
      let most = 0;
      for (let shift = 0; shift < 30; shift += 6) most |= Math.max(ours & (63 << shift), theirs & (63 << shift));
      writeHalf(into, places[row], upper, most);
    }
  }
}

/** The mean of the measured biases of the raw estimates nearest to this one. */
function biasAt(raw: number, estimates: readonly number[], biases: readonly number[]): number {
  // The measurements are not quite in order, so only this very search finds the place that Spark finds.
  let [low, high] = [0, estimates.length - 1];
  while (low <= high) {
    const middle = (low + high) >>> 1;
    if (estimates[middle] < raw) low = middle + 1;
    else high = middle - 1;
  }
  let first = Math.max(0, low - NEIGHBOURS + 1);
  while (Math.abs(raw - estimates[first + NEIGHBOURS]) < Math.abs(raw - estimates[first])) first++;
  const nearest = biases.slice(first, first + NEIGHBOURS);
  return nearest.reduce((sum, bias) => sum + bias) / nearest.length;
}

function estimate(fields: readonly Vector[], place: number, precision: number): number {
  const registers = 2 ** precision;
  let [sum, empty] = [0, 0];
  for (let half = 0, left = registers; left > 0; half++) {
    let packed = readHalf(fields[half >> 1].words, place, half & 1);
    const count = Math.min(5, left);
    left -= count;
    if (packed === 0) {
      sum += count;
      empty += count;
      continue;
    }
    for (let done = 0; done < count; done++, packed >>>= 6) {
      sum += POWERS[packed & 63];
      empty += Number((packed & 63) === 0);
    }
  }
  const alpha = [0.673, 0.697, 0.709][precision - LEAST_PRECISION] ?? 0.7213 / (1 + 1.079 / registers);
  const raw = (alpha * registers * registers) / sum;
  // While many registers are empty, their number is the better guide.
  const linear = registers * Math.log(registers / empty);
  if (empty > 0 && raw <= 2.5 * registers) return linear;
  const { threshold, estimates, biases } = biasTables(precision);
  if (linear <= threshold) return linear;
  return raw < 5 * registers ? raw - biasAt(raw, estimates, biases) : raw;
}

function registerKernels(precision: number): SlotKernels {
  let hashes = NO_INDEXES;
  return {
    update(inputs, fields, places) {
      const [column, { count }] = [inputs.column(0), inputs];
      hashes = withRoom(hashes, 2 * count);
      const [halves, { nulls }] = [hashes, column];
      xxhashColumn(column, count, SEED, halves);
      for (let row = 0; row < count; row++)
        if (nulls[row] === 0) observe(fields, places[row], halves[2 * row], halves[2 * row + 1], precision);
    },
    merge(buffers, fields, places) {
      for (const [field, { words }] of fields.entries())
        mergeField(buffers.column(field).words, words, places, buffers.count);
    },
    result: (fields, place) => Math.round(estimate(fields, place, precision)),
  };
}

export const distinctEstimates: Family = {
  approx_count_distinct: {
    kind: "aggregate",
    usage: "x, rsd?",
    about:
      "An estimate of `count(DISTINCT x)`, with a relative standard deviation of `rsd` (default 0.05; from 0.0022 to 0.39). Every group takes the same room: 416 bytes, and four times that for half the `rsd`.",
    resolve([x, given = literal(DEFAULT_DEVIATION, DOUBLE)], site) {
      const isFraction = given.kind === "Literal" && (given.type.kind === "double" || given.type.kind === "decimal");
      const deviation = isFraction ? site.constantValue(castTo(given, DOUBLE)) : null;
      if (typeof deviation !== "number")
        throw analysisError(
          "SECOND_FUNCTION_ARGUMENT_NOT_DOUBLE_LITERAL",
          "The second argument of `approx_count_distinct` must be a literal fraction.",
        );
      const precision = precisionFor(deviation);
      if (!(precision >= LEAST_PRECISION && precision <= MOST_PRECISION)) {
        const reason = `The rsd of \`approx_count_distinct\` must be from 0.0022 to 0.39, and is ${deviation}.`;
        throw sparkError(
          "SparkIllegalArgumentException",
          "INVALID_PARAMETER_VALUE",
          reason,
          "Below 0.01, count(DISTINCT x) is cheaper.",
        );
      }
      return callOf(site.name, [x, literal(deviation, DOUBLE)], LONG, false);
    },
    print: ([x, deviation], style, name) => (style === "plan" ? `${name}(${x}, ${deviation}, 0, 0)` : `${name}(${x})`),
    buffer({ args: [x, deviation] }) {
      const precision = precisionFor(literalValue(deviation) as number);
      const length = Math.floor(2 ** precision / 10) + 1;
      const fields = Array.from({ length }, (_, at) => ({ name: `MS[${at}]`, type: LONG, initial: 0 }));
      return { kind: "slots", fields, inputs: [x], kernels: () => registerKernels(precision) };
    },
  },
};
