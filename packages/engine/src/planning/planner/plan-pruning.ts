/**
 * Spark's PlanDynamicPruningFilters. Pruning by a join's other side is free if that side is broadcast anyway. If not,
 * it is given up, unless the optimizer found it worth a query of its own.
 */
import { alias, type Expression, type ScalarSubquery, TRUE } from "../../core/plan/expressions.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { allOf, conjunctsOf, filtered, isCall, predicate } from "../../core/plan/predicates.js";
import { nodesOf, transformUp } from "../../core/plan/tree.js";
import { normalized } from "../../expressions/functions/normalized.js";
import { readsFolders } from "../../formats/finding/pruning.js";
import { subqueryKey } from "../fingerprint.js";
import { keysOn } from "../optimizer/runtime-filters.js";
import type { PlannerContext } from "./context.js";
import { chooseJoin } from "./join-selection.js";

const PRUNES = "dynamicpruningexpression";

function settle(condition: Expression, root: LogicalPlan, context: PlannerContext): Expression {
  if (!isCall(condition, PRUNES)) return condition;
  const [key, subquery] = condition.args as [Expression, Required<ScalarSubquery>];
  const { pruning, plan: input } = subquery;
  const broadcastsIt = (node: LogicalPlan): boolean => {
    if (node.kind !== "Join") return false;
    const { kind, buildSide } = chooseJoin(node, context);
    const built = {
      ...subquery,
      plan: node[buildSide],
      pruning: { ...pruning, keys: keysOn(node, buildSide).map(normalized) },
    };
    return kind === "BroadcastHashJoin" && subqueryKey(built) === subqueryKey(subquery);
  };
  if (context.settings["spark.sql.exchange.reuse"] && nodesOf(root).some(broadcastsIt))
    return predicate(PRUNES, key, { ...subquery, pruning: { ...pruning, from: "broadcast" } });
  if (pruning.from === "broadcast") return predicate(PRUNES, TRUE);
  const wanted = pruning.keys[pruning.index];
  const columns = [wanted.kind === "Attribute" ? wanted : alias(wanted, "key")];
  const plan: LogicalPlan = { kind: "Aggregate", keys: [wanted], columns, input };
  return predicate(PRUNES, key, { ...subquery, plan, pruning: { keys: [], index: 0, from: "query" } });
}

export function planPruning(root: LogicalPlan, context: PlannerContext): LogicalPlan {
  return transformUp(root, (node) => {
    if (node.kind !== "Filter" && node.kind !== "Join") return node;
    const conditions = conjunctsOf(node.condition);
    if (!conditions.some((each) => isCall(each, PRUNES))) return node;
    // One that could not be pushed as far as the files saves nothing.
    const source = node.kind === "Filter" && node.input.kind === "FileRelation" && node.input.source;
    const useful = conditions.filter((each) => !isCall(each, PRUNES) || (source && readsFolders(each, source)));
    const settled = useful.map((each) => settle(each, root, context));
    return node.kind === "Join" ? { ...node, condition: allOf(settled) } : filtered(node.input, settled);
  });
}
