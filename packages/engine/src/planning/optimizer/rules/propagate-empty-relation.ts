import { idsOf } from "../../../core/plan/equivalence.js";
import { FALSE, literal } from "../../../core/plan/expressions.js";
import {
  isLeaf,
  isRowSelection,
  type Join,
  type LogicalPlan,
  outputOf,
  type Union,
} from "../../../core/plan/logical.js";
import { isNever } from "../../../core/plan/predicates.js";
import { mapChildren } from "../../../core/plan/tree.js";
import type { Estimates } from "../estimates.js";
import type { Rule } from "../rule.js";
import { projectedAs } from "../shapes.js";

/** Undefined if it is not known. */
function isEmpty(plan: LogicalPlan, { started }: Estimates): boolean | undefined {
  return plan.kind === "LocalRelation" ? plan.rows.length === 0 : started.get(plan)?.isEmpty;
}

function emptied(plan: LogicalPlan, { started }: Estimates): LogicalPlan {
  return {
    kind: "LocalRelation",
    output: outputOf(plan),
    rows: [],
    ...(started.size > 0 && { replaced: { plan, started } }),
  };
}

/** What a join gives when no row of `side` has a match. */
function unmatched(join: Join, side: LogicalPlan): LogicalPlan {
  const [output, own] = [outputOf(join), idsOf(outputOf(side))];
  const values = output.map((column) => {
    if (own.has(column.id)) return column;
    return column.id === join.exists?.id ? FALSE : literal(null, column.type);
  });
  return projectedAs(output, side, values);
}

function simplifyJoin(join: Join, estimates: Estimates): LogicalPlan {
  const { joinType, left, right, condition } = join;
  const [leftEmpty, rightEmpty] = [isEmpty(left, estimates), isEmpty(right, estimates)];
  if (leftEmpty || rightEmpty || (condition && isNever(condition))) {
    const keepsLeft = !leftEmpty && !["Inner", "Cross", "LeftSemi", "RightOuter"].includes(joinType);
    const keepsRight = !rightEmpty && (joinType === "RightOuter" || joinType === "FullOuter");
    if (keepsLeft && keepsRight) return join;
    return keepsLeft || keepsRight ? unmatched(join, keepsLeft ? left : right) : emptied(join, estimates);
  }
  if (condition || rightEmpty !== false) return join;
  if (joinType === "LeftSemi") return left;
  return joinType === "LeftAnti" ? emptied(join, estimates) : join;
}

function simplifyUnion(union: Union, estimates: Estimates): LogicalPlan {
  const inputs = union.inputs.filter((input) => !isEmpty(input, estimates));
  if (inputs.length === union.inputs.length) return union;
  if (inputs.length === 0) return emptied(union, estimates);
  const first = projectedAs(outputOf(union), inputs[0]);
  return inputs.length === 1 ? first : { ...union, inputs: [first, ...inputs.slice(1)] };
}

function simplify(node: LogicalPlan, estimates: Estimates): LogicalPlan {
  const emptyWith = (input: LogicalPlan): LogicalPlan => (isEmpty(input, estimates) ? emptied(node, estimates) : node);
  if (isLeaf(node)) return node;
  if (isRowSelection(node)) return emptyWith(node.input);
  switch (node.kind) {
    case "Join":
      return simplifyJoin(node, estimates);
    case "Union":
      return simplifyUnion(node, estimates);
    case "Aggregate":
      return node.keys.length === 0 ? node : emptyWith(node.input);
    // A function that maps batches may make rows from none.
    case "Python":
      return node;
    case "Project":
    case "Window":
    case "Generate":
    case "Expand":
    case "Sample":
      return emptyWith(node.input);
  }
}

/** Whatever can give no rows is not run. A repartition at the root stays, since its partition count can be seen. */
export const propagateEmptyRelation: Rule = {
  name: "PropagateEmptyRelation",
  walk: "root",
  rewrite(root, { estimates }) {
    const visit = (node: LogicalPlan, atRoot: boolean): LogicalPlan => {
      const stays = atRoot && isRepartitioned(node);
      if (estimates.started.has(node)) return isEmpty(node, estimates) && !stays ? emptied(node, estimates) : node;
      const staysAtRoot = atRoot && (node.kind === "Project" || node.kind === "Filter");
      const rebuilt = mapChildren(node, (child) => visit(child, staysAtRoot));
      return stays ? rebuilt : simplify(rebuilt, estimates);
    };
    return visit(root, true);
  },
};

function isRepartitioned(node: LogicalPlan): boolean {
  if (node.kind === "Project" || node.kind === "Filter") return isRepartitioned(node.input);
  return node.kind === "Repartition" || node.kind === "RepartitionByExpression";
}
