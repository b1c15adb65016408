/** Finds the equalities in a join's condition, by which its sides can be hashed or sorted. */

import { memoize } from "../../core/common/memoize.js";
import type { Datum } from "../../core/data/datum.js";
import type { DataType } from "../../core/data/types.js";
import { idsOf, readsColumns, readsOnly, sameExpression } from "../../core/plan/equivalence.js";
import { type Expression, type Literal, literal } from "../../core/plan/expressions.js";
import { type Join, type JoinType, outputOf } from "../../core/plan/logical.js";
import { allOf, conjunctsOf, isCall, predicate } from "../../core/plan/predicates.js";
import { call } from "../../expressions/functions/index.js";
import { spanBytes } from "../../expressions/functions/time/span.js";

export type Side = "left" | "right";
export const SIDES: readonly Side[] = ["left", "right"];

export function otherSide(side: Side): Side {
  return side === "left" ? "right" : "left";
}

export interface JoinKeys {
  readonly leftKeys: readonly Expression[];
  readonly rightKeys: readonly Expression[];
  /** The rest of the condition. */
  readonly condition: Expression | undefined;
}

export function isInnerLike(joinType: JoinType): boolean {
  return joinType === "Inner" || joinType === "Cross";
}

function zeroOf(type: DataType): Datum {
  switch (type.kind) {
    case "null":
      return null;
    case "boolean":
      return false;
    case "string":
      return "";
    case "binary":
      return new Uint8Array(0);
    case "calendar_interval":
      return spanBytes({ months: 0, days: 0, micros: 0 });
    case "array":
      return [];
    case "map":
      return [[], []];
    case "struct":
      return type.fields.map((field) => zeroOf(field.type));
    case "byte":
    case "short":
    case "int":
    case "long":
    case "float":
    case "double":
    case "decimal":
    case "date":
    case "year_month":
    case "timestamp":
    case "timestamp_ntz":
    case "day_time":
      return 0;
  }
}

/** Zero, false or empty. */
export function zeroLiteral(type: DataType): Literal {
  return literal(zeroOf(type), type);
}

/** A null key matches nothing, so a null-safe key becomes two keys that are never null. */
function nullSafeKeys(key: Expression): Expression[] {
  const isNull = predicate("isnull", key);
  return key.type.kind === "null" ? [isNull] : [call("coalesce", [key, zeroLiteral(key.type)]), isNull];
}

/** A comparison's arguments, left side first, if it has one from each side. */
function acrossSides(join: Join, [a, b]: readonly Expression[]): [Expression, Expression] | undefined {
  if (!readsColumns(a) || !readsColumns(b)) return undefined;
  const [left, right] = [idsOf(outputOf(join.left)), idsOf(outputOf(join.right))];
  if (readsOnly(a, left) && readsOnly(b, right)) return [a, b];
  return readsOnly(b, left) && readsOnly(a, right) ? [b, a] : undefined;
}

export const joinKeysOf: (join: Join) => JoinKeys = memoize((join) => {
  const [leftKeys, rightKeys, rest]: Expression[][] = [[], [], []];
  for (const conjunct of conjunctsOf(join.condition)) {
    const nullSafe = isCall(conjunct, "<=>");
    const pair = (nullSafe || isCall(conjunct, "=")) && acrossSides(join, conjunct.args);
    if (!pair) {
      rest.push(conjunct);
      continue;
    }
    leftKeys.push(...(nullSafe ? nullSafeKeys(pair[0]) : [pair[0]]));
    rightKeys.push(...(nullSafe ? nullSafeKeys(pair[1]) : [pair[1]]));
  }
  return { leftKeys, rightKeys, condition: allOf(rest) };
});

/** The key of a NOT IN over one column: an anti join on `a = b or isnull(a = b)`. */
export function nullAwareKeysOf(join: Join): JoinKeys | undefined {
  if (join.joinType !== "LeftAnti" || !join.condition || !isCall(join.condition, "or")) return undefined;
  const [equal, unknown] = join.condition.args;
  if (!isCall(equal, "=") || !isCall(unknown, "isnull") || !sameExpression(equal, unknown.args[0])) return undefined;
  const pair = acrossSides(join, equal.args);
  return pair && { leftKeys: [pair[0]], rightKeys: [pair[1]], condition: undefined };
}
