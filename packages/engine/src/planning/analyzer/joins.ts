/** Joins on a condition, or on columns of the same name. */

import { analysisError } from "../../core/common/errors.js";
import { sameName } from "../../core/data/types.js";
import { replaceParts } from "../../core/plan/equivalence.js";
import {
  type Attribute,
  alias,
  type Expression,
  type NamedExpression,
  referencesOf,
  someExpression,
} from "../../core/plan/expressions.js";
import { type Join, type JoinType, joinOutput, type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { allOf } from "../../core/plan/predicates.js";
import { type CallContext, call } from "../../expressions/functions/index.js";
import { forbid, isSubquery } from "./deferred.js";
import { candidatesFor, idsIn, withFreshIds } from "./identity.js";
import { checkExtent } from "./limits.js";
import { findColumn, quoted } from "./names.js";
import { type Environment, type Relation, relationOf, type ScopeColumn, withPlan } from "./relation.js";
import { Resolver } from "./resolver.js";
import { supplyHidden } from "./subqueries/reach.js";
import { extractSubqueries, filterWithSubqueries } from "./subqueries/subqueries.js";
import type { Syntax } from "./syntax.js";

const SPELLINGS: Readonly<Record<string, JoinType>> = {
  inner: "Inner",
  cross: "Cross",
  outer: "FullOuter",
  full: "FullOuter",
  fullouter: "FullOuter",
  left: "LeftOuter",
  leftouter: "LeftOuter",
  right: "RightOuter",
  rightouter: "RightOuter",
  semi: "LeftSemi",
  leftsemi: "LeftSemi",
  anti: "LeftAnti",
  leftanti: "LeftAnti",
};

export function joinTypeNamed(spelling: string): JoinType {
  const key = String(spelling).toLowerCase().replace(/[_ ]/g, "");
  if (Object.hasOwn(SPELLINGS, key)) return SPELLINGS[key];
  const hint = "The types are inner, cross, left, right, full, semi and anti.";
  throw analysisError("UNSUPPORTED_JOIN_TYPE", `Unsupported join type '${spelling}'.`, hint);
}

/** Both sides' columns as the join gives them: the optional side's may be null. */
function joinColumns(joinType: JoinType, left: readonly ScopeColumn[], right: readonly ScopeColumn[]): ScopeColumn[] {
  const attributes = (side: readonly ScopeColumn[]): Attribute[] => side.map(({ attribute }) => attribute);
  const both = [...left, ...right];
  return joinOutput(joinType, attributes(left), attributes(right)).map((attribute, at) => ({ ...both[at], attribute }));
}

function combine(left: Relation, right: Relation, joinType: JoinType, condition?: Expression): Relation {
  const plan: Join = { kind: "Join", left: left.plan, right: right.plan, joinType, condition };
  checkExtent(plan);
  const columns = joinColumns(joinType, left.columns, right.columns);
  return { plan, columns, hidden: joinColumns(joinType, left.hidden, right.hidden) };
}

/** In `df.join(df, df.col("k").eq(df.col("k")))` one column is meant to be the left side's, and one the right's. */
function takeSides(syntax: Syntax, left: Relation, right: Relation, depth = 0): Syntax {
  if (syntax.kind !== "Apply" || depth > 100) return syntax;
  if (syntax.name === "and")
    return { ...syntax, args: syntax.args.map((one) => takeSides(one, left, right, depth + 1)) };
  const [a, b] = syntax.args;
  const equality = syntax.name === "=" || syntax.name === "<=>";
  if (!equality || a?.kind !== "Bound" || b?.kind !== "Bound" || a.origin !== b.origin || a.ordinal !== b.ordinal) {
    return syntax;
  }
  const args = [left, right].flatMap(({ plan, columns }) => candidatesFor(a, plan, columns));
  return args.length === 2 ? { ...syntax, args } : syntax;
}

export function joinOn(
  left: Relation,
  other: Relation,
  joinType: JoinType,
  on: Syntax | undefined,
  environment: Environment,
): Relation {
  const right = withFreshIds(other, idsIn(left.plan));
  if (!on) return combine(left, right, joinType);
  const resolver = new Resolver(combine(left, right, "Inner"), environment);
  const condition = resolver.condition(takeSides(on, left, right), "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE");
  forbid([condition], ["aggregate", "window", "generator", "grouping"], "A join condition");
  const sides = [left, right].map((side) => supplyHidden(side, [condition]));
  const rest = answerOnSides(sides, condition);
  const join: Join = { kind: "Join", left: sides[0], right: sides[1], joinType };
  const joined = combine(left, right, joinType);
  if (!someExpression(rest, isSubquery)) return withPlan(joined, { ...join, condition: rest });
  if (joinType !== "Inner" && joinType !== "Cross")
    forbid([rest], ["subquery"], "A condition on both sides of this join");
  return withPlan(joined, filterWithSubqueries(join, rest));
}

/** A subquery that reads one side of the join is answered on that side first. Replaces the sides that it extends. */
function answerOnSides(sides: LogicalPlan[], condition: Expression): Expression {
  return replaceParts(condition, (node) => {
    if (!isSubquery(node)) return undefined;
    const read = [...referencesOf([node]).keys()];
    const side = sides.findIndex((plan) => read.every((id) => outputOf(plan).some((column) => column.id === id)));
    if (side < 0) return node;
    const { plan, expressions } = extractSubqueries(sides[side], [node]);
    sides[side] = plan;
    return expressions[0];
  });
}

function usingKey(side: Relation, name: string, which: string): Attribute {
  const match = findColumn(side, [name]);
  if (match) return match.attribute;
  const columns = side.columns.map(({ attribute }) => quoted(attribute.name)).join(", ");
  const reason = `USING column ${quoted(name)} cannot be resolved on the ${which} side of the join, which has [${columns}].`;
  throw analysisError("UNRESOLVED_USING_COLUMN_FOR_JOIN", reason);
}

/** Each key appears once, before the other columns. */
export function joinUsing(
  left: Relation,
  other: Relation,
  joinType: JoinType,
  using: readonly string[] | "natural",
  context: CallContext,
): Relation {
  const right = withFreshIds(other, idsIn(left.plan));
  const namesOf = (side: Relation): string[] => outputOf(side.plan).map(({ name }) => name);
  const names = using === "natural" ? namesOf(left).filter((a) => namesOf(right).some((b) => sameName(a, b))) : using;
  const pairs = names.map((name) => [usingKey(left, name, "left"), usingKey(right, name, "right")]);
  const joined = combine(left, right, joinType, allOf(pairs.map((pair) => call("=", pair, context))));
  const output = outputOf(joined.plan);
  const keys = pairs.map((pair): NamedExpression => {
    const [a, b] = pair.map((key) => output.find(({ id }) => id === key.id) ?? key);
    if (joinType === "FullOuter") return alias(call("coalesce", [a, b], context), a.name);
    return joinType === "RightOuter" ? b : a;
  });
  const isKey = ({ id }: Attribute): boolean => pairs.some((pair) => pair.some((key) => key.id === id));
  const columns = [...keys, ...output.filter((column) => !isKey(column))];
  const dropped = joined.columns.filter(({ attribute }) => !columns.some(({ id }) => id === attribute.id));
  return {
    ...relationOf({ kind: "Project", columns, input: joined.plan }, joined),
    hidden: [...dropped, ...joined.hidden],
  };
}
