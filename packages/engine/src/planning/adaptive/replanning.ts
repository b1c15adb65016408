/** Plans what remains of an adaptive query, and judges whether the new plan is worth adopting. */

import { idsOf, readsOnly } from "../../core/plan/equivalence.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import { Estimates, type StartedPart } from "../optimizer/estimates.js";
import type { RuleBatch } from "../optimizer/rule.js";
import { RuleRunner } from "../optimizer/rule-runner.js";
import { eliminateLimits } from "../optimizer/rules/eliminate-limits.js";
import { optimizeOneRowPlan } from "../optimizer/rules/optimize-one-row-plan.js";
import { propagateEmptyRelation } from "../optimizer/rules/propagate-empty-relation.js";
import type { Environment, PlannerContext } from "../planner/context.js";
import { distributed, ensureRequirements } from "../planner/ensure-requirements.js";
import { fragmentNodes, isStage } from "../planner/fragment.js";
import { Origins } from "../planner/origins.js";
import { planOperators } from "../planner/planner.js";
import { ANY, type Distribution, isBroadcastJoin, isDistributed, isSatisfied } from "../planner/requirements.js";
import type { ReadContext } from "./shuffle-reads.js";
import { splitSkewedJoins } from "./skew-join.js";

export interface Candidate {
  readonly logical: LogicalPlan;
  readonly physical: PhysicalPlan;
  readonly context: PlannerContext;
}

/** Exclusions of the optimizer's rules do not reach these, as in Spark. */
const RUNTIME_RULES: readonly RuleBatch[] = [
  {
    repeat: "to a fixed point",
    steps: [propagateEmptyRelation, eliminateLimits, optimizeOneRowPlan].map((rule) => ({ ...rule, required: true })),
  },
];

/**
 * What a repartition by columns at the root promises to the user, which no later change may break. Undefined if a
 * projection above it drops those columns: the promise cannot be checked then, so the shuffle itself must stay.
 */
export function promisedDistribution(plan: LogicalPlan): Distribution | undefined {
  if (plan.kind === "RepartitionByExpression" && plan.keys.length > 0 && plan.partitions !== 1) {
    return { kind: "clustered", keys: plan.keys, partitions: plan.partitions };
  }
  if (plan.kind === "Filter" || (plan.kind === "Sort" && !plan.global)) return promisedDistribution(plan.input);
  if (plan.kind !== "Project") return ANY;
  const promised = promisedDistribution(plan.input);
  return promised?.kind === "clustered" && !promised.keys.every((key) => readsOnly(key, idsOf(plan.columns)))
    ? undefined
    : promised;
}

/** Whether every operator gets what it needs, and the whole gives what was promised. */
export function isValid(plan: PhysicalPlan, promised: Distribution = ANY): boolean {
  return isDistributed(plan, promised) && fragmentNodes(plan).every((node) => isStage(node) || isSatisfied(node));
}

export function planRemainder(
  plan: LogicalPlan,
  started: ReadonlyMap<LogicalPlan, StartedPart>,
  promised: Distribution | undefined,
  environment: Environment & ReadContext,
): Candidate {
  const { settings } = environment;
  const estimates = new Estimates(settings, started);
  const context: PlannerContext = { ...environment, estimates, origins: new Origins() };
  const logical = started.size === 0 ? plan : new RuleRunner(settings, estimates).run(plan, RUNTIME_RULES);
  const completed = (operators: PhysicalPlan): PhysicalPlan => {
    const isByCount = promised?.kind === "clustered" && promised.partitions !== undefined;
    const whole = ensureRequirements(operators, context, promised !== undefined);
    return distributed(whole, promised ?? ANY, context, isByCount ? "REPARTITION_BY_NUM" : "REPARTITION_BY_COL");
  };

  const whole = completed(planOperators(logical, context));
  const split = splitSkewedJoins(whole, environment);
  if (split === whole || isValid(split, promised)) return { logical, context, physical: split };
  return {
    logical,
    context,
    physical: settings["spark.sql.adaptive.forceOptimizeSkewedJoin"] ? completed(split) : whole,
  };
}

/** A new plan may not have more shuffles still to run, unless it splits more joins and that was asked for. */
export function isWorthAdopting({ physical, context }: Candidate, current: PhysicalPlan): boolean {
  const [next, now] = [fragmentNodes(physical), fragmentNodes(current)];
  const gain = (test: (node: PhysicalPlan) => boolean): number => next.filter(test).length - now.filter(test).length;
  // A broadcast whose join has gone cannot be read as plain rows.
  const readable = new Set(
    next.flatMap((node) => ("joinType" in node && isBroadcastJoin(node) ? [node[node.buildSide]] : [])),
  );
  if (context.delivery) readable.add(physical);
  if (next.some((node) => node.kind === "BroadcastQueryStage" && !readable.has(node))) return false;
  const forced = context.settings["spark.sql.adaptive.forceOptimizeSkewedJoin"];
  const moreSplits = forced ? gain((node) => "skewed" in node && node.skewed === true) : 0;
  return moreSplits === 0 ? gain((node) => node.kind === "Exchange") <= 0 : moreSplits > 0;
}
