/** Planning without AQE: all at once, from estimates. */

import type { LogicalPlan } from "../../core/plan/logical.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import { nodesOf, transformUp } from "../../core/plan/tree.js";
import { Estimates } from "../optimizer/estimates.js";
import type { Environment, PlannerContext } from "./context.js";
import { distributed, ensureRequirements } from "./ensure-requirements.js";
import { Origins } from "./origins.js";
import { planOperators } from "./planner.js";
import { ANY, requirementsOf } from "./requirements.js";
import { isExchange } from "./reuse-exchanges.js";

export function contextFor(environment: Environment): PlannerContext {
  return { ...environment, estimates: new Estimates(environment.settings), origins: new Origins() };
}

/** Whether AQE would have anything to adapt. */
export function needsAdaptation(optimized: LogicalPlan, environment: Environment): boolean {
  return nodesOf(planOperators(optimized, contextFor(environment))).some(
    (node) =>
      node.kind === "Exchange" ||
      (node.kind === "InMemoryTableScan" && node.cached.kind === "AdaptiveSparkPlan") ||
      requirementsOf(node).some(({ distribution }) => distribution.kind !== "any"),
  );
}

export function planStatically(optimized: LogicalPlan, environment: Environment): PhysicalPlan {
  const context = contextFor(environment);
  const operators = ensureRequirements(planOperators(optimized, context), context);
  const plan = distributed(operators, environment.delivery ?? ANY, context);
  return transformUp(plan, (node) => (isExchange(node) ? environment.exchanges.reuse(node) : node));
}
