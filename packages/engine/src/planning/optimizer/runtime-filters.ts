/** What the two rules share that filter one side of a join by the keys that the other side turns out to have. */
import { definitionsOf, idsOf, readsColumns, readsOnly, renaming, substitute } from "../../core/plan/equivalence.js";
import { type Expression, someExpression } from "../../core/plan/expressions.js";
import { isLeaf, type Join, type LeafPlan, type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { expressionsOf } from "../../core/plan/node-expressions.js";
import { filtered, MIRRORED } from "../../core/plan/predicates.js";
import { childrenOf, nodesOf } from "../../core/plan/tree.js";
import { isPythonCall } from "../../expressions/functions/scalar/user.js";
import { joinKeysOf, SIDES, type Side } from "./join-keys.js";
import { hasAggregate, isDeterministicNode } from "./shapes.js";

export function keysOn(join: Join, side: Side): readonly Expression[] {
  return joinKeysOf(join)[`${side}Keys`];
}

/** Whether the join drops that side's unmatched rows anyway. */
export function mayPrune({ joinType }: Join, side: Side): boolean {
  return ["Inner", "LeftSemi", side === "left" ? "RightOuter" : "LeftOuter"].includes(joinType);
}

/** For each pair of keys, filters the first side for which `conditionFor` has a condition. */
export function filterSides(node: Join, conditionFor: (side: Side, index: number) => Expression | undefined): Join {
  let join = node;
  for (const index of keysOn(node, "left").keys()) {
    SIDES.some((side) => {
      const condition = conditionFor(side, index);
      if (condition) join = { ...join, [side]: filtered(join[side], [condition]) };
      return condition;
    });
  }
  return join;
}

/** The leaf that an expression's value comes from, and the expression in that leaf's columns. */
export function traceToLeaf(key: Expression, plan: LogicalPlan): { key: Expression; leaf: LeafPlan } | undefined {
  if (!readsColumns(key) || hasAggregate(key) || !readsOnly(key, idsOf(outputOf(plan)))) return undefined;
  if (isLeaf(plan)) return { key, leaf: plan };
  for (const child of childrenOf<LogicalPlan>(plan)) {
    const names = plan.kind === "Union" ? renaming(outputOf(plan), outputOf(child)) : undefined;
    const found = traceToLeaf(substitute(key, names ?? definitionsOf("columns" in plan ? plan.columns : [])), child);
    if (found) return found;
  }
  return undefined;
}

const SELECTIVE = new Set([...MIRRORED.keys(), "in", "like", "ilike", "rlike", "startswith", "endswith", "contains"]);

/** Spark's guess at whether a condition drops many rows. A test for null is taken not to. */
export function isLikelySelective(condition: Expression): boolean {
  if (condition.kind !== "Call") return false;
  const { name, args } = condition;
  if (name === "and" || name === "not") return args.some(isLikelySelective);
  return name === "or" ? args.every(isLikelySelective) : SELECTIVE.has(name);
}

/** Whether a subquery can compute these rows a second time. */
export function isRepeatable(plan: LogicalPlan): boolean {
  const callsPython = (node: LogicalPlan): boolean =>
    expressionsOf(node).some((each) => someExpression(each, isPythonCall));
  return nodesOf(plan).every((node) => isDeterministicNode(node) && !callsPython(node));
}
