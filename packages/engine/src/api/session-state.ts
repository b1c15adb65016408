import { analysisError, leftOut, sparkError } from "../core/common/errors.js";
import { warnOnce } from "../core/common/log.js";
import { memoize } from "../core/common/memoize.js";
import type { Configuration } from "../core/config/configuration.js";
import type { LogicalPlan } from "../core/plan/logical.js";
import { StorageLevel, type StorageLevelName } from "../core/plan/storage-level.js";
import { Tables } from "../driver/catalog/tables.js";
import type { Action } from "../driver/execution/query-engine.js";
import { evaluateConstant } from "../expressions/codegen/index.js";
import type { Udf } from "../expressions/functions/scalar/user.js";
import { resolveQuery } from "../planning/analyzer/queries.js";
import type { Environment, Relation, SessionVariable } from "../planning/analyzer/relation.js";
import { fileRows } from "../planning/analyzer/sources.js";
import type { FileQuery } from "../planning/analyzer/syntax.js";
import { fingerprintOf, sourceKey } from "../planning/fingerprint.js";
import { typeFromText } from "../planning/sql/type-text.js";
import type { Backend, ReadRequest } from "./backend.js";
import { SparkContext } from "./rdd/spark-context.js";
import { type ViewDefinition, Views } from "./statements/views.js";

/** What every action takes. */
export interface ActionOptions {
  /** Aborting it cancels the action's jobs. */
  readonly signal?: AbortSignal;
  /** @internal */ readonly callSite?: string;
  /** @internal */ readonly onStage?: Action["onStage"];
}

const globalViewsOf = memoize((_application: object) => new Views(() => undefined));

/** What a session's DataFrames share: its settings, its views and the backend that runs their plans. */
export class SessionState {
  readonly views = new Views(
    (name) => this.storedTable(name),
    (name) => this.variable(name),
  );
  /** By their names in lower case. */
  readonly variables = new Map<string, SessionVariable>();
  readonly udfs = new Map<string, Udf>();
  jobDescription: string | undefined;
  checkpointDir: string | undefined;
  stopped = false;
  private readonly catalog: Tables;
  /** A table keeps its relation while its files are the same, so that a view of it need not be resolved again. */
  private readonly relations = new Map<string, Relation & { readonly key: string }>();
  private context: SparkContext | undefined;

  constructor(
    readonly conf: Configuration,
    readonly backend: Backend,
  ) {
    this.catalog = new Tables(conf);
  }

  get tables(): Tables {
    if (!this.backend.isRemote) return this.catalog;
    throw leftOut("Tables on a remote server", "Read and write files by their paths.");
  }

  /** The views of the database `global_temp`, which all sessions of an application share. */
  get globalViews(): Views {
    return globalViewsOf(this.backend.isRemote ? this.backend : this.backend.cluster);
  }

  private storedTable(name: string): Relation | undefined {
    if (/^global_temp\./i.test(name)) return this.globalViews.peek(name.slice("global_temp.".length));
    const table = this.backend.isRemote ? undefined : this.catalog.find(name);
    if (!table) return undefined;
    const source = this.catalog.sourceOf(table);
    const known = this.relations.get(table.path);
    if (known?.key !== sourceKey(source))
      this.relations.set(table.path, { ...fileRows(source), key: sourceKey(source) });
    return this.relations.get(table.path);
  }

  variable(name: string): SessionVariable | undefined {
    return this.variables.get(name.toLowerCase());
  }

  get timeZone(): string | undefined {
    return this.conf.settings["spark.sql.session.timeZone"];
  }

  get sparkContext(): SparkContext {
    this.context ??= new SparkContext(this);
    return this.context;
  }

  environment(files?: ReadonlyMap<FileQuery, Relation>): Environment {
    return {
      timeZone: this.timeZone,
      ansi: this.conf.settings["spark.sql.ansi.enabled"],
      lastKeyWins: this.conf.settings["spark.sql.mapKeyDedupPolicy"] === "LAST_WIN",
      database: this.catalog.database,
      evaluate: evaluateConstant,
      parseType: typeFromText,
      udfs: this.udfs,
      checkUserFunction: this.backend.checkUserFunction,
      query: resolveQuery,
      table: (name) => this.views.get(name),
      variable: (name) => this.variable(name),
      file: (query) => {
        const relation = files?.get(query);
        if (relation) return relation;
        throw analysisError("UNSUPPORTED_FEATURE", "Only spark.sql() can read files by path, not an expression.");
      },
    };
  }

  action(name: string, options?: ActionOptions): Action {
    if (!this.stopped)
      return {
        name,
        description: this.jobDescription ?? options?.callSite,
        signal: options?.signal,
        onStage: options?.onStage,
      };
    const hint = "Await every action before spark.stop().";
    throw sparkError("SparkException", "SESSION_STOPPED", `Cannot call ${name}() on a stopped SparkSession.`, hint);
  }

  async readFiles(request: ReadRequest, options?: ActionOptions): Promise<Relation> {
    return fileRows(await this.backend.resolveSource(request, this.action(request.format, options)));
  }

  /** As on Spark, a view's cache goes when the view is dropped or gets another plan. */
  createView(name: string, definition: ViewDefinition, replace: boolean): void {
    const old = this.views.peek(name);
    const { plan } = this.views.create(name, definition, replace);
    if (!old || fingerprintOf(old.plan) === fingerprintOf(plan)) return;
    this.backend.engine
      .uncache(old.plan)
      .catch((error: Error) => warnOnce(`Could not drop the cache of ${name}: ${error.message}`));
  }

  async dropView(name: string): Promise<boolean> {
    const old = this.views.peek(name);
    this.views.delete(name);
    if (old) await this.backend.engine.uncache(old.plan);
    return old !== undefined;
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
    this.backend.engine.cache(plan, this.storageLevel(level), name);
  }
}
