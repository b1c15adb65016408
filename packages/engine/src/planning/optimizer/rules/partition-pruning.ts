import { sum } from "../../../core/common/units.js";
import { type Expression, newExpressionId, type Pruning } from "../../../core/plan/expressions.js";
import { isLeaf, type Join, type LogicalPlan } from "../../../core/plan/logical.js";
import { conjunctsOf, isCall, predicate } from "../../../core/plan/predicates.js";
import { nodesOf } from "../../../core/plan/tree.js";
import { normalized } from "../../../expressions/functions/normalized.js";
import { readsFolders } from "../../../formats/finding/pruning.js";
import { otherSide, type Side } from "../join-keys.js";
import type { Rule, RuleContext } from "../rule.js";
import { filterSides, isLikelySelective, isRepeatable, keysOn, mayPrune, traceToLeaf } from "../runtime-filters.js";

const PREFIX = "spark.sql.optimizer.dynamicPartitionPruning";

/** Whether the files that pruning is guessed to save outweigh reading the other side twice. */
function isWorthAQuery(table: LogicalPlan, other: LogicalPlan, { settings, estimates }: RuleContext): boolean {
  const sizeOf = (leaf: LogicalPlan): number => Number(estimates.statistics(leaf).size);
  const costOf = (leaf: LogicalPlan): number =>
    sizeOf(leaf) * (leaf.kind !== "InMemoryRelation" || !leaf.level.useMemory ? 1 : leaf.level.useDisk ? 0.2 : 0);
  return settings[`${PREFIX}.fallbackFilterRatio`] * sizeOf(table) > sum(nodesOf(other).filter(isLeaf).map(costOf));
}

function pruningOf(join: Join, side: Side, index: number, context: RuleContext): Expression | undefined {
  const [key, plan] = [keysOn(join, side)[index], join[otherSide(side)]];
  const origin = mayPrune(join, side) ? traceToLeaf(key, join[side]) : undefined;
  if (origin?.leaf.kind !== "FileRelation" || !readsFolders(origin.key, origin.leaf.source)) return undefined;
  if (!conjunctsOf(join.condition).some((each) => isCall(each, "=") && each.args.includes(key))) return undefined;
  if (!nodesOf(plan).some((node) => node.kind === "Filter" && isLikelySelective(node.condition))) return undefined;
  if (!isRepeatable(plan)) return undefined;
  const { settings } = context;
  const [pays, reuses] = [isWorthAQuery(origin.leaf, plan, context), settings["spark.sql.exchange.reuse"]];
  if (!pays && !reuses) return undefined;
  const from = pays && !settings[`${PREFIX}.reuseBroadcastOnly`] ? "either" : "broadcast";
  const pruning: Pruning = { keys: keysOn(join, otherSide(side)).map(normalized), index, from };
  const type = { kind: "array", element: key.type, containsNull: true } as const;
  const keys: Expression = { kind: "ScalarSubquery", id: newExpressionId(), plan, pruning, type, nullable: false };
  return predicate("dynamicpruningexpression", normalized(key), keys);
}

/** A table that is joined on a partition column to a filtered side reads only the folders of that side's keys. */
export const partitionPruning: Rule = {
  name: "PartitionPruning",
  walk: "bottom-up",
  rewrite(node, context) {
    if (node.kind !== "Join" || !context.settings[`${PREFIX}.enabled`]) return node;
    return filterSides(node, (side, index) => pruningOf(node, side, index, context));
  },
};
