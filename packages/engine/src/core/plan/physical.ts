/** Physical plans: how a query runs. Executors get these nodes as they are. */

import type { AggregateCall, Attribute, Expression, NamedExpression, SortOrder } from "./expressions.js";
import type { FileSource } from "./files.js";
import type * as logical from "./logical.js";
import type { StorageLevel } from "./storage-level.js";

interface Node {
  /** Names the node's metrics and, for an exchange, its shuffle or broadcast. It survives rewrites of the node. */
  readonly id: number;
  readonly output: readonly Attribute[];
}
interface Unary extends Node {
  readonly input: PhysicalPlan;
}
/** An operator that takes just what its logical node says. */
type Exec<Logical> = Omit<Logical, "input" | "output"> & Unary;

export interface RangeExec extends Omit<logical.Range, "slices">, Node {
  readonly slices: number;
}
export interface LocalTableScanExec extends Pick<logical.LocalRelation, "rows" | "replaced">, Node {
  readonly kind: "LocalTableScan";
  readonly slices: number;
}
/** Reads the fields of `source` that `output` names. The filters are applied again above; they only help to skip. */
export interface FileScanExec extends Node {
  readonly kind: "FileScan";
  readonly source: FileSource;
  readonly filters: readonly Expression[];
  /** Conditions on folder names, by which the driver chooses the files. Nothing applies them again. */
  readonly partitionFilters?: readonly Expression[];
  /** The only buckets that the filters leave. */
  readonly buckets?: readonly number[];
  /** For a bucketed table: true if each task reads one bucket, or else why not. */
  readonly bucketed?: true | string;
}
export type RddName = logical.LogicalRdd["rdd"];
export interface ExistingRddExec extends Node {
  readonly kind: "ExistingRDD";
  readonly rdd: RddName;
  /** Whether the objects go to the stage's sink as they are, and not as rows. */
  readonly givesObjects?: boolean;
  /** How a task computes them. The scheduler fills it in. */
  readonly program?: object;
}
export interface InMemoryTableScanExec extends Node {
  readonly kind: "InMemoryTableScan";
  readonly cacheId: number;
  readonly cacheName: string;
  readonly level: StorageLevel;
  /** Computes a partition that is not in the cache. */
  readonly cached: PhysicalPlan;
  /** Which column of `cached` each output column is. */
  readonly ordinals: readonly number[];
  readonly filters: readonly Expression[];
}

export type ProjectExec = Exec<logical.Project>;
export type FilterExec = Exec<logical.Filter>;
export type SortExec = Exec<logical.Sort>;
export type LimitExec = Exec<logical.Limit>;
export type WindowExec = Exec<logical.Window>;
export type WindowGroupLimitExec = Exec<logical.WindowGroupLimit> & { readonly mode: "Partial" | "Final" };
export type GenerateExec = Exec<logical.Generate>;
export type PythonExec = Exec<logical.Python>;
export type ExpandExec = Exec<logical.Expand>;
export type SampleExec = Exec<logical.Sample>;

export interface UnionExec extends Node {
  readonly kind: "Union";
  readonly inputs: readonly PhysicalPlan[];
  /** The inputs are partitioned alike, so one task reads the same partition of each and the partitioning survives. */
  readonly aligned?: boolean;
}
export interface CoalesceExec extends Unary {
  readonly kind: "Coalesce";
  readonly partitions: number;
}
/** A limit at the root. A collect scans partitions in rounds; any other use gathers them with a hidden shuffle. */
export interface CollectLimitExec extends Unary {
  readonly kind: "CollectLimit";
  readonly limit: number;
}
/** Top-k. A collect merges the tasks' rows on the driver; any other use gathers them with a hidden shuffle. */
export interface TakeOrderedAndProjectExec extends Unary {
  readonly kind: "TakeOrderedAndProject";
  readonly limit: number;
  readonly order: readonly SortOrder[];
  readonly columns: readonly NamedExpression[];
}

/**
 * `Partial` and `Complete` read the call's arguments; `PartialMerge` and `Final` read `buffer` from the input.
 * `Partial` and `PartialMerge` give `buffer`; `Final` and `Complete` give `result`.
 */
export interface AggregateStep {
  readonly call: AggregateCall;
  readonly mode: "Partial" | "PartialMerge" | "Final" | "Complete";
  readonly buffer: readonly Attribute[];
  readonly result: Attribute;
}
export interface AggregateExec extends Unary {
  readonly kind: "HashAggregate" | "ObjectHashAggregate" | "SortAggregate";
  readonly keys: readonly NamedExpression[];
  readonly steps: readonly AggregateStep[];
  /** The output, computed from the keys' attributes and what the steps give. */
  readonly columns: readonly NamedExpression[];
  /** Whether all rows of a group must be in one partition. */
  readonly needsClustering: boolean;
  /** What they must be clustered by, if not all the keys. */
  readonly clusterBy?: readonly Expression[];
}

/** A null key matches nothing: the planner has turned each null-safe key into `coalesce(k, default), isnull(k)`. */
export interface JoinExec extends Node {
  readonly kind:
    | "SortMergeJoin"
    | "ShuffledHashJoin"
    | "BroadcastHashJoin"
    | "BroadcastNestedLoopJoin"
    | "CartesianProduct";
  readonly left: PhysicalPlan;
  readonly right: PhysicalPlan;
  readonly joinType: logical.JoinType;
  readonly leftKeys: readonly Expression[];
  readonly rightKeys: readonly Expression[];
  readonly condition?: Expression;
  readonly exists?: Attribute;
  /** The side held in memory. For a sort-merge join it is the right, or the left in a right outer join. */
  readonly buildSide: "left" | "right";
  /** NOT IN on one key: a null on either side hides the row, unless the build side is empty. */
  readonly nullAware?: boolean;
  readonly skewed?: boolean;
}

/** The side of a join that is read a batch at a time. */
export function streamSideOf(join: JoinExec): "left" | "right" {
  return join.buildSide === "left" ? "right" : "left";
}

/** Whether a side's rows can reach the output without a partner, so that the join must know which were matched. */
export function isPreserved({ joinType }: JoinExec, side: "left" | "right"): boolean {
  if (joinType === "Inner" || joinType === "Cross") return false;
  return joinType === "FullOuter" || (joinType === "RightOuter") === (side === "right");
}

export type ShufflePartitioning =
  | { readonly kind: "hash"; readonly partitions: number; readonly keys: readonly Expression[] }
  | { readonly kind: "range"; readonly partitions: number; readonly order: readonly SortOrder[] }
  | { readonly kind: "roundRobin"; readonly partitions: number }
  | { readonly kind: "single"; readonly partitions: 1 };

export type ShuffleOrigin =
  | "ENSURE_REQUIREMENTS"
  | "REPARTITION_BY_COL"
  | "REPARTITION_BY_NUM"
  | "REBALANCE_PARTITIONS_BY_NONE"
  | "REBALANCE_PARTITIONS_BY_COL";

export interface ExchangeExec extends Unary {
  readonly kind: "Exchange";
  readonly partitioning: ShufflePartitioning;
  readonly origin: ShuffleOrigin;
}
export interface BroadcastExchangeExec extends Unary {
  readonly kind: "BroadcastExchange";
  /** The join keys of a hash relation; none for a nested loop's plain rows. */
  readonly keys: readonly Expression[];
}
/** Reads an identical exchange from elsewhere in the plan, under its own column ids. */
export interface ReusedExchangeExec extends Node {
  readonly kind: "ReusedExchange";
  readonly exchange: ExchangeExec | BroadcastExchangeExec;
}
/** Marks an exchange or cache scan that adaptive execution has started, and so can no longer re-plan. */
export interface QueryStageExec extends Unary {
  readonly kind: "ShuffleQueryStage" | "BroadcastQueryStage" | "TableCacheQueryStage" | "ResultQueryStage";
  readonly stage: number;
}

/** What one task reads of a shuffle: these partitions of these map outputs. Both ranges exclude their end. */
export interface ShuffleSlice {
  readonly partitions: readonly [number, number];
  readonly maps: readonly [number, number];
}
export interface ShuffleReadExec extends Unary {
  readonly kind: "AQEShuffleRead";
  readonly slices: readonly ShuffleSlice[];
  readonly description: "coalesced" | "skewed" | "coalesced and skewed" | "local";
}
/** Stands for a shuffle or a broadcast in the piece of a plan that a task gets. Only the scheduler makes one. */
export interface StageInputExec extends Node {
  readonly kind: "StageInput";
}
/** `input` is the plan as it stands now. */
export interface AdaptivePlanExec extends Unary {
  readonly kind: "AdaptiveSparkPlan";
  readonly initial: PhysicalPlan;
  readonly isFinal: boolean;
}

export type PhysicalPlan =
  | RangeExec
  | LocalTableScanExec
  | FileScanExec
  | ExistingRddExec
  | InMemoryTableScanExec
  | ProjectExec
  | FilterExec
  | SortExec
  | LimitExec
  | WindowExec
  | WindowGroupLimitExec
  | GenerateExec
  | PythonExec
  | ExpandExec
  | SampleExec
  | UnionExec
  | CoalesceExec
  | CollectLimitExec
  | TakeOrderedAndProjectExec
  | AggregateExec
  | JoinExec
  | ExchangeExec
  | BroadcastExchangeExec
  | ReusedExchangeExec
  | QueryStageExec
  | ShuffleReadExec
  | StageInputExec
  | AdaptivePlanExec;

let lastId = 0;

export function newNodeId(): number {
  return ++lastId;
}
