import { SparkError, sparkError } from "../../core/common/errors.js";
import { removeDespiteWriters } from "../../core/common/remove.js";
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import type { Batch, Batches } from "../../core/data/batch.js";
import { batchesOfData, type Datum, getDatum } from "../../core/data/datum.js";
import { firstRows } from "../../core/data/picking.js";
import { typesOf } from "../../core/plan/expressions.js";
import type { FileSource, FileTarget } from "../../core/plan/files.js";
import {
  type BroadcastExchangeExec,
  type CollectLimitExec,
  type ExchangeExec,
  newNodeId,
  type PhysicalPlan,
} from "../../core/plan/physical.js";
import { fromImage } from "../../executor/operators/join/relation-image.js";
import type { PackedRows } from "../../executor/protocol.js";
import { memoryFailureEvent } from "../../executor/protocol.js";
import type { MapOutput } from "../../executor/shuffle/map-output.js";
import { reportedSizes } from "../../executor/shuffle/reported-sizes.js";
import type { Cluster } from "./cluster.js";
import { coalesced, exchangeOf, unwrapped, withinPartitions } from "./dataflows.js";
import { allPartitions, Exchanges } from "./exchanges.js";
import type { JobOptions } from "./job.js";
import { ResultTally, unpack } from "./results.js";
import { onShutdown } from "./shutdown.js";
import type { Dataflow } from "./stage.js";

export interface ShuffleStatistics {
  /** Exact, and before compression. */
  readonly dataSize: number;
  readonly rows: number;
  readonly maps: number;
  /** Compressed, and rounded as Spark reports them. */
  readonly partitionSizes: number[];
  blockSize(map: number, partition: number): number;
}

/** Runs the physical plans of one action. Whatever exchange a plan needs and lacks is run first. */
export class QueryRunner {
  private readonly signal: AbortSignal | undefined;
  private readonly forwardsRows: boolean;
  private readonly exchanges: Exchanges;
  private underWay = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly settings: Settings,
    options: JobOptions,
  ) {
    this.signal = options.signal;
    this.forwardsRows = options.forwardsRows ?? false;
    this.exchanges = new Exchanges(cluster, settings, options);
  }

  shuffle(exchange: ExchangeExec): Promise<ShuffleStatistics> {
    return this.guarded(async () => {
      const shuffle = await this.exchanges.shuffleOf(exchange);
      while (!shuffle.isComplete) await this.exchanges.newJob().runShuffle(shuffle);
      const outputs = shuffle.outputs as MapOutput[];
      const { partitions } = shuffle.partitioning;
      const blocks = outputs.map((output) => reportedSizes(output, partitions, this.settings));
      return {
        dataSize: sum(outputs.map(({ dataSize }) => dataSize)),
        rows: sum(outputs.map(({ rows }) => rows)),
        maps: outputs.length,
        partitionSizes: Array.from({ length: partitions }, (_, partition) =>
          blocks.reduce((total, sizes) => total + sizes[partition], 0),
        ),
        blockSize: (map, partition) => blocks[map][partition],
      };
    });
  }

  async broadcast(exchange: BroadcastExchangeExec): Promise<{ dataSize: number; rows: number }> {
    const { size, rows } = await this.guarded(() => this.exchanges.broadcastOf(exchange));
    return { dataSize: size, rows };
  }

  /** The values that a broadcast has for one of its keys. */
  async broadcastKeys(plan: PhysicalPlan, ordinal: number): Promise<Datum[]> {
    const image = await this.guarded(() => this.exchanges.broadcastOf(exchangeOf(plan) as BroadcastExchangeExec));
    const { index, heads } = fromImage(image);
    return Array.from(heads, (_, key) => getDatum(index.keys[ordinal], key));
  }

  async partitionCount(plan: PhysicalPlan): Promise<number> {
    return (await this.guarded(() => this.exchanges.flowOf(plan))).partitions;
  }

  collect(plan: PhysicalPlan): Promise<Iterable<Batch>> {
    const root = unwrapped(plan);
    return this.guarded(async () => {
      if (root.kind === "LocalTableScan") return batchesOfData(typesOf(root.output), root.rows);
      if (root.kind === "CollectLimit") return this.collectInRounds(root);
      if (root.kind !== "TakeOrderedAndProject")
        return unpack(await this.fetch(await this.exchanges.flowOf(root)), root.output);
      const shares = await this.fetch(withinPartitions(root, await this.exchanges.flowOf(root.input)));
      const [{ topK }, { project }] = await Promise.all([
        import("../../executor/operators/top-k.js"),
        import("../../executor/operators/row-by-row.js"),
      ]);
      return project(root, topK(root, unpack(shares, root.input.output), 0), 0);
    });
  }

  /** The results of these partitions, or of all, still packed. */
  fetchPartitions(plan: PhysicalPlan, partitions?: number[]): Promise<PackedRows[]> {
    return this.guarded(async () => this.fetch(await this.exchanges.flowOf(plan), partitions));
  }

  /** One job for each partition, so the driver holds one at a time. */
  async *stream(plan: PhysicalPlan): AsyncIterable<Batch> {
    const flow = await this.guarded(() => this.exchanges.flowOf(plan));
    for (const partition of allPartitions(flow))
      yield* unpack(await this.guarded(() => this.fetch(flow, [partition], true)), plan.output);
  }

  drain(plan: PhysicalPlan): Promise<void> {
    return this.guarded(async () => {
      const flow = await this.exchanges.flowOf(plan);
      await this.exchanges.newJob().runResults(flow, { kind: "discard" }, allPartitions(flow), this.reportCounter());
    });
  }

  write(plan: PhysicalPlan, target: FileTarget, inputs: readonly FileSource[], id: number): Promise<void> {
    return this.guarded(async () => {
      const { beginOutput } = await import("../../formats/writing/output.js");
      const output = await beginOutput(target, plan.output, inputs, this.settings);
      if (!output) return;
      const abort = (): void => removeDespiteWriters(output.abort);
      const unhook = onShutdown(abort);
      try {
        const planned = await this.exchanges.flowOf(plan);
        // Even no rows make one file, which is what carries the schema.
        const flow = planned.partitions > 0 ? planned : coalesced(planned, 1);
        const written = await this.exchanges
          .newJob()
          .runResults(
            flow,
            { kind: "write", target: output.target, staging: output.staging },
            allPartitions(flow),
            this.reportCounter(),
          );
        output.commit();
        this.exchanges.report(id, {
          writtenFiles: sum(written.map(({ files }) => files)),
          writtenBytes: sum(written.map(({ bytes }) => bytes)),
          writtenFolders: new Set(written.flatMap(({ folders }) => folders)).size,
        });
      } catch (error) {
        abort();
        throw error;
      } finally {
        unhook();
      }
    });
  }

  inferParts(source: FileSource): Promise<unknown[]> {
    return this.guarded(async () => {
      const flow = await this.exchanges.flowOf({ kind: "FileScan", id: newNodeId(), output: [], source, filters: [] });
      await this.cluster.releaseExchanges([flow.plan.id]);
      return this.exchanges.newJob().runResults(flow, { kind: "infer" }, allPartitions(flow));
    });
  }

  /** For a stage whose tasks return nothing but their own reports. */
  private reportCounter(): () => void {
    const tally = new ResultTally(this.settings);
    return () => tally.count(0, 0, 0);
  }

  /** Follows the user's signal while `work` runs, and makes a failure stop the action's other jobs. */
  private async guarded<Result>(work: () => Promise<Result>): Promise<Result> {
    const { controller } = this.exchanges;
    if (this.underWay++ === 0) this.signal?.addEventListener("abort", this.cancel);
    try {
      if (this.signal?.aborted) this.cancel();
      controller.signal.throwIfAborted();
      return await work();
    } catch (error) {
      controller.abort(error);
      this.logDriverFailure(error);
      throw controller.signal.reason;
    } finally {
      if (--this.underWay === 0) this.signal?.removeEventListener("abort", this.cancel);
    }
  }

  private readonly cancel = (): void => {
    const reason = "The job was cancelled by its AbortSignal.";
    this.exchanges.controller.abort(sparkError("SparkException", "SPARK_JOB_CANCELLED", reason));
  };

  private logDriverFailure(error: unknown): void {
    if (!(error instanceof SparkError) || error.record.details?.outOfMemory !== "driver") return;
    this.cluster.log.post({ ...memoryFailureEvent(error), executorId: "driver", time: Date.now() });
  }

  /** Unless they are used `oneByOne`, Spark's driver would hold all the rows at once. */
  private async fetch(
    flow: Dataflow,
    partitions = allPartitions(flow),
    oneByOne = this.forwardsRows,
  ): Promise<PackedRows[]> {
    const tally = new ResultTally(this.settings, this.forwardsRows ? flow.plan.output : undefined);
    const results = await this.exchanges.newJob().runResults(flow, { kind: "collect" }, partitions, (result) => {
      tally.add(result);
      tally.check();
    });
    if (!oneByOne) tally.checkCollect(flow.plan.output.map(({ type }) => type));
    return results;
  }

  /** Scans one partition, and then as many more as the rows found so far suggest. */
  private async collectInRounds(node: CollectLimitExec): Promise<Batches> {
    const flow = withinPartitions(node, await this.exchanges.flowOf(node.input));
    const partitions = allPartitions(flow);
    const scaleUp = Math.max(2, this.settings["spark.sql.limit.scaleUpFactor"]);
    let results: PackedRows[] = [];
    for (
      let found = 0;
      found < node.limit && results.length < flow.partitions;
      found = sum(results.map(({ rows }) => rows))
    ) {
      const scanned = results.length;
      const likely = Math.min(scaleUp * scanned, Math.ceil((1.5 * (node.limit - found) * scanned) / found));
      const round = scanned === 0 ? this.settings["spark.sql.limit.initialNumPartitions"] : likely;
      results = results.concat(await this.fetch(flow, partitions.slice(scanned, scanned + round)));
    }
    return firstRows(node.limit, unpack(results, node.output));
  }
}
