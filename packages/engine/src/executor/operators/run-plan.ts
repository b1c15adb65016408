import type { Batches } from "../../core/data/batch.js";
import { batchesOfData } from "../../core/data/datum.js";
import { firstRows, inPieces } from "../../core/data/picking.js";
import { layoutOf } from "../../core/data/types.js";
import { typesOf } from "../../core/plan/expressions.js";
import { metricsOf } from "../../core/plan/metrics.js";
import { type ExistingRddExec, type PhysicalPlan, streamSideOf } from "../../core/plan/physical.js";
import type { MapFile } from "../shuffle/map-output.js";
import { readShuffle } from "../shuffle/reader.js";
import type { Split } from "../task/split.js";
import type { TaskContext } from "../task/task-context.js";
import { aggregate } from "./aggregate/index.js";
import { generate } from "./generate.js";
import { broadcastJoin, shuffledHashJoin } from "./join/hash-join.js";
import { sortMergeJoin } from "./join/merge-join.js";
import { cartesianProduct } from "./join/nested-loop.js";
import { type QueuedRow, queuedBelow, queuedWhole } from "./join/output-queue.js";
import type { BroadcastImage } from "./join/relation-image.js";
import { python } from "./python/index.js";
import { expand, filter, project, sample } from "./row-by-row.js";
import { scanCache, scanFiles, scanRange } from "./scans.js";
import { sort } from "./sort.js";
import { topK } from "./top-k.js";
import { windowGroupLimit } from "./window/group-limit.js";
import { window } from "./window/window.js";

/** What a stage's StageInput nodes stand for, by node id. */
export interface StageInputs {
  readonly shuffles: ReadonlyMap<number, readonly MapFile[]>;
  readonly broadcasts: ReadonlyMap<number, BroadcastImage>;
  scanRdd(node: ExistingRddExec, split: Split, task: TaskContext): Batches;
}

/** Their batches point into a table, a list or a file's dictionary, so each row may have a very long value. */
const POINTS_AT_VALUES = /Join$|^(CartesianProduct|Generate|Sample|Window|TakeOrderedAndProject|FileScan)$/;

/**
 * Turns a stage's plan into a pipeline of generators. Nothing is computed until the task pulls a batch from the top.
 * Counting rows, cutting large batches and noticing a cancellation happen here, so that no operator has to.
 */
export function runPlan(node: PhysicalPlan, split: Split, inputs: StageInputs, task: TaskContext): Batches {
  return runNode(node, split, inputs, task, queuedWhole(node));
}

function runNode(
  node: PhysicalPlan,
  split: Split,
  inputs: StageInputs,
  task: TaskContext,
  queued?: QueuedRow,
): Batches {
  const batches = operator(node, split, inputs, task, queued);
  const slices = node.output.flatMap(({ type }, ordinal) => (layoutOf(type) === "slice" ? ordinal : []));
  return watched(
    slices.length > 0 && POINTS_AT_VALUES.test(node.kind) ? inPieces(batches, slices) : batches,
    metricsOf(node.kind).includes("outputRows") ? node.id : undefined,
    task,
  );
}

function* watched(batches: Batches, nodeId: number | undefined, task: TaskContext): Batches {
  let rows = 0;
  try {
    for (const batch of batches) {
      task.throwIfCancelled();
      rows += batch.count;
      yield batch;
    }
  } finally {
    task.count(nodeId, "outputRows", rows);
  }
}

function operator(
  node: PhysicalPlan,
  split: Split,
  inputs: StageInputs,
  task: TaskContext,
  queued?: QueuedRow,
): Batches {
  const run = (child: PhysicalPlan, part = split): Batches =>
    runNode(child, part, inputs, task, queuedBelow(node, child, queued));
  const parts = split.inputs ?? [];
  const { index } = split;
  switch (node.kind) {
    case "Range":
      return scanRange(node, index, task);
    case "LocalTableScan":
      return batchesOfData(typesOf(node.output), split.rows ?? []);
    case "FileScan":
      return scanFiles(node, split.pieces ?? [], task);
    case "ExistingRDD":
      return inputs.scanRdd(node, split, task);
    case "InMemoryTableScan":
      return scanCache(node, index, () => run(node.cached), task);
    case "StageInput":
      return readShuffle(node.id, inputs.shuffles.get(node.id) ?? [], split.segments ?? [], typesOf(node.output), task);
    case "Project":
      return project(node, run(node.input), index);
    case "Filter":
      return filter(node, run(node.input), index);
    case "Expand":
      return expand(node, run(node.input), index);
    case "Sample":
      return sample(node, run(node.input), index);
    case "Generate":
      return generate(node, run(node.input), index, task, queued);
    case "Python":
      return python(node, run(node.input), index, task);
    case "LocalLimit":
    case "GlobalLimit":
    case "CollectLimit":
      return firstRows(node.limit, run(node.input));
    case "TakeOrderedAndProject":
      return project(node, topK(node, run(node.input), index, task), index);
    case "Sort":
      return sort(node, run(node.input), index, task);
    case "HashAggregate":
    case "ObjectHashAggregate":
    case "SortAggregate":
      return aggregate(node, run(node.input), index, task);
    case "Window":
      return window(node, run(node.input), index, task);
    case "WindowGroupLimit":
      return windowGroupLimit(node, run(node.input), index);
    case "Union":
      return run(node.inputs[split.branch ?? 0], parts[0]);
    case "Coalesce":
      return oneAfterAnother(parts, (part) => run(node.input, part));
    case "SortMergeJoin":
    case "ShuffledHashJoin":
    case "CartesianProduct": {
      const sides = { left: run(node.left, parts[0]), right: run(node.right, parts[1]) };
      const join = {
        SortMergeJoin: sortMergeJoin,
        ShuffledHashJoin: shuffledHashJoin,
        CartesianProduct: cartesianProduct,
      };
      return join[node.kind](node, sides[streamSideOf(node)], sides[node.buildSide], index, task, queued);
    }
    case "BroadcastHashJoin":
    case "BroadcastNestedLoopJoin": {
      const image = inputs.broadcasts.get(node[node.buildSide].id) as BroadcastImage;
      if (node.kind === "BroadcastHashJoin" && !endsBelow(node[streamSideOf(node)], inputs))
        task.addPeak(undefined, image.size);
      return broadcastJoin(node, run(node[streamSideOf(node)]), image, index, task, queued);
    }
    case "Exchange":
    case "BroadcastExchange":
    case "ReusedExchange":
    case "ShuffleQueryStage":
    case "BroadcastQueryStage":
    case "TableCacheQueryStage":
    case "ResultQueryStage":
    case "AQEShuffleRead":
    case "AdaptiveSparkPlan":
      throw new Error(`The scheduler left a ${node.kind} in a stage.`);
  }
}

/** Spark generates no code for what follows an inner join with an empty broadcast, so a later join never opens its own. */
function endsBelow(node: PhysicalPlan, inputs: StageInputs): boolean {
  if (node.kind === "Project" || node.kind === "Filter") return endsBelow(node.input, inputs);
  if (node.kind !== "BroadcastHashJoin") return false;
  const isEmpty = inputs.broadcasts.get(node[node.buildSide].id)?.rows === 0;
  return (
    (isEmpty && (node.joinType === "Inner" || node.joinType === "LeftSemi")) ||
    endsBelow(node[streamSideOf(node)], inputs)
  );
}

function* oneAfterAnother(parts: readonly Split[], run: (part: Split) => Batches): Batches {
  for (const part of parts) yield* run(part);
}
