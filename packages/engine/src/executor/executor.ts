import { rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { MemorySampleEvent } from "../events/memory-events.js";
import { Ledger } from "../memory/ledger.js";
import type { BroadcastImage } from "../operators/join/relation-image.js";
import { shuffleFolder } from "../shuffle/map-output.js";
import { MemoryStore } from "../storage/memory-store.js";
import { MemorySampler } from "./memory-sampler.js";
import type { ExecutorApi, ExecutorSpec, StageDefinition, TaskOutcome, TaskRequest } from "./protocol.js";
import { openStore, type SharedStage, type ThreadSetup, type ThreadTask } from "./thread-protocol.js";

const { Piscina }: typeof import("piscina") = createRequire(import.meta.url)("piscina");

function shared(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

/** An executor: a thread for each task slot, around one ledger and one block store. */
export class Executor implements ExecutorApi {
  private readonly spec: ExecutorSpec;
  private readonly threads: InstanceType<typeof Piscina<ThreadTask | undefined, TaskOutcome>>;
  private readonly store: MemoryStore;
  private readonly sampler: MemorySampler | undefined;
  /** The task in each slot. */
  private readonly running: (number | undefined)[];
  private readonly stages = new Map<number, SharedStage>();
  private readonly broadcasts = new Map<number, BroadcastImage>();
  /** Datasets to remove as soon as no task is reading them. */
  private readonly unwanted = new Set<number>();
  private readonly started: Promise<unknown>;

  constructor(spec: ExecutorSpec, onSample: (sample: MemorySampleEvent) => void) {
    const setup: ThreadSetup = {
      spec,
      ledger: Ledger.allocate(spec.layout),
      store: MemoryStore.allocate(spec.layout),
      started: new Int32Array(new SharedArrayBuffer(4)),
    };
    this.spec = spec;
    this.threads = new Piscina({
      filename: new URL("./thread.js", import.meta.url).href,
      minThreads: spec.slots,
      maxThreads: spec.slots,
      workerData: setup,
      execArgv: [],
      recordTiming: false,
      trackUnmanagedFds: false,
    });
    // A thread that dies also rejects its task, which is where it is dealt with.
    this.threads.on("error", () => {});
    this.store = openStore(setup);
    this.running = Array.from({ length: spec.slots }, () => undefined);
    this.sampler = spec.samplesMemory
      ? new MemorySampler(spec.executorId, this.store, this.running, onSample)
      : undefined;
    this.started = Promise.all(this.running.map(() => this.threads.run(undefined)));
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

  async runTask(request: TaskRequest): Promise<TaskOutcome> {
    const slot = this.running.indexOf(undefined);
    const task: ThreadTask = { ...request, slot, stage: this.stages.get(request.stageKey) as SharedStage };
    this.running[slot] = request.taskId;
    this.store.ledger.setCancelled(slot, false);
    try {
      return await this.threads.run(task);
    } finally {
      this.running[slot] = undefined;
      this.removeUnwanted();
    }
  }

  async cancelTask(taskId: number): Promise<void> {
    if (this.running.includes(taskId)) this.store.ledger.setCancelled(this.running.indexOf(taskId), true);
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

  async stop(): Promise<void> {
    this.sampler?.stop();
    for (const slot of this.running.keys()) this.store.ledger.setCancelled(slot, true);
    await this.threads.destroy();
  }

  private removeUnwanted(): void {
    for (const dataset of this.unwanted) if (this.store.removeDataset(dataset)) this.unwanted.delete(dataset);
  }
}
