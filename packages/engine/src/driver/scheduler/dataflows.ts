/** Cuts a physical plan at its exchanges, and works out the partitions of the piece above them. */

import type { FilePiece } from "../../core/plan/files.js";
import {
  type AdaptivePlanExec,
  type BroadcastExchangeExec,
  type CollectLimitExec,
  type ExchangeExec,
  type ExistingRddExec,
  type FileScanExec,
  isPreserved,
  type JoinExec,
  type PhysicalPlan,
  type QueryStageExec,
  type RddName,
  type ShuffleSlice,
  streamSideOf,
  type TakeOrderedAndProjectExec,
} from "../../core/plan/physical.js";
import type { BroadcastImage } from "../../executor/operators/join/relation-image.js";
import type { PackedRows } from "../../executor/protocol.js";
import {
  coalescing,
  concatenating,
  type Division,
  evenShare,
  readingShuffle,
  regrouping,
  starting,
  throughCache,
  zipping,
} from "./divisions.js";
import type { CacheUse, Dataflow, Shuffle } from "./stage.js";

/** What cutting a plan needs from the scheduler. Getting a range shuffle or a broadcast runs a job. */
export interface FlowContext {
  piecesOf(scan: FileScanExec): readonly FilePiece[][];
  shuffleOf(exchange: ExchangeExec): Promise<Shuffle>;
  broadcastOf(exchange: BroadcastExchangeExec): Promise<BroadcastImage>;
  /** A shuffle of the flow into one partition, which belongs to the node with this id. */
  gather(id: number, flow: Dataflow): Promise<Shuffle>;
  /** A shuffle whose map tasks divide their output themselves. `make` gives their flow and the number of partitions. */
  defineShuffle(id: number, make: () => Promise<[Dataflow, number]>): Promise<Shuffle>;
  collect(flow: Dataflow): Promise<PackedRows[]>;
  together<Results extends readonly unknown[] | []>(
    work: { [Index in keyof Results]: Promise<Results[Index]> },
  ): Promise<Results>;
}

/** A plan only names an RDD. This leads from that name to the RDD's own stages. */
export const RDD_FLOWS = new WeakMap<RddName, (node: ExistingRddExec, context: FlowContext) => Promise<Dataflow>>();

/** The plan without the nodes that only mark something for adaptive execution. */
export function unwrapped(plan: PhysicalPlan): Exclude<PhysicalPlan, AdaptivePlanExec | QueryStageExec> {
  return plan.kind === "AdaptiveSparkPlan" || "stage" in plan ? unwrapped(plan.input) : plan;
}

export async function dataflowOf(given: PhysicalPlan, context: FlowContext): Promise<Dataflow> {
  const plan = unwrapped(given);
  const flowOf = (child: PhysicalPlan): Promise<Dataflow> => dataflowOf(child, context);
  switch (plan.kind) {
    case "Range":
      return leaf(plan, plan.slices, (index) => ({ index }));
    case "LocalTableScan": {
      const { rows, slices } = plan;
      return leaf({ ...plan, rows: [], replaced: undefined }, slices, (index) => ({
        index,
        rows: rows.slice(...evenShare(rows.length, slices, index)),
      }));
    }
    case "FileScan": {
      const pieces = context.piecesOf(plan);
      return {
        ...leaf({ ...plan, partitionFilters: [] }, pieces.length, (index) => ({ index, pieces: pieces[index] })),
        formats: [plan.source.format],
      };
    }
    case "ExistingRDD": {
      const flow = RDD_FLOWS.get(plan.rdd)?.(plan, context);
      if (!flow) throw new Error(`The plan has lost its RDD, ${plan.rdd.name}.`);
      return flow;
    }
    case "InMemoryTableScan": {
      const cached = await flowOf(plan.cached);
      const use: CacheUse = {
        id: plan.cacheId,
        name: plan.cacheName,
        level: plan.level,
        partitions: cached.partitions,
      };
      return throughCache(use, { ...cached, plan: { ...plan, cached: cached.plan } });
    }
    case "Exchange":
    case "ReusedExchange":
      return reading(await context.shuffleOf(exchangeOf(plan) as ExchangeExec), plan);
    case "AQEShuffleRead":
      return reading(await context.shuffleOf(exchangeOf(plan.input) as ExchangeExec), plan, plan.slices);
    case "Union":
      return union(plan, await context.together(plan.inputs.map(flowOf)));
    case "Coalesce":
      return coalesced(await flowOf(plan.input), plan.partitions, plan.id);
    case "CollectLimit":
    case "TakeOrderedAndProject":
      return gathered(plan, await flowOf(plan.input), context);
    case "SortMergeJoin":
    case "ShuffledHashJoin":
    case "CartesianProduct":
      return paired(plan, ...(await context.together([flowOf(plan.left), flowOf(plan.right)])));
    case "BroadcastHashJoin":
    case "BroadcastNestedLoopJoin": {
      const broadcast = context.broadcastOf(exchangeOf(plan[plan.buildSide]) as BroadcastExchangeExec);
      return besideBroadcast(plan, ...(await context.together([broadcast, flowOf(plan[streamSideOf(plan)])])));
    }
    case "Project":
    case "Filter":
    case "Sort":
    case "GlobalLimit":
    case "LocalLimit":
    case "Window":
    case "WindowGroupLimit":
    case "Generate":
    case "Python":
    case "Expand":
    case "Sample":
    case "HashAggregate":
    case "ObjectHashAggregate":
    case "SortAggregate":
      return above(plan, await flowOf(plan.input));
    case "BroadcastExchange":
    case "StageInput":
      throw new Error(`A ${plan.kind} cannot be scheduled.`);
  }
}

/** The flow with one more operator on top, which runs within each partition. */
function above(node: Extract<PhysicalPlan, { input: PhysicalPlan }>, input: Dataflow): Dataflow {
  return { ...input, plan: { ...node, input: input.plan } };
}

/** A task's part of top-k keeps the input's columns, so that the parts can be merged. */
export function withinPartitions(node: CollectLimitExec | TakeOrderedAndProjectExec, input: Dataflow): Dataflow {
  const { output } = node.input;
  return above(node.kind === "CollectLimit" ? node : { ...node, columns: output, output }, input);
}

export function coalesced(input: Dataflow, most: number, id = 0): Dataflow {
  return readInTurn(input, coalescing(input, most), id);
}

function readInTurn({ plan }: Dataflow, division: Division, id = 0): Dataflow {
  return {
    ...division,
    plan: { kind: "Coalesce", id, partitions: division.partitions, input: plan, output: plan.output },
  };
}

export function exchangeOf(plan: PhysicalPlan): PhysicalPlan {
  const node = unwrapped(plan);
  return node.kind === "ReusedExchange" ? node.exchange : node;
}

function leaf(plan: PhysicalPlan, partitions: number, split: Dataflow["split"]): Dataflow {
  return { ...starting(partitions, split), plan };
}

function reading(
  shuffle: Shuffle,
  { output }: Pick<PhysicalPlan, "output">,
  slices?: readonly ShuffleSlice[],
): Dataflow {
  return { ...readingShuffle(shuffle, slices), plan: { kind: "StageInput", id: shuffle.id, output } };
}

function union(node: PhysicalPlan & { kind: "Union" }, inputs: readonly Dataflow[]): Dataflow {
  const flow = { ...concatenating(inputs), plan: { ...node, inputs: inputs.map(({ plan }) => plan) } };
  if (!node.aligned) return flow;
  const [{ partitions }] = inputs;
  const counterparts = (index: number): number[] => inputs.map((_, branch) => branch * partitions + index);
  return readInTurn(flow, regrouping(flow, partitions, counterparts));
}

/** A limit that is not collected brings each partition's share to one task, through a shuffle that no plan shows. */
async function gathered(
  node: CollectLimitExec | TakeOrderedAndProjectExec,
  input: Dataflow,
  context: FlowContext,
): Promise<Dataflow> {
  if (input.partitions <= 1) return above(node, coalesced(input, 1));
  const shares = withinPartitions({ ...node, id: 0 }, input);
  return above(node, reading(await context.gather(node.id, shares), shares.plan));
}

/** A shuffled join pairs partition i with partition i; a cartesian product pairs each with each. */
function paired(node: JoinExec, left: Dataflow, right: Dataflow): Dataflow {
  const isProduct = node.kind === "CartesianProduct";
  if (!isProduct && left.partitions !== right.partitions)
    throw new Error("The sides of a join have different partition counts.");
  const inProduct = (index: number, side: number): number =>
    side === 0 ? Math.floor(index / right.partitions) : index % right.partitions;
  const division = isProduct
    ? zipping([left, right], left.partitions * right.partitions, inProduct)
    : zipping([left, right]);
  return { ...division, plan: { ...node, left: left.plan, right: right.plan } };
}

function besideBroadcast(node: JoinExec, image: BroadcastImage, streamed: Dataflow): Dataflow {
  // Only a task that sees every streamed row can tell which broadcast rows found no partner.
  const stream = isPreserved(node, node.buildSide) ? coalesced(streamed, 1) : streamed;
  const build: PhysicalPlan = { kind: "StageInput", id: image.id, output: node[node.buildSide].output };
  const plan = { ...node, [node.buildSide]: build, [streamSideOf(node)]: stream.plan };
  return { ...stream, plan, broadcasts: [...new Set([...stream.broadcasts, image])] };
}
