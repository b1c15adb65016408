/** One cached plan. It is planned when `cache()` is called, with the settings of that moment, and runs when first read. */

import { formatBytes, formatCount } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import type { Attribute, ScalarSubquery } from "../../core/plan/expressions.js";
import type { InMemoryRelation, LogicalPlan } from "../../core/plan/logical.js";
import { type InMemoryTableScanExec, newNodeId, type PhysicalPlan } from "../../core/plan/physical.js";
import { newDatasetId, type StorageLevel } from "../../core/plan/storage-level.js";
import type { StageResult } from "../../planning/adaptive/stages.js";
import { briefLine } from "../../planning/explain/physical-text.js";
import {
  abridged,
  type Explainable,
  type ExplainableSubquery,
  physicalText,
  viewOf,
} from "../../planning/explain/plan-view.js";
import { Estimates } from "../../planning/optimizer/estimates.js";
import type { ActionRun } from "./action-run.js";
import { Execution, type Scope } from "./execution.js";

const LONGEST_NAME = 1024;

export class CacheEntry implements Explainable {
  readonly id = newDatasetId();
  readonly name: string;
  private execution: Execution;
  /** Earlier attempts, which failed. Their stages may still be winding down, so they are released with the entry. */
  private readonly abandoned: Execution[] = [];
  private runnable: PhysicalPlan | undefined;
  /** Actions take turns to build the cache, so that none repeats another's work or shares its cancellation. */
  private turn: Promise<unknown> = Promise.resolve();
  /** The cache manager, and each plan that reads the entry. */
  private holders = 1;

  constructor(
    readonly analyzed: LogicalPlan,
    readonly level: StorageLevel,
    readonly tableName: string | undefined,
    readonly scope: Scope,
  ) {
    this.execution = new Execution(analyzed, scope, "cache");
    this.name = tableName
      ? `In-memory table ${tableName}`
      : physicalText(abridged(viewOf(this))).slice(0, LONGEST_NAME);
  }

  get plan(): PhysicalPlan {
    return this.execution.plan;
  }

  get settings(): Settings {
    return this.scope.settings;
  }

  get isBuilt(): boolean {
    return this.scope.cluster.cacheStatus(this.id).complete;
  }

  cacheOf(scan: InMemoryTableScanExec): Explainable {
    return this.execution.cacheOf(scan);
  }

  subqueryOf(subquery: ScalarSubquery): ExplainableSubquery {
    return this.execution.subqueryOf(subquery);
  }

  reads(other: CacheEntry): boolean {
    return this.execution.reads(other);
  }

  /** The leaf that stands for this plan in a query. Its size is only an estimate until every partition has been built. */
  relation(output: readonly Attribute[]): InMemoryRelation {
    const { complete, rawBytes, rows } = this.scope.cluster.cacheStatus(this.id);
    const statistics = complete
      ? { size: BigInt(rawBytes), rows: BigInt(rows) }
      : new Estimates(this.scope.settings).statistics(this.execution.optimized);
    const { id: cacheId, level } = this;
    return {
      kind: "InMemoryRelation",
      output,
      cacheId,
      level,
      sizeInBytes: statistics.size,
      rowCount: statistics.rows,
    };
  }

  /** Runs whatever must come before the cached plan's last stage. */
  prepare(run: ActionRun): Promise<void> {
    return this.inTurn(async () => {
      try {
        this.runnable ??= await this.execution.prepare(run);
      } catch (error) {
        this.abandoned.push(this.execution);
        this.execution = new Execution(this.analyzed, this.scope, "cache");
        throw error;
      }
    });
  }

  /** The scan as the scheduler needs it, once `prepare` is done. */
  bind(scan: InMemoryTableScanExec): InMemoryTableScanExec {
    return { ...scan, cached: this.runnable as PhysicalPlan };
  }

  /** Builds every partition in a job of its own, unless that has been done, so that AQE can plan with the real size. */
  async fill(scan: InMemoryTableScanExec, run: ActionRun): Promise<StageResult> {
    await this.prepare(run);
    return this.inTurn(async () => {
      const { cluster, settings } = this.scope;
      const wasBuilt = this.isBuilt;
      const blocksOnly = { ...scan, id: newNodeId(), output: [], ordinals: [], filters: [] };
      if (!wasBuilt) await run.runner(settings).drain(this.bind(blocksOnly));
      const { rawBytes: size, rows } = cluster.cacheStatus(this.id);
      if (!wasBuilt) {
        const sentence = `A separate job filled the cache, and planning went on with its real size: ${formatCount(rows)} rows, ${formatBytes(size)} before compression.`;
        run.decided({
          rule: "cache-fill",
          nodeId: scan.id,
          node: briefLine(scan),
          exchangeIds: [],
          size,
          rows,
          sentence,
        });
      }
      return { size, rows };
    });
  }

  retain(): void {
    this.holders++;
  }

  /** The shuffle files stay while any plan reads the entry, since an evicted partition is computed again from them. */
  async release(): Promise<void> {
    if (--this.holders > 0) return;
    await this.scope.cluster.dropCache(this.id);
    await Promise.all([...this.abandoned, this.execution].map((execution) => execution.release()));
  }

  /** Frees the blocks now, even if some plan still reads the entry and must compute them again. */
  async drop(): Promise<void> {
    if (this.holders > 1) await this.scope.cluster.dropCache(this.id);
    await this.release();
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }
}
