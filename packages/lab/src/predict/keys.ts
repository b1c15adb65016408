/** Rows that draw their keys at random from a set: how many different ones they meet, and the reverse. */

/** With this many rows to a group, a sample has met nearly every key that there is. */
export const SATURATED = 20;

export function keysMet(rows: number, possible: number): number {
  return Number.isFinite(possible) ? -possible * Math.expm1(-rows / possible) || 0 : rows;
}

/** Infinite if no key came up twice. */
export function possibleKeys(rows: number, met: number): number {
  if (met >= rows) return Number.POSITIVE_INFINITY;
  let [low, high] = [met, (rows * rows) / (rows - met)];
  for (let step = 0; step < 40; step++) {
    const middle = Math.sqrt(low * high);
    if (keysMet(rows, middle) < met) low = middle;
    else high = middle;
  }
  return low;
}
