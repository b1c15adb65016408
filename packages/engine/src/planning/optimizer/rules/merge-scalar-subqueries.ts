import { INT, STRING } from "../../../core/data/types.js";
import { type Definitions, keyOf, renaming, replaceParts, substitute } from "../../../core/plan/equivalence.js";
import {
  alias,
  type Expression,
  literal,
  type NamedExpression,
  newExpressionId,
  type ScalarSubquery,
  toAttribute,
} from "../../../core/plan/expressions.js";
import { type Aggregate, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { mapExpressions, subqueriesOf } from "../../../core/plan/node-expressions.js";
import { nodesOf, transformUp } from "../../../core/plan/tree.js";
import { callOf } from "../../../expressions/functions/definition.js";
import { call } from "../../../expressions/functions/index.js";
import { fingerprintOf } from "../../fingerprint.js";
import type { Rule } from "../rule.js";
import { aggregateCallsIn, aggregateKindOf, isDeterministicNode } from "../shapes.js";

/** A plan that serves both of two plans. It has the first one's columns, and `names` leads from the second one's to its own. */
interface Merged {
  readonly plan: LogicalPlan;
  readonly names: Definitions;
}

function withColumnsOf(
  first: readonly NamedExpression[],
  second: readonly NamedExpression[],
  below: Definitions,
): { columns: NamedExpression[]; names: Definitions } {
  const columns = [...first];
  const places = second.map((column) => {
    const value = substitute(column.kind === "Alias" ? column.args[0] : column, below);
    const known = columns.find((each) => keyOf(each) === keyOf(value));
    if (!known) columns.push(value.kind === "Attribute" ? value : alias(value, column.name));
    return toAttribute(known ?? columns[columns.length - 1]);
  });
  return { columns, names: renaming(second.map(toAttribute), places) };
}

function areSame(first: readonly (Expression | undefined)[], second: typeof first, names: Definitions): boolean {
  return (
    `${first.map((each) => each && keyOf(each))}` === `${second.map((each) => each && keyOf(substitute(each, names)))}`
  );
}

/** One function that needs a slower operator would otherwise slow the others down too. */
function needSameOperator(...pair: Aggregate[]): boolean {
  const [a, b] = pair.map(({ columns }) => aggregateKindOf(aggregateCallsIn(columns)));
  return a === b;
}

function merge(first: LogicalPlan, second: LogicalPlan): Merged | undefined {
  if (fingerprintOf(first) === fingerprintOf(second))
    return { plan: first, names: renaming(outputOf(second), outputOf(first)) };
  if (first.kind === "Project" || second.kind === "Project") {
    const [a, b] = [first, second].map((plan) =>
      plan.kind === "Project" ? plan : { columns: outputOf(plan), input: plan },
    );
    const below = merge(a.input, b.input);
    if (!below) return undefined;
    const { columns, names } = withColumnsOf(a.columns, b.columns, below.names);
    return { plan: { kind: "Project", columns, input: below.plan }, names };
  }
  if (first.kind === "Aggregate" && second.kind === "Aggregate" && needSameOperator(first, second)) {
    const below = merge(first.input, second.input);
    if (!below || !areSame(first.keys, second.keys, below.names)) return undefined;
    const { columns, names } = withColumnsOf(first.columns, second.columns, below.names);
    return { plan: { ...first, columns, input: below.plan }, names };
  }
  if (first.kind === "Filter" && second.kind === "Filter") {
    const below = merge(first.input, second.input);
    if (!below || !areSame([first.condition], [second.condition], below.names)) return undefined;
    return { ...below, plan: { ...first, input: below.plan } };
  }
  if (first.kind !== "Join" || second.kind !== "Join" || first.exists) return undefined;
  if ((["joinType", "leftHint", "rightHint"] as const).some((field) => first[field] !== second[field]))
    return undefined;
  const left = merge(first.left, second.left);
  const right = left && merge(first.right, second.right);
  if (!left || !right) return undefined;
  const names = new Map([...left.names, ...right.names]);
  if (!areSame([first.condition], [second.condition], names)) return undefined;
  return { plan: { ...first, left: left.plan, right: right.plan }, names };
}

/** Subqueries that one plan answers, and for each subquery's id the column that holds its answer. */
interface Group {
  plan: LogicalPlan;
  readonly answers: Map<number, number>;
}

function groupsOf(subqueries: readonly ScalarSubquery[]): Group[] {
  const groups: Group[] = [];
  for (const { id, plan } of subqueries.filter(({ loop, pruning }) => !loop && !pruning)) {
    const joins = (group: Group): boolean => {
      const merged = merge(group.plan, plan);
      if (!merged) return false;
      const answer = keyOf(substitute(outputOf(plan)[0], merged.names));
      group.plan = merged.plan;
      group.answers.set(id, outputOf(merged.plan).map(keyOf).indexOf(answer));
      return true;
    };
    if (!groups.some(joins)) groups.push({ plan, answers: new Map([[id, 0]]) });
  }
  return groups;
}

/** One subquery gives all the answers as a struct, and each old one becomes a field of that. */
function fieldsFor({ plan: input, answers }: Group): [number, Expression][] {
  const output = outputOf(input);
  const struct = call(
    "named_struct",
    output.flatMap((column) => [literal(column.name, STRING), column]),
  );
  const plan: LogicalPlan = { kind: "Project", columns: [alias(struct, "mergedValue")], input };
  const whole = (): Expression => ({
    kind: "ScalarSubquery",
    id: newExpressionId(),
    plan,
    type: struct.type,
    nullable: true,
  });
  return [...answers].map(([id, at]) => [id, callOf("get_field", [whole(), literal(at, INT)], output[at].type)]);
}

/** Scalar subqueries that compute different values from the same rows read those rows once. */
export const mergeScalarSubqueries: Rule = {
  name: "MergeScalarSubqueries",
  walk: "root",
  rewrite(root) {
    const subqueries = nodesOf(root).flatMap(subqueriesOf);
    const groups = groupsOf(subqueries.filter(({ plan }) => nodesOf(plan).every(isDeterministicNode)));
    const fields = new Map(groups.filter(({ answers }) => new Set(answers.values()).size > 1).flatMap(fieldsFor));
    if (fields.size === 0) return root;
    const fieldFor = (part: Expression): Expression | undefined =>
      part.kind === "ScalarSubquery" ? fields.get(part.id) : undefined;
    return transformUp(root, (node) => mapExpressions(node, (each) => replaceParts(each, fieldFor)));
  },
};
