/**
 * A subquery's domain is the distinct values of the enclosing query's columns that it reads. Joined with it, the
 * subquery has columns of its own in their place, and is answered for all values at once. Spark's is a `DomainJoin`.
 */
import { type Definitions, renaming, substitute } from "../../../core/plan/equivalence.js";
import {
  type Alias,
  type Attribute,
  alias,
  type Expression,
  mapArguments,
  referencesOf,
  toAttribute,
} from "../../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { allOf, isCall } from "../../../core/plan/predicates.js";
import { call } from "../../../expressions/functions/index.js";

interface Ids {
  has(id: number): boolean;
}

/** The enclosing query: which columns are its own, and on demand a plan of their distinct values. */
export interface Outer extends Ids {
  readonly columns: readonly Attribute[];
  domain(): LogicalPlan;
}

/** A plan that no longer reads the enclosing query. A row of that query owns those rows that meet the conditions. */
export interface Lifted {
  readonly plan: LogicalPlan;
  /** Over the columns of `plan` and of the enclosing query. */
  readonly conditions: readonly Expression[];
  /** The domain's columns, once it has been joined in. The conditions then only say that they equal the originals. */
  readonly domain?: readonly Attribute[];
}

export type Bound = Required<Lifted>;

export function reads(expressions: readonly Expression[], ids: Ids): boolean {
  return [...referencesOf(expressions).keys()].some((id) => ids.has(id));
}

export function boundBy(plan: LogicalPlan, domain: readonly Attribute[], outer: Outer): Bound {
  return { plan, domain, conditions: outer.columns.map((column, index) => call("<=>", [domain[index], column])) };
}

export function standIns({ domain }: Bound, outer: Outer): Definitions {
  return renaming(outer.columns, domain);
}

/** Tests the conditions against each value of the domain. */
export function bind(lifted: Lifted, outer: Outer): Bound {
  if (lifted.domain) return lifted as Bound;
  const right = outer.domain();
  const copies = renaming(outer.columns, outputOf(right));
  const condition = allOf(lifted.conditions.map((term) => substitute(term, copies)));
  return boundBy({ kind: "Join", left: lifted.plan, right, joinType: "Inner", condition }, outputOf(right), outer);
}

/** `keys` are new columns over the plan, and the rows that agree on them belong to the same rows of the enclosing query. */
export interface Keyed extends Lifted {
  readonly keys: readonly Alias[];
}

/** Conditions that are equalities already need no domain. */
export function keyed(lifted: Lifted, outer: Outer): Keyed {
  const own: Ids = { has: (id) => !outer.has(id) };
  const separable = (term: Expression): boolean =>
    (isCall(term, "=") || isCall(term, "<=>")) &&
    !term.args.some((side) => reads([side], own) && reads([side], outer)) &&
    term.args.some((side) => !reads([side], own));
  const below = lifted.conditions.every(separable) ? lifted : bind(lifted, outer);
  const keys: Alias[] = [];
  const conditions = below.conditions.map((condition) =>
    mapArguments(condition, (side) => {
      if (!reads([side], own)) return side;
      keys.push(alias(side, side.kind === "Attribute" ? side.name : "_key"));
      return toAttribute(keys[keys.length - 1]);
    }),
  );
  return { plan: below.plan, conditions, keys, domain: below.domain && keys.map(toAttribute) };
}
