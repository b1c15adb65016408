import { BINARY, LONG } from "../../../core/data/types.js";
import { idsOf, sameExpression } from "../../../core/plan/equivalence.js";
import {
  type AggregateCall,
  alias,
  type Expression,
  literal,
  newExpressionId,
  referencesOf,
  someExpression,
} from "../../../core/plan/expressions.js";
import { isLeaf, type Join, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { conjunctsOf, isCall, predicate } from "../../../core/plan/predicates.js";
import { nodesOf, transformUp } from "../../../core/plan/tree.js";
import { call } from "../../../expressions/functions/index.js";
import { normalized } from "../../../expressions/functions/normalized.js";
import { UNKNOWN_SIZE } from "../estimates.js";
import { otherSide, SIDES, type Side } from "../join-keys.js";
import type { Rule, RuleContext } from "../rule.js";
import { RuleRunner } from "../rule-runner.js";
import { filterSides, isLikelySelective, isRepeatable, keysOn, mayPrune, traceToLeaf } from "../runtime-filters.js";
import { columnPruning } from "./column-pruning.js";
import { removeNoopOperators } from "./remove-noop-operators.js";

const PREFIX = "spark.sql.optimizer.runtime.bloomFilter";

interface KeySource {
  readonly key: Expression;
  readonly plan: LogicalPlan;
}

function isCheap(expression: Expression): boolean {
  return !someExpression(
    expression,
    (part) => part.kind === "Call" && /udf$|like$|^regexp_|^from_json$/.test(part.name),
  );
}

/** A selective filter over a scan, which gives at least the keys that the plan has. */
function sourceOf({ key, plan }: KeySource): KeySource | undefined {
  let [node, isSelective] = [plan, false];
  let tested: Expression[] = [];
  for (; node.kind === "Project" || node.kind === "Filter"; node = node.input) {
    const read = referencesOf(tested);
    tested = node.kind === "Filter" ? [...tested, node.condition] : node.columns.filter(({ id }) => read.has(id));
    if (!tested.every(isCheap)) return undefined;
    isSelective ||= node.kind === "Filter" && isLikelySelective(node.condition);
  }
  if (node.kind !== "Join") return isLeaf(node) && isSelective ? { key, plan } : undefined;
  const join = node;
  const side = SIDES.find((each) => key.kind === "Attribute" && idsOf(outputOf(join[each])).has(key.id));
  if (!side || keysOn(join, side).length === 0) return undefined;
  const twin = keysOn(join, otherSide(side))[keysOn(join, side).findIndex((each) => sameExpression(each, key))];
  const across = (): KeySource | undefined =>
    twin && mayPrune(join, side) ? sourceOf({ key: twin, plan: join[otherSide(side)] }) : undefined;
  return sourceOf({ key, plan: join[side] }) ?? across();
}

function isShuffled(node: LogicalPlan, { settings, estimates }: RuleContext): boolean {
  if (node.kind !== "Join") return node.kind === "Aggregate" || node.kind === "Window";
  const isLarge = (side: Side): boolean =>
    estimates.statistics(node[side]).size > settings["spark.sql.autoBroadcastJoinThreshold"];
  return node.leftHint !== "broadcast" && node.rightHint !== "broadcast" && SIDES.every(isLarge);
}

function hashOf(key: Expression): Expression {
  return call("xxhash64", [normalized(key)]);
}

/** Whether either rule has already made a filter on this key. */
function isFiltered(plan: LogicalPlan, key: Expression): boolean {
  const tests = (each: Expression): boolean =>
    (isCall(each, "might_contain") && sameExpression(each.args[1], hashOf(key))) ||
    (isCall(each, "dynamicpruningexpression") && sameExpression(each.args[0], normalized(key)));
  return nodesOf(plan).some((node) => node.kind === "Filter" && conjunctsOf(node.condition).some(tests));
}

function bloomFilterOf({ key, plan: input }: KeySource, { settings, estimates }: RuleContext): Expression {
  const items = Math.min(settings[`${PREFIX}.expectedNumItems`], settings[`${PREFIX}.maxNumItems`]);
  const bits = Math.min(settings[`${PREFIX}.numBits`], settings[`${PREFIX}.maxNumBits`]);
  const args = [hashOf(key), literal(items, LONG), literal(bits, LONG)];
  const typed = { type: BINARY, nullable: true };
  const filter: AggregateCall = { kind: "AggregateCall", name: "bloom_filter_agg", args, distinct: false, ...typed };
  const plan = new RuleRunner(settings, estimates).run(
    { kind: "Aggregate", keys: [], columns: [alias(filter, "bloomFilter")], input },
    [{ repeat: "once", steps: [columnPruning, removeNoopOperators] }],
  );
  return { kind: "ScalarSubquery", id: newExpressionId(), plan, ...typed };
}

function filterFor(join: Join, side: Side, index: number, context: RuleContext): Expression | undefined {
  const { settings, estimates } = context;
  const [key, otherKey] = [side, otherSide(side)].map((each) => keysOn(join, each)[index]);
  const nodes = nodesOf(join[side]);
  const sizes = nodes.filter(isLeaf).map((leaf) => estimates.statistics(leaf).size);
  const threshold = settings[`${PREFIX}.applicationSideScanSizeThreshold`];
  if (!mayPrune(join, side) || !sizes.some((size) => (size === UNKNOWN_SIZE ? 0 : size) >= threshold)) return undefined;
  if (![join, ...nodes].some((node) => isShuffled(node, context))) return undefined;
  if (!isCheap(key) || !isCheap(otherKey) || !traceToLeaf(key, join[side])) return undefined;
  if (isFiltered(join[side], key) || isFiltered(join[otherSide(side)], otherKey)) return undefined;
  const source = sourceOf({ key: otherKey, plan: join[otherSide(side)] });
  if (!source || !isRepeatable(source.plan)) return undefined;
  if (estimates.statistics(source.plan).size > settings[`${PREFIX}.creationSideThreshold`]) return undefined;
  return predicate("might_contain", bloomFilterOf(source, context), hashOf(key));
}

/** Before a large side is shuffled, a Bloom filter of a small, filtered side's keys drops most rows that cannot match. */
export const injectRuntimeFilter: Rule = {
  name: "InjectRuntimeFilter",
  walk: "root",
  rewrite(root, context) {
    let room = context.settings["spark.sql.optimizer.runtimeFilter.number.threshold"];
    if (!context.settings[`${PREFIX}.enabled`]) return root;
    return transformUp(root, (node) => {
      if (node.kind !== "Join") return node;
      return filterSides(node, (side, index) => {
        const condition = room > 0 ? filterFor(node, side, index, context) : undefined;
        if (condition) room--;
        return condition;
      });
    });
  },
};
