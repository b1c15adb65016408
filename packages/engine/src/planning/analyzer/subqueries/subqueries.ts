/** Subqueries in expressions. An uncorrelated scalar one runs on its own; every other becomes a join. */
import { analysisError } from "../../../core/common/errors.js";
import { BOOLEAN } from "../../../core/data/types.js";
import { substitute } from "../../../core/plan/equivalence.js";
import {
  alias,
  argumentsOf,
  type Expression,
  FALSE,
  literal,
  newAttribute,
  newExpressionId,
  someExpression,
  transformExpression,
} from "../../../core/plan/expressions.js";
import { type Join, type JoinType, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { allOf, conjunctsOf, connect, filtered } from "../../../core/plan/predicates.js";
import { call } from "../../../expressions/functions/index.js";
import { type DeferredSubquery, isSubquery, uniqueName } from "../deferred.js";
import { withFreshIds } from "../identity.js";
import type { Rewritten } from "../projections.js";
import { relationOf } from "../relation.js";
import type { Resolver } from "../resolver.js";
import type { SubquerySyntax } from "../syntax.js";
import { outerColumnsOf } from "./correlation.js";
import { type Decorrelated, decorrelate } from "./decorrelate.js";

export function resolveSubquery(syntax: SubquerySyntax, resolver: Resolver): Expression {
  const { environment, relation } = resolver;
  const { plan } = environment.query(syntax.query, { ...environment, outer: [relation, ...(environment.outer ?? [])] });
  const output = outputOf(plan);
  const outer = outerColumnsOf(plan);
  const values = resolver.resolveAll(syntax.values);
  if (syntax.form === "scalar" && output.length !== 1) {
    const reason = `A scalar subquery must return one column, and this one returns ${output.length}.`;
    throw analysisError("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN", reason);
  }
  if (syntax.form === "in" && output.length !== values.length) {
    const reason = `IN compares ${values.length} columns with a subquery that returns ${output.length}.`;
    throw analysisError("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", reason);
  }
  const type = syntax.form === "scalar" ? output[0].type : BOOLEAN;
  if (syntax.form === "scalar" && outer.length === 0) {
    return { kind: "ScalarSubquery", id: newExpressionId(), plan, type, nullable: true };
  }
  const { form } = syntax;
  const { ansi } = environment;
  const text = `${{ scalar: "scalarsubquery", exists: "exists", in: "listquery" }[syntax.form]}()`;
  const args = [...values, ...outer];
  const nullable = form !== "exists";
  return { kind: "Call", name: uniqueName(), args, type, nullable, text, form, plan, outer, ansi } as DeferredSubquery;
}

export function isInSubquery(expression: Expression): expression is DeferredSubquery {
  return isSubquery(expression) && (expression.form === "in" || expression.form === "not in");
}

/** A join only says whether there is a match, never null. So NOT moves down to each IN, which then minds nulls. */
export function negation(condition: Expression): Expression {
  if (isInSubquery(condition))
    return { ...condition, form: condition.form === "in" ? "not in" : "in" } as DeferredSubquery;
  const logical = condition.kind === "Call" && (condition.name === "and" || condition.name === "or");
  if (!logical || !someExpression(condition, isInSubquery)) return call("not", [condition]);
  return connect(condition.name === "and" ? "or" : "and", condition.args.map(negation));
}

/** The subquery as the right side of a join. `matches` are the comparisons that IN adds to its conditions. */
function rightSide(left: LogicalPlan, subquery: DeferredSubquery): Decorrelated & { matches: Expression[] } {
  const { args, outer, form, ansi } = subquery;
  const width = args.length - outer.length;
  const current = new Map(outer.map(({ id }, index) => [id, args[width + index]]));
  const bind = (expression: Expression): Expression => substitute(expression, current);
  const domain = (): LogicalPlan => {
    const keys = args.slice(width);
    const columns = keys.map((key, index) => alias(key, outer[index].name));
    return withFreshIds(relationOf({ kind: "Aggregate", keys, columns, input: left })).plan;
  };
  const side = decorrelate(subquery.plan, { columns: outer, has: (id) => current.has(id), domain }, form === "exists");
  const values = side.values.map(bind);
  const matches = args.slice(0, width).map((value, index) => {
    const pair = [value, values[index]];
    // By the older rules, IN and = differ in the type in which a string meets a number.
    const equal = call("=", ansi ? pair : argumentsOf(call("in", pair, { ansi })));
    // `x NOT IN (1, NULL)` is never true, so a comparison that gives null must count as a match.
    return form === "not in" ? connect("or", [equal, call("isnull", [equal])]) : equal;
  });
  const present = side.present && bind(side.present);
  return { plan: side.plan, conditions: side.conditions.map(bind), values, present, matches };
}

function joined(left: LogicalPlan, right: LogicalPlan, joinType: JoinType, on: readonly Expression[]): Join {
  return { kind: "Join", left, right, joinType, condition: allOf(on), isSubquery: true };
}

/** The join that brings a subquery's answer to each row, and the expression that reads it there. */
function joinSubquery(left: LogicalPlan, subquery: DeferredSubquery): { plan: LogicalPlan; value: Expression } {
  const { plan: right, conditions, values, present, matches } = rightSide(left, subquery);
  const answer = (found: Expression): Expression => (subquery.form === "not in" ? call("not", [found]) : found);
  if (present) {
    const plan = joined(left, right, "LeftOuter", conditions);
    if (subquery.form !== "scalar") {
      return { plan, value: answer(call("coalesce", [connect("and", [present, ...matches]), FALSE])) };
    }
    const always = present.kind === "Literal" && present.value === true;
    return { plan, value: always ? values[0] : call("if", [present, values[0], literal(null, subquery.type)]) };
  }
  if (subquery.form === "scalar") {
    return { plan: joined(left, right, "LeftSingle", conditions), value: { ...values[0], nullable: true } };
  }
  const exists = newAttribute("exists", BOOLEAN, false);
  return { plan: { ...joined(left, right, "Existence", [...matches, ...conditions]), exists }, value: answer(exists) };
}

/** Joins `input` with every subquery in the expressions. */
export function extractSubqueries(input: LogicalPlan, expressions: readonly Expression[]): Rewritten {
  let plan = input;
  const rewritten = expressions.map((expression) =>
    transformExpression(expression, (node) => {
      if (!isSubquery(node)) return node;
      const step = joinSubquery(plan, node);
      plan = step.plan;
      return step.value;
    }),
  );
  return { plan, expressions: rewritten };
}

/** A filter. A term that is just IN or EXISTS becomes a semi or anti join, which keeps or drops rows by itself. */
export function filterWithSubqueries(input: LogicalPlan, condition: Expression): LogicalPlan {
  const terms = conjunctsOf(condition);
  const plain = terms.filter((term) => !someExpression(term, isSubquery));
  if (plain.length === terms.length) return { kind: "Filter", condition, input };
  let plan = filtered(input, plain);
  for (const term of terms.filter((other) => !plain.includes(other))) {
    const negated = term.kind === "Call" && term.name === "not" && isSubquery(term.args[0]);
    const inner = negated ? term.args[0] : term;
    const direct = isSubquery(inner) && (inner.form === "exists" || (inner.form !== "scalar" && !negated));
    const side = direct && !inner.args.some((value) => someExpression(value, isSubquery)) && rightSide(plan, inner);
    if (side && !side.present) {
      const joinType = negated || (inner as DeferredSubquery).form === "not in" ? "LeftAnti" : "LeftSemi";
      plan = joined(plan, side.plan, joinType, [...side.matches, ...side.conditions]);
    } else {
      const extracted = extractSubqueries(plan, [term]);
      plan = { kind: "Project", columns: outputOf(plan), input: filtered(extracted.plan, extracted.expressions) };
    }
  }
  return plan;
}
