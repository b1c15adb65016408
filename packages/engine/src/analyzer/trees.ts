/** Small tools over resolved expressions. */
import { isDeepStrictEqual } from "node:util";
import { BOOLEAN, sameType } from "../data/types.js";
import { isDeterministic } from "../functions/index.js";
import {
  type Attribute,
  alias,
  argumentsOf,
  type Expression,
  mapArguments,
  type NamedExpression,
  toAttribute,
  transformExpression,
} from "../plan/expressions.js";
import { type LogicalPlan, outputOf } from "../plan/logical.js";
import { isSubquery, isWindow } from "./deferred.js";

export function unaliased(expression: Expression): Expression {
  return expression.kind === "Alias" ? expression.args[0] : expression;
}

/** Whether two expressions compute the same thing from the same columns. */
export function sameExpression(a: Expression, b: Expression): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || !sameType(a.type, b.type)) return false;
  if (a.kind === "Literal") return isDeepStrictEqual(a.value, (b as typeof a).value);
  if ("id" in a) return a.id === (b as typeof a).id;
  if (isWindow(a) || isSubquery(a) || a.kind === "WindowCall" || a.name !== (b as typeof a).name) return false;
  if (
    a.kind === "AggregateCall" &&
    (a.distinct !== (b as typeof a).distinct || !a.filter !== !(b as typeof a).filter)
  ) {
    return false;
  }
  return sameExpressions(argumentsOf(a), argumentsOf(b));
}

export function sameExpressions(a: readonly Expression[], b: readonly Expression[]): boolean {
  return a.length === b.length && a.every((expression, index) => sameExpression(expression, b[index]));
}

/** Replaces the outermost nodes for which `replacement` has an answer. */
export function replace(expression: Expression, replacement: (node: Expression) => Expression | undefined): Expression {
  return replacement(expression) ?? mapArguments(expression, (argument) => replace(argument, replacement));
}

export function substitute(expression: Expression, values: ReadonlyMap<number, Expression>): Expression {
  return transformExpression(expression, (node) => (node.kind === "Attribute" ? (values.get(node.id) ?? node) : node));
}

export function conjunctsOf(condition: Expression): Expression[] {
  return condition.kind === "Call" && condition.name === "and" ? condition.args.flatMap(conjunctsOf) : [condition];
}

/** Joins conditions as a balanced tree, so that a long chain stays shallow. */
export function connect(name: "and" | "or", terms: readonly Expression[]): Expression {
  if (terms.length === 1) return terms[0];
  const middle = Math.ceil(terms.length / 2);
  const args = [connect(name, terms.slice(0, middle)), connect(name, terms.slice(middle))];
  return { kind: "Call", name, args, type: BOOLEAN, nullable: args.some((argument) => argument.nullable) };
}

export function allOf(conditions: readonly Expression[]): Expression | undefined {
  return conditions.length > 0 ? connect("and", conditions) : undefined;
}

export function filtered(input: LogicalPlan, conditions: readonly Expression[]): LogicalPlan {
  const condition = allOf(conditions);
  return condition ? { kind: "Filter", condition, input } : input;
}

/** The input's columns and some more. */
export function extended(input: LogicalPlan, columns: readonly NamedExpression[]): LogicalPlan {
  return columns.length > 0 ? { kind: "Project", columns: [...outputOf(input), ...columns], input } : input;
}

export interface Rewritten {
  readonly plan: LogicalPlan;
  readonly expressions: readonly Expression[];
}

/** A key is evaluated more than once for a row, so one that holds rand() is first computed as a column. */
export function settleKeys(input: LogicalPlan, keys: readonly Expression[]): Rewritten {
  const columns: NamedExpression[] = [];
  const settle = (key: Expression): Attribute => {
    columns.push(alias(key, "_nondeterministic"));
    return toAttribute(columns[columns.length - 1]);
  };
  const expressions = keys.map((key) => (isDeterministic(key) ? key : settle(key)));
  return { plan: extended(input, columns), expressions };
}
