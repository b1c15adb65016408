/** Says what kind of consumer of memory a plan's node is, and how it is set up. */
import type { Settings } from "../../../../engine/src/core/config/settings.js";
import { callOf, itemsOf, joinTypeOf, listsOf, partitioningOf, windowKeysOf } from "../../model/plan-text.js";
import { inputsOf, joinStrategy, metricOf } from "../../model/plans.js";
import type { PlanNode, Query } from "../../model/run.js";
import { configuredPartitions } from "../target.js";
import { estimate, type ObjectBuffer, type Shuffle, type Sink, type Step } from "../workload.js";
import { metricId, unwrapped } from "./fragments.js";
import { functionName, type RowSizes } from "./rows.js";
import { runShapeOf, sortsByRadix } from "./sorting.js";
import { isInSlot } from "./values.js";

/** Operators that hold a row or a batch at a time. */
const HOLDS_NOTHING =
  /^(Project|Filter|Expand|Generate|Sample|AQEShuffleRead|CustomShuffleReader|WindowGroupLimit|CollectMetrics|RowToColumnar|WriteFiles|Execute |OverwriteBy|AppendData|Overwrite|WriteToDataSource|(Des|S)erialize)/;

/** The sides of a join whose skewed partitions AQE may split. */
const SPLITS: Readonly<Record<string, number[]>> = {
  Inner: [0, 1],
  Cross: [0, 1],
  LeftOuter: [0],
  LeftSemi: [0],
  LeftAnti: [0],
  RightOuter: [1],
};

const MOST_GENERATED_FIELDS = 100;
const UNDECIDED = estimate(1, 0, 1);

export function shuffleOf(exchange: PlanNode, query: Query, settings: Settings): Shuffle {
  const { text } = exchange;
  const { partitions } = partitioningOf(text);
  const named = /^Exchange (hash|range|Single)/.exec(text)?.[1];
  const partitioning = named === "hash" || named === "range" ? named : named ? "single" : "roundRobin";
  const isFixed = partitioning === "single" || text.includes("REPARTITION_BY_NUM");
  return {
    id: metricId(exchange, "shuffle records written") ?? -query.id,
    partitioning,
    partitions,
    followsSettings: !isFixed && partitions === configuredPartitions(settings),
    adapts: isFixed ? "never" : text.includes("REBALANCE") ? "mergeAndSplit" : "merge",
  };
}

function broadcastId(exchange: PlanNode): number {
  return metricId(unwrapped(exchange), "data size") ?? -1;
}

export function broadcastOf(exchange: PlanNode, query: Query, sizes: RowSizes): Sink {
  const common = { id: broadcastId(exchange), loggedBytes: metricOf(query, exchange, "data size")?.total };
  const list = /HashedRelationBroadcastMode\((\w+\(.*)/s.exec(exchange.text)?.[1];
  if (!list) return { kind: "broadcast", ...common };
  const keys = callOf(list)?.args ?? [];
  const isLong = keys.length === 1 && /^input\[\d+, bigint|as bigint\)$|shiftleft/.test(keys[0]);
  const typed = keys.map((key) => `cast(# as ${itemsOf(listsOf(key)[0]?.join() ?? "")[1]})`);
  return { kind: "broadcast", ...common, keyBytes: isLong ? 0 : sizes.ofKeys(typed).bytes.likely };
}

function aggregateOf(node: PlanNode, sizes: RowSizes): Step {
  const [keys = [], functions = []] = listsOf(node.text);
  const keyGrowth = UNDECIDED;
  if (node.name === "ObjectHashAggregate") {
    const names = functions.map(functionName).join(" ");
    const keeps = /collect_|listagg/.test(names) ? "values" : /\b(percentile|mode)\b/.test(names) ? "counts" : "sketch";
    const buffer: ObjectBuffer = { keeps, valuesPerRow: 1, bytesPerRow: estimate(0) };
    const radix = sortsByRadix(keys.map((key) => sizes.valueIn(key)));
    return { kind: "objectAggregate", keyBytes: sizes.ofKeys(keys).bytes.likely, radix, buffer, keyGrowth };
  }
  if (keys.length === 0) return { kind: "total" };
  if (node.name === "SortAggregate") return { kind: "sortedAggregate", keyGrowth };
  const entry = sizes.ofBuffers(node);
  // A decimal sum has a flag beside it. What the slots and the flags do not explain is a decimal too wide for a slot.
  const flags = functions.filter((call) => functionName(call) === "sum").length;
  const slots = sizes.ofKeys(keys).bytes.likely + 8 * (entry.fields - keys.length + flags);
  const hasFastMap =
    entry.bytes.likely < slots + 16 &&
    functions.every((call) => /^(partial|merge)_/.test(call) || call.startsWith("...")) &&
    !/approx_count_distinct|pivotfirst/.test(node.text) &&
    entry.fields <= MOST_GENERATED_FIELDS;
  const fastMap = keys.every((key) => isInSlot(sizes.valueIn(key))) ? "fixed" : "variable";
  const run = runShapeOf(sizes.unsorted(node));
  return { kind: "hashAggregate", entry, run, keyGrowth, ...(hasFastMap && { fastMap }) };
}

function joinOf(node: PlanNode, strategy: string, sizes: RowSizes): Step {
  const type = joinTypeOf(node.text);
  const splits = SPLITS[type] ?? [];
  const build = node.text.includes("BuildLeft") ? 0 : 1;
  if (strategy === "CartesianProduct") return { kind: "cartesian" };
  if (strategy === "SortMergeJoin") return { kind: "mergeJoin", build: type === "RightOuter" ? 0 : 1, splits };
  if (strategy !== "ShuffledHashJoin") {
    const hashed = strategy === "BroadcastHashJoin";
    return { kind: "broadcastJoin", broadcast: broadcastId(inputsOf(node)[build]), hashed };
  }
  const keys = listsOf(node.text)[build] ?? [];
  const keepsNullKeys = type === "FullOuter" || type === (build === 0 ? "LeftOuter" : "RightOuter");
  const isLong = keys.length === 1 && isInSlot(sizes.valueIn(keys[0])) && !keepsNullKeys;
  return { kind: "hashJoin", build, splits, keyBytes: isLong ? 0 : sizes.ofKeys(keys).bytes.likely };
}

function sortOf(node: PlanNode, sizes: RowSizes): Step {
  const rows = sizes.unsorted(node);
  const hotRun = runShapeOf(rows, sizes.partitionKeysOf(node));
  return { kind: "sort", radix: sortsByRadix(rows.keys), run: runShapeOf(rows), hotRun };
}

/** Undefined for an operator that is not modelled. */
export function stepOf(node: PlanNode, query: Query, sizes: RowSizes): Step | undefined {
  const { name, text } = node;
  const strategy = joinStrategy(node);
  if (inputsOf(node).length === 0) {
    const count = metricOf(query, node, "number of files read")?.total;
    const bytes = metricOf(query, node, "size of files read")?.total;
    return { kind: "source", ...(count && bytes && { files: { count, bytes } }) };
  }
  if (strategy) return joinOf(node, strategy, sizes);
  if (/^(Hash|ObjectHash|Sort)Aggregate$/.test(name)) return aggregateOf(node, sizes);
  if (name === "Sort") return sortOf(node, sizes);
  if (name === "Window") {
    // A window that spilled had a key too large for its buffer.
    const spilled = metricOf(query, node, "spill size")?.total;
    return { kind: "window", smallKeys: !spilled && windowKeysOf(text).length > 0 };
  }
  if (name === "Union" || name === "Coalesce") return { kind: name === "Union" ? "union" : "coalesce" };
  const limit = /^(?:(?:Local|Global|Collect)Limit |TakeOrderedAndProject\(limit=)(\d+)/.exec(text)?.[1];
  if (limit) return { kind: "limit", limit: Number(limit), keepsBest: name === "TakeOrderedAndProject" };
  return HOLDS_NOTHING.test(name) ? { kind: "pass" } : undefined;
}
