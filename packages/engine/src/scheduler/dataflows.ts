/** Cuts a physical plan at its exchanges, and works out the partitions of the piece above them. */
import { sum } from "../common/units.js";
import type { BroadcastImage } from "../operators/join/relation-image.js";
import type { FilePiece } from "../plan/files.js";
import {
  type BroadcastExchangeExec,
  type CollectLimitExec,
  type ExchangeExec,
  type FileScanExec,
  isPreserved,
  type JoinExec,
  type PhysicalPlan,
  type ShuffleSlice,
  streamSideOf,
  type TakeOrderedAndProjectExec,
} from "../plan/physical.js";
import type { MapOutput } from "../shuffle/map-output.js";
import type { Split } from "../task/split.js";
import type { CacheUse, Dataflow, Shuffle } from "./stage.js";

/** What cutting a plan needs from the scheduler. Getting a range shuffle or a broadcast runs a job. */
export interface FlowContext {
  piecesOf(scan: FileScanExec): readonly FilePiece[][];
  shuffleOf(exchange: ExchangeExec): Promise<Shuffle>;
  broadcastOf(exchange: BroadcastExchangeExec): Promise<BroadcastImage>;
  /** A shuffle of the flow into one partition, which belongs to the node with this id. */
  gather(id: number, flow: Dataflow): Promise<Shuffle>;
  together<Results extends readonly unknown[] | []>(
    work: { [Index in keyof Results]: Promise<Results[Index]> },
  ): Promise<Results>;
}

/** The plan without the nodes that only mark something for adaptive execution. */
export function unwrapped(plan: PhysicalPlan): PhysicalPlan {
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
      return leaf({ ...plan, rows: [] }, slices, (index) => ({
        index,
        rows: rows.slice(...evenShare(rows.length, slices, index)),
      }));
    }
    case "FileScan": {
      const pieces = context.piecesOf(plan);
      return {
        ...leaf(plan, pieces.length, (index) => ({ index, pieces: pieces[index] })),
        formats: [plan.source.format],
      };
    }
    case "InMemoryTableScan": {
      const cached = await flowOf(plan.cached);
      const use: CacheUse = {
        id: plan.cacheId,
        name: plan.cacheName,
        level: plan.level,
        partitions: cached.partitions,
      };
      const blocks: Dataflow["blocks"] = (partition) => [
        { dataset: plan.cacheId, partition },
        ...cached.blocks(partition),
      ];
      return { ...cached, plan: { ...plan, cached: cached.plan }, caches: [use, ...cached.caches], blocks };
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
    default:
      if (!("input" in plan)) throw new Error(`A ${plan.kind} cannot be scheduled.`);
      return above(plan, await flowOf(plan.input));
  }
}

/** The flow with one more operator on top, which runs within each partition. */
export function above(node: Extract<PhysicalPlan, { input: PhysicalPlan }>, input: Dataflow): Dataflow {
  return { ...input, plan: { ...node, input: input.plan } };
}

/** A task's part of top-k keeps the input's columns, so that the parts can be merged. */
export function withinPartitions(node: CollectLimitExec | TakeOrderedAndProjectExec, input: Dataflow): Dataflow {
  const { output } = node.input;
  return above(node.kind === "CollectLimit" ? node : { ...node, columns: output, output }, input);
}

export function coalesced(input: Dataflow, most: number, id = 0): Dataflow {
  const partitions = Math.max(1, Math.min(most, input.partitions));
  const parentsOf = (index: number): number[] => {
    const [from, to] = evenShare(input.partitions, partitions, index);
    return Array.from({ length: to - from }, (_, offset) => from + offset);
  };
  return {
    ...above({ kind: "Coalesce", id, partitions, input: input.plan, output: input.plan.output }, input),
    partitions,
    split: (index, outputs) => ({ index, inputs: parentsOf(index).map((parent) => input.split(parent, outputs)) }),
    blocks: (index) => parentsOf(index).flatMap(input.blocks),
  };
}

function evenShare(items: number, shares: number, share: number): [number, number] {
  return [Math.floor((share * items) / shares), Math.floor(((share + 1) * items) / shares)];
}

function exchangeOf(plan: PhysicalPlan): PhysicalPlan {
  const node = unwrapped(plan);
  return node.kind === "ReusedExchange" ? node.exchange : node;
}

function leaf(plan: PhysicalPlan, partitions: number, split: Dataflow["split"]): Dataflow {
  return { plan, partitions, split, ...needsOf([]), blocks: () => [] };
}

function needsOf(flows: readonly Dataflow[]): Pick<Dataflow, "shuffles" | "broadcasts" | "caches" | "formats"> {
  const all = <Item>(pick: (flow: Dataflow) => readonly Item[]): Item[] => [...new Set(flows.flatMap(pick))];
  return {
    shuffles: all((flow) => flow.shuffles),
    broadcasts: all((flow) => flow.broadcasts),
    caches: all((flow) => flow.caches),
    formats: all((flow) => flow.formats),
  };
}

function reading(
  shuffle: Shuffle,
  { output }: Pick<PhysicalPlan, "output">,
  slices?: readonly ShuffleSlice[],
): Dataflow {
  const sliceOf = (index: number): ShuffleSlice =>
    slices?.[index] ?? { partitions: [index, index + 1], maps: [0, shuffle.outputs.length] };
  const split: Dataflow["split"] = (index, outputs) => ({
    index,
    segments: segmentsOf(outputs.get(shuffle.id) ?? [], sliceOf(index)),
  });
  const partitions = slices?.length ?? shuffle.partitioning.partitions;
  return { ...leaf({ kind: "StageInput", id: shuffle.id, output }, partitions, split), shuffles: [shuffle] };
}

function segmentsOf(outputs: readonly MapOutput[], { partitions: [from, to], maps }: ShuffleSlice): number[] {
  const segments: number[] = [];
  for (let map = maps[0]; map < maps[1]; map++) {
    for (const starts of outputs[map].runs)
      if (starts[to] > starts[from]) segments.push(map, starts[from], starts[to] - starts[from]);
  }
  return segments;
}

function union(node: PhysicalPlan & { kind: "Union" }, inputs: readonly Dataflow[]): Dataflow {
  const locate = (index: number): [number, number] => {
    let [branch, within] = [0, index];
    while (within >= inputs[branch].partitions) within -= inputs[branch++].partitions;
    return [branch, within];
  };
  return {
    ...needsOf(inputs),
    plan: { ...node, inputs: inputs.map(({ plan }) => plan) },
    partitions: sum(inputs.map(({ partitions }) => partitions)),
    split(index, outputs): Split {
      const [branch, within] = locate(index);
      return { index, branch, inputs: [inputs[branch].split(within, outputs)] };
    },
    blocks(index) {
      const [branch, within] = locate(index);
      return inputs[branch].blocks(within);
    },
  };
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
  const leftOf = (index: number): number => (isProduct ? Math.floor(index / right.partitions) : index);
  return {
    ...needsOf([left, right]),
    plan: { ...node, left: left.plan, right: right.plan },
    partitions: isProduct ? left.partitions * right.partitions : left.partitions,
    split: (index, outputs) => ({
      index,
      inputs: [left.split(leftOf(index), outputs), right.split(index % right.partitions, outputs)],
    }),
    blocks: (index) => [...left.blocks(leftOf(index)), ...right.blocks(index % right.partitions)],
  };
}

function besideBroadcast(node: JoinExec, image: BroadcastImage, streamed: Dataflow): Dataflow {
  // Only a task that sees every streamed row can tell which broadcast rows found no partner.
  const stream = isPreserved(node, node.buildSide) ? coalesced(streamed, 1) : streamed;
  const build: PhysicalPlan = { kind: "StageInput", id: image.id, output: node[node.buildSide].output };
  const plan = { ...node, [node.buildSide]: build, [streamSideOf(node)]: stream.plan };
  return { ...stream, plan, broadcasts: [...new Set([...stream.broadcasts, image])] };
}
