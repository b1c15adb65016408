/**
 * A filter or sort may use a column that the select list dropped, or an aggregate that it did not compute. The plan
 * below is widened to supply them, and the caller projects them away again.
 */

import { type Attribute, type Expression, referencesOf, someExpression } from "../../../core/plan/expressions.js";
import { type Aggregate, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { childrenOf, withChildren } from "../../../core/plan/tree.js";
import { isAggregate, isGrouping } from "../deferred.js";
import { withMetadata } from "../file-metadata.js";
import { GroupedColumns } from "../grouping/grouped-columns.js";
import { unresolvedColumn } from "../names.js";
import type { Rewritten } from "../projections.js";
import type { Relation } from "../relation.js";

/** Adds a column that lies further down to the plan's output, if the operators in between can pass it on. */
function expose(plan: LogicalPlan, column: Attribute): LogicalPlan | undefined {
  if (outputOf(plan).some(({ id }) => id === column.id)) return plan;
  if (plan.kind === "FileRelation" && plan.metadata?.id === column.id) return withMetadata(plan, column);
  if (plan.kind === "Aggregate" || plan.kind === "Union" || plan.kind === "Expand") return undefined;
  const children = childrenOf<LogicalPlan>(plan);
  for (const [index, child] of children.entries()) {
    const wider = expose(child, column);
    const passed = wider && outputOf(wider).find(({ id }) => id === column.id);
    if (!wider || !passed) continue;
    if (plan.kind === "Project") return { ...plan, columns: [...plan.columns, passed], input: wider };
    if (plan.kind === "Generate") return { ...plan, kept: [...plan.kept, passed], input: wider };
    return withChildren<LogicalPlan>(plan, children.with(index, wider));
  }
  return undefined;
}

/** Rewrites the aggregate that the plan's projections, filters and windows stand on. */
function mapAggregate(plan: LogicalPlan, change: (aggregate: Aggregate) => Aggregate): LogicalPlan {
  if (plan.kind === "Aggregate") return change(plan);
  const children = childrenOf<LogicalPlan>(plan);
  return children.length === 0
    ? plan
    : withChildren<LogicalPlan>(plan, children.with(0, mapAggregate(children[0], change)));
}

function isGrouped(relation: Relation | undefined): boolean {
  let level = relation;
  while (level && !level.aggregated) level = level.below;
  return level !== undefined;
}

/** `outer` holds the enclosing queries' columns, which need no supplying. */
export function reach(relation: Relation, wanted: readonly Expression[], outer: readonly Relation[] = []): Rewritten {
  const known = new Set(relation.columns.map(({ attribute }) => attribute.id));
  for (const { columns, hidden } of outer) for (const { attribute } of [...columns, ...hidden]) known.add(attribute.id);
  const missingIn = (list: readonly Expression[]): Attribute[] =>
    [...referencesOf(list).values()].filter(({ id }) => !known.has(id));
  const aggregates = wanted.some((one) => someExpression(one, (node) => isAggregate(node) || isGrouping(node)));
  let { plan } = relation;
  let expressions = wanted;
  if ((aggregates || missingIn(wanted).length > 0) && isGrouped(relation)) {
    plan = mapAggregate(plan, (aggregate) => {
      const grouped = new GroupedColumns(aggregate);
      expressions = wanted.map((expression) => grouped.lift(expression));
      return grouped.aggregate;
    });
  }
  for (const column of missingIn(expressions)) {
    const wider = expose(plan, column);
    if (!wider) throw unresolvedColumn([column.name], relation.columns, "It is neither selected nor a grouping key.");
    plan = wider;
  }
  return { plan, expressions };
}

/** The relation's plan, widened by the hidden columns that the expressions name. */
export function supplyHidden(relation: Relation, expressions: readonly Expression[]): LogicalPlan {
  if (relation.hidden.length === 0) return relation.plan;
  const used = referencesOf(expressions);
  return reach(
    relation,
    relation.hidden.map(({ attribute }) => attribute).filter(({ id }) => used.has(id)),
  ).plan;
}
