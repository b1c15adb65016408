/** Plans that compute the same rows in the same way share a fingerprint, whatever their names, ids and order of conditions. */

import { hash } from "node:crypto";
import { memoize } from "../core/common/memoize.js";
import type { Datum } from "../core/data/datum.js";
import { typeName } from "../core/data/types.js";
import { composeKey, datumKey } from "../core/plan/equivalence.js";
import type { Attribute, Expression, ScalarSubquery } from "../core/plan/expressions.js";
import type { FileSource } from "../core/plan/files.js";
import { type LogicalPlan, outputOf } from "../core/plan/logical.js";
import type { PhysicalPlan } from "../core/plan/physical.js";
import { isCall, operandsOf } from "../core/plan/predicates.js";
import { childrenOf } from "../core/plan/tree.js";
import { isDeterministic } from "../expressions/functions/index.js";

type Plan = LogicalPlan | PhysicalPlan;

const IGNORED = new Set([
  "id",
  "input",
  "inputs",
  "left",
  "right",
  "output",
  "cached",
  "cacheName",
  "origin",
  "replaced",
]);
const EXPRESSIONS = new Set(["Attribute", "Literal", "Call", "Alias", "AggregateCall", "WindowCall", "ScalarSubquery"]);

/** More local rows than this are told apart by identity, as reading them all would cost more than a match saves. */
const MOST_ROWS_COMPARED = 1000;
let tables = 0;

const rowsKey = memoize((rows: readonly (readonly Datum[])[]): string =>
  rows.length > MOST_ROWS_COMPARED ? `table ${tables++}` : hash("sha1", datumKey(rows)),
);
export const sourceKey = memoize((source: FileSource): string => hash("sha1", JSON.stringify(source)));

function columnsOf(plan: Plan): readonly Attribute[] {
  return "output" in plan ? plan.output : outputOf(plan);
}

function describe(plan: Plan, children: readonly Plan[]): string {
  // A column is known by where it first appears: among the inputs, or else in the node itself.
  const own = children.length === 0 ? columnsOf(plan) : [];
  const visible = [...own, ...children.flatMap(columnsOf)];
  const positions = new Map(visible.map((column, position) => [column.id, position]));
  const keyOf = (expression: Expression): string => {
    if (expression.kind === "ScalarSubquery") return subqueryKey(expression);
    if ((isCall(expression, "and") || isCall(expression, "or")) && isDeterministic(expression))
      return `${expression.name}(${operandsOf(expression, expression.name).map(keyOf).sort()})`;
    if (expression.kind !== "Attribute" && expression.kind !== "Alias") return composeKey(expression, keyOf);
    const definition = expression.kind === "Alias" ? keyOf(expression.args[0]) : undefined;
    if (!positions.has(expression.id)) positions.set(expression.id, visible.length + positions.size);
    return definition ?? `#${positions.get(expression.id)}`;
  };
  const plain = (field: string, value: unknown): unknown => {
    if (typeof value === "bigint") return String(value);
    if (field === "rows") return rowsKey(value as Datum[][]);
    if (field === "filters" || field === "partitionFilters") return (value as Expression[]).map(keyOf).sort();
    if (field === "source") return sourceKey(value as FileSource);
    return EXPRESSIONS.has((value as Expression | undefined)?.kind ?? "") ? keyOf(value as Expression) : value;
  };
  const fields = Object.keys(plan).filter((field) => !IGNORED.has(field) && plan[field as keyof Plan] !== undefined);
  return [
    own.map((column) => ("source" in plan ? JSON.stringify(column.name) : typeName(column.type))),
    JSON.stringify(Object.fromEntries(fields.sort().map((field) => [field, plan[field as keyof Plan]])), plain),
  ].join();
}

export function subqueryKey({ id, plan, loop, pruning }: ScalarSubquery): string {
  if (loop) return `loop ${id}`;
  if (!pruning) return fingerprintOf(plan);
  const { keys, index, from } = pruning;
  return `${from} ${index} ${fingerprintOf({ kind: "Aggregate", keys, columns: [], input: plan })}`;
}

export const fingerprintOf: (plan: Plan) => string = memoize((plan) => {
  if (plan.kind === "ReusedExchange") return fingerprintOf(plan.exchange);
  if (plan.kind === "Hint" || "stage" in plan) return fingerprintOf(plan.input);
  const children = childrenOf<Plan>(plan);
  return hash("sha1", `${children.map(fingerprintOf)} ${describe(plan, children)}`);
});
