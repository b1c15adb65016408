/** Says how rows will lie in a sorted run, from what is known of their columns. */
import { sum } from "../../../../engine/src/core/common/units.js";
import { LONG, STRING } from "../../../../engine/src/core/data/types.js";
import { fitsPrefix } from "../../../../engine/src/executor/sort/row-order.js";
import { BEST_RATIO, MATCH } from "../runs.js";
import type { RunShape, SortedColumn } from "../workload.js";
import { USUAL_VALUES, type Value } from "./values.js";

const PREFIX_BYTES = 8;
/** The different characters that a key usually has in one place: digits, or a little more. */
const ALPHABET = 12;
/** A counter changes in its last byte from row to row, and in about this many more once it is out of order. */
const SCRAMBLED = 1.5;

export function sortsByRadix(keys: readonly Value[]): boolean {
  return fitsPrefix(keys.map(({ type }) => (type === "variable" ? STRING : LONG)));
}

/**
 * What LZ4 makes of a column of doubles that are drawn from 50 decimal fractions, such as prices, then from 500, and so
 * on by tens. Measurements that use their whole mantissa take more than any of these.
 */
const PACKED_FRACTIONS = [5.8, 6.9, 7.6, 8, 8.45, 8.85];

/** A row that packs so well cannot have more different doubles in it than this. */
function mostFractions(rowPacked: number): number | undefined {
  const above = PACKED_FRACTIONS.findIndex((packed) => packed >= rowPacked);
  if (above <= 0) return above === 0 ? 50 : undefined;
  const [less, more] = PACKED_FRACTIONS.slice(above - 1);
  return 50 * 10 ** (above - (more - rowPacked) / (more - less));
}

/** A double that uses its whole mantissa takes this much. */
const PACKED_MEASUREMENT = 10;

/** Where other columns hide how many fractions there are, they are taken to be as many as prices usually are. */
function fractionsIn({ columns, packed }: Unsorted): number | undefined {
  if (packed === undefined || packed >= PACKED_MEASUREMENT) return undefined;
  return columns.length > 1 ? Math.min(mostFractions(packed) ?? Infinity, USUAL_VALUES) : mostFractions(packed);
}

/** The prefix of a text is its first bytes, of which those that all rows share cost nothing. */
function prefixOf(key: SortedColumn, { length, lead = 0 }: Value): SortedColumn {
  if (!key.isText || length <= PREFIX_BYTES) return key;
  const varying = Math.max(0, PREFIX_BYTES - lead);
  const distinct = Math.min(key.distinct ?? Infinity, ALPHABET ** varying);
  return { ...key, packed: Math.min(key.packed, varying + MATCH), distinct };
}

/** Rows to be sorted. A key is one of the columns, or is computed from them and takes no room in the row. */
export interface Unsorted {
  readonly columns: readonly Value[];
  readonly keys: readonly Value[];
  readonly ascends: boolean;
  /** A row's bytes, and what a shuffle made of them, if one measured that. */
  readonly bytes?: number;
  readonly packed?: number;
}

/** `constant` are the columns that have one value in all these rows. */
export function runShapeOf(rows: Unsorted, constant: readonly Value[] = []): RunShape {
  const { columns, keys, ascends, bytes = 0, packed } = rows;
  const guessed = sum(columns.map((column) => column.packed));
  const measured = packed && Math.max(1, packed - bytes / BEST_RATIO);
  const cost = (value: Value): number => value.packed * ((measured ?? guessed) / guessed || 1);
  const varying = keys.filter((key) => !constant.includes(key));
  const byCounter = varying[0]?.isCounter === true;
  const sorted = (key: Value): SortedColumn => ({
    packed: key.isCounter || key.distinct ? key.packed : cost(key),
    distinct: key.distinct ?? (key.isFraction ? fractionsIn(rows) : undefined),
    isText: key.type === "variable" && !key.isNumber,
  });
  const others = columns.filter((column) => !keys.includes(column) && !constant.includes(column));
  const scrambled = byCounter || varying.length === 0 ? [] : others.filter(({ isCounter }) => isCounter);
  return {
    prefix: varying[0] && varying[0] === keys[0] ? prefixOf(sorted(keys[0]), keys[0]) : undefined,
    keys: varying.map((key) => ({ ...sorted(key), ...(!columns.includes(key) && { packed: 0 }) })),
    rest: sum(others.map(cost)) + SCRAMBLED * scrambled.length,
    keepsOrder: byCounter && ascends,
  };
}
