/**
 * Adaptive query execution. Each exchange whose inputs are complete runs as a stage. Whenever one finishes, what
 * remains is planned again with the sizes that it reported, until only the last stage is left.
 */
import type { Decision } from "../../core/events/adaptive-events.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { type AdaptivePlanExec, newNodeId, type PhysicalPlan } from "../../core/plan/physical.js";
import { childrenOf, mapChildren, nodesOf, transformUp } from "../../core/plan/tree.js";
import type { StartedPart } from "../optimizer/estimates.js";
import type { Environment } from "../planner/context.js";
import { isStage, transformFragment } from "../planner/fragment.js";
import type { Distribution } from "../planner/requirements.js";
import { isExchange } from "../planner/reuse-exchanges.js";
import { adjustReads, type StageRole } from "./adjust-reads.js";
import { JoinReport } from "./join-report.js";
import { type Candidate, isWorthAdopting, planRemainder, promisedDistribution } from "./replanning.js";
import { concerning, type ReadContext } from "./shuffle-reads.js";
import { reportSkew } from "./skew-report.js";
import { type StageResult, Stages, type StageWork } from "./stages.js";

/** What an adaptive plan needs from the action that runs it. */
export interface StageHost {
  runStage(work: StageWork): Promise<StageResult>;
  planChanged(): void;
  decided(decision: Decision): void;
}

/** Spark's AdaptiveSparkPlanExec, but no node of the plan: it holds one, and replaces it as stages end. It runs once. */
export class AdaptivePlan {
  private readonly id = newNodeId();
  private readonly stages = new Stages((work) => this.host.runStage(work));
  private readonly joins = new JoinReport();
  /** The logical nodes for which a stage has been started. */
  private readonly staged = new Set<LogicalPlan>();
  private readonly environment: Environment & ReadContext;
  private readonly promised: Distribution | undefined;
  private readonly initial: PhysicalPlan;
  private current: Candidate;
  private isFinal = false;
  private host!: StageHost;

  constructor(
    optimized: LogicalPlan,
    environment: Environment,
    private readonly fillsCache: boolean,
  ) {
    this.environment = { ...environment, shuffleAt: this.stages.shuffleAt };
    this.promised = environment.delivery ?? promisedDistribution(optimized);
    // Nodes are known by identity from here on, so one that is used in two places must become two.
    this.current = this.plan(
      transformUp(optimized, (node) => ({ ...node })),
      new Map(),
    );
    this.initial = this.current.physical;
  }

  /** The plan as it stands. */
  get node(): AdaptivePlanExec {
    const { id, initial, isFinal, current } = this;
    return { kind: "AdaptiveSparkPlan", id, output: initial.output, input: current.physical, initial, isFinal };
  }

  /** Runs every stage but the last. */
  async finalize(host: StageHost): Promise<void> {
    if (this.isFinal) return;
    this.host = host;
    while (!this.createStages()) {
      await this.stages.advance();
      this.replan();
    }
    const last = this.finishStage(this.current.physical, { promised: this.promised, fillsCache: this.fillsCache });
    this.current = { ...this.current, physical: this.stages.add(last, "ResultQueryStage") };
    this.isFinal = true;
    host.planChanged();
  }

  private plan(logical: LogicalPlan, started: ReadonlyMap<LogicalPlan, StartedPart>): Candidate {
    const candidate = planRemainder(logical, started, this.promised, this.environment);
    this.joins.observe(candidate.physical, candidate.context);
    return candidate;
  }

  /** Makes a stage of each exchange and cache scan that can start. Returns whether all stages have finished. */
  private createStages(): boolean {
    const { physical, context } = this.current;
    let unfinished = 0;
    const visit = (node: PhysicalPlan): PhysicalPlan => {
      if (isStage(node)) {
        if (!this.stages.resultOf(node)) unfinished++;
        return node;
      }
      const before = unfinished;
      const rebuilt = mapChildren<PhysicalPlan>(node, visit);
      const canStart = unfinished === before && (isExchange(rebuilt) || rebuilt.kind === "InMemoryTableScan");
      if (!canStart) return rebuilt;
      const work = isExchange(rebuilt)
        ? this.environment.exchanges.reuse({ ...rebuilt, input: this.finishStage(rebuilt.input, {}) })
        : rebuilt;
      const stage = this.stages.add(work);
      const logical = context.origins.nearest(node);
      context.origins.claim(stage, logical);
      this.staged.add(logical);
      return visit(stage);
    };
    this.current = { ...this.current, physical: visit(physical) };
    if (unfinished > 0 && this.current.physical !== physical) this.host.planChanged();
    return unfinished === 0;
  }

  private finishStage(fragment: PhysicalPlan, role: StageRole): PhysicalPlan {
    const { plan, decisions } = adjustReads(fragment, this.environment, role);
    const earlier = [...this.joins.decisions(fragment, this.environment), ...reportSkew(fragment, this.environment)];
    for (const decision of [...earlier, ...decisions]) this.host.decided(decision);
    return plan;
  }

  private replan(): void {
    this.current = {
      ...this.current,
      physical: transformFragment(this.current.physical, (node) => this.withFilledCache(node)),
    };
    const { logical, physical, context } = this.current;
    const started = new Map<LogicalPlan, StartedPart>();
    const findStarted = (node: PhysicalPlan): void => {
      const origin = context.origins.of(node).find((candidate) => this.staged.has(candidate));
      if (origin) started.set(origin, this.stages.describe(node));
      else if (!isStage(node)) childrenOf<PhysicalPlan>(node).forEach(findStarted);
    };
    findStarted(physical);
    const candidate = this.plan(logical, started);
    if (!isWorthAdopting(candidate, physical)) return;
    this.current = candidate;
    if (candidate.logical !== logical) this.reportEmptied(logical, started);
  }

  /** Once a cached plan has run, its partitioning is known and can spare this query a shuffle. */
  private withFilledCache(node: PhysicalPlan): PhysicalPlan {
    if (node.kind !== "TableCacheQueryStage" || node.input.kind !== "InMemoryTableScan") return node;
    return { ...node, input: { ...node.input, cached: this.environment.cachedPlan(node.input.cacheId).plan } };
  }

  private reportEmptied(before: LogicalPlan, started: ReadonlyMap<LogicalPlan, StartedPart>): void {
    const remaining = nodesOf(this.current.logical);
    const [, empty] = [...started].find(([node, part]) => part.isEmpty && !remaining.includes(node)) ?? [];
    if (!empty) return;
    const kindsIn = (node: LogicalPlan): string[] =>
      started.has(node) ? [] : [node.kind, ...childrenOf<LogicalPlan>(node).flatMap(kindsIn)];
    const removed = kindsIn(before);
    for (const kind of kindsIn(this.current.logical))
      if (removed.includes(kind)) removed.splice(removed.indexOf(kind), 1);
    const shuffle = this.stages.shuffleAt(empty.physical);
    const effect = removed.length > 0 ? `these need not run: ${removed.join(", ")}` : "it is left out";
    this.host.decided({
      rule: "empty-relation",
      ...concerning(shuffle?.exchange ?? empty.physical, shuffle ? [shuffle] : []),
      removed,
      sentence: `A stage gave no rows, so ${effect}.`,
    });
  }
}
