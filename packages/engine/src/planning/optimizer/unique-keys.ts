/** Which columns are known to tell a plan's rows apart, because it was grouped by them. */
import { keyOf } from "../../core/plan/equivalence.js";
import { type Expression, type NamedExpression, toAttribute } from "../../core/plan/expressions.js";
import { isLeaf, isRowSelection, type LogicalPlan } from "../../core/plan/logical.js";

type UniqueKey = readonly Expression[] | false;

function project(key: UniqueKey, columns: readonly NamedExpression[]): UniqueKey {
  if (!key) return false;
  const byKey = new Map(columns.map((column) => [keyOf(column), column]));
  const projected = key.flatMap((part) => byKey.get(keyOf(part)) ?? []);
  return projected.length === key.length ? projected.map(toAttribute) : false;
}

type Started = Pick<ReadonlySet<LogicalPlan>, "has">;

function uniqueKeyOf(plan: LogicalPlan, started?: Started): UniqueKey {
  if (started?.has(plan)) return false;
  if (isRowSelection(plan)) return uniqueKeyOf(plan.input, started);
  if (isLeaf(plan)) return false;
  switch (plan.kind) {
    case "Aggregate":
      return plan.keys.length > 0 ? project(plan.keys, plan.columns) : false;
    case "Project":
      return project(uniqueKeyOf(plan.input, started), plan.columns);
    case "Join":
      return plan.joinType === "LeftSemi" || plan.joinType === "LeftAnti" ? uniqueKeyOf(plan.left, started) : false;
    case "Sample":
      return plan.withReplacement ? false : uniqueKeyOf(plan.input, started);
    case "Generate":
    case "Python":
    case "Expand":
    case "Union":
      return false;
    case "Window":
      return uniqueKeyOf(plan.input, started);
  }
}

/** Spark forgets this of the parts that AQE has `started`. */
export function isUniqueOn(plan: LogicalPlan, keys: readonly Expression[], started?: Started): boolean {
  const given = new Set(keys.map(keyOf));
  const key = uniqueKeyOf(plan, started);
  return key !== false && key.every((part) => given.has(keyOf(part)));
}
