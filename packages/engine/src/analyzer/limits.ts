/** Every later stage walks trees by recursion, so trees that would overflow the stack are refused here. */
import { analysisError, type SparkError } from "../common/errors.js";
import { formatCount } from "../common/units.js";
import type { LogicalPlan } from "../plan/logical.js";
import { childrenOf } from "../plan/tree.js";

/** How deep parentheses, calls, subqueries and types may nest in SQL text. */
export const MAX_SQL_NESTING = 200;
/** How deep an expression may be. A chain of AND or OR counts as the logarithm of its length. */
export const MAX_EXPRESSION_DEPTH = 400;
/** How many operators may lie between a query's result and one of its sources. */
export const MAX_PLAN_DEPTH = 1200;

export function tooDeep(what: string, limit: number, hint: string): SparkError {
  return analysisError("NESTING_TOO_DEEP", `${what} is nested more than ${formatCount(limit)} levels deep.`, hint);
}

const depths = new WeakMap<LogicalPlan, number>();

function depthOf(plan: LogicalPlan): number {
  const depth = depths.get(plan) ?? 1 + childrenOf(plan).reduce((most, child) => Math.max(most, depthOf(child)), 0);
  depths.set(plan, depth);
  return depth;
}

export function checkDepth(plan: LogicalPlan): void {
  if (depthOf(plan) <= MAX_PLAN_DEPTH) return;
  throw tooDeep("The plan", MAX_PLAN_DEPTH, "Add many columns with one select() or withColumns().");
}
