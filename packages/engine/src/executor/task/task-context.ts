import { join } from "node:path";
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import { type DataType, layoutOf } from "../../core/data/types.js";
import { Journal, type TaskIdentity } from "../../core/events/journal.js";
import type { MemoryEvent, MemoryState } from "../../core/events/memory-events.js";
import { type Metric, metricId } from "../../core/plan/metrics.js";
import type { BudgetedTask, Owner } from "../../memory/budgets/task.js";
import { pythonRoom } from "../../memory/layout.js";
import { OFF_HEAP, ON_HEAP } from "../../memory/ledger.js";
import type { BufferPool } from "../../memory/real/buffer-pool.js";
import { Headroom } from "../../memory/real/headroom.js";
import { BlockManager } from "../../memory/storage/block-manager.js";
import type { MemoryStore } from "../../memory/storage/memory-store.js";
import type { ObjectHeap } from "../../memory/storage/object-heap.js";
import type { PackingQueue } from "../../memory/storage/packing-queue.js";
import { ScratchFile } from "../../memory/storage/scratch-files.js";
import { type SpillReason, TaskMemory } from "../../memory/task-memory.js";
import { UntrackedHeap } from "../../memory/untracked.js";
import type { Amount } from "./accumulators.js";
import { newTaskMetrics } from "./metrics.js";

/** What a thread brings to each task that it runs. */
export interface ThreadResources {
  readonly store: MemoryStore;
  readonly buffers: BufferPool;
  readonly objects: ObjectHeap;
  /** The executor's scratch folder. */
  readonly folder: string;
  readonly post: (event: MemoryEvent) => void;
  /** For each slot, the memory of its Python workers. */
  readonly python?: Float64Array;
  readonly packing?: PackingQueue;
  readonly look: () => MemoryState;
}

export interface CachedPartition {
  readonly cacheId: number;
  readonly partition: number;
  readonly rawBytes: number;
  readonly rows: number;
}

/** Everything that an operator may use while it runs, and everything that it reports: Spark's TaskContext. */
export class TaskContext implements BudgetedTask {
  readonly memory: TaskMemory;
  readonly heap: UntrackedHeap;
  readonly store: MemoryStore;
  readonly blocks: BlockManager;
  readonly objects: ObjectHeap;
  readonly buffers: BufferPool;
  readonly packing: PackingQueue | undefined;
  readonly journal: Journal;
  readonly metrics = newTaskMetrics();
  /** By accumulator id. */
  readonly operatorMetrics = new Map<number, number>();
  readonly cachedPartitions: CachedPartition[] = [];
  readonly accumulators = new Map<number, Amount>();
  private readonly cleanups = new Set<() => void>();
  private files = 0;

  constructor(
    readonly identity: TaskIdentity,
    private readonly slot: number,
    readonly settings: Settings,
    private readonly resources: ThreadResources,
  ) {
    const { store } = resources;
    store.ledger.taskIds[slot] = identity.taskId;
    this.journal = new Journal(identity, resources.post, resources.look);
    this.memory = new TaskMemory(store.ledger, slot, this.journal, (mode, bytes) =>
      store.evict(mode, bytes, this.journal),
    );
    this.heap = new UntrackedHeap(store.ledger, slot);
    this.blocks = new BlockManager(store, settings, this.journal, this.heap);
    this.store = store;
    this.objects = resources.objects;
    this.buffers = resources.buffers;
    this.packing = resources.packing;
  }

  /** A path in the executor's scratch folder. */
  pathOf(name: string): string {
    return join(this.resources.folder, name);
  }

  newSpillFile(): ScratchFile {
    return new ScratchFile(this.pathOf(`spill_${this.identity.taskId}_${this.files++}`));
  }

  /** For a hash table in execution memory. */
  newHeadroom(types: readonly DataType[]): Headroom {
    const headroom = new Headroom(types.map(layoutOf).join(), () => this.memory.prospect, this.buffers);
    this.untilEnd(() => headroom.vacate());
    return headroom;
  }

  /** Makes sure that `cleanup` runs once: when the result is called, or else when the task ends. */
  untilEnd(cleanup: () => void): () => void {
    const once = (): void => {
      if (this.cleanups.delete(once)) cleanup();
    };
    this.cleanups.add(once);
    return once;
  }

  /** Python's memory counts against the container. Past its limit the executor is killed, so this waits for that. */
  holdPython(growth: number): void {
    const { python } = this.resources;
    if (!python) return;
    python[this.slot] += growth;
    while (growth > 0 && sum(python) > pythonRoom(this.store.ledger.layout)) {
      this.throwIfCancelled();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }

  throwIfCancelled(): void {
    this.store.ledger.monitor.throwIfCancelled(this.slot);
  }

  count(nodeId: number | undefined, metric: Metric, amount: number): void {
    if (nodeId === undefined) return;
    const id = metricId(nodeId, metric);
    this.operatorMetrics.set(id, (this.operatorMetrics.get(id) ?? 0) + amount);
  }

  addPeak(nodeId: number | undefined, bytes: number): void {
    this.metrics.peakExecution += bytes;
    this.count(nodeId, "peakMemory", bytes);
  }

  recordSpill(owner: Owner, reason: SpillReason, rows: number, memoryBytes: number, diskBytes: number): void {
    this.metrics.memorySpilled += memoryBytes;
    this.metrics.diskSpilled += diskBytes;
    this.count(owner.nodeId, "spillSize", memoryBytes);
    this.journal.record({ Event: "spillway.Spill", consumer: owner.name, ...reason, rows, memoryBytes, diskBytes });
  }

  /** Gives back all that the task still has, however it ended. */
  end(): void {
    try {
      for (const cleanup of this.cleanups) cleanup();
      this.objects.letGo(this.journal);
    } finally {
      this.store.ledger.vacate(this.slot);
      this.metrics.peakOnHeap = this.memory.peaks[ON_HEAP];
      this.metrics.peakOffHeap = this.memory.peaks[OFF_HEAP];
    }
  }
}
