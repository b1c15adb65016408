import { setMaxListeners } from "node:events";
import { sparkError } from "../../core/common/errors.js";
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import { rowNumbers } from "../../core/data/vector.js";
import type { DataFile, FilePiece } from "../../core/plan/files.js";
import { type Metric, metricId } from "../../core/plan/metrics.js";
import type { BroadcastExchangeExec, ExchangeExec, FileScanExec, PhysicalPlan } from "../../core/plan/physical.js";
import type { BroadcastImage } from "../../executor/operators/join/relation-image.js";
import type { PackedRows } from "../../executor/protocol.js";
import type { ResolvedPartitioning } from "../../executor/shuffle/partitioners.js";
import { bucketOfFile, piecesByBucket } from "../../formats/buckets.js";
import { filesPassing } from "../../formats/finding/pruning.js";
import { splitFiles } from "../../formats/finding/splits.js";
import { BROADCAST_LESS, broadcastOutOfMemory } from "../../memory/driver-failures.js";
import { fitsHeap } from "../../memory/driver-heap.js";
import type { Cluster } from "./cluster.js";
import { dataflowOf, type FlowContext } from "./dataflows.js";
import { Job, type JobOptions } from "./job.js";
import { driverMetrics } from "./listener-events.js";
import { rangeBounds } from "./range-bounds.js";
import { ResultTally } from "./results.js";
import { type Dataflow, Shuffle } from "./stage.js";
import { awaitOther, together } from "./waiting.js";

export function allPartitions({ partitions }: Dataflow): number[] {
  return [...rowNumbers(0, partitions)];
}

/** Sets up one query's shuffles and broadcasts, each once however many plans and queries read it. */
export class Exchanges implements FlowContext {
  /** Stops all of the query's jobs when one fails or the user cancels. */
  readonly controller = new AbortController();

  constructor(
    private readonly cluster: Cluster,
    private readonly settings: Settings,
    private readonly options: JobOptions,
  ) {
    setMaxListeners(0, this.controller.signal); // Each stage listens, and any number may run at once.
  }

  newJob(): Job {
    return new Job(this.cluster, this.settings, this.options, this.controller);
  }

  async flowOf(plan: PhysicalPlan): Promise<Dataflow> {
    return this.registered(await dataflowOf(plan, this));
  }

  together: FlowContext["together"] = (work) => together(this.controller, work);

  piecesOf({ id, source, partitionFilters = [], buckets, bucketed }: FileScanExec): readonly FilePiece[][] {
    if (source.isPartitionPerFile) return source.files.map((file) => [{ file, start: 0, length: file.length }]);
    const { filePieces, defaultParallelism } = this.cluster;
    const isWanted = (file: DataFile): boolean =>
      !buckets || !source.buckets || buckets.includes(bucketOfFile(file, source.buckets));
    const pieces =
      filePieces.get(id) ??
      (bucketed === true && source.buckets
        ? piecesByBucket(filesPassing(source, partitionFilters).filter(isWanted), source.buckets)
        : splitFiles(source, this.settings, defaultParallelism, partitionFilters, isWanted));
    filePieces.set(id, pieces);
    const all = pieces.flat();
    this.report(id, {
      filesRead: all.filter(({ start }) => start === 0).length,
      fileBytes: sum(all.map(({ length }) => length)),
    });
    return pieces;
  }

  shuffleOf({ id, input, partitioning }: ExchangeExec): Promise<Shuffle> {
    return this.once(this.cluster.shuffles, id, async () => {
      const flow = await this.flowOf(input);
      if (partitioning.kind !== "range") return this.newShuffle(id, flow, partitioning);
      const bounds = await rangeBounds(
        partitioning.order,
        partitioning.partitions,
        flow.partitions,
        this.settings,
        (request, partitions) =>
          partitions.length === 0
            ? Promise.resolve([])
            : this.newJob().runResults(flow, { kind: "sample", request }, partitions),
      );
      return this.newShuffle(id, flow, { ...partitioning, bounds, partitions: bounds.length + 1 });
    });
  }

  gather(id: number, flow: Dataflow): Promise<Shuffle> {
    this.registered(flow);
    return this.once(this.cluster.shuffles, id, async () =>
      this.newShuffle(id, flow, { kind: "single", partitions: 1 }),
    );
  }

  defineShuffle(id: number, make: () => Promise<[Dataflow, number]>): Promise<Shuffle> {
    return this.once(this.cluster.shuffles, id, async () => {
      const [flow, partitions] = await make();
      return this.newShuffle(id, this.registered(flow), { kind: "roundRobin", partitions });
    });
  }

  collect(flow: Dataflow): Promise<PackedRows[]> {
    return this.newJob().runResults(this.registered(flow), { kind: "collect" }, allPartitions(flow));
  }

  broadcastOf(exchange: BroadcastExchangeExec): Promise<BroadcastImage> {
    return this.once(this.cluster.broadcasts, exchange.id, async () => {
      const timer = this.startBroadcastTimer();
      try {
        return await this.broadcast(exchange);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /** Logs the metrics of a node that the driver counts. */
  report(id: number, figures: Partial<Record<Metric, number>>): void {
    const { executionId } = this.options;
    const updates = Object.entries(figures).map(([metric, value]) => [metricId(id, metric as Metric), value] as const);
    if (executionId !== undefined) this.cluster.log.post(driverMetrics(executionId, updates));
  }

  private registered(flow: Dataflow): Dataflow {
    for (const cache of flow.caches) this.cluster.caches.register(cache);
    return flow;
  }

  private newShuffle(id: number, flow: Dataflow, partitioning: ResolvedPartitioning): Shuffle {
    const shuffle = new Shuffle(id, flow, partitioning);
    this.cluster.liveShuffles.set(id, shuffle);
    return shuffle;
  }

  private startBroadcastTimer(): NodeJS.Timeout | undefined {
    const timeout = this.settings["spark.sql.broadcastTimeout"];
    if (timeout < 0 || timeout >= 2 ** 31) return undefined;
    const reason = `Could not execute broadcast in ${timeout / 1000} secs.`;
    const hint = `Raise spark.sql.broadcastTimeout. Or: ${BROADCAST_LESS[0]}`;
    return setTimeout(
      () => this.controller.abort(sparkError("SparkException", "_LEGACY_ERROR_TEMP_2097", reason, hint)),
      timeout,
    );
  }

  private async broadcast(exchange: BroadcastExchangeExec): Promise<BroadcastImage> {
    const { settings, cluster } = this;
    const heap = settings["spark.driver.memory"];
    const flow = await this.flowOf(exchange.input);
    const tally = new ResultTally(settings);
    const [results, { buildBroadcast }] = await this.together([
      this.newJob().runResults(flow, { kind: "collect" }, allPartitions(flow), (result) => {
        tally.add(result);
        if (!fitsHeap(tally.received, heap)) throw broadcastOutOfMemory(settings, tally.received);
      }),
      import("./broadcast.js"),
    ]);
    const image = buildBroadcast(exchange, results, tally, cluster.layout.pageSize, settings);
    this.report(exchange.id, { outputRows: image.rows, dataSize: image.size });
    return image;
  }

  /** Shares one attempt among all who ask. If it fails, say because its own query was cancelled, the next one tries. */
  private async once<Value>(
    known: Map<number, Promise<Value>>,
    id: number,
    make: () => Promise<Value>,
  ): Promise<Value> {
    for (let theirs = known.get(id); theirs; theirs = known.get(id)) {
      await awaitOther(theirs, this.controller.signal);
      if (known.get(id) === theirs) return theirs;
    }
    const ours = make().catch((error) => {
      known.delete(id);
      throw error;
    });
    known.set(id, ours);
    return ours;
  }
}
