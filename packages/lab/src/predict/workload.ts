/**
 * A run reduced to what decides its memory: which operators each stage has, how wide their rows are, and how many
 * reach each task. It is plain data, small whatever the number of tasks, and a page can hold it.
 */
import type { StorageLevel } from "../../../engine/src/core/plan/storage-level.js";

/** Where a log cannot decide, the prediction is made three times: hopefully, plainly and fearfully. */
export const OUTLOOKS = ["low", "likely", "high"] as const;
export type Outlook = (typeof OUTLOOKS)[number];
export type Estimate = Readonly<Record<Outlook, number>>;

export function estimate(likely: number, low = likely, high = likely): Estimate {
  return { low, likely, high };
}

export interface RowSize {
  readonly fields: number;
  /** As a binary row. */
  readonly bytes: Estimate;
  /** Compressed, among others like it. */
  readonly packed: Estimate;
  /** How large one row could be, if some tasks wrote far wider rows than others. */
  readonly widest?: number;
}

export interface SortedColumn {
  /** Compressed, before it is sorted. */
  readonly packed: number;
  /** How many values it can have. Absent if every row may have its own. */
  readonly distinct?: number;
  readonly isText: boolean;
}

/** What decides how rows compress once they are sorted. */
export interface RunShape {
  /** The start of the first key, which a run has before each row. */
  readonly prefix?: SortedColumn;
  readonly keys: readonly SortedColumn[];
  /** The compressed bytes of the other columns. */
  readonly rest: number;
  /** The rows arrive in order, so a merge reads one run after the other. */
  readonly keepsOrder?: boolean;
}

export interface Shuffle {
  readonly id: number;
  readonly partitioning: "hash" | "range" | "roundRobin" | "single";
  readonly partitions: number;
  /** Whether that number came from the settings, and not from the program. */
  readonly followsSettings: boolean;
  /** What AQE may do to its partitions. */
  readonly adapts: "never" | "merge" | "mergeAndSplit";
}

export interface Grouping {
  /** The power of the scale by which the number of possible keys grows. */
  readonly keyGrowth: Estimate;
  /** For an aggregate that sees all rows of its keys, the id of the operator that gave the rows before any was merged. */
  readonly original?: number;
  /** No key came up in two map tasks, so the rows of a key lie together in the input. */
  readonly isClustered?: boolean;
}

export type Step =
  | { readonly kind: "source"; readonly files?: { readonly count: number; readonly bytes: number } }
  | { readonly kind: "shuffle"; readonly shuffle: Shuffle }
  | { readonly kind: "cached"; readonly dataset: number }
  | { readonly kind: "caching"; readonly dataset: number }
  | {
      readonly kind: "sort";
      readonly radix: boolean;
      readonly run: RunShape;
      /** The same for rows that all have one key of the shuffle below. */
      readonly hotRun: RunShape;
      /** What a row took on disk, if the logged sort spilled. */
      readonly spilledRow?: Estimate;
    }
  | ({
      readonly kind: "hashAggregate";
      readonly entry: RowSize;
      readonly run: RunShape;
      readonly fastMap?: "fixed" | "variable";
    } & Grouping)
  | ({
      readonly kind: "objectAggregate";
      readonly keyBytes: number;
      readonly radix: boolean;
      readonly buffer: ObjectBuffer;
    } & Grouping)
  | ({ readonly kind: "sortedAggregate" } & Grouping)
  | { readonly kind: "window"; readonly smallKeys: boolean }
  | { readonly kind: "mergeJoin"; readonly build: number; readonly splits: readonly number[] }
  | {
      readonly kind: "hashJoin";
      readonly build: number;
      readonly splits: readonly number[];
      readonly keyBytes: number;
    }
  | { readonly kind: "broadcastJoin"; readonly broadcast: number; readonly hashed: boolean }
  | { readonly kind: "limit"; readonly limit: number; readonly keepsBest: boolean }
  | { readonly kind: "cartesian" | "union" | "coalesce" | "total" | "pass" };

/** What an aggregate such as collect_list keeps on the heap. */
export interface ObjectBuffer {
  readonly keeps: "values" | "counts" | "sketch";
  /** For each row of its input. */
  readonly valuesPerRow: number;
  readonly bytesPerRow: Estimate;
}

export type Operator = Step & {
  /** Unique in the workload. */
  readonly id: number;
  readonly name: string;
  /** Positions in the stage's list of operators. */
  readonly inputs: readonly number[];
  readonly row: RowSize;
  /** The rows that it gave in the log. */
  readonly total: number;
  /** The power of the scale by which those grow: for a source, and wherever a second log shows it. */
  readonly growth?: Estimate;
};

export interface BroadcastSink {
  readonly kind: "broadcast";
  readonly id: number;
  /** 0 for keys that fit a long, and absent for a join without keys. */
  readonly keyBytes?: number;
  readonly loggedBytes?: number;
}

/** Where a stage's rows go. */
export type Sink =
  { readonly kind: "shuffle"; readonly shuffle: Shuffle } | BroadcastSink | { readonly kind: "collect" | "other" };

/** Tasks that are alike. The lists have an entry for each operator. */
export interface TaskGroup {
  readonly count: number;
  readonly rows: readonly number[];
  /** Of the rows that a task reads from a shuffle, those that seem to have one key. */
  readonly hot: readonly number[];
}

/** How a stage's rows lay in the partitions of its shuffles, before AQE merged or split any. */
export interface Spread {
  /** All that more partitions would divide, as one task. */
  readonly even: readonly number[];
  /** How many keys would make the partitions as uneven as they were. Absent if there are too many to tell. */
  readonly keys?: number;
  /** What no number of partitions divides. */
  readonly lumps: readonly TaskGroup[];
  /** AQE merged so many partitions that a hot key could hide in a task. */
  readonly blurred: boolean;
}

/** A figure is null if the stage did not finish, and its tasks had reported none. */
export interface Spilled {
  readonly spilledMemoryBytes: number | null;
  readonly spilledDiskBytes: number | null;
  readonly peakExecutionBytes: number | null;
}

export interface StageLoad {
  /** Null for a stage that a failure kept from starting. */
  readonly stageId: number | null;
  readonly queryId: number;
  readonly label: string;
  readonly start: number;
  /** What its query had changed. */
  readonly settings: Readonly<Record<string, string>>;
  /** Inputs first. The last one feeds the sink. */
  readonly operators: readonly Operator[];
  readonly sink: Sink;
  readonly tasks: readonly TaskGroup[];
  /** For a stage with one task for each partition of its shuffles, or for each that AQE made of them. */
  readonly spread?: Spread;
  /** What all its tasks sent to the driver. */
  readonly resultBytes: number;
  /** Why its rows cannot be counted, if they cannot. */
  readonly unknown?: string;
  readonly logged?: Spilled & { readonly tasks: number; readonly failed: boolean };
}

export interface CachedData {
  readonly id: number;
  readonly level: StorageLevel;
  readonly bytesPerRow: Estimate;
  readonly until?: number;
}

export interface Cluster {
  /** The driver is the only executor. */
  readonly local: boolean;
  readonly executors: number;
  readonly cores: number;
  /** The part of the configured heap that the JVM reports: less than all of it under some collectors. */
  readonly usableHeap: number;
}

/** An error that ended a query, a job or the application. */
export interface LoggedFailure {
  readonly queryId?: number;
  /** Its first line. */
  readonly error: string;
  /** Whether it may be one of the failures that a replay can have. */
  readonly isModelled: boolean;
}

/** What a prediction needs of a run. */
export interface Workload {
  readonly settings: Readonly<Record<string, string>>;
  readonly cluster: Cluster;
  /** In the order that they ran. */
  readonly stages: readonly StageLoad[];
  readonly datasets: readonly CachedData[];
  /** Whether the logged run reached its end without an error. */
  readonly finished: boolean;
  readonly failures: readonly LoggedFailure[];
  readonly assumptions: readonly string[];
  /** Those that matter only at another scale. */
  readonly growthAssumptions: readonly string[];
}

export function isLeaf({ inputs }: Operator): boolean {
  return inputs.length === 0;
}
