import { isDeterministic } from "../../functions/index.js";
import { keyOf } from "../../plan/equivalence.js";
import { type Alias, alias, toAttribute } from "../../plan/expressions.js";
import { outputOf } from "../../plan/logical.js";
import { mapExpressions } from "../../plan/node-expressions.js";
import type { Rule } from "../rule.js";
import { isDeterministicNode, projectedAs } from "../shapes.js";

const READS_KEYS_REPEATEDLY = new Set(["Sort", "RepartitionByExpression", "Rebalance", "Window"]);

/** A key such as `rand()` becomes a column first. Sampling, shuffling and sorting must all see the same value of it. */
export const pullOutNondeterministic: Rule = {
  name: "PullOutNondeterministic",
  walk: "bottom-up",
  required: true,
  rewrite(node) {
    if (!READS_KEYS_REPEATEDLY.has(node.kind) || !("input" in node) || isDeterministicNode(node)) return node;
    const pulled = new Map<string, Alias>();
    const keyed = mapExpressions(node, (key) => {
      if (key.kind === "Alias" || isDeterministic(key)) return key;
      const column = pulled.get(keyOf(key)) ?? alias(key, "_nondeterministic");
      pulled.set(keyOf(key), column);
      return toAttribute(column);
    });
    if (keyed === node) return node;
    const columns = [...outputOf(node.input), ...pulled.values()];
    const output = outputOf(node);
    return projectedAs(output, { ...keyed, input: { kind: "Project", columns, input: node.input } }, output);
  },
};
