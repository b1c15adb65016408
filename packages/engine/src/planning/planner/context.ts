import type { Settings } from "../../core/config/settings.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import type { Estimates } from "../optimizer/estimates.js";
import type { Origins } from "./origins.js";
import type { Distribution } from "./requirements.js";
import type { ExchangeRegistry } from "./reuse-exchanges.js";

/** What the planner needs to know of a cached plan. */
export interface CachedPlan {
  readonly name: string;
  readonly plan: PhysicalPlan;
}

/** What stays the same each time that one query is planned. */
export interface Environment {
  readonly settings: Settings;
  readonly defaultParallelism: number;
  /** Whether the rows go to the driver or a cache, and not to a writer. Only then is a limit at the root special. */
  readonly returnsRows: boolean;
  /** Set if the rows must end in a broadcast. */
  readonly delivery?: Distribution;
  /** Shared with the query's subqueries. */
  readonly exchanges: ExchangeRegistry;
  cachedPlan(cacheId: number): CachedPlan;
}

export interface PlannerContext extends Environment {
  readonly estimates: Estimates;
  readonly origins: Origins;
}

export function shufflePartitions(settings: Settings): number {
  const coalesces = settings["spark.sql.adaptive.enabled"] && settings["spark.sql.adaptive.coalescePartitions.enabled"];
  const initial = coalesces ? settings["spark.sql.adaptive.coalescePartitions.initialPartitionNum"] : undefined;
  return initial ?? settings["spark.sql.shuffle.partitions"];
}
