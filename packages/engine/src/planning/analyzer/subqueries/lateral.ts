/** A lateral join, whose right side reads the row on its left. It is decorrelated as any subquery is. */

import { distinctExpressions, renaming, substitute } from "../../../core/plan/equivalence.js";
import { alias, type Expression, literal, referencesOf, TRUE, toAttribute } from "../../../core/plan/expressions.js";
import { type Join, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { expressionsOf } from "../../../core/plan/node-expressions.js";
import { allOf, filtered, isConstant } from "../../../core/plan/predicates.js";
import { nodesOf } from "../../../core/plan/tree.js";
import { call } from "../../../expressions/functions/index.js";
import { ALL_RESTRICTED, forbid } from "../deferred.js";
import { withFreshIds } from "../identity.js";
import { extended } from "../projections.js";
import { type Environment, type Relation, relationOf } from "../relation.js";
import { Resolver } from "../resolver.js";
import type { JoinQuery } from "../syntax.js";
import { outerColumnsOf } from "./correlation.js";
import { decorrelate } from "./decorrelate.js";
import { supplyHidden } from "./reach.js";

export function lateralJoin(left: Relation, query: JoinQuery, environment: Environment): Relation {
  const right = environment.query(query.right, { ...environment, outer: [left, ...(environment.outer ?? [])] });
  const own = outputOf(right.plan);
  // A column that is only handed back is an output, and so would not count as one of the left side's.
  const given = new Set([...left.columns, ...left.hidden].map(({ attribute }) => attribute.id));
  const reads = referencesOf(nodesOf(right.plan).flatMap(expressionsOf));
  const read = distinctExpressions([
    ...outerColumnsOf(right.plan),
    ...[...reads.values()].filter(({ id }) => given.has(id)),
  ]);
  const isOuter = query.joinType === "LeftOuter";
  // A column that the subquery only hands back still needs an identity of its own.
  const added = own.map((column) => toAttribute(alias(column, column.name)));
  const scope = [...left.columns, ...right.columns.map((column, at) => ({ ...column, attribute: added[at] }))];
  const written = query.on ? [new Resolver({ ...left, columns: scope }, environment).condition(query.on)] : [];
  forbid(written, ALL_RESTRICTED, "The condition of a lateral join");

  const supplied = supplyHidden(left, [...read, ...written]);
  const domain = (): LogicalPlan => {
    const columns = read.map((key) => alias(key, key.name));
    return withFreshIds(relationOf({ kind: "Aggregate", keys: read, columns, input: supplied })).plan;
  };
  const side = decorrelate(
    right.plan,
    { columns: read, has: (id) => read.some((column) => column.id === id), domain },
    false,
  );
  const marker = alias(TRUE, "matched");
  const on = written.map((condition) => substitute(condition, renaming(added, side.values)));
  const tests = side.present ? [side.present, ...on].filter((test) => !isConstant(test, true)) : [];
  const join: Join = {
    kind: "Join",
    left: supplied,
    right: isOuter && !side.present ? extended(side.plan, [marker]) : side.plan,
    joinType: isOuter || side.present ? "LeftOuter" : "Inner",
    condition: allOf(side.present ? side.conditions : [...side.conditions, ...on]),
  };
  const matched = !isOuter
    ? undefined
    : side.present
      ? allOf(tests)
      : call("isnotnull", [{ ...toAttribute(marker), nullable: true }]);
  const columns = added.map(({ name, id, type, nullable }, at) => {
    const value: Expression = matched ? call("if", [matched, side.values[at], literal(null, type)]) : side.values[at];
    return { ...alias(value, name, id), nullable: nullable || isOuter };
  });
  const plan: LogicalPlan = {
    kind: "Project",
    columns: [...outputOf(left.plan), ...columns],
    input: filtered(join, isOuter ? [] : tests),
  };
  return {
    ...relationOf(plan),
    columns: outputOf(plan).map((attribute, at) => ({ ...scope[at], attribute })),
    hidden: left.hidden,
  };
}
