import { formatBytes } from "../../core/common/units.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { subqueriesOf } from "../../core/plan/node-expressions.js";
import { childrenOf } from "../../core/plan/tree.js";
import { explainText } from "../../expressions/functions/print.js";
import type { Estimates } from "../optimizer/estimates.js";
import {
  argumentsText,
  commonText,
  drawTree,
  expressionsText,
  groupLimitText,
  joinTypeText,
  levelText,
  orderText,
  type TextTree,
} from "./text.js";

function detailsOf(node: LogicalPlan): string {
  switch (node.kind) {
    case "Range":
      return `(${node.start}, ${node.end}, step=${node.step}${node.slices ? `, splits=Some(${node.slices})` : ""})`;
    case "LocalRelation":
      return argumentsText(node.rows.length === 0 ? "<empty>" : undefined, expressionsText(node.output));
    case "LogicalRDD":
      return `${argumentsText(expressionsText(node.output))}, false`;
    case "FileRelation":
      return `${expressionsText(node.output, ",")} ${node.source.format}`;
    case "InMemoryRelation":
      return argumentsText(expressionsText(node.output), levelText(node.level));
    case "Aggregate":
      return argumentsText(expressionsText(node.keys), expressionsText(node.columns));
    case "Join": {
      const hint = (side: "leftHint" | "rightHint"): string | undefined =>
        node[side] && `${side}=(strategy=${node[side]})`;
      return argumentsText(
        joinTypeText(node),
        node.condition && explainText(node.condition),
        hint("leftHint"),
        hint("rightHint"),
      );
    }
    case "Hint":
      return `(strategy=${node.strategy})`;
    case "Sort":
      return argumentsText(orderText(node.order), node.global);
    case "GlobalLimit":
    case "LocalLimit":
      return String(node.limit);
    case "Repartition":
      return argumentsText(node.partitions, node.shuffle);
    case "RepartitionByExpression":
      return argumentsText(expressionsText(node.keys), orderText(node.order), node.partitions);
    case "Rebalance":
      return argumentsText(expressionsText(node.keys), node.partitions);
    case "WindowGroupLimit":
      return groupLimitText(node);
    case "OneRowRelation":
    case "Union":
      return "";
    default:
      return commonText(node);
  }
}

const NAMES: Partial<Record<LogicalPlan["kind"], string>> = {
  FileRelation: "Relation",
  Hint: "ResolvedHint",
  Rebalance: "RebalancePartitions",
};

export function logicalLabel(node: LogicalPlan): [name: string, details: string] {
  return [NAMES[node.kind] ?? node.kind, detailsOf(node)];
}

function statisticsText(node: LogicalPlan, estimates: Estimates): string {
  const { size, rows } = estimates.statistics(node);
  const sizeText = size < 1024n ? `${size}.0 B` : formatBytes(Number(size));
  return `, Statistics(sizeInBytes=${sizeText}${rows === undefined ? "" : `, rowCount=${rows}`})`;
}

/** With `estimates`, each line ends in the size that the planner goes by. */
export function logicalText(plan: LogicalPlan, estimates?: Estimates): string {
  const treeOf = (node: LogicalPlan): TextTree => ({
    line: logicalLabel(node).join(" ").trimEnd() + (estimates ? statisticsText(node, estimates) : ""),
    children: childrenOf(node).map(treeOf),
    inner: subqueriesOf(node).map((subquery) => treeOf(subquery.plan)),
  });
  return drawTree(treeOf(plan));
}
