/** Operators that keep a relation's columns, and only drop or move its rows. */
import { randomInt } from "node:crypto";
import { analysisError } from "../../core/common/errors.js";
import type { Whole } from "../../core/data/whole.js";
import { type Attribute, alias, type Expression, type SortOrder } from "../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { aggregateCall } from "../../expressions/functions/index.js";
import { checkPartitionCount } from "./constants.js";
import { forbid } from "./deferred.js";
import { checkOrderable } from "./keys.js";
import { skipRows } from "./offset.js";
import { type Rewritten, settleKeys } from "./projections.js";
import { type Environment, type Relation, relationOf, withPlan } from "./relation.js";
import { Resolver } from "./resolver.js";
import { reach } from "./subqueries/reach.js";
import { extractSubqueries, filterWithSubqueries } from "./subqueries/subqueries.js";
import type { Syntax } from "./syntax.js";
import { extractWindows } from "./windows/windows.js";

const MAX_INT = 2 ** 31 - 1;

/** SQL's WHERE sees only the columns of its FROM. HAVING and `df.filter` also see those that were not selected. */
export function filter(
  input: Relation,
  syntax: Syntax,
  environment: Environment,
  clause: "WHERE" | "HAVING" | "filter()",
): Relation {
  const looksBelow = clause !== "WHERE";
  const condition = new Resolver(input, environment, { looksBelow }).condition(syntax);
  if (!looksBelow) forbid([condition], ["aggregate"], clause, "INVALID_WHERE_CONDITION");
  const { plan, expressions } = reach(input, [condition], environment.outer);
  forbid(expressions, ["aggregate", "window", "generator", "grouping"], clause, "INVALID_WHERE_CONDITION");
  return withPlan(input, filterWithSubqueries(plan, expressions[0]));
}

/** The keys of a sort or a shuffle, over a plan that supplies whatever they need. */
function resolveKeys(
  input: Relation,
  keys: readonly Syntax[],
  environment: Environment,
): { plan: LogicalPlan; order: SortOrder[] } {
  const resolver = new Resolver(input, environment, { looksBelow: true });
  const order = keys.map((key) => resolver.sortOrder(key));
  const wanted: Expression[] = order.map(({ key }) => key);
  checkOrderable(wanted);
  let step: Rewritten = reach(input, wanted, environment.outer);
  forbid(step.expressions, ["aggregate", "generator", "grouping"], "A sort or partition key");
  for (const rewrite of [extractSubqueries, extractWindows, settleKeys]) step = rewrite(step.plan, step.expressions);
  return { plan: step.plan, order: order.map((one, index) => ({ ...one, key: step.expressions[index] })) };
}

export function sort(input: Relation, keys: readonly Syntax[], global: boolean, environment: Environment): Relation {
  if (keys.length === 0) return input;
  const { plan, order } = resolveKeys(input, keys, environment);
  return withPlan(input, { kind: "Sort", order, global, input: plan });
}

export function checkRowCount(rows: Whole): number {
  if (typeof rows === "number" && Number.isInteger(rows) && rows >= 0 && rows <= MAX_INT) return rows;
  const errorClass = `INVALID_LIMIT_LIKE_EXPRESSION.${rows < 0 ? "IS_NEGATIVE" : "DATA_TYPE"}`;
  throw analysisError(errorClass, `A limit or offset must be a whole number from 0 to ${MAX_INT}, and is ${rows}.`);
}

export function limit(input: Relation, rows: number): Relation {
  const local: LogicalPlan = { kind: "LocalLimit", limit: checkRowCount(rows), input: input.plan };
  return withPlan(input, { kind: "GlobalLimit", limit: rows, input: local });
}

export function offset(input: Relation, rows: number): Relation {
  return withPlan(input, skipRows(input.plan, checkRowCount(rows)));
}

export function coalesce(input: Relation, partitions: Whole): Relation {
  return withPlan(input, {
    kind: "Repartition",
    partitions: checkPartitionCount(partitions),
    shuffle: false,
    input: input.plan,
  });
}

export interface Shuffle {
  readonly by: "hash" | "range" | "rebalance";
  readonly keys: readonly Syntax[];
  readonly partitions?: Whole;
}

export function repartition(input: Relation, shuffle: Shuffle, environment: Environment): Relation {
  const { by } = shuffle;
  const partitions = shuffle.partitions === undefined ? undefined : checkPartitionCount(shuffle.partitions);
  if (by === "range" ? shuffle.keys.length === 0 : shuffle.keys.some((key) => key.kind === "Ordered")) {
    const reason = by === "range" ? "A range partitioning needs a column." : "Only a range partitioning has an order.";
    throw analysisError("INVALID_PARAMETER_VALUE.PARTITIONING", reason);
  }
  const { plan, order } = resolveKeys(input, shuffle.keys, environment);
  const keys = order.map(({ key }) => key);
  if (by === "rebalance") return withPlan(input, { kind: "Rebalance", keys, partitions, input: plan });
  if (keys.length === 0 && partitions)
    return withPlan(input, { kind: "Repartition", partitions, shuffle: true, input: plan });
  const placing = by === "range" ? { keys: [], order } : { keys, order: [] };
  return withPlan(input, { kind: "RepartitionByExpression", ...placing, partitions, input: plan });
}

export function sample(input: Relation, fraction: number, withReplacement: boolean, seed?: Whole): Relation {
  if (!(fraction >= 0 && (withReplacement ? Number.isFinite(fraction) : fraction <= 1))) {
    const reason = `A sample's fraction must be ${withReplacement ? "0 or more" : "from 0 to 1"}, and is ${fraction}.`;
    throw analysisError("INVALID_PARAMETER_VALUE.FRACTION", reason);
  }
  return withPlan(input, {
    kind: "Sample",
    fraction,
    withReplacement,
    seed: seed ?? randomInt(MAX_INT),
    input: input.plan,
  });
}

/** One row for each value of `keys`, by default all columns. The other columns take a group's first value. */
export function distinct(input: Relation, keys: readonly Attribute[] = outputOf(input.plan)): Relation {
  if (keys.length === 0) return limit(input, 1);
  checkOrderable(keys, "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE");
  const unique = new Map(keys.map((key) => [key.id, key]));
  const columns = outputOf(input.plan).map((column) =>
    unique.has(column.id) ? column : alias(aggregateCall("first", [column]), column.name),
  );
  const plan: LogicalPlan = { kind: "Aggregate", keys: [...unique.values()], columns, input: input.plan };
  const { columns: named } = relationOf(plan);
  return {
    plan,
    columns: named.map((column, at) => ({ ...column, qualifier: input.columns[at].qualifier })),
    hidden: [],
  };
}
