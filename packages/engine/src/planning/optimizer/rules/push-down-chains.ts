import { definitionsOf, distinctExpressions, substitute } from "../../../core/plan/equivalence.js";
import type { Expression } from "../../../core/plan/expressions.js";
import type { Filter, LogicalPlan, Project } from "../../../core/plan/logical.js";
import { conjunctsOf, filtered } from "../../../core/plan/predicates.js";
import { mapChildren } from "../../../core/plan/tree.js";
import type { Rule } from "../rule.js";
import { inlinesModestly, isDeterministicNode } from "../shapes.js";

const FEWEST_FILTERS = 8;

/** The projections over one filter that has every condition. Undefined if an expression would grow too large. */
function sunk(bottomUp: readonly (Filter | Project)[], base: LogicalPlan): LogicalPlan | undefined {
  const definitions = new Map<number, Expression>();
  const conditions: Expression[] = [];
  for (const node of bottomUp) {
    const own = node.kind === "Filter" ? conjunctsOf(node.condition) : [...definitionsOf(node.columns).values()];
    if (!own.every((each) => inlinesModestly(each, definitions))) return undefined;
    const inlined = own.map((each) => substitute(each, definitions));
    if (node.kind === "Filter") for (const condition of inlined) conditions.push(condition);
    else for (const [at, id] of [...definitionsOf(node.columns).keys()].entries()) definitions.set(id, inlined[at]);
  }
  const projections = bottomUp.filter((node) => node.kind === "Project");
  return projections.reduce((input, node) => ({ ...node, input }), filtered(base, distinctExpressions(conditions)));
}

function visit(top: LogicalPlan): LogicalPlan {
  const chain: (Filter | Project)[] = [];
  let node = top;
  for (; (node.kind === "Filter" || node.kind === "Project") && isDeterministicNode(node); node = node.input)
    chain.push(node);
  const base = mapChildren(node, visit);
  const isLong = chain.reverse().filter(({ kind }) => kind === "Filter").length >= FEWEST_FILTERS;
  const pushed = isLong ? sunk(chain, base) : undefined;
  return pushed ?? (base === node ? top : chain.reduce((input, link) => ({ ...link, input }), base));
}

/**
 * A loop of `withColumn` and `filter` makes a long chain. Pushed a step at a time, its conditions gather and are all
 * rewritten at every step. This comes to the same plan from the bottom, and rewrites each once.
 */
export const pushDownChains: Rule = { name: "PushDownPredicates", walk: "root", rewrite: visit };
