import { someExpression } from "../../../core/plan/expressions.js";
import { outputOf } from "../../../core/plan/logical.js";
import { expressionsOf, subqueriesOf } from "../../../core/plan/node-expressions.js";
import { evaluateOver } from "../../../expressions/codegen/local-rows.js";
import { isPythonCall } from "../../../expressions/functions/scalar/user.js";
import type { Rule } from "../rule.js";
import { localHalfOf } from "../shapes.js";

/** Projects, filters and limits rows that the driver already holds, there and then. */
export const convertToLocalRelation: Rule = {
  name: "ConvertToLocalRelation",
  walk: "bottom-up",
  rewrite(node) {
    const limit = localHalfOf(node);
    if (limit?.input.kind === "LocalRelation") return { ...limit.input, rows: limit.input.rows.slice(0, limit.limit) };
    if (node.kind !== "Project" && node.kind !== "Filter") return node;
    const { input } = node;
    if (input.kind !== "LocalRelation" || subqueriesOf(node).length > 0) return node;
    if (expressionsOf(node).some((each) => someExpression(each, isPythonCall))) return node;
    if (node.kind === "Project") return { ...input, output: outputOf(node), rows: evaluateOver(node.columns, input) };
    const verdicts = evaluateOver([node.condition], input);
    return { ...input, rows: input.rows.filter((_, index) => verdicts[index][0] === true) };
  },
};
