/** Logical and physical nodes name their expressions alike, so one walk over them serves both. */
import { memoize } from "../common/memoize.js";
import { mapShared } from "./collections.js";
import { replaceParts, standingFor } from "./equivalence.js";
import {
  argumentsOf,
  type Expression,
  type NamedExpression,
  type ScalarSubquery,
  type SortOrder,
} from "./expressions.js";
import type { LogicalPlan } from "./logical.js";
import type { AggregateStep, PhysicalPlan } from "./physical.js";
import { transformUp } from "./tree.js";

type Change = (expression: Expression) => Expression;

function mapList(list: readonly Expression[], change: Change): readonly Expression[] {
  return mapShared(list, change);
}

function mapColumns(columns: readonly NamedExpression[], change: Change): readonly NamedExpression[] {
  return mapShared(columns, (column) => standingFor(column, change(column)));
}

function mapOne(expression: Expression, change: Change): Expression {
  return change(expression);
}

function mapFields<Holder extends object>(holder: Holder, change: Change): Holder {
  let result = holder;
  for (const field in holder) {
    const before = holder[field];
    const after = before && FIELDS[field]?.(before as never, change);
    if (after && after !== before) result = { ...result, [field]: after };
  }
  return result;
}

function mapHolders(holders: readonly (SortOrder | AggregateStep)[], change: Change): unknown {
  return mapShared(holders, (holder) => mapFields(holder, change));
}

const FIELDS: Readonly<Record<string, ((value: never, change: Change) => unknown) | undefined>> = {
  condition: mapOne,
  generator: mapOne,
  key: mapOne,
  call: mapOne,
  columns: mapColumns,
  functions: mapColumns,
  keys: mapList,
  calls: mapList,
  leftKeys: mapList,
  rightKeys: mapList,
  partitionBy: mapList,
  clusterBy: mapList,
  filters: mapList,
  partitionFilters: mapList,
  order: mapHolders,
  steps: mapHolders,
  partitioning: mapFields,
  projections: (lists: readonly (readonly Expression[])[], change) => mapShared(lists, (list) => mapList(list, change)),
};

/** Changes each of a node's own expressions. Its columns keep their names and ids, and the node itself if none changes. */
export function mapExpressions<Node extends LogicalPlan | PhysicalPlan>(node: Node, change: Change): Node {
  return mapFields(node, change);
}

export function expressionsOf(node: LogicalPlan | PhysicalPlan): Expression[] {
  const found: Expression[] = [];
  mapFields(node, (expression) => {
    found.push(expression);
    return expression;
  });
  return found;
}

export const subqueriesOf: (node: LogicalPlan | PhysicalPlan) => readonly ScalarSubquery[] = memoize((node) => {
  const found = new Map<number, ScalarSubquery>();
  const visit = (expression: Expression): void => {
    if (expression.kind === "ScalarSubquery") found.set(expression.id, expression);
    else if (expression.kind !== "Attribute") argumentsOf(expression).forEach(visit);
  };
  expressionsOf(node).forEach(visit);
  return [...found.values()];
});

/** Changes the plan of each subquery in a plan. Those within a subquery are left to `change`. */
export function mapSubqueries(root: LogicalPlan, change: (plan: LogicalPlan) => LogicalPlan): LogicalPlan {
  const changed = (part: Expression): Expression | undefined => {
    if (part.kind !== "ScalarSubquery") return undefined;
    const plan = change(part.plan);
    return plan === part.plan ? part : { ...part, plan };
  };
  return transformUp(root, (node) =>
    subqueriesOf(node).length === 0 ? node : mapExpressions(node, (each) => replaceParts(each, changed)),
  );
}
