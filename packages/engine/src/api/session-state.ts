import { quoted } from "../analyzer/names.js";
import { resolveQuery } from "../analyzer/queries.js";
import type { Environment, Relation } from "../analyzer/relation.js";
import { aliased, fileRows } from "../analyzer/sources.js";
import type { FileQuery } from "../analyzer/syntax.js";
import { analysisError, sparkError } from "../common/errors.js";
import { nearestNames } from "../common/nearest.js";
import type { Configuration } from "../config/configuration.js";
import type { Action } from "../execution/query-engine.js";
import type { LogicalPlan } from "../plan/logical.js";
import { StorageLevel, type StorageLevelName } from "../plan/storage-level.js";
import type { Backend, ReadRequest } from "./backend.js";

/** What every action takes. */
export interface ActionOptions {
  /** Aborting it cancels the action's jobs. */
  readonly signal?: AbortSignal;
}

/** What a session's DataFrames share: its settings, its views and the backend that runs their plans. */
export class SessionState {
  /** By name in lower case. */
  readonly views = new Map<string, { readonly name: string; readonly relation: Relation }>();
  jobDescription: string | undefined;
  stopped = false;
  /** Counts the changes to what is cached. A query that was planned before one must be planned again. */
  cacheVersion = 0;

  constructor(
    readonly conf: Configuration,
    readonly backend: Backend,
  ) {}

  get timeZone(): string | undefined {
    return this.conf.settings["spark.sql.session.timeZone"];
  }

  environment(files?: ReadonlyMap<FileQuery, Relation>): Environment {
    return {
      timeZone: this.timeZone,
      query: resolveQuery,
      table: (name) => this.view(name),
      file: (query) => {
        const relation = files?.get(query);
        if (relation) return relation;
        throw analysisError("UNSUPPORTED_FEATURE", "Only spark.sql() can read files by path, not an expression.");
      },
    };
  }

  action(name: string, options?: ActionOptions): Action {
    if (!this.stopped) return { name, description: this.jobDescription, signal: options?.signal };
    const hint = "Await every action before spark.stop().";
    throw sparkError("SparkException", "SESSION_STOPPED", `Cannot call ${name}() on a stopped SparkSession.`, hint);
  }

  async readFiles(request: ReadRequest, options?: ActionOptions): Promise<Relation> {
    return fileRows(await this.backend.resolveSource(request, this.action(request.format, options)));
  }

  view(name: string): Relation {
    const view = this.views.get(name.toLowerCase());
    if (view) return view.relation;
    const nearest = nearestNames(
      name,
      [...this.views.values()].map((other) => other.name),
    );
    const hint = nearest.length > 0 ? `The nearest views are: ${nearest.join(", ")}.` : "No view has been created.";
    throw analysisError("TABLE_OR_VIEW_NOT_FOUND", `The table or view ${quoted(name)} cannot be found.`, hint);
  }

  createView(name: string, relation: Relation, replace: boolean): void {
    if (!replace && this.views.has(name.toLowerCase())) {
      const reason = `Cannot create the temporary view ${quoted(name)} because it already exists.`;
      throw analysisError("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", reason, "Drop it first, or replace it.");
    }
    this.views.set(name.toLowerCase(), { name, relation: aliased(relation) });
  }

  /** As on Spark, a view's cache goes with it. */
  async dropView(name: string): Promise<boolean> {
    const view = this.views.get(name.toLowerCase());
    this.views.delete(name.toLowerCase());
    if (view) await this.uncache(view.relation.plan);
    return view !== undefined;
  }

  storageLevel(level?: StorageLevel | string): StorageLevel {
    const given = level ?? this.conf.settings["spark.sql.defaultCacheStorageLevel"];
    if (typeof given !== "string") return given;
    if (Object.hasOwn(StorageLevel, given.toUpperCase())) return StorageLevel[given.toUpperCase() as StorageLevelName];
    const hint = `The levels are ${Object.keys(StorageLevel).join(", ")}.`;
    throw sparkError(
      "SparkIllegalArgumentException",
      "INVALID_STORAGE_LEVEL",
      `There is no storage level ${given}.`,
      hint,
    );
  }

  cache(plan: LogicalPlan, level?: StorageLevel | string, name?: string): void {
    const chosen = this.storageLevel(level);
    if (chosen.useMemory || chosen.useDisk) this.backend.engine.cache(plan, chosen, name);
    this.cacheVersion++;
  }

  /** Without a plan, drops every cache. */
  uncache(plan?: LogicalPlan): Promise<void> {
    this.cacheVersion++;
    return plan ? this.backend.engine.uncache(plan) : this.backend.engine.clearCache();
  }
}
