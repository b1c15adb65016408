import { sep } from "node:path";
import { absolutePath } from "../../core/common/paths.js";
import type { Settings } from "../../core/config/settings.js";
import type { FileSource } from "../../core/plan/files.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import { mapSubqueries } from "../../core/plan/node-expressions.js";
import type { StorageLevel } from "../../core/plan/storage-level.js";
import { mapChildren } from "../../core/plan/tree.js";
import { relisted } from "../../formats/finding/relist.js";
import { fingerprintOf } from "../../planning/fingerprint.js";
import { hintOn } from "../../planning/optimizer/rules/eliminate-resolved-hint.js";
import type { Cluster } from "../scheduler/cluster.js";
import { CacheEntry } from "./cache-entry.js";
import type { Scope } from "./execution.js";
import { KeptExecutions } from "./kept-executions.js";
import { Listings, sourcesOf } from "./listings.js";

/**
 * The session's cached plans: Spark's CacheManager. A query uses one wherever a part of it computes the same thing,
 * whichever DataFrame it came from.
 */
export class CacheManager {
  /** Changes whenever a plan is cached or uncached. */
  version = 0;
  readonly listings = new Listings();
  /** They were planned for the caches as they are, and may hold on to some. */
  readonly kept = new KeptExecutions();
  private readonly entries = new Map<string, CacheEntry>();

  constructor(private readonly cluster: Cluster) {}

  /** `own` is the fingerprint of the plan being cached, which must not be made to read itself. */
  scope(settings: Settings, own?: string): Scope {
    return {
      cluster: this.cluster,
      settings,
      useCaches: (plan, used) => this.useCaches(this.listings.upToDate(plan), used, own),
    };
  }

  lookUp(plan: LogicalPlan): CacheEntry | undefined {
    return this.entries.size === 0 ? undefined : this.entries.get(fingerprintOf(this.listings.upToDate(plan)));
  }

  /** Caching a plan that is already cached changes nothing, not even its level. */
  add(given: LogicalPlan, level: StorageLevel, name: string | undefined, settings: Settings): void {
    const plan = this.listings.upToDate(given);
    const key = fingerprintOf(plan);
    if (this.entries.has(key) || !(level.useMemory || level.useDisk)) return;
    this.entries.set(key, new CacheEntry(plan, level, name, this.scope(settings, key)));
    this.version++;
  }

  /** Caches built on this one stay. Those not built yet are planned again, without it. */
  async remove(plan: LogicalPlan): Promise<void> {
    const entry = this.lookUp(plan);
    if (!entry) return;
    const stale = [entry];
    for (const other of this.entries.values()) {
      if (!other.isBuilt && stale.some((dropped) => other.reads(dropped))) stale.push(other);
    }
    await this.replace(stale, stale.slice(1));
  }

  /** The files at or below `path` have changed. Caches of them are emptied, and the next read fills them anew. */
  async refresh(path: string, keeps = true): Promise<void> {
    const folder = absolutePath(path) + sep;
    const changed = (entry: CacheEntry): FileSource[] =>
      sourcesOf(entry.analyzed).filter(({ roots }) => roots.some((root) => (root + sep).startsWith(folder)));
    const stale = [...this.entries.values()].filter((entry) => changed(entry).length > 0);
    if (stale.length === 0) return;
    for (const entry of stale) {
      for (const source of changed(entry)) this.listings.replace(source, relisted(source, entry.scope.settings));
    }
    await this.replace(stale, keeps ? stale : []);
  }

  async clear(): Promise<void> {
    const all = [...this.entries.values()];
    this.entries.clear();
    await this.drop(all);
  }

  private replace(stale: readonly CacheEntry[], kept: readonly CacheEntry[]): Promise<void> {
    for (const { analyzed } of stale) this.entries.delete(fingerprintOf(analyzed));
    for (const { analyzed, level, tableName, scope } of kept) this.add(analyzed, level, tableName, scope.settings);
    return this.drop(stale);
  }

  /** Newest first, so that an entry goes after those that read it. */
  private async drop(entries: readonly CacheEntry[]): Promise<void> {
    this.version++;
    await this.kept.clear();
    for (const entry of entries.toReversed()) await entry.drop();
  }

  private useCaches(plan: LogicalPlan, used: Map<number, CacheEntry>, own: string | undefined): LogicalPlan {
    if (this.entries.size === 0) return plan;
    return mapSubqueries(this.substitute(plan, used, own), (subquery) => this.useCaches(subquery, used, own));
  }

  private substitute(node: LogicalPlan, used: Map<number, CacheEntry>, own: string | undefined): LogicalPlan {
    const entry = fingerprintOf(node) === own ? undefined : this.entries.get(fingerprintOf(node));
    if (!entry) return mapChildren<LogicalPlan>(node, (child) => this.substitute(child, used, own));
    used.set(entry.id, entry);
    const input = entry.relation(outputOf(node));
    const strategy = hintOn(node);
    return strategy ? { kind: "Hint", strategy, input } : input;
  }
}
