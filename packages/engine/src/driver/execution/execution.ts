/** One planning of a query: its optimized and physical plans, and all that must run before its last stage can. */

import { sparkError } from "../../core/common/errors.js";
import type { Settings } from "../../core/config/settings.js";
import type { Batch } from "../../core/data/batch.js";
import { batchesOfData, type Datum, dataOfBatch } from "../../core/data/datum.js";
import { replaceParts } from "../../core/plan/equivalence.js";
import { type Expression, literal, type ScalarSubquery, typesOf } from "../../core/plan/expressions.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { mapExpressions, subqueriesOf } from "../../core/plan/node-expressions.js";
import { type InMemoryTableScanExec, newNodeId, type PhysicalPlan } from "../../core/plan/physical.js";
import { mapChildren, nodesOf } from "../../core/plan/tree.js";
import { AdaptivePlan } from "../../planning/adaptive/adaptive-plan.js";
import type { StageResult, StageWork } from "../../planning/adaptive/stages.js";
import type { Explainable, ExplainableSubquery } from "../../planning/explain/plan-view.js";
import { subqueryKey } from "../../planning/fingerprint.js";
import { optimize } from "../../planning/optimizer/optimizer.js";
import type { Environment } from "../../planning/planner/context.js";
import { planPruning } from "../../planning/planner/plan-pruning.js";
import { propertiesOf } from "../../planning/planner/properties.js";
import type { Distribution } from "../../planning/planner/requirements.js";
import { ExchangeRegistry } from "../../planning/planner/reuse-exchanges.js";
import { contextFor, needsAdaptation, planStatically } from "../../planning/planner/static-plan.js";
import type { Cluster } from "../scheduler/cluster.js";
import type { ActionRun } from "./action-run.js";
import type { CacheEntry } from "./cache-entry.js";
import { runLoop } from "./loop.js";

/** Where a query's rows go. */
export type Destination = "driver" | "writer" | "cache";

export interface Scope {
  readonly cluster: Cluster;
  readonly settings: Settings;
  /** Replaces the cached parts of a plan, and notes the entries that it then reads. */
  useCaches(plan: LogicalPlan, used: Map<number, CacheEntry>): LogicalPlan;
}

/** The plan of a query or of one of its subqueries. */
type Planned = AdaptivePlan | PhysicalPlan;

/** The first expression to ask for it. Others that are the same share its value. */
interface Subquery extends ScalarSubquery {
  readonly planned: Planned;
  value?: Promise<Datum>;
}

function currentPlan(planned: Planned): PhysicalPlan {
  return planned instanceof AdaptivePlan ? planned.node : planned;
}

/** A plan's nodes, and those of the exchanges that it reuses. */
function nodesRunFor(plan: PhysicalPlan): PhysicalPlan[] {
  const plans = new Set([plan]);
  for (const each of plans)
    for (const node of nodesOf(each)) if (node.kind === "ReusedExchange") plans.add(node.exchange);
  return [...plans].flatMap((each) => nodesOf(each));
}

/** A plan on its way from analyzed to physical, with its subqueries: Spark's QueryExecution. */
export class Execution implements Explainable {
  readonly optimized: LogicalPlan;
  private readonly caches = new Map<number, CacheEntry>();
  /** By fingerprint. */
  private readonly subqueries = new Map<string, Subquery>();
  private readonly exchanges: ExchangeRegistry;
  private readonly planned: Planned;
  /** The nodes that were handed to the scheduler, which may hold shuffle files or broadcasts for them. */
  private readonly submitted = new Set<number>();
  private holders = 1;

  constructor(
    analyzed: LogicalPlan,
    readonly scope: Scope,
    destination: Destination,
  ) {
    this.exchanges = new ExchangeRegistry(scope.settings["spark.sql.exchange.reuse"]);
    this.optimized = optimize(scope.useCaches(analyzed, this.caches), scope.settings);
    this.planned = this.planFor(this.optimized, destination);
    for (const entry of this.caches.values()) entry.retain();
  }

  get plan(): PhysicalPlan {
    return currentPlan(this.planned);
  }

  get settings(): Settings {
    return this.scope.settings;
  }

  cacheOf({ cacheId }: Pick<InMemoryTableScanExec, "cacheId">): CacheEntry {
    return this.caches.get(cacheId) as CacheEntry;
  }

  subqueryOf(expression: ScalarSubquery): ExplainableSubquery {
    const first = this.subqueryFor(expression);
    return { first, plan: currentPlan(first.planned) };
  }

  get readsCaches(): boolean {
    return this.caches.size > 0;
  }

  reads(entry: CacheEntry): boolean {
    return this.caches.has(entry.id);
  }

  /** Runs the subqueries and, under AQE, every stage but the last. Returns the plan that is then left to run. */
  prepare(run: ActionRun): Promise<PhysicalPlan> {
    return this.lastStage(this.planned, run);
  }

  /** With a `limit`, it scans partitions in rounds until it has that many rows. */
  async collect(run: ActionRun, planned = this.planned, limit?: number): Promise<Iterable<Batch>> {
    const plan = await this.lastStage(planned, run);
    const last = plan.kind === "ResultQueryStage" ? plan.input : plan;
    // Rows that the driver holds need no job.
    if (last.kind === "LocalTableScan") return batchesOfData(typesOf(last.output), last.rows);
    const { output } = last;
    const root: PhysicalPlan = limit ? { kind: "CollectLimit", id: newNodeId(), output, limit, input: last } : last;
    return run.runner(this.scope.settings).collect(root);
  }

  /** Whether running it again would find some of the work done. */
  get hasExchanges(): boolean {
    const { shuffles, broadcasts } = this.scope.cluster;
    return [...this.submitted].some((id) => shuffles.has(id) || broadcasts.has(id));
  }

  /** Between actions it takes none of the executors' memory. */
  rest(): Promise<void> {
    return this.scope.cluster.unloadBroadcasts(this.submitted);
  }

  retain(): void {
    this.holders++;
  }

  /** The last holder deletes this plan's shuffle files and broadcasts, and lets go of the caches that it reads. */
  async release(): Promise<void> {
    if (--this.holders > 0) return;
    await Promise.all([
      this.submitted.size > 0 && this.scope.cluster.releaseExchanges(this.submitted),
      ...[...this.caches.values()].map((entry) => entry.release()),
    ]);
  }

  private planFor(given: LogicalPlan, destination: Destination | "subquery", delivery?: Distribution): Planned {
    const { settings, cluster } = this.scope;
    const environment: Environment = {
      settings,
      defaultParallelism: cluster.defaultParallelism,
      returnsRows: destination !== "writer" && !delivery,
      delivery,
      exchanges: this.exchanges,
      cachedPlan: (cacheId) => this.cacheOf({ cacheId }),
    };
    const optimized = planPruning(given, contextFor(environment));
    const subqueries = nodesOf(optimized).flatMap(subqueriesOf);
    for (const subquery of subqueries) this.subqueryFor(subquery);
    const adapts =
      settings["spark.sql.adaptive.enabled"] &&
      (destination === "subquery" || subqueries.length > 0 || needsAdaptation(optimized, environment));
    return adapts
      ? new AdaptivePlan(optimized, environment, destination === "cache")
      : planStatically(optimized, environment);
  }

  private subqueryFor(expression: ScalarSubquery): Subquery {
    const { plan, pruning } = expression;
    const delivery = pruning?.from === "broadcast" ? ({ kind: "broadcast", keys: pruning.keys } as const) : undefined;
    const key = subqueryKey(expression);
    const subquery = this.subqueries.get(key) ?? { ...expression, planned: this.planFor(plan, "subquery", delivery) };
    this.subqueries.set(key, subquery);
    return subquery;
  }

  private async lastStage(planned: Planned, run: ActionRun): Promise<PhysicalPlan> {
    if (!(planned instanceof AdaptivePlan)) return this.runnable(planned, run);
    await planned.finalize({
      runStage: (work) => run.track(this.runStage(work, run)),
      planChanged: () => run.planChanged(),
      decided: (decision) => run.decided(decision),
    });
    return this.runnable(planned.node.input, run);
  }

  private async rowsOf(planned: Planned, run: ActionRun, limit?: number): Promise<Datum[][]> {
    const rows: Datum[][] = [];
    for (const batch of await this.collect(run, planned, limit))
      dataOfBatch(batch, currentPlan(planned).output.length, rows);
    return rows;
  }

  private async evaluate({ planned, loop, pruning }: Subquery, run: ActionRun): Promise<Datum> {
    const { settings } = this.scope;
    if (pruning?.from === "broadcast")
      return run.runner(settings).broadcastKeys(await this.lastStage(planned, run), pruning.index);
    // A second row is enough to refuse a scalar subquery.
    const rows = await this.rowsOf(planned, run, pruning || loop ? undefined : 2);
    if (pruning) return rows.map(([key]) => key);
    if (loop)
      return runLoop(loop, rows, settings, (round) =>
        this.rowsOf(this.planFor(optimize(round, settings), "subquery"), run),
      );
    if (rows.length > 1) {
      const reason = "More than one row returned by a subquery used as an expression.";
      throw sparkError("SparkException", "SCALAR_SUBQUERY_TOO_MANY_ROWS", reason, "Aggregate it, or add LIMIT 1.");
    }
    return rows[0]?.[0] ?? null;
  }

  private async runStage(work: StageWork, run: ActionRun): Promise<StageResult> {
    if (work.kind === "InMemoryTableScan") return this.cacheOf(work).fill(work, run);
    const runner = run.runner(this.scope.settings);
    if (work.kind === "BroadcastExchange") {
      const { dataSize, rows } = await runner.broadcast(await this.runnable(work, run));
      return { size: dataSize, rows };
    }
    const shuffle = await runner.shuffle(await this.runnable(work, run));
    return { size: shuffle.dataSize, rows: shuffle.rows, shuffle };
  }

  /** Runs the subqueries that these nodes need, side by side. Gives their values by the expressions' ids. */
  private async subqueryValues(nodes: readonly PhysicalPlan[], run: ActionRun): Promise<Map<number, Datum>> {
    const entries = nodes.flatMap(subqueriesOf).map(async (expression) => {
      const subquery = this.subqueryFor(expression);
      subquery.value ??= run.track(this.evaluate(subquery, run));
      return [expression.id, await subquery.value] as const;
    });
    return new Map(await Promise.all(entries));
  }

  /** The plan with each subquery's value in its place, and each cache's plan as it finally stands. */
  private async runnable<Plan extends PhysicalPlan>(plan: Plan, run: ActionRun): Promise<Plan> {
    const nodes = nodesRunFor(plan);
    const values = await this.subqueryValues(nodes, run);
    // Without AQE a cache is filled as it is read, but its own plan may first have stages to run.
    for (const node of nodes) if (node.kind === "InMemoryTableScan") await this.cacheOf(node).prepare(run);
    const valueFor = (part: Expression): Expression | undefined =>
      part.kind === "ScalarSubquery" ? literal(values.get(part.id) ?? null, part.type) : undefined;
    const bind = (node: PhysicalPlan): PhysicalPlan => {
      this.submitted.add(node.id);
      if (node.kind === "ReusedExchange") return { ...node, exchange: bind(node.exchange) as typeof node.exchange };
      if (node.kind === "InMemoryTableScan") return this.cacheOf(node).bind(node);
      const rebuilt = mapChildren<PhysicalPlan>(node, bind);
      if (rebuilt.kind === "Union") return { ...rebuilt, aligned: propertiesOf(node).partitioning.kind !== "unknown" };
      return values.size === 0 ? rebuilt : mapExpressions(rebuilt, (each) => replaceParts(each, valueFor));
    };
    return bind(plan) as Plan;
  }
}
