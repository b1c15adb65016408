/** Moves window functions out of a select list into Window operators: one for each partitioning and order. */

import { keyOf, orderKey, replaceParts, sameExpression } from "../../../core/plan/equivalence.js";
import {
  type AggregateCall,
  type Alias,
  alias,
  argumentsOf,
  type Call,
  type Expression,
  mapArguments,
  referencesOf,
  type SortOrder,
  toAttribute,
  type WindowCall,
} from "../../../core/plan/expressions.js";
import type { LogicalPlan } from "../../../core/plan/logical.js";
import { type DeferredWindow, isWindow } from "../deferred.js";
import { extended, type Rewritten } from "../projections.js";

interface Group {
  readonly partitionBy: readonly Expression[];
  readonly order: readonly SortOrder[];
  readonly functions: Alias[];
}

export function extractWindows(input: LogicalPlan, expressions: readonly Expression[]): Rewritten {
  const groups = new Map<string, Group>();
  const computed: Alias[] = [];
  let unnamed = 0;

  /** Computed keys and arguments become columns below the shuffle, so only their results are shuffled and sorted. */
  const precompute = (value: Expression): Expression => {
    if (value.kind === "Attribute" || value.kind === "Literal") return value;
    if (value.kind === "Call" && value.name === "cast" && referencesOf([value]).size === 0) return value;
    const known = computed.find((column) => sameExpression(column.args[0], value));
    if (!known) computed.push(alias(value, `_w${computed.length}`));
    return toAttribute(known ?? computed[computed.length - 1]);
  };

  const add = (window: DeferredWindow, name: string, id?: number): Expression => {
    const args = window.args.map(precompute);
    const own = args.splice(0, argumentsOf(window.fn).length);
    const fn = mapArguments(window.fn, () => own.shift() as Expression) as AggregateCall | Call;
    const partitionBy = args.splice(0, window.partitionKeys);
    const order = window.order.map((sort, index) => ({ ...sort, key: args[index] }));
    const key = JSON.stringify([partitionBy.map(keyOf), order.map(orderKey)]);
    const group = groups.get(key) ?? { partitionBy, order, functions: [] };
    groups.set(key, group);
    const { type, nullable, frame } = window;
    const column = alias({ kind: "WindowCall", args: [fn], frame, type, nullable } satisfies WindowCall, name, id);
    group.functions.push(column);
    return toAttribute(column);
  };

  const rewritten = expressions.map((expression) =>
    replaceParts(expression, (node) => {
      if (node.kind === "Alias" && isWindow(node.args[0])) return add(node.args[0], node.name, node.id);
      return isWindow(node) ? add(node, `_we${unnamed++}`) : undefined;
    }),
  );
  let plan = extended(input, computed);
  for (const group of groups.values()) plan = { kind: "Window", ...group, input: plan };
  return { plan, expressions: rewritten };
}
