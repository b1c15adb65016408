/** A DataFrame's plan, and the actions that run it. Any number can run at once, each with an execution of its own. */
import type { Configuration } from "../../core/config/configuration.js";
import type { Batch } from "../../core/data/batch.js";
import type { FileTarget } from "../../core/plan/files.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import { checkPlanText } from "../../memory/driver-heap.js";
import { type ExplainMode, explainQuery } from "../../planning/explain/explain.js";
import { abridged, labelView, type PlanView, textSize, viewOf } from "../../planning/explain/plan-view.js";
import type { Cluster } from "../scheduler/cluster.js";
import type { QueryRunner } from "../scheduler/query-runner.js";
import { type Action, ActionRun } from "./action-run.js";
import type { CacheManager } from "./cache-manager.js";
import { Execution } from "./execution.js";
import { sourcesOf } from "./listings.js";
import { fileSink, NOOP_SINK, type Sink } from "./sinks.js";

export interface Session {
  readonly cluster: Cluster;
  readonly conf: Configuration;
  readonly caches: CacheManager;
}

/** A query whose last stage is left to someone else, to run as often as they like until `release`. */
export interface OpenQuery {
  readonly plan: PhysicalPlan;
  release(): Promise<void>;
}

/** Where an action's rows go. Only those for the `user` come from the DataFrame's own execution, as in Spark. */
type Purpose = "user" | "engine" | Sink;

type Work<Outcome> = (execution: Execution, run: ActionRun) => Outcome;

export class Query {
  /** The latest execution that returned rows, while the session's caches are as it saw them. */
  private latest: { readonly execution: Execution; readonly cacheVersion: number } | undefined;

  constructor(
    private readonly session: Session,
    private readonly analyzed: LogicalPlan,
  ) {}

  /** Brings all rows to the driver in one job, and hands them to `accept` in order. */
  collect(action: Action, accept: (batch: Batch) => void): Promise<void> {
    return this.perform(action, "user", async (execution, run) => {
      for (const batch of await execution.collect(run)) accept(batch);
    });
  }

  /** The same job, for a caller that unpacks the rows at its own pace and sends them on as Arrow. */
  forward(action: Action): Promise<Iterable<Batch>> {
    return this.perform({ ...action, forwardsRows: true }, "user", (execution, run) => execution.collect(run));
  }

  /** Runs one job for each partition, when its rows are asked for. */
  batches(action: Action): AsyncIterable<Batch> {
    return this.running(action, "user", async function* (execution, run) {
      yield* run.runner(execution.scope.settings).stream(await execution.prepare(run));
    });
  }

  drain(action: Action): Promise<void> {
    return this.finish(action, NOOP_SINK, (runner, plan) => runner.drain(plan));
  }

  async write(target: FileTarget, action: Action): Promise<void> {
    const sink = fileSink(target, outputOf(this.analyzed));
    const { caches } = this.session;
    const sources = sourcesOf(caches.listings.upToDate(this.analyzed));
    await this.finish(action, sink, (runner, plan) => runner.write(sink.feed(plan), target, sources, sink.writeId));
    await caches.refresh(target.path);
  }

  partitionCount(action: Action): Promise<number> {
    return this.finish(action, "engine", (runner, plan) => runner.partitionCount(plan));
  }

  open(action: Action): Promise<OpenQuery> {
    return this.perform(action, "engine", async (execution, run) => {
      const plan = await execution.prepare(run);
      execution.retain();
      return { plan, release: () => execution.release() };
    });
  }

  /** After an action, and until a setting or a cache changes, this shows the plan that ran. */
  explain(mode: ExplainMode): string {
    const { current } = this;
    const execution = current ?? this.plan(undefined);
    // It never runs, so this only lets go of its caches, which the cache manager still holds.
    if (!current) void execution.release();
    return explainQuery(
      mode,
      this.analyzed,
      execution.optimized,
      abridged(viewOf(execution)),
      execution.scope.settings,
    );
  }

  private get current(): Execution | undefined {
    const { latest, session } = this;
    const isCurrent =
      latest?.cacheVersion === session.caches.version && latest.execution.scope.settings === session.conf.settings;
    return isCurrent ? latest.execution : undefined;
  }

  private executionFor(purpose: Purpose): Execution {
    if (typeof purpose === "object") return this.plan(purpose);
    const { current, latest, session } = this;
    const { kept, version } = session.caches;
    if (purpose === "user" && current && kept.take(current)) return current;
    if (latest) void kept.discard(latest.execution);
    this.latest = { execution: this.plan(undefined), cacheVersion: version };
    return this.latest.execution;
  }

  private plan(sink: Sink | undefined): Execution {
    const { caches, conf } = this.session;
    return new Execution(this.analyzed, caches.scope(conf.settings), sink ? "writer" : "driver");
  }

  /** Every action begins and ends here, whether it finishes, fails or is abandoned half way. */
  private async *running<Item>(action: Action, purpose: Purpose, work: Work<AsyncIterable<Item>>): AsyncIterable<Item> {
    const { cluster, conf, caches } = this.session;
    const execution = this.executionFor(purpose);
    const sink = typeof purpose === "object" ? purpose : undefined;
    const view = (): PlanView =>
      sink
        ? labelView(sink.name, sink.details, {
            writeId: sink.writeId,
            children: [viewOf(execution, sink.feed(execution.plan))],
          })
        : viewOf(execution);
    const run = new ActionRun(cluster, cluster.nextId("execution"), action, view);
    // Only caches make a plan's text outgrow the plan. It is longest at the end, with AQE's final plans in it.
    const checkText = (): unknown => execution.readsCaches && checkPlanText(textSize(view()), conf.settings);
    let failure: unknown;
    let isReusable = false;
    try {
      run.start(Object.fromEntries(Object.entries(conf.getRedacted()).filter(([key]) => key.startsWith("spark.sql."))));
      checkText();
      yield* work(execution, run);
      checkText();
      isReusable = purpose === "user" && execution.hasExchanges;
    } catch (error) {
      failure = error;
      throw error;
    } finally {
      await run.end(failure);
      await (isReusable && execution === this.current ? caches.kept.keep(execution, this) : execution.release());
    }
  }

  private async perform<Result>(action: Action, purpose: Purpose, work: Work<Promise<Result>>): Promise<Result> {
    const results: Result[] = [];
    const once = async function* (execution: Execution, run: ActionRun): AsyncIterable<Result> {
      yield work(execution, run);
    };
    for await (const result of this.running(action, purpose, once)) results.push(result);
    return results[0];
  }

  /** Prepares the plan, and hands its last stage to `work`. */
  private finish<Result>(
    action: Action,
    purpose: Purpose,
    work: (runner: QueryRunner, plan: PhysicalPlan) => Promise<Result>,
  ): Promise<Result> {
    return this.perform(action, purpose, async (execution, run) =>
      work(run.runner(execution.scope.settings), await execution.prepare(run)),
    );
  }
}
