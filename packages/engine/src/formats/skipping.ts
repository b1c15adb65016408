/** Decides from the statistics of a row group or a cached batch that none of its rows can pass a filter. */
import type { Datum } from "../core/data/datum.js";
import type { Expression } from "../core/plan/expressions.js";

/** What is known of one column's values. The bounds need not be tight, and are undefined when unknown. */
export interface Bounds {
  readonly min: Datum | undefined;
  readonly max: Datum | undefined;
  readonly mayHoldNulls: boolean;
  readonly mayHoldValues: boolean;
}

const MIRRORED: Record<string, string> = { "=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** False only when it is certain that no row passes. */
export function mayMatch(filter: Expression, boundsOf: (column: string, id: number) => Bounds | undefined): boolean {
  if (filter.kind !== "Call") return true;
  const { name, args } = filter;
  if (name === "and") return args.every((argument) => mayMatch(argument, boundsOf));
  if (name === "or") return args.some((argument) => mayMatch(argument, boundsOf));
  const mirrored = name in MIRRORED && args[0].kind === "Literal";
  const [column, ...others] = mirrored ? args.toReversed() : args;
  const bounds = column?.kind === "Attribute" ? boundsOf(column.name, column.id) : undefined;
  if (!bounds) return true;
  if (name === "isnull") return bounds.mayHoldNulls;
  if (name === "isnotnull") return bounds.mayHoldValues;
  const [first] = others;
  const value = first?.kind === "Literal" ? first.value : null;
  if (name === "<=>") return value === null || mayCompare(bounds, "=", value);
  if (name === "startswith" && typeof value === "string") {
    const beginsSo = typeof bounds.min === "string" && bounds.min.startsWith(value);
    return beginsSo || mayCompare(bounds, "=", value);
  }
  if (name !== "in" && !(name in MIRRORED)) return true;
  const comparison = mirrored ? MIRRORED[name] : name;
  return others.some((other) => other.kind !== "Literal" || mayCompare(bounds, comparison, other.value));
}

function mayCompare({ min, max, mayHoldValues }: Bounds, comparison: string, value: Datum): boolean {
  if (!mayHoldValues) return false;
  const low = order(min, value);
  const high = order(max, value);
  if (comparison === "<") return !(low >= 0);
  if (comparison === "<=") return !(low > 0);
  if (comparison === ">") return !(high <= 0);
  if (comparison === ">=") return !(high < 0);
  return !(low > 0 || high < 0);
}

/** NaN, which fails every test above, when the order is not known. */
function order(a: Datum | undefined, b: Datum): number {
  if (typeof a === "string" && typeof b === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (a === undefined || typeof a === "object" || typeof b === "object") return Number.NaN;
  if (a === b) return 0;
  if (a < b) return -1;
  return a > b ? 1 : Number.NaN;
}
