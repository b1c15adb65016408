/** GROUP BY: builds the Aggregate, and checks that every column has one value for each group. */

import { analysisError } from "../../../core/common/errors.js";
import { LONG } from "../../../core/data/types.js";
import { replaceParts, sameExpression } from "../../../core/plan/equivalence.js";
import {
  argumentsOf,
  type Expression,
  literal,
  type NamedExpression,
  newAttribute,
  referencesOf,
  someExpression,
  toAttribute,
} from "../../../core/plan/expressions.js";
import { type Aggregate, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { columnName } from "../../../expressions/functions/print.js";
import { forbid, isAggregate, needsOperator } from "../deferred.js";
import { checkOrderable } from "../keys.js";
import { settleKeys } from "../projections.js";
import { extractSubqueries } from "../subqueries/subqueries.js";
import { GroupedColumns, writtenKeys } from "./grouped-columns.js";

const MAX_GROUPING_SETS = 4096;
const MAX_SET_KEYS = 52;

export interface Grouping {
  readonly keys: readonly Expression[];
  readonly sets?: readonly (readonly number[])[];
}

export function rollupSets(keys: number): number[][] {
  return Array.from({ length: keys + 1 }, (_, dropped) => Array.from({ length: keys - dropped }, (_, key) => key));
}

export function cubeSets(keys: number): number[][] {
  checkSetCount(2 ** keys);
  const all = Array.from({ length: keys }, (_, key) => key);
  return Array.from({ length: 2 ** keys }, (_, id) => all.filter((key) => ((id >> (keys - 1 - key)) & 1) === 0));
}

export function checkSetCount(sets: number): void {
  if (sets <= MAX_GROUPING_SETS) return;
  throw analysisError("GROUPING_SIZE_LIMIT_EXCEEDED", `A query may have at most ${MAX_GROUPING_SETS} grouping sets.`);
}

/** Repeats each row for every grouping set, with null for the keys that the set leaves out. */
function expandSets(input: LogicalPlan, keys: readonly Expression[], sets: readonly (readonly number[])[]): Aggregate {
  if (keys.length > MAX_SET_KEYS) {
    throw analysisError("GROUPING_SIZE_LIMIT_EXCEEDED", `Grouping sets may have at most ${MAX_SET_KEYS} keys.`);
  }
  const ids = sets.map((set) => keys.reduce((id, _, key) => 2 * id + (set.includes(key) ? 0 : 1), 0));
  // A set that is listed twice gives its groups twice, so its position must be a key too.
  const repeats = new Set(ids).size < ids.length;
  const added = [
    ...keys.map((key) => newAttribute(columnName(key), key.type, true)),
    newAttribute("spark_grouping_id", LONG, false),
    ...(repeats ? [newAttribute("_gen_grouping_pos", LONG, false)] : []),
  ];
  const projections = sets.map((set, position) => [
    ...outputOf(input),
    ...keys.map((key, index) => (set.includes(index) ? key : literal(null, key.type))),
    literal(ids[position], LONG),
    ...(repeats ? [literal(position, LONG)] : []),
  ]);
  const expand: LogicalPlan = { kind: "Expand", projections, output: [...outputOf(input), ...added], input };
  return { kind: "Aggregate", keys: added, columns: [], input: expand };
}

/** The aggregate with its keys and, as yet, no columns. */
function groupRows(source: LogicalPlan, grouping: Grouping): Aggregate {
  forbid(grouping.keys, ["aggregate"], "GROUP BY", "GROUP_BY_AGGREGATE");
  forbid(grouping.keys, ["window", "generator", "grouping"], "GROUP BY");
  checkOrderable(grouping.keys, "GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE");
  const written = grouping.keys.filter((key, at) => grouping.keys.findIndex((one) => sameExpression(one, key)) === at);
  const joined = extractSubqueries(source, written);
  const { plan: input, expressions: keys } = settleKeys(joined.plan, joined.expressions);
  const sets = grouping.sets?.map((set) =>
    set.map((index) => written.findIndex((key) => sameExpression(key, grouping.keys[index]))),
  );
  const aggregate: Aggregate = sets ? expandSets(input, keys, sets) : { kind: "Aggregate", keys, columns: [], input };
  if (aggregate.input !== source) writtenKeys.set(aggregate.input, written);
  return aggregate;
}

function checkGrouped(expression: Expression, aggregate: Aggregate, ungrouped: ReadonlySet<number>): void {
  if (isAggregate(expression) || aggregate.keys.some((key) => sameExpression(key, expression))) return;
  if (expression.kind !== "Attribute" || !ungrouped.has(expression.id)) {
    for (const argument of argumentsOf(expression)) checkGrouped(argument, aggregate, ungrouped);
    return;
  }
  const reason = `The column "${expression.name}" is neither a grouping key nor inside an aggregate function.`;
  const hint = `Group by it, or take first(${expression.name}) if any of a group's values will do.`;
  throw analysisError(aggregate.keys.length > 0 ? "MISSING_AGGREGATION" : "MISSING_GROUP_BY", reason, hint);
}

/** The aggregate, and the select list over its output. Windows, generators and subqueries remain for that list. */
export function aggregateColumns(
  source: LogicalPlan,
  grouping: Grouping,
  wanted: readonly NamedExpression[],
): { plan: Aggregate; columns: NamedExpression[] } {
  const aliases = new Set(wanted.flatMap((column) => (column.kind === "Alias" ? column.id : [])));
  const usesAlias = (value: Expression): boolean => [...referencesOf([value]).keys()].some((id) => aliases.has(id));
  const aggregatesAlias = (node: Expression): boolean => isAggregate(node) && usesAlias(node);
  if (grouping.keys.some(usesAlias) || wanted.some((column) => someExpression(column, aggregatesAlias))) {
    const reason = "An alias from the same select list cannot be used in a grouping key or an aggregate function.";
    throw analysisError(
      "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
      reason,
      "Define it in a subquery.",
    );
  }
  // A subquery inside an aggregate function is answered for each input row.
  let input = source;
  const joinBelow = (node: Expression): Expression | undefined => {
    if (!isAggregate(node)) return undefined;
    const { plan, expressions } = extractSubqueries(input, [node]);
    input = plan;
    return expressions[0];
  };
  const columns = wanted.map((column) => replaceParts(column, joinBelow) as NamedExpression);
  const grouped = new GroupedColumns(groupRows(input, grouping));
  const ungrouped = new Set(outputOf(source).map(({ id }) => id));
  const inside = columns.map((column) => grouped.inside(column));
  for (const column of inside) checkGrouped(column, grouped.aggregate, ungrouped);
  const direct = columns.map((column, index) => {
    const value = inside[index] as NamedExpression;
    if (needsOperator(value) || usesAlias(value)) return undefined;
    return value.kind === "Attribute" ? { ...value, name: column.name } : value;
  });
  grouped.aggregate = { ...grouped.aggregate, columns: direct.filter((column) => column !== undefined) };
  const above = columns.map((column, index) => {
    const own = direct[index];
    return own ? toAttribute(own) : (grouped.lift(column) as NamedExpression);
  });
  return { plan: grouped.aggregate, columns: above };
}
