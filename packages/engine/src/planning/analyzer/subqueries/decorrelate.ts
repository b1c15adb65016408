/** Divides a correlated subquery into the right side of a join, its conditions, and what is computed after the join. */
import { substitute, unaliased } from "../../../core/plan/equivalence.js";
import { alias, type Expression, literal, TRUE, toAttribute } from "../../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { connect } from "../../../core/plan/predicates.js";
import { call } from "../../../expressions/functions/index.js";
import { extended } from "../projections.js";
import { lift, liftKeyless } from "./correlation.js";
import { type Lifted, type Outer, reads } from "./domain.js";

export interface Decorrelated extends Lifted {
  /** The subquery's columns, once the join is done. */
  readonly values: readonly Expression[];
  /** For an aggregate without keys, which gives a row even when nothing matches: whether HAVING keeps that row. */
  readonly present?: Expression;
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

/** Rows without a match must still see count() as 0, so whatever is made of the aggregates is computed after the join. */
function singleRow(plan: LogicalPlan, outer: Outer): Decorrelated | undefined {
  if (plan.kind === "Aggregate" && plan.keys.length === 0) return { ...liftKeyless(plan, outer), present: TRUE };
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
