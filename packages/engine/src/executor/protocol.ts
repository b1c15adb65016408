/** What the driver and an executor say to each other. All of it is plain data, so it can cross threads and processes. */

import type { ErrorRecord, SparkError } from "../core/common/errors.js";
import { formatBytes } from "../core/common/units.js";
import type { Settings } from "../core/config/settings.js";
import type { BlockUpdate } from "../core/events/journal.js";
import type { MemoryFailureEvent, Overflow } from "../core/events/memory-events.js";
import type { FileTarget } from "../core/plan/files.js";
import type { PhysicalPlan } from "../core/plan/physical.js";
import type { Written } from "../formats/writing/part-files.js";
import type { MemoryLayout } from "../memory/layout.js";
import type { BroadcastImage } from "./operators/join/relation-image.js";
import type { MapFile, MapOutput } from "./shuffle/map-output.js";
import type { SampleRequest } from "./shuffle/sampling.js";
import type { ShuffleTarget } from "./shuffle/writer.js";
import type { AccumulatorUpdates } from "./task/accumulators.js";
import { newTaskMetrics, type TaskMetrics } from "./task/metrics.js";
import type { PackedRows } from "./task/result.js";
import type { Split } from "./task/split.js";
import type { CachedPartition } from "./task/task-context.js";

export interface ExecutorSpec {
  readonly executorId: string;
  readonly folder: string;
  readonly layout: MemoryLayout;
  /** How many tasks it runs at once. */
  readonly slots: number;
  readonly samplesMemory: boolean;
  readonly heartbeatMs: number;
}

/** What a task does with its rows. */
export type Sink =
  | ({ readonly kind: "shuffle" } & ShuffleTarget)
  | { readonly kind: "collect" }
  | { readonly kind: "discard" }
  | { readonly kind: "sample"; readonly request: SampleRequest }
  | { readonly kind: "write"; readonly target: FileTarget; readonly staging: string }
  /** The plan is a bare file scan, whose files are read for their schema. */
  | { readonly kind: "infer" };

export type { PackedRows };

export interface SinkResults {
  shuffle: MapOutput;
  collect: PackedRows;
  discard: undefined;
  sample: { readonly keys: PackedRows; readonly seen: number };
  write: Written;
  infer: unknown;
}

/** What all the tasks of a stage have in common. */
export interface StageProgram {
  readonly settings: Settings;
  readonly plan: PhysicalPlan;
  readonly sink: Sink;
  readonly shuffles: ReadonlyMap<number, readonly MapFile[]>;
  /** The file formats to load before the first task. */
  readonly formats: readonly string[];
  /** The URLs of the user's modules, likewise. */
  readonly modules: readonly string[];
}

export interface StageDefinition {
  /** Unique to one attempt at the stage. */
  readonly key: number;
  /** A serialized StageProgram. */
  readonly program: Uint8Array;
  readonly broadcastIds: readonly number[];
}

export interface TaskInput {
  readonly taskId: number;
  readonly split: Split;
}

export interface TaskRequest {
  readonly stageKey: number;
  readonly stageId: number;
  /** The thread that is to run them. The driver picks a free one, since it knows which has which live objects. */
  readonly slot: number;
  /** One task, or several empty ones. They run in turn until one fails. */
  readonly tasks: readonly TaskInput[];
}

export interface TaskOutcome {
  readonly value?: unknown;
  readonly error?: ErrorRecord;
  readonly metrics: TaskMetrics;
  readonly operatorMetrics: ReadonlyMap<number, number>;
  readonly blockUpdates: readonly BlockUpdate[];
  readonly cachedPartitions: readonly CachedPartition[];
  readonly accumulators?: AccumulatorUpdates;
  /** When it ended, by its thread's clock. */
  readonly ended: number;
}

/** The outcome of a task that could not report for itself. */
export function failedOutcome(error: ErrorRecord): TaskOutcome {
  const nothing = { operatorMetrics: new Map(), blockUpdates: [], cachedPartitions: [] };
  return { error, metrics: newTaskMetrics(), ended: Date.now(), ...nothing };
}

export function memoryFailureEvent({
  errorClass,
  message,
  record,
}: SparkError): Pick<MemoryFailureEvent, "Event" | "errorClass" | "message" | "overflow"> {
  return {
    Event: "spillway.MemoryFailure",
    errorClass,
    message,
    overflow: record.details?.overflow as Overflow | undefined,
  };
}

/** An executor as the driver sees it, whether it is in the same process or in one of its own. */
export interface ExecutorApi {
  /** Settles once every thread can start a task at once: how tasks overlap decides which of them spill. */
  ready(): Promise<void>;
  defineBroadcast(image: BroadcastImage): Promise<void>;
  defineStage(stage: StageDefinition): Promise<void>;
  forgetStage(key: number): Promise<void>;
  runTasks(request: TaskRequest): Promise<TaskOutcome[]>;
  /** Takes the id of a request's first task. */
  cancelTask(taskId: number): Promise<void>;
  /** Removes the shuffle files and broadcasts of these exchanges. */
  releaseExchanges(ids: readonly number[]): Promise<void>;
  dropCache(cacheId: number): Promise<void>;
  stop(): Promise<void>;
}

/** The code with which Spark's executors exit when their heap is exhausted. */
export const HEAP_EXHAUSTED_EXIT_CODE = 52;
/** The code of a process that was killed from outside. */
export const CONTAINER_KILLED_EXIT_CODE = 137;
export const UNCAUGHT_EXCEPTION_EXIT_CODE = 50;

export function containerKill(used: number, limit: number, why: string): { kind: "container"; reason: string } {
  const amounts = `${formatBytes(used)} of ${formatBytes(limit)} physical memory used`;
  return {
    kind: "container",
    reason: `Container killed by YARN for exceeding physical memory limits. ${amounts}: ${why}.`,
  };
}
