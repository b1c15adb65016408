/** Lifts a subquery's references to the enclosing query out of its plan, so that they can be a join's condition. */
import { analysisError } from "../common/errors.js";
import { INT } from "../data/types.js";
import { call, cast } from "../functions/index.js";
import {
  type Alias,
  type Attribute,
  alias,
  type Expression,
  literal,
  mapArguments,
  type NamedExpression,
  referencesOf,
  TRUE,
  toAttribute,
} from "../plan/expressions.js";
import { type Aggregate, type Join, type LogicalPlan, outputOf } from "../plan/logical.js";
import { childrenOf, nodesOf, withChildren } from "../plan/tree.js";
import { isAggregate } from "./deferred.js";
import { idsIn } from "./identity.js";
import { allOf, conjunctsOf, connect, extended, filtered, replace, substitute, unaliased } from "./trees.js";

interface Ids {
  has(id: number): boolean;
}

/** The enclosing query: which columns are its own, and on demand a plan of their distinct values. */
export interface Outer extends Ids {
  readonly columns: readonly Attribute[];
  domain(): LogicalPlan;
}

interface Lifted {
  readonly plan: LogicalPlan;
  /** Over the columns of `plan` and of the enclosing query. */
  readonly conditions: readonly Expression[];
}

export interface Decorrelated extends Lifted {
  /** The subquery's columns, once the join is done. */
  readonly values: readonly Expression[];
  /** For an aggregate without keys, which gives a row even when nothing matches: whether HAVING keeps that row. */
  readonly present?: Expression;
}

function expressionsOf(node: LogicalPlan): readonly Expression[] {
  return [
    ...("columns" in node ? node.columns : []),
    ...("keys" in node ? node.keys : []),
    ...("order" in node ? node.order.map(({ key }) => key) : []),
    ...("condition" in node && node.condition ? [node.condition] : []),
    ...(node.kind === "Window" ? [...node.functions, ...node.partitionBy] : []),
    ...(node.kind === "Generate" ? [node.generator] : []),
    ...(node.kind === "Expand" ? node.projections.flat() : []),
  ];
}

/** The columns that a plan reads although none of its nodes gives them. */
export function outerColumnsOf(plan: LogicalPlan): Attribute[] {
  const own = idsIn(plan);
  return [...referencesOf(nodesOf(plan).flatMap(expressionsOf)).values()].filter(({ id }) => !own.has(id));
}

function reads(expressions: readonly Expression[], ids: Ids): boolean {
  return [...referencesOf(expressions).keys()].some((id) => ids.has(id));
}

function unsupported(where: string): Error {
  const reason = `A subquery that refers to the enclosing query ${where} is not supported.`;
  const hint = "Write it as a join, or compare the two queries' columns with = in the subquery's WHERE.";
  return analysisError("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE", reason, hint);
}

export function decorrelate(plan: LogicalPlan, outer: Outer, onlyExistence: boolean): Decorrelated {
  if (outer.columns.length === 0) return { plan, conditions: [], values: outputOf(plan) };
  const limited = plan.kind === "GlobalLimit" && plan.limit > 0 && plan.input.kind === "LocalLimit" && plan.input.input;
  if (limited && onlyExistence) return decorrelate(limited, outer, true);
  const row = singleRow(plan, outer);
  if (row) return row;
  if (plan.kind === "Project" && onlyExistence) return decorrelate(plan.input, outer, true);
  if (plan.kind !== "Project" || !reads(plan.columns, outer)) return { ...lift(plan, outer), values: outputOf(plan) };
  // A select list that reads the enclosing query is computed after the join, for the rows that found a match.
  const below = lift(plan.input, outer);
  const marker = alias(TRUE, "matched");
  const matched = call("isnotnull", [{ ...toAttribute(marker), nullable: true }]);
  const values = plan.columns.map((column) => call("if", [matched, unaliased(column), literal(null, column.type)]));
  return { ...below, plan: extended(below.plan, [marker]), values };
}

/**
 * An aggregate without keys is grouped by the correlated columns and outer joined. Rows without a match must still
 * see count() as 0, so whatever the subquery computes from its aggregates is computed after the join.
 */
function singleRow(plan: LogicalPlan, outer: Outer): Decorrelated | undefined {
  if (plan.kind === "Aggregate" && plan.keys.length === 0) return joinedAggregate(plan, outer);
  if (plan.kind === "Sort" || ((plan.kind === "GlobalLimit" || plan.kind === "LocalLimit") && plan.limit > 0)) {
    return singleRow(plan.input, outer);
  }
  if (plan.kind !== "Project" && plan.kind !== "Filter") return undefined;
  const row = singleRow(plan.input, outer);
  if (!row) return undefined;
  const values = new Map(outputOf(plan.input).map(({ id }, index) => [id, row.values[index]]));
  if (plan.kind === "Project") return { ...row, values: plan.columns.map((one) => substitute(unaliased(one), values)) };
  return { ...row, present: connect("and", [row.present ?? TRUE, substitute(plan.condition, values)]) };
}

function joinedAggregate(aggregate: Aggregate, outer: Outer): Decorrelated {
  const columns: Alias[] = [];
  const values = aggregate.columns.map((column) =>
    replace(unaliased(column), (node) => {
      if (!isAggregate(node)) return undefined;
      columns.push(alias(node, column.name));
      const joined = { ...toAttribute(columns[columns.length - 1]), nullable: true };
      // Only the counts and the collectors are never null: over no rows they give 0 and [].
      const empty = node.type.kind === "array" ? literal([], node.type) : undefined;
      return node.nullable ? joined : call("coalesce", [joined, empty ?? cast(literal(0, INT), node.type)]);
    }),
  );
  return { ...liftAggregate({ ...aggregate, columns }, outer), values, present: TRUE };
}

function lift(plan: LogicalPlan, outer: Outer): Lifted {
  if (plan.kind === "Aggregate" && plan.keys.length > 0) return liftAggregate(plan, outer);
  if (plan.kind === "Join") return liftJoin(plan, outer);
  if (plan.kind === "Filter") {
    const below = lift(plan.input, outer);
    const [correlated, own] = splitTerms(plan.condition, outer);
    return { plan: filtered(below.plan, own), conditions: [...below.conditions, ...correlated] };
  }
  if (reads(expressionsOf(plan), outer)) throw unsupported("outside WHERE, HAVING and ON");
  const children = childrenOf<LogicalPlan>(plan).map((child) => lift(child, outer));
  const conditions = children.flatMap((child) => child.conditions);
  if (conditions.length === 0) return { plan, conditions };
  const [{ plan: input }] = children;
  switch (plan.kind) {
    case "Project":
      return { plan: { ...plan, input, columns: including(plan.columns, conditions, outer) }, conditions };
    case "Generate":
      return { plan: { ...plan, input, kept: including(plan.kept, conditions, outer) }, conditions };
    case "Sort":
    case "Hint":
    case "Repartition":
    case "RepartitionByExpression":
    case "Rebalance":
      return { plan: withChildren<LogicalPlan>(plan, [input]), conditions };
    default:
      throw unsupported(`below ${plan.kind.replace(/^(Local|Global)/, "").toUpperCase()}`);
  }
}

function splitTerms(condition: Expression | undefined, outer: Outer): [correlated: Expression[], own: Expression[]] {
  const terms = condition ? conjunctsOf(condition) : [];
  return [terms.filter((term) => reads([term], outer)), terms.filter((term) => !reads([term], outer))];
}

/** `columns`, and the subquery's own columns that the conditions need. */
function including<Column extends NamedExpression>(
  columns: readonly Column[],
  conditions: readonly Expression[],
  outer: Outer,
): (Column | Attribute)[] {
  const needed = [...referencesOf(conditions).values()];
  return [...columns, ...needed.filter(({ id }) => !outer.has(id) && !columns.some((column) => column.id === id))];
}

function liftJoin(join: Join, outer: Outer): Lifted {
  const [left, right] = [lift(join.left, outer), lift(join.right, outer)];
  const [correlated, own] = splitTerms(join.condition, outer);
  const inner = join.joinType === "Inner" || join.joinType === "Cross";
  const keepsLeft = join.joinType !== "RightOuter" && join.joinType !== "FullOuter";
  const keepsRight = inner || join.joinType === "RightOuter";
  if (
    (correlated.length && !inner) ||
    (left.conditions.length && !keepsLeft) ||
    (right.conditions.length && !keepsRight)
  ) {
    throw unsupported("from an outer join or from two levels down");
  }
  const plan = { ...join, left: left.plan, right: right.plan, condition: allOf(own) };
  return { plan, conditions: [...left.conditions, ...right.conditions, ...correlated] };
}

/** `inner = outer` below an aggregate is the same as grouping by `inner` too, and comparing above it. */
function liftAggregate(aggregate: Aggregate, outer: Outer): Lifted {
  if (reads(expressionsOf(aggregate), outer)) throw unsupported("in an aggregate");
  const own: Ids = { has: (id) => !outer.has(id) };
  const separable = (term: Expression): boolean =>
    term.kind === "Call" &&
    (term.name === "=" || term.name === "<=>") &&
    !term.args.some((side) => reads([side], own) && reads([side], outer));
  const lifted = lift(aggregate.input, outer);
  const below = lifted.conditions.every(separable) ? lifted : joinDomain(lifted, outer);
  const added: Alias[] = [];
  const conditions = below.conditions.map((condition) =>
    mapArguments(condition, (side) => {
      if (!reads([side], own)) return side;
      added.push(alias(side, side.kind === "Attribute" ? side.name : "_key"));
      return toAttribute(added[added.length - 1]);
    }),
  );
  const keys = [...aggregate.keys, ...added.map(unaliased)];
  return {
    plan: { kind: "Aggregate", keys, columns: [...aggregate.columns, ...added], input: below.plan },
    conditions,
  };
}

/** Turns any conditions into equalities, by testing them against each distinct value of the enclosing query's columns. */
function joinDomain({ plan, conditions }: Lifted, outer: Outer): Lifted {
  const domain = outer.domain();
  const copies = new Map(outer.columns.map(({ id }, index) => [id, outputOf(domain)[index]]));
  const condition = allOf(conditions.map((term) => substitute(term, copies)));
  return {
    plan: { kind: "Join", left: plan, right: domain, joinType: "Inner", condition },
    conditions: outer.columns.map((column, index) => call("<=>", [outputOf(domain)[index], column])),
  };
}
