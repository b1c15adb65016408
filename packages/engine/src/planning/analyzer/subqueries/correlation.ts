/**
 * Lifts a subquery's references to the enclosing query out of its plan, so that they can be a join's condition. It
 * answers to Spark's `DecorrelateInnerQuery`. A reference that cannot move up is served by the domain, in `domain.ts`.
 */
import { analysisError } from "../../../core/common/errors.js";
import { INT } from "../../../core/data/types.js";
import { replaceParts, substitute, unaliased } from "../../../core/plan/equivalence.js";
import {
  type AggregateCall,
  type Alias,
  type Attribute,
  alias,
  ascending,
  type Call,
  type Expression,
  literal,
  type NamedExpression,
  referencesOf,
  toAttribute,
  transformExpression,
} from "../../../core/plan/expressions.js";
import { type Aggregate, type Join, type LogicalPlan, outputOf, type Union } from "../../../core/plan/logical.js";
import { expressionsOf, mapExpressions } from "../../../core/plan/node-expressions.js";
import { allOf, conjunctsOf, factorOut, filtered } from "../../../core/plan/predicates.js";
import { nodesOf } from "../../../core/plan/tree.js";
import { call, cast, isDeterministic } from "../../../expressions/functions/index.js";
import { isAggregate } from "../deferred.js";
import { idsIn } from "../identity.js";
import { skippedRows } from "../offset.js";
import { extended } from "../projections.js";
import { bind, boundBy, keyed, type Lifted, type Outer, reads, standIns } from "./domain.js";

type Unary = Extract<LogicalPlan, { input: LogicalPlan }>;

/** The columns that a plan reads although none of its nodes gives them. */
export function outerColumnsOf(plan: LogicalPlan): Attribute[] {
  const own = idsIn(plan);
  return [...referencesOf(nodesOf(plan).flatMap(expressionsOf)).values()].filter(({ id }) => !own.has(id));
}

function isCorrelated(plan: LogicalPlan, outer: Outer): boolean {
  return reads(nodesOf(plan).flatMap(expressionsOf), outer);
}

export function lift(plan: LogicalPlan, outer: Outer): Lifted {
  if (!isCorrelated(plan, outer)) return { plan, conditions: [] };
  if (plan.kind === "GlobalLimit" || skippedRows(plan)) return liftSlice(plan, 0, Infinity, outer);
  if (plan.kind === "Join") return liftJoin(plan, outer);
  if (plan.kind === "Union") return liftUnion(plan, outer);
  if (plan.kind === "Aggregate" && plan.keys.length === 0) return liftSingleRow(plan, outer);
  return liftUnary(plan as Unary, lift((plan as Unary).input, outer), outer);
}

/** The node, reading the domain wherever it read the enclosing query. */
function supplied<Node extends Unary>(node: Node, below: Lifted, outer: Outer): [Node, Lifted] {
  if (!reads(expressionsOf(node), outer)) return [node, below];
  const bound = bind(below, outer);
  return [mapExpressions(node, (expression) => substitute(expression, standIns(bound, outer))), bound];
}

function liftUnary(original: Unary, lifted: Lifted, outer: Outer): Lifted {
  if (original.kind === "Filter" && !lifted.domain) {
    const [correlated, own] = splitTerms(original.condition, outer);
    return { plan: filtered(lifted.plan, own), conditions: [...lifted.conditions, ...correlated] };
  }
  const [node, below] = supplied(original, lifted, outer);
  const { plan: input, conditions } = below;
  const passing = <Column extends NamedExpression>(columns: readonly Column[]): (Column | Attribute)[] => [
    ...columns,
    ...[...referencesOf(conditions).values()].filter(
      ({ id }) => !outer.has(id) && !columns.some((one) => one.id === id),
    ),
  ];
  switch (node.kind) {
    case "Project":
      return { ...below, plan: { ...node, input, columns: passing(node.columns) } };
    case "Generate":
      return { ...below, plan: { ...node, input, kept: passing(node.kept) } };
    case "Expand": {
      const output = passing(node.output);
      const projections = node.projections.map((projection) => [...projection, ...output.slice(projection.length)]);
      return { ...below, plan: { ...node, input, output, projections } };
    }
    // `inner = outer` below an aggregate or a window is the same as grouping by `inner` too, and comparing above it.
    case "Aggregate": {
      const { plan, keys, ...above } = keyed(below, outer);
      const grouping = { keys: [...node.keys, ...keys.map(unaliased)], columns: [...node.columns, ...keys] };
      return { ...above, plan: { ...node, ...grouping, input: plan } };
    }
    case "Window": {
      const { plan, keys, ...above } = keyed(below, outer);
      const partitionBy = [...node.partitionBy, ...keys.map(toAttribute)];
      return { ...above, plan: { ...node, partitionBy, input: extended(plan, keys) } };
    }
    case "Filter":
    case "Sort":
    case "Hint":
    case "Repartition":
    case "RepartitionByExpression":
    case "Rebalance":
      return { ...below, plan: { ...node, input } };
    default: {
      const reason = `A subquery cannot refer to the enclosing query from below ${node.kind.toUpperCase()}.`;
      throw analysisError(
        "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
        reason,
        "Write it as a join.",
      );
    }
  }
}

function splitTerms(condition: Expression | undefined, outer: Outer): [correlated: Expression[], own: Expression[]] {
  // An equality that every branch of an OR repeats can still be a join's key.
  const terms = conjunctsOf(condition).flatMap((term) =>
    reads([term], outer) && isDeterministic(term) ? conjunctsOf(transformExpression(term, factorOut)) : term,
  );
  return [terms.filter((term) => reads([term], outer)), terms.filter((term) => !reads([term], outer))];
}

function liftJoin(join: Join, outer: Outer): Lifted {
  const { joinType } = join;
  const [left, right] = [lift(join.left, outer), lift(join.right, outer)];
  const [correlated, own] = splitTerms(join.condition, outer);
  const inner = joinType === "Inner" || joinType === "Cross";
  // A condition may move above the join only if the join neither pads nor hides the rows that it tests.
  const movesUp =
    (correlated.length === 0 || inner) &&
    (left.conditions.length === 0 || (joinType !== "RightOuter" && joinType !== "FullOuter")) &&
    (right.conditions.length === 0 || inner || joinType === "RightOuter");
  if (movesUp) {
    const plan = { ...join, left: left.plan, right: right.plan, condition: allOf(own) };
    return { plan, conditions: [...left.conditions, ...right.conditions, ...correlated] };
  }
  const [a, b] = [bind(left, outer), bind(right, outer)];
  const terms = conjunctsOf(join.condition).map((term) => substitute(term, standIns(a, outer)));
  const sameValue = a.domain.map((column, index) => call("<=>", [column, b.domain[index]]));
  const plan: Join = { ...join, left: a.plan, right: b.plan, condition: allOf([...sameValue, ...terms]) };
  if (joinType !== "FullOuter") return boundBy(plan, joinType === "RightOuter" ? b.domain : a.domain, outer);
  const merged = a.domain.map((column, index) => {
    const sides = [column, b.domain[index]].map((side) => ({ ...side, nullable: true }));
    return alias(call("coalesce", sides), column.name);
  });
  return boundBy(extended(plan, merged), merged.map(toAttribute), outer);
}

function liftUnion(union: Union, outer: Outer): Lifted {
  const inputs = union.inputs.map((input): LogicalPlan => {
    const { plan, domain } = bind(lift(input, outer), outer);
    return { kind: "Project", columns: [...outputOf(input), ...domain], input: plan };
  });
  const plan: Union = { ...union, inputs };
  return boundBy(plan, outputOf(plan).slice(outputOf(union).length), outer);
}

/** What an aggregate function gives over no rows, where an outer join has left a null. */
function orEmpty(aggregate: AggregateCall, joined: Expression): Expression {
  // Only the counts and the collectors are never null: over no rows they give 0 and [].
  if (aggregate.nullable) return joined;
  const { type } = aggregate;
  return call("coalesce", [joined, type.kind === "array" ? literal([], type) : cast(literal(0, INT), type)]);
}

/**
 * An aggregate without keys gives a row even when nothing matches. So it is grouped by the correlated columns and
 * outer joined, and `values`, its columns, are computed after that join.
 */
export function liftKeyless(aggregate: Aggregate, outer: Outer): Lifted & { values: Expression[] } {
  const columns: Alias[] = [];
  const values = aggregate.columns.map((column) =>
    replaceParts(unaliased(column), (node) => {
      if (!isAggregate(node)) return undefined;
      columns.push(alias(node, column.name));
      return orEmpty(node, { ...toAttribute(columns[columns.length - 1]), nullable: true });
    }),
  );
  return { ...liftUnary({ ...aggregate, columns }, lift(aggregate.input, outer), outer), values };
}

/** Below another operator, it is the domain that supplies the rows without a match. */
function liftSingleRow(aggregate: Aggregate, outer: Outer): Lifted {
  const { plan: right, conditions, values } = liftKeyless(aggregate, outer);
  const left = outer.domain();
  const copies = standIns(boundBy(left, outputOf(left), outer), outer);
  const condition = allOf(conditions.map((term) => substitute(term, copies)));
  const columns = aggregate.columns.map(({ name, id }, index) => alias(substitute(values[index], copies), name, id));
  const input: Join = { kind: "Join", left, right, joinType: "LeftOuter", condition };
  return boundBy({ kind: "Project", columns: [...columns, ...outputOf(left)], input }, outputOf(left), outer);
}

/** LIMIT and OFFSET count for each row of the enclosing query: they keep the ranks above `from`, up to `to`. */
function liftSlice(plan: LogicalPlan, from: number, to: number, outer: Outer): Lifted {
  const skip = skippedRows(plan);
  if (skip) return liftSlice(skip.input, from + skip.rows, to + skip.rows, outer);
  if (plan.kind === "GlobalLimit" || plan.kind === "LocalLimit") {
    return liftSlice(plan.input, from, Math.min(to, plan.limit), outer);
  }
  if (plan.kind === "Project") return liftUnary(plan, liftSlice(plan.input, from, to, outer), outer);
  const [sort, lifted] =
    plan.kind === "Sort" ? supplied(plan, lift(plan.input, outer), outer) : [undefined, lift(plan, outer)];
  const { plan: input, keys, ...above } = keyed(lifted, outer);
  const frame = { unit: "rows", from: null, to: 0 } as const;
  const rank = alias(
    { kind: "WindowCall", args: [call("row_number", []) as Call], frame, type: INT, nullable: false },
    "_rank",
  );
  const partitionBy = keys.map(toAttribute);
  const order = sort?.order ?? (keys.length > 0 ? partitionBy : [literal(0, INT)]).map(ascending);
  const ranked: LogicalPlan = { kind: "Window", functions: [rank], partitionBy, order, input: extended(input, keys) };
  const bound = (test: string, rows: number): Expression =>
    call(test, [toAttribute(rank), literal(Math.min(rows, 2 ** 31 - 1), INT)]);
  const kept = [...(from > 0 ? [bound(">", from)] : []), ...(to < Infinity ? [bound("<=", to)] : [])];
  return { ...above, plan: filtered(ranked, kept) };
}
