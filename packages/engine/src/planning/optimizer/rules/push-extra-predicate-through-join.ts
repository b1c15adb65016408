import { idsOf, readsColumns, readsOnly } from "../../../core/plan/equivalence.js";
import type { Expression } from "../../../core/plan/expressions.js";
import { type Join, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { allOf, conjunctsOf, filtered, isCall, predicate } from "../../../core/plan/predicates.js";
import { mapChildren, withChildren } from "../../../core/plan/tree.js";
import { isDeterministic } from "../../../expressions/functions/index.js";
import type { Rule, RuleContext } from "../rule.js";
import { pushDownPredicates, sidesForOn } from "./push-down-predicates.js";

/** What a condition implies about these columns alone. */
export function implied(condition: Expression, ids: ReadonlySet<number>): Expression | undefined {
  if (readsOnly(condition, ids)) return condition;
  if (!isCall(condition, "and") && !isCall(condition, "or")) return undefined;
  const parts = condition.args.flatMap((argument) => implied(argument, ids) ?? []);
  if (condition.name === "and") return allOf(parts);
  return parts.length === 2 ? predicate("or", ...parts) : undefined;
}

function filterSides(join: Join): LogicalPlan {
  const conditions = conjunctsOf(join.condition).filter((each) => readsColumns(each) && isDeterministic(each));
  const filterSide = (side: "left" | "right"): LogicalPlan => {
    const ids = idsOf(outputOf(join[side]));
    return filtered(join[side], sidesForOn(join)[side] ? conditions.flatMap((each) => implied(each, ids) ?? []) : []);
  };
  return withChildren<LogicalPlan>(join, [filterSide("left"), filterSide("right")]);
}

/** A new condition may come to rest in a lower join, and imply more there. So each sinks before that join is looked at. */
function descend(node: LogicalPlan, context: RuleContext): LogicalPlan {
  const sunk = node.kind === "Filter" ? pushDownPredicates.rewrite(node, context) : node;
  if (sunk !== node) return descend(sunk, context);
  return mapChildren(node.kind === "Join" ? filterSides(node) : node, (child) => descend(child, context));
}

/** `(a.x = 1 and b.y = 2) or (a.x = 3 and b.y = 4)` cannot move, but `a.x = 1 or a.x = 3` follows from it and can. */
export const pushExtraPredicateThroughJoin: Rule = {
  name: "PushExtraPredicateThroughJoin",
  walk: "root",
  rewrite: descend,
};
