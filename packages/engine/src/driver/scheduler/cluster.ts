import { randomInt } from "node:crypto";
import { sparkError } from "../../core/common/errors.js";
import { removeFolder } from "../../core/common/remove.js";
import { createScratchFolder } from "../../core/common/scratch-folder.js";
import type { Configuration } from "../../core/config/configuration.js";
import { type ClusterShape, clusterShape } from "../../core/config/master.js";
import type { Settings } from "../../core/config/settings.js";
import { EventLog } from "../../core/events/event-log.js";
import type { FilePiece } from "../../core/plan/files.js";
import type { BroadcastImage } from "../../executor/operators/join/relation-image.js";
import type { FetchFailure } from "../../executor/shuffle/reader.js";
import { checkHeap, type MemoryLayout, memoryLayout } from "../../memory/layout.js";
import { type CacheStatus, CacheTracker } from "./cache-tracker.js";
import { ExecutorPool } from "./executor-pool.js";
import { applicationEnded, applicationStarted, unpersisted } from "./listener-events.js";
import { onShutdown } from "./shutdown.js";
import type { Shuffle } from "./stage.js";
import { TaskScheduler } from "./task-scheduler.js";

/** One application's executors, and what the driver knows of the shuffles, broadcasts and caches on them. */
export class Cluster {
  readonly applicationId: string;
  readonly log: EventLog;
  readonly master: string;
  readonly defaultParallelism: number;
  /** As they were at the start. */
  readonly settings: Settings;
  readonly shape: ClusterShape;
  readonly layout: MemoryLayout;
  readonly caches = new CacheTracker();
  readonly tasks: TaskScheduler;
  /** By exchange id. An entry is a promise because a range shuffle first samples, and a broadcast first collects. */
  readonly shuffles = new Map<number, Promise<Shuffle>>();
  readonly broadcasts = new Map<number, Promise<BroadcastImage>>();
  /** The shuffles that are past sampling. */
  readonly liveShuffles = new Map<number, Shuffle>();
  /** By scan id. A cached scan must keep its partitions whatever the settings of a later query. */
  readonly filePieces = new Map<number, readonly FilePiece[][]>();
  /** The URLs of the modules that the user has added, which every thread imports. */
  readonly modules = new Set<string>();
  /** The application's scratch folder, which its executors can read. */
  readonly folder: string;
  private readonly pool: ExecutorPool;
  private readonly counters = { execution: 0, job: 0, stage: 0, attempt: 0 };
  private readonly end: (exitCode?: number) => void;
  private stopped: Promise<void> | undefined;

  /** Returns at once: the executors start while the first query is planned. */
  static async start(conf: Configuration): Promise<Cluster> {
    return new Cluster(conf);
  }

  private constructor(conf: Configuration) {
    const { settings } = conf;
    const shape = clusterShape(settings);
    const totalCores = shape.executors * shape.cores;
    this.settings = settings;
    this.shape = shape;
    this.master = shape.master;
    this.layout = memoryLayout(settings, shape.heap, shape.cores);
    checkHeap(memoryLayout(settings, settings["spark.driver.memory"], 1), "driver");
    checkHeap(memoryLayout(settings, settings["spark.executor.memory"] ?? shape.heap, 1), "executor");
    if (settings["spark.executor.heartbeatInterval"] >= settings["spark.network.timeout"]) {
      const reason = "spark.network.timeout must be longer than spark.executor.heartbeatInterval.";
      throw sparkError("SparkIllegalArgumentException", "INVALID_CONF_VALUE", reason);
    }
    this.defaultParallelism =
      settings["spark.default.parallelism"] ?? (shape.local ? totalCores : Math.max(2, totalCores));
    this.applicationId = `${shape.local ? "local" : "app"}-${Date.now()}-${randomInt(1000, 10_000)}`;

    this.log = new EventLog(settings, this.applicationId);
    const folder = createScratchFolder(settings["spark.local.dir"]);
    this.folder = folder;
    const properties = { ...conf.getRedacted(), "spark.master": shape.master };
    for (const event of applicationStarted(this.applicationId, settings["spark.app.name"], properties))
      this.log.post(event);
    this.pool = new ExecutorPool(shape, this.layout, settings, folder, this.log, {
      onChange: () => this.tasks.dispatch(),
      onLost: (executorId) => this.forgetExecutor(executorId),
    });
    this.tasks = new TaskScheduler(this.pool, this.caches, this.log, shape.maxTaskFailures);

    const unhook = onShutdown((exitCode) => {
      this.pool.stop();
      this.end(exitCode);
    });
    this.end = (exitCode = Number(process.exitCode ?? 0)) => {
      unhook();
      removeFolder(folder);
      this.log.post(applicationEnded(exitCode));
      this.log.close();
    };
  }

  nextId(kind: "execution" | "job" | "stage" | "attempt"): number {
    return this.counters[kind]++;
  }

  cacheStatus(cacheId: number): CacheStatus {
    return this.caches.status(cacheId);
  }

  async dropCache(cacheId: number): Promise<void> {
    if (!this.caches.drop(cacheId)) return;
    this.log.post(unpersisted(cacheId));
    await this.pool.tellAll(({ api }) => api.dropCache(cacheId));
  }

  dropBroadcastVariable(id: number): Promise<void> {
    return this.pool.tellAll(({ api }) => api.dropCache(-id));
  }

  /** Deletes the shuffle files and broadcasts of those of these plan nodes that have any. */
  async releaseExchanges(nodeIds: Iterable<number>): Promise<void> {
    const nodes = [...nodeIds];
    for (const id of nodes) this.filePieces.delete(id);
    const ids = nodes.filter((id) => this.shuffles.delete(id) || this.broadcasts.delete(id));
    for (const id of ids) this.liveShuffles.delete(id);
    await this.removeFromExecutors(ids);
  }

  /** The driver keeps them, and sends them again if a stage needs them. */
  async unloadBroadcasts(nodeIds: Iterable<number>): Promise<void> {
    await this.removeFromExecutors([...nodeIds].filter((id) => this.broadcasts.has(id)));
  }

  private async removeFromExecutors(ids: readonly number[]): Promise<void> {
    if (ids.length === 0) return;
    await this.pool.tellAll(({ api, broadcasts }) => {
      for (const id of ids) broadcasts.delete(id);
      return api.releaseExchanges(ids);
    });
  }

  /** One unreadable file casts doubt on all that its executor wrote for these shuffles. */
  forgetOutputs(shuffles: readonly Shuffle[], { shuffleId, map, path, executorId }: FetchFailure): void {
    // The file may be one that has been replaced already, after its executor was lost.
    if (shuffles.find(({ id }) => id === shuffleId)?.outputs[map]?.path !== path) return;
    for (const shuffle of shuffles) shuffle.forget((output) => output.executorId === executorId);
  }

  stop(): Promise<void> {
    this.stopped ??= this.pool.stop().finally(this.end);
    return this.stopped;
  }

  private forgetExecutor(executorId: string): void {
    for (const shuffle of this.liveShuffles.values()) shuffle.forget((output) => output.executorId === executorId);
    this.caches.forgetExecutor(executorId);
    this.tasks.forgetExecutor(executorId);
  }
}
