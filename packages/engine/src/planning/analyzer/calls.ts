/** Resolves calls of functions and operators. The function table types them; here are the forms that need a scope. */

import { analysisError } from "../../core/common/errors.js";
import { BYTE, INT, LONG } from "../../core/data/types.js";
import { unaliased } from "../../core/plan/equivalence.js";
import { alias, type Expression, literal, TRUE } from "../../core/plan/expressions.js";
import { isConstant } from "../../core/plan/predicates.js";
import { aggregateCall, call, functionKind, unsupportedClause } from "../../expressions/functions/index.js";
import { columnName } from "../../expressions/functions/print.js";
import { udfCall } from "../../expressions/functions/scalar/user.js";
import { type DeferredGrouping, forbid, type GeneratorCall, isGenerator } from "./deferred.js";
import { isLambdaSyntax, misplacedLambda, resolveWithLambdas } from "./lambdas.js";
import { inPositions, isNamedArgument } from "./named-arguments.js";
import type { Resolver } from "./resolver.js";
import { isInSubquery, negation } from "./subqueries/subqueries.js";
import type { ApplySyntax, Syntax } from "./syntax.js";

export function resolveCall(syntax: ApplySyntax, resolver: Resolver): Expression {
  const name = syntax.name.toLowerCase();
  if (syntax.args.some(isNamedArgument))
    return resolveCall({ ...syntax, args: inPositions(name, syntax.args) }, resolver);
  const kind = functionKind(name);
  if (kind === "aggregate") return resolveAggregate(syntax, resolver.forAggregateArguments());
  if (kind === "window") {
    const reason = `Window function ${name} requires an OVER clause.`;
    throw analysisError("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", reason, "On a Column, call .over(Window.orderBy(...)).");
  }
  refuseModifiers(syntax);
  const { args } = syntax;
  if (isLambdaSyntax(syntax)) throw misplacedLambda();
  if (args.some(isLambdaSyntax)) return resolveWithLambdas(name, args, resolver);
  if ((name === "and" || name === "or") && args.length === 2) return resolveChain(name, { ...syntax, name }, resolver);
  if (name === "not" && args.length === 1) return negation(resolver.resolve(args[0]));
  if (name === "struct")
    return call(
      name,
      args.flatMap((syntax) => structFields(syntax, resolver)),
    );
  if (name === "grouping" || name === "grouping_id")
    return deferGrouping(name, resolver.forAggregateArguments().resolveAll(args));
  const resolved = resolver.resolveAll(args).map(unaliased);
  forbid(resolved.filter(isGenerator), ["generator"], "An expression", "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS");
  const udf = syntax.udf ?? resolver.environment.udfs?.get(name);
  if (udf) {
    resolver.environment.checkUserFunction?.();
    return udfCall(udf, resolved, resolver.environment.timeZone);
  }
  const denied =
    name === "=" &&
    resolved.length === 2 &&
    resolved.some((side) => isConstant(side, false)) &&
    resolved.find(isInSubquery);
  if (denied) return negation(denied);
  if (kind === "generator" && name.endsWith("_outer")) {
    return { ...call(name.replace("_outer", ""), resolved), outer: true } as GeneratorCall;
  }
  return call(name, resolved, resolver.environment);
}

export function refuseModifiers({ name, distinct, filter, ignoreNulls, withinGroup }: ApplySyntax): void {
  const clauses = { DISTINCT: distinct, FILTER: filter, "IGNORE NULLS": ignoreNulls, "WITHIN GROUP": withinGroup };
  for (const [clause, given] of Object.entries(clauses)) if (given) throw unsupportedClause(name, clause);
}

const MAY_IGNORE_NULLS = new Set(["first", "first_value", "last", "last_value", "any_value"]);

export function resolveAggregate(syntax: ApplySyntax, resolver: Resolver): Expression {
  const name = syntax.name.toLowerCase();
  const [first] = syntax.args;
  const countsRows = name === "count" && !syntax.distinct && syntax.args.length === 1 && first.kind === "Star";
  if (countsRows && first.qualifier.length > 0) {
    throw analysisError("INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT", "Write count(*), or name the columns.");
  }
  const args = countsRows ? [literal(1, INT)] : resolver.resolveAll(syntax.args).map(unaliased);
  if (syntax.ignoreNulls && MAY_IGNORE_NULLS.has(name)) args.push(TRUE);
  else if (syntax.ignoreNulls) throw unsupportedClause(name, "IGNORE NULLS");
  const filter = syntax.filter && resolver.condition(syntax.filter);
  forbid(filter ? [...args, filter] : args, ["window", "generator"], "An aggregate function");
  const withinGroup = syntax.withinGroup?.map((key) => resolver.sortOrder(key));
  return aggregateCall(name, args, { distinct: syntax.distinct, filter, withinGroup }, resolver.environment);
}

/** Walks a chain such as `a OR b OR c` without recursion, since programs generate very long ones. */
function resolveChain(name: "and" | "or", chain: Syntax, resolver: Resolver): Expression {
  const terms: Syntax[] = [];
  let rest = chain;
  for (; rest.kind === "Apply" && rest.name === name && rest.args.length === 2; rest = rest.args[0]) {
    terms.push(rest.args[1]);
  }
  const operands = [rest, ...terms.reverse()].map((term) => resolver.resolve(term));
  const balanced = (part: readonly Expression[]): Expression => {
    const middle = Math.ceil(part.length / 2);
    return part.length === 1 ? part[0] : call(name, [balanced(part.slice(0, middle)), balanced(part.slice(middle))]);
  };
  return balanced(operands);
}

/** A struct's fields are named after the columns or aliases that fill them. */
function structFields(syntax: Syntax, resolver: Resolver): Expression[] {
  return resolver.resolveAll([syntax]).map((value) => {
    const name = givenName(syntax, value);
    return name === undefined || (syntax.kind !== "Named" && "id" in value) ? value : alias(value, name);
  });
}

/** The name that a column has from its spelling, if it is a name or has an alias. */
export function givenName(syntax: Syntax, resolved: Expression): string | undefined {
  if (syntax.kind === "Named") return syntax.names[0];
  if (syntax.kind === "Name")
    return /^current_(date|timestamp)$/i.test(syntax.parts[0]) && resolved.kind !== "Attribute"
      ? undefined
      : syntax.parts.at(-1);
  // A call such as `+a` may resolve to its argument, and is still named as a call.
  return syntax.kind !== "Apply" && "name" in resolved && "id" in resolved ? resolved.name : undefined;
}

function deferGrouping(name: DeferredGrouping["name"], args: readonly Expression[]): DeferredGrouping {
  if (name === "grouping" && args.length !== 1) {
    throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "grouping takes one grouping column.");
  }
  const text = `${name}(${args.map(columnName).join(", ")})`;
  return { kind: "Call", name, args, type: name === "grouping" ? BYTE : LONG, nullable: false, text };
}
