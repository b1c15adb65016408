/** A job's result in a form that can be compared with another's, whatever plan produced it. */
import { createHash } from "node:crypto";
import { shorten } from "../format.js";

export type Answer = null | boolean | number | string | readonly Answer[] | { readonly [name: string]: Answer };

/** Sums of floating-point numbers depend on the order of their terms, and so on the plan. */
const TOLERANCE = 1e-10;
/** Few enough that numbers within the tolerance all but always print alike. */
const STABLE_DIGITS = 7;

function stableText(answer: Answer): string {
  return JSON.stringify(answer, (_, value) =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(STABLE_DIGITS)) : value,
  );
}

/** Rows come in whatever order the plan gives them, so they are put in one of our own. */
export function unordered(rows: readonly Answer[]): Answer[] {
  return rows
    .map((row) => ({ row, text: stableText(row) }))
    .sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)))
    .map(({ row }) => row);
}

/** A short name for an answer, which does not give it away. */
export function digestOf(answer: Answer): string {
  return createHash("sha256").update(stableText(answer)).digest("hex").slice(0, 16);
}

function areClose(a: number, b: number): boolean {
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) return false;
  return Math.abs(a - b) <= TOLERANCE * Math.max(Math.abs(a), Math.abs(b));
}

/** Says where `given` first departs from `expected`. Undefined if they agree. */
export function differenceOf(given: Answer, expected: Answer, place = "result"): string | undefined {
  if (given === expected) return undefined;
  if (typeof given === "number" && typeof expected === "number" && areClose(given, expected)) return undefined;
  const [ours, theirs] = [given, expected].map((value) => (typeof value === "object" && value ? value : undefined));
  if (Array.isArray(ours) && Array.isArray(theirs) && ours.length !== theirs.length)
    return `${place} has a length of ${ours.length}, not ${theirs.length}`;
  if (!ours || !theirs || String(Object.keys(ours)) !== String(Object.keys(theirs))) {
    const [one, other] = [given, expected].map((value) => shorten(JSON.stringify(value), 80));
    return `${place} is ${one}, not ${other}`;
  }
  const others = Object.values(theirs);
  for (const [index, [name, part]] of Object.entries(ours).entries()) {
    const difference = differenceOf(
      part,
      others[index],
      Array.isArray(ours) ? `${place}[${name}]` : `${place}.${name}`,
    );
    if (difference) return difference;
  }
  return undefined;
}
