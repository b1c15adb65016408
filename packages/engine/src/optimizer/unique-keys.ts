/** Which columns are known to tell a plan's rows apart, because it was grouped by them. */
import { memoized } from "../plan/collections.js";
import { keyOf } from "../plan/equivalence.js";
import { type Expression, type NamedExpression, toAttribute } from "../plan/expressions.js";
import type { LogicalPlan } from "../plan/logical.js";

type UniqueKey = readonly Expression[] | null;

function project(key: UniqueKey, columns: readonly NamedExpression[]): UniqueKey {
  if (!key) return null;
  const byKey = new Map(columns.map((column) => [keyOf(column), column]));
  const projected = key.flatMap((part) => byKey.get(keyOf(part)) ?? []);
  return projected.length === key.length ? projected.map(toAttribute) : null;
}

const uniqueKeyOf: (plan: LogicalPlan) => UniqueKey = memoized((plan) => {
  switch (plan.kind) {
    case "Aggregate":
      return plan.keys.length > 0 ? project(plan.keys, plan.columns) : null;
    case "Project":
      return project(uniqueKeyOf(plan.input), plan.columns);
    case "Join":
      return plan.joinType === "LeftSemi" || plan.joinType === "LeftAnti" ? uniqueKeyOf(plan.left) : null;
    case "Sample":
      return plan.withReplacement ? null : uniqueKeyOf(plan.input);
    case "Generate":
    case "Expand":
      return null;
    default:
      return "input" in plan ? uniqueKeyOf(plan.input) : null;
  }
});

export function isUniqueOn(plan: LogicalPlan, keys: readonly Expression[]): boolean {
  const given = new Set(keys.map(keyOf));
  return uniqueKeyOf(plan)?.every((part) => given.has(keyOf(part))) ?? false;
}
