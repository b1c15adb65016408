/** How many distinct values a sketch has seen, by the estimators of Apache DataSketches. */
import { COUPON_COUNTS, COUPON_ESTIMATES, rawEstimates } from "./calibration.js";

/** Lagrange's cubic through the four points around `x`. */
function interpolate(xs: readonly number[], yAt: (index: number) => number, x: number): number {
  const below = xs.findLastIndex((point) => point <= x);
  const first = Math.max(0, Math.min(below - 1, xs.length - 4));
  let sum = 0;
  for (let point = first; point < first + 4; point++) {
    let [numerator, denominator] = [1, 1];
    for (let other = first; other < first + 4; other++) {
      if (other === point) continue;
      numerator *= x - xs[other];
      denominator *= xs[point] - xs[other];
    }
    sum += (yAt(point) * numerator) / denominator;
  }
  return sum;
}

/** A little more than the count, since two values may have one coupon. */
export function estimateFromCoupons(count: number): number {
  return Math.max(
    count,
    interpolate(COUPON_COUNTS, (index) => COUPON_ESTIMATES[index], count),
  );
}

const EULER = 0.5772156649015329;

function harmonic(n: number): number {
  if (n < 25) return n === 0 ? 0 : harmonic(n - 1) + 1 / n;
  return Math.log(n) + EULER + 1 / (2 * n) - 1 / (12 * n ** 2) + 1 / (120 * n ** 4) - 1 / (252 * n ** 6);
}

/** Flajolet's estimate, corrected by measurements; or, while many registers are empty, one from their number. */
export function estimateFromRegisters(lgK: number, inverseSum: number, empty: number): number {
  const k = 2 ** lgK;
  const raw = (([0.673, 0.697, 0.709][lgK - 4] ?? 0.7213 / (1 + 1.079 / k)) * k * k) / inverseSum;
  const { step, points } = rawEstimates(lgK);
  const last = points.length - 1;
  if (raw < points[0]) return 0;
  if (raw > points[last]) return raw * ((step * last) / points[last]);
  const corrected = interpolate(points, (index) => step * index, raw);
  if (corrected > 3 * k) return corrected;
  const linear = k * (empty === 0 ? Math.log(2 * k) : harmonic(k) - harmonic(empty));
  return (corrected + linear) / 2 > ([0.718, 0.672][lgK - 4] ?? 0.64) * k ? corrected : linear;
}
