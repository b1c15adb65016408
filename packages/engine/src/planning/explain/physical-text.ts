/** One line for each physical operator, as Spark prints it. */
import { sum } from "../../core/common/units.js";
import { isIntegral, typeName, widthOf } from "../../core/data/types.js";
import { type Attribute, type Expression, referencesOf } from "../../core/plan/expressions.js";
import type {
  AggregateExec,
  AggregateStep,
  BroadcastExchangeExec,
  JoinExec,
  PhysicalPlan,
  ShufflePartitioning,
} from "../../core/plan/physical.js";
import { explainText } from "../../expressions/functions/print.js";
import { ONE_ROW } from "../planner/planner.js";
import { scanLine } from "./scan-text.js";
import {
  argumentsText,
  commonText,
  expressionsText,
  groupLimitText,
  joinTypeText,
  listText,
  orderText,
} from "./text.js";

function partitioningText(partitioning: ShufflePartitioning): string {
  switch (partitioning.kind) {
    case "hash":
      return `hashpartitioning(${expressionsText(partitioning.keys).slice(1, -1)}, ${partitioning.partitions})`;
    case "range":
      return `rangepartitioning(${orderText(partitioning.order).slice(1, -1)}, ${partitioning.partitions})`;
    case "roundRobin":
      return `RoundRobinPartitioning(${partitioning.partitions})`;
    case "single":
      return "SinglePartition";
  }
}

/** Columns appear by position, and integer keys that fit in one long are shown packed into it. */
function broadcastModeText({ keys, input }: BroadcastExchangeExec, nullAware: boolean): string {
  if (keys.length === 0) return "IdentityBroadcastMode";
  const boundText = (key: Expression): string =>
    [...referencesOf([key]).values()].reduce((text, column) => {
      const ordinal = input.output.findIndex(({ id }) => id === column.id);
      const { type, nullable } = input.output[ordinal] as Attribute;
      return text.replaceAll(explainText(column), `input[${ordinal}, ${typeName(type)}, ${nullable}]`);
    }, explainText(key));
  const asLong = (key: Expression): string =>
    key.type.kind === "long" ? boundText(key) : `cast(${boundText(key)} as bigint)`;
  const packs = keys.every(({ type }) => isIntegral(type)) && sum(keys.map(({ type }) => widthOf(type))) <= 8;
  const packed = (): string =>
    keys.slice(1).reduce((text, key) => {
      const bits = 8 * widthOf(key.type);
      return `(shiftleft(${text}, ${bits}) | (${asLong(key)} & ${2 ** bits - 1}))`;
    }, asLong(keys[0]));
  return `HashedRelationBroadcastMode(List(${packs ? packed() : keys.map(boundText).join(", ")}),${nullAware})`;
}

const MODE_PREFIXES = { Partial: "partial_", PartialMerge: "merge_", Final: "", Complete: "" };

export function functionsText(steps: readonly AggregateStep[]): string {
  return listText(steps, ({ mode, call }) => MODE_PREFIXES[mode] + explainText(call));
}

function aggregateLine({ kind, keys, steps, output }: AggregateExec, brief: boolean): string {
  const parts = [
    `${kind === "SortAggregate" ? "key" : "keys"}=${expressionsText(keys)}`,
    `functions=${functionsText(steps)}`,
  ];
  return `${kind}(${argumentsText(...parts, brief ? undefined : `output=${expressionsText(output)}`)})`;
}

export function buildSideText({ buildSide }: JoinExec): string {
  return buildSide === "left" ? "BuildLeft" : "BuildRight";
}

function joinArguments(join: JoinExec): string {
  const [type, build, condition] = [
    joinTypeText(join),
    buildSideText(join),
    join.condition && explainText(join.condition),
  ];
  if (join.kind === "CartesianProduct") return argumentsText(condition);
  if (join.kind === "BroadcastNestedLoopJoin") return argumentsText(build, type, condition);
  const keys = [expressionsText(join.leftKeys), expressionsText(join.rightKeys)];
  const nullAware = join.kind === "BroadcastHashJoin" ? join.nullAware === true : undefined;
  return argumentsText(...keys, type, join.kind === "SortMergeJoin" ? undefined : build, condition, nullAware);
}

/** What follows the operator's name. `nullAware` is that of the join which a broadcast is for. */
export function argumentsOfNode(node: PhysicalPlan, nullAware = false): string {
  switch (node.kind) {
    case "Range":
      return `(${node.start}, ${node.end}, step=${node.step}, splits=${node.slices})`;
    case "ExistingRDD":
      return argumentsText(expressionsText(node.output));
    case "LocalTableScan":
      if (node.replaced) return `[plan_id=${node.id}]`;
      return argumentsText(node.rows.length === 0 ? "<empty>" : undefined, expressionsText(node.output));
    case "InMemoryTableScan":
      return argumentsText(expressionsText(node.output), expressionsText(node.filters));
    case "Sort":
      return argumentsText(orderText(node.order), node.global, 0);
    case "GlobalLimit":
      return argumentsText(node.limit, 0);
    case "LocalLimit":
    case "CollectLimit":
      return String(node.limit);
    case "WindowGroupLimit":
      return argumentsText(groupLimitText(node), node.mode);
    case "Coalesce":
      return String(node.partitions);
    case "TakeOrderedAndProject":
      return `limit=${node.limit}, orderBy=${orderText(node.order, ",")}, output=${expressionsText(node.output, ",")}`;
    case "Exchange":
      return argumentsText(partitioningText(node.partitioning), node.origin, `[plan_id=${node.id}]`);
    case "BroadcastExchange":
      return argumentsText(broadcastModeText(node, nullAware), `[plan_id=${node.id}]`);
    case "ReusedExchange":
      return argumentsText(expressionsText(node.output), physicalLine(node.exchange, nullAware));
    case "AQEShuffleRead": {
      // The unsplit side of a split join only repeats partitions, and Spark gives that no name.
      const isMerged = node.slices.some(({ partitions }) => partitions[1] - partitions[0] > 1);
      return node.description === "coalesced" && !isMerged ? "" : node.description;
    }
    case "AdaptiveSparkPlan":
      return `isFinalPlan=${node.isFinal}`;
    case "SortMergeJoin":
    case "ShuffledHashJoin":
    case "BroadcastHashJoin":
    case "BroadcastNestedLoopJoin":
    case "CartesianProduct":
      return joinArguments(node);
    case "ShuffleQueryStage":
    case "BroadcastQueryStage":
    case "TableCacheQueryStage":
    case "ResultQueryStage":
      return String(node.stage);
    case "FileScan":
    case "HashAggregate":
    case "ObjectHashAggregate":
    case "SortAggregate":
    case "Union":
    case "StageInput":
      return "";
    default:
      return commonText(node);
  }
}

export function nodeName(node: PhysicalPlan): string {
  if (node.kind === "Python") return node.operator;
  if (node.kind === "FileScan") return `Scan ${node.source.format} `;
  if (node.kind === "ExistingRDD") return "Scan ExistingRDD";
  if (node.kind === "LocalTableScan" && node.replaced) return "EmptyRelation";
  if (node.kind === "LocalTableScan" && node.rows === ONE_ROW) return "Scan OneRowRelation";
  if (node.kind === "InMemoryTableScan" && node.cacheName.startsWith("In-memory table"))
    return `Scan ${node.cacheName}`;
  return "skewed" in node && node.skewed ? `${node.kind}(skew=true)` : node.kind;
}

export function physicalLine(node: PhysicalPlan, nullAware = false): string {
  if ("steps" in node) return aggregateLine(node, false);
  if (node.kind === "FileScan") return scanLine(node);
  if (node.kind === "ExistingRDD") return `${nodeName(node)}[${expressionsText(node.output, ",").slice(1, -1)}]`;
  if (node.kind === "TakeOrderedAndProject") return `${node.kind}(${argumentsOfNode(node)})`;
  if (node.kind === "LocalTableScan" && node.rows === ONE_ROW) return `${nodeName(node)}[]`;
  return `${nodeName(node)} ${argumentsOfNode(node, nullAware)}`.trimEnd();
}

/** The line that the event log carries, in which an aggregate leaves out its output. */
export function briefLine(node: PhysicalPlan, nullAware = false): string {
  return "steps" in node ? aggregateLine(node, true) : physicalLine(node, nullAware);
}
