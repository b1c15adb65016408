import { memoize } from "../../../core/common/memoize.js";
import { INT } from "../../../core/data/types.js";
import { partition } from "../../../core/plan/collections.js";
import { distinctExpressions, keyOf, replaceParts, standingFor } from "../../../core/plan/equivalence.js";
import {
  type AggregateCall,
  type Attribute,
  alias,
  argumentsOf,
  type Expression,
  literal,
  mapArguments,
  type NamedExpression,
  newAttribute,
  TRUE,
  toAttribute,
} from "../../../core/plan/expressions.js";
import type { Aggregate, LogicalPlan } from "../../../core/plan/logical.js";
import { predicate } from "../../../core/plan/predicates.js";
import { aggregateCall, call } from "../../../expressions/functions/index.js";
import { columnName } from "../../../expressions/functions/print.js";
import { zeroLiteral } from "../join-keys.js";
import type { Rule } from "../rule.js";
import { aggregateCallsIn } from "../shapes.js";

/** What a distinct call must be grouped by. Literal arguments, such as a percentile, are only options. */
export function distinctArgumentsOf({ args }: AggregateCall): Expression[] {
  const varying = args.filter((argument) => argument.kind !== "Literal");
  return distinctExpressions(varying.length > 0 ? varying : args.slice(0, 1));
}

const setKeyOf = memoize((aggregate: AggregateCall): string => distinctArgumentsOf(aggregate).map(keyOf).sort().join());

function replaceCalls(node: Aggregate, replacement: (call: AggregateCall) => Expression): NamedExpression[] {
  const replace = (part: Expression): Expression | undefined =>
    part.kind === "AggregateCall" ? replacement(part) : undefined;
  return node.columns.map((column) => standingFor(column, replaceParts(column, replace)));
}

/** The Expand's columns for some expressions. Each is null in the copies of a row that do not need it. */
class Slots {
  readonly columns = new Map<string, Attribute>();
  private readonly nulls: Expression[];

  constructor(values: readonly Expression[]) {
    this.nulls = values.map(({ type }) => literal(null, type));
    for (const value of values) this.columns.set(keyOf(value), newAttribute(columnName(value), value.type, true));
  }

  /** The slots of one copy, in which only `filled` have values. */
  row(filled: readonly Expression[]): Expression[] {
    const values = new Map(filled.map((value) => [keyOf(value), value]));
    return [...this.columns.keys()].map((key, at) => values.get(key) ?? this.nulls[at]);
  }

  readBy(aggregate: AggregateCall): AggregateCall {
    return mapArguments(aggregate, (argument) => this.columns.get(keyOf(argument)) ?? argument) as AggregateCall;
  }
}

function expand(node: Aggregate): LogicalPlan {
  const [distinct, ordinary] = partition(aggregateCallsIn(node.columns), (aggregate) => aggregate.distinct);
  const sets = new Map(distinct.map((aggregate) => [setKeyOf(aggregate), distinctArgumentsOf(aggregate)]));
  const filtersOf = (calls: readonly AggregateCall[]): Expression[] => calls.flatMap(({ filter }) => filter ?? []);
  if (sets.size < 2 && filtersOf(distinct).length === 0) return node;

  const keys = node.keys.map((key) => (key.kind === "Attribute" ? key : newAttribute("key", key.type, key.nullable)));
  const inputs = distinctExpressions(ordinary.flatMap(argumentsOf).filter((each) => each.kind !== "Literal"));
  const [distinctSlots, ordinarySlots] = [new Slots(distinctExpressions([...sets.values()].flat())), new Slots(inputs)];
  const filterSlots = new Slots(distinctExpressions(filtersOf(distinct)));
  const gid = newAttribute("gid", INT, false);
  const copy = (id: number, set?: string): Expression[] => [
    ...node.keys,
    ...distinctSlots.row(set === undefined ? [] : (sets.get(set) ?? [])),
    literal(id, INT),
    ...filterSlots.row(filtersOf(distinct.filter((aggregate) => setKeyOf(aggregate) === set))),
    ...ordinarySlots.row(id === 0 ? inputs : []),
  ];
  const projections = [...sets.keys()].map((set, index) => copy(index + 1, set));
  if (ordinary.length > 0) projections.unshift(copy(0));

  const firstKeys = [...keys, ...distinctSlots.columns.values(), gid];
  const partials = new Map(ordinary.map((each) => [keyOf(each), alias(ordinarySlots.readBy(each), columnName(each))]));
  // A value counts if any of its rows passes the filter. So filters add a flag to each group, and no groups.
  const passed = new Map(
    [...filterSlots.columns].map(([key, slot]) => [key, alias(aggregateCall("max", [slot]), slot.name)]),
  );
  const output = [...firstKeys, ...filterSlots.columns.values(), ...ordinarySlots.columns.values()];
  const input: LogicalPlan = {
    kind: "Aggregate",
    keys: firstKeys,
    columns: [...firstKeys, ...passed.values(), ...partials.values()],
    input: { kind: "Expand", projections, output, input: node.input },
  };

  const inCopy = (id: number): Expression => predicate("=", gid, literal(id, INT));
  const columns = replaceCalls(node, (aggregate) => {
    const partial = partials.get(keyOf(aggregate));
    if (!partial) {
      const own = inCopy([...sets.keys()].indexOf(setKeyOf(aggregate)) + 1);
      const flag = aggregate.filter && passed.get(keyOf(aggregate.filter));
      const filter = flag ? predicate("and", own, toAttribute(flag)) : own;
      return { ...distinctSlots.readBy(aggregate), distinct: false, filter };
    }
    const result = aggregateCall("first", [toAttribute(partial), TRUE], { filter: inCopy(0) });
    // Over no rows there is no first value, but a count must still be 0.
    return aggregate.nullable ? result : call("coalesce", [result, zeroLiteral(aggregate.type)]);
  });
  return { kind: "Aggregate", keys, columns, input };
}

/**
 * One aggregate can remove duplicates for only one set of columns, and with no FILTER. Otherwise an Expand copies each row once per
 * set; grouping the copies removes the duplicates, and a second aggregate reads each set from its own copies.
 */
export const rewriteDistinctAggregates: Rule = {
  name: "RewriteDistinctAggregates",
  walk: "bottom-up",
  required: true,
  rewrite: (node) => (node.kind === "Aggregate" ? expand(node) : node),
};
