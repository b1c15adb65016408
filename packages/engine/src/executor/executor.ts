import { rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { formatBytes, MiB, sum } from "../core/common/units.js";
import type { BlockUpdate } from "../core/events/journal.js";
import type { MemoryEvent } from "../core/events/memory-events.js";
import { pythonRoom } from "../memory/layout.js";
import { MODES } from "../memory/ledger.js";
import { SharedLedger } from "../memory/shared-ledger.js";
import { MemoryStore } from "../memory/storage/memory-store.js";
import { PackingQueue } from "../memory/storage/packing-queue.js";
import { allocateHeapUsage, type HeapUsage, IN_USER_CODE, NO_USER_CODE } from "./heap-usage.js";
import type { HeapWatch, Verdict } from "./heap-watch.js";
import { MemorySampler } from "./memory-sampler.js";
import type { BroadcastImage } from "./operators/join/relation-image.js";
import {
  CONTAINER_KILLED_EXIT_CODE,
  containerKill,
  type ExecutorApi,
  type ExecutorSpec,
  failedOutcome,
  HEAP_EXHAUSTED_EXIT_CODE,
  memoryFailureEvent,
  type StageDefinition,
  type TaskOutcome,
  type TaskRequest,
  UNCAUGHT_EXCEPTION_EXIT_CODE,
} from "./protocol.js";
import { shuffleFolder } from "./shuffle/map-output.js";
import { newTaskMetrics } from "./task/metrics.js";
import { openStore, type SharedStage, type ThreadRequest, type ThreadSetup } from "./thread-protocol.js";

const { Piscina }: typeof import("piscina") = createRequire(import.meta.url)("piscina");

const WATCH_INTERVAL_MS = 20;
/** A task cannot fill frames faster than so many threads compress them. */
const MOST_HELPERS = 3;
/** V8 aborts the whole process when one allocation passes a thread's limit, so that limit lies far beyond the heap. */
const BACKSTOP_MB = 4096;

function shared(bytes: Uint8Array): Uint8Array {
  if (bytes.buffer instanceof SharedArrayBuffer) return bytes;
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

export interface ExecutorListener {
  onEvent(event: MemoryEvent): void;
  /** It has died of something that its own tasks did. */
  onLost(reason: string, exitCode: number): void;
}

interface RunningTask {
  readonly request: TaskRequest;
  /** These end it from outside, while its thread goes on. */
  resolve(outcomes: TaskOutcome[]): void;
  reject(error: Error): void;
}

/**
 * Spark's Executor: a thread for each task slot, around one ledger and one block store. A JVM's threads share a heap.
 * These have one each, so all that they share lies in shared buffers.
 */
export class Executor implements ExecutorApi {
  /** A pool of one for each slot, since live objects can be reached only by the thread that has them. */
  private readonly threads: InstanceType<typeof Piscina<ThreadRequest, never>>[];
  private readonly store: MemoryStore;
  private readonly heapUsage: HeapUsage;
  private readonly sampler: MemorySampler | undefined;
  private readonly running: (RunningTask | undefined)[];
  private readonly stages = new Map<number, SharedStage>();
  private readonly broadcasts = new Map<number, BroadcastImage>();
  /** Datasets to remove as soon as no task is reading them. */
  private readonly unwanted = new Set<number>();
  /** The slots whose threads may have kept memory from a task. */
  private readonly keepers = new Set<number>();
  private readonly packing: PackingQueue;
  /** The slots whose threads are lent to it. */
  private readonly helpers = new Set<number>();
  private readonly eventPorts: MessagePort[] = [];
  private readonly started: Promise<unknown>;
  private readonly timer = setInterval(() => {
    this.watchHeap();
    this.watchShares();
    this.lendIdleThreads();
  }, WATCH_INTERVAL_MS).unref();
  private watch: HeapWatch | undefined;
  private inspection: Promise<void> | undefined;
  private evictionsTold = 0;
  private isOver = false;

  constructor(
    private readonly spec: ExecutorSpec,
    private readonly listener: ExecutorListener,
  ) {
    const { layout, slots, executorId } = spec;
    this.heapUsage = allocateHeapUsage(slots);
    const setup: ThreadSetup = {
      spec,
      ledger: SharedLedger.allocate(layout),
      store: MemoryStore.allocate(layout),
      heapUsage: this.heapUsage,
      packing: PackingQueue.allocate(slots),
    };
    this.threads = Array.from({ length: slots }, (_, slot) => {
      const thread = new Piscina<ThreadRequest, never>({
        filename: new URL("./thread.js", import.meta.url).href,
        minThreads: 1,
        maxThreads: 1,
        workerData: { ...setup, slot },
        resourceLimits: { maxOldGenerationSizeMb: BACKSTOP_MB + (2 * layout.jvmHeap) / MiB },
        execArgv: [],
        recordTiming: false,
        trackUnmanagedFds: false,
      });
      return thread.on("error", this.threadDied);
    });
    this.store = openStore(setup);
    this.packing = new PackingQueue(setup.packing);
    this.running = this.threads.map(() => undefined);
    const isBusy = (): boolean => this.running.some(Boolean);
    this.sampler = spec.samplesMemory
      ? new MemorySampler(executorId, this.store, this.heapUsage, isBusy, listener.onEvent)
      : undefined;
    this.started = Promise.all(
      this.threads.map((thread) => {
        const { port1, port2 } = new MessageChannel();
        this.eventPorts.push(port1.on("message", listener.onEvent));
        port1.unref();
        return thread.run({ events: port2 }, { transferList: [port2] });
      }),
    );
  }

  async ready(): Promise<void> {
    await this.started;
  }

  async defineBroadcast(image: BroadcastImage): Promise<void> {
    this.broadcasts.set(image.id, { ...image, arrays: image.arrays.map(shared) });
  }

  async defineStage({ key, program, broadcastIds }: StageDefinition): Promise<void> {
    this.stages.set(key, {
      program: shared(program),
      broadcasts: broadcastIds.flatMap((id) => this.broadcasts.get(id) ?? []),
    });
  }

  async forgetStage(key: number): Promise<void> {
    this.stages.delete(key);
    this.sampler?.sample();
  }

  async runTasks(request: TaskRequest): Promise<TaskOutcome[]> {
    const { slot } = request;
    this.store.ledger.monitor.setCancelled(slot, false);
    this.packing.setRecalled(slot, true);
    const outcomes = await new Promise<TaskOutcome[]>((resolve, reject) => {
      this.running[slot] = { request, resolve, reject };
      const finish = (result: TaskOutcome[]): unknown =>
        this.lastLook()?.then(() => resolve(result)) ?? resolve(result);
      this.threads[slot]
        .run({ ...request, stage: this.stages.get(request.stageKey) as SharedStage })
        .then(finish, (error) => {
          this.threadDied(error);
          reject(error);
        });
    });
    this.running[slot] = undefined;
    this.keepers.add(slot);
    this.drainEvents(this.eventPorts[slot]);
    this.removeUnwanted();
    if (this.store.objectEvictions === this.evictionsTold || this.isOver) return outcomes;
    // Busy threads notice by themselves.
    this.evictionsTold = this.store.objectEvictions;
    const moves = await this.tidy([], (thread) => !this.running[thread]);
    const last = outcomes[outcomes.length - 1];
    return outcomes.with(-1, { ...last, blockUpdates: [...last.blockUpdates, ...moves] });
  }

  async cancelTask(taskId: number): Promise<void> {
    const slot = this.running.findIndex((task) => task?.request.tasks[0].taskId === taskId);
    if (slot >= 0) this.store.ledger.monitor.setCancelled(slot, true);
  }

  async releaseExchanges(ids: readonly number[]): Promise<void> {
    for (const id of ids) if (this.broadcasts.delete(id)) this.unwanted.add(-id);
    this.removeUnwanted();
    await Promise.all(ids.map((id) => rm(join(this.spec.folder, shuffleFolder(id)), { recursive: true, force: true })));
  }

  async dropCache(cacheId: number): Promise<void> {
    this.unwanted.add(cacheId);
    this.removeUnwanted();
    this.sampler?.sample();
  }

  /** A thread that is destroyed may hold the ledger's lock, so nothing takes it after this. */
  async stop(): Promise<void> {
    this.isOver = true;
    clearInterval(this.timer);
    this.sampler?.stop();
    for (const port of this.eventPorts) this.drainEvents(port);
    this.watch?.close();
    for (const slot of this.running.keys()) this.store.ledger.monitor.setCancelled(slot, true);
    await Promise.all(this.threads.map((thread) => thread.destroy()));
  }

  /** A task's events must be in the log before its end is. */
  private drainEvents(port: MessagePort): void {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
      this.listener.onEvent(next.message);
  }

  private removeUnwanted(): void {
    if (this.isOver) return;
    for (const dataset of this.unwanted) {
      if (!this.store.removeDataset(dataset)) continue;
      this.unwanted.delete(dataset);
      this.tidy([dataset]).catch(() => {}); // It fails only with its thread, which the next task finds out.
    }
  }

  private async tidy(removed: readonly number[], isTold = (_thread: number): boolean => true): Promise<BlockUpdate[]> {
    const holders = this.threads.filter((_, thread) => this.heapUsage.state[thread] !== NO_USER_CODE && isTold(thread));
    return (await Promise.all(holders.map((thread) => thread.run({ removed })))).flat();
  }

  /** A task that has more than its thread's share has been granted what the idle threads still keep. */
  private watchShares(): void {
    const { held, pools } = this.store.ledger;
    if (!MODES.some((mode) => held[mode].some((bytes) => bytes > pools[mode].unified / this.spec.slots))) return;
    for (const slot of this.keepers) {
      if (this.running[slot] || this.isOver) continue;
      this.keepers.delete(slot);
      this.threads[slot].run({ sheds: true }).catch(() => {}); // It fails only with its thread.
    }
  }

  private lendIdleThreads(): void {
    if (!this.packing.isClaimed || this.isOver) return;
    for (const [slot, thread] of this.threads.entries()) {
      if (this.running[slot] || this.helpers.has(slot) || this.helpers.size === MOST_HELPERS) continue;
      this.helpers.add(slot);
      this.packing.setRecalled(slot, false);
      thread.run({ helps: true }).then(() => this.helpers.delete(slot), this.threadDied);
    }
  }

  private watchHeap(): void {
    const [python, room, { container }] = [sum(this.heapUsage.python), pythonRoom(this.spec.layout), this.spec.layout];
    if (python > room && !this.isOver) {
      const why = `${formatBytes(python)} in Python workers, with room for ${formatBytes(room)}`;
      this.sampler?.sample();
      void this.die(containerKill(container - room + python, container, why));
    }
    if (this.heapUsage.state.includes(IN_USER_CODE)) this.beginInspection();
  }

  /**
   * A task does not get away while the heap that it has filled is being looked at. Nor does one that leaves too many
   * buffers behind, however soon it ends.
   */
  private lastLook(): Promise<void> | undefined {
    if (sum(this.heapUsage.leftBehind) <= this.spec.layout.overhead) return this.inspection;
    return Promise.resolve(this.inspection).then(() => this.beginInspection());
  }

  private beginInspection(): Promise<void> {
    // Finished tasks wait for the inspection, and nothing in it would keep the program from ending.
    this.timer.ref();
    this.inspection ??= this.inspect().finally(() => {
      this.timer.unref();
      this.inspection = undefined;
    });
    return this.inspection;
  }

  private async inspect(): Promise<void> {
    const { HeapWatch } = await import("./heap-watch.js");
    if (this.isOver) return;
    this.watch ??= new HeapWatch(
      this.heapUsage,
      this.store.ledger,
      this.threads.map(({ threads }) => threads[0]?.threadId),
    );
    const verdict = await this.watch.inspect();
    if (verdict && !this.isOver) await this.die(verdict);
  }

  /** As in a JVM, one task meets the heap error, and the others are lost with the executor. */
  private async die(verdict: Verdict): Promise<void> {
    this.isOver = true;
    if (verdict.kind === "container") return this.announceLoss(verdict.reason, CONTAINER_KILLED_EXIT_CODE);
    const task = this.running[verdict.thread] ?? this.running.find(Boolean);
    if (task) {
      const { stageId, tasks, slot } = task.request;
      const identity = { executorId: this.spec.executorId, stageId, taskId: tasks[0].taskId, time: Date.now() };
      this.listener.onEvent({ ...memoryFailureEvent(verdict.error), ...identity });
      const metrics = { ...newTaskMetrics(), gcTime: this.heapUsage.gcTime[slot] };
      task.resolve([{ ...failedOutcome(verdict.error.record), metrics }]);
    }
    await new Promise(setImmediate);
    this.announceLoss(`Command exited with code ${HEAP_EXHAUSTED_EXIT_CODE}`, HEAP_EXHAUSTED_EXIT_CODE);
  }

  /** A new thread would not have the old one's objects, and the ledger would still be charged for them. */
  private readonly threadDied = ({ message }: Error): void => {
    if (this.isOver) return;
    this.isOver = true;
    this.announceLoss(message, UNCAUGHT_EXCEPTION_EXIT_CODE);
  };

  private announceLoss(reason: string, exitCode: number): void {
    for (const task of this.running) task?.reject(new Error(reason));
    this.listener.onLost(reason, exitCode);
  }
}
