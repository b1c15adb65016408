import { analysisError } from "../../core/common/errors.js";
import type { Buckets, SaveMode } from "../../core/plan/files.js";
import { entriesOf, toText } from "../../expressions/values/local-values.js";
import { columnsNamed } from "../../planning/analyzer/names.js";
import type { Relation } from "../../planning/analyzer/relation.js";
import { flatten, type OneOrMany } from "../column.js";
import { FileOptionsBuilder, type Options } from "../file-options.js";
import type { ActionOptions, SessionState } from "../session-state.js";
import { insert, saveAsTable } from "./table-writes.js";

const MODES: readonly string[] = ["errorifexists", "append", "overwrite", "ignore"];

/** `df.write`. It writes a folder with a file for each partition, whole or not at all. */
export class DataFrameWriter extends FileOptionsBuilder {
  private saveMode: SaveMode = "errorifexists";
  private folders: string[] | undefined;
  private buckets: Omit<Buckets, "sortBy"> | undefined;
  private sorted: string[] = [];

  constructor(
    private readonly session: SessionState,
    private readonly relation: Relation,
  ) {
    super();
  }

  /** What to do if the folder exists. The default is an error. */
  mode(mode: SaveMode | "error"): this {
    const name = toText(mode, "A save mode")
      .toLowerCase()
      .replace(/^(error|default)$/, "errorifexists");
    if (!MODES.includes(name)) {
      throw analysisError("INVALID_SAVE_MODE", `Unknown save mode: ${mode}.`, `The modes are ${MODES.join(", ")}.`);
    }
    this.saveMode = name as SaveMode;
    return this;
  }

  /** Puts the rows in a `column=value` folder for each value of these columns. */
  partitionBy(...names: OneOrMany<string>): this {
    const columns = flatten(names).map((name) => columnsNamed(this.relation, name)[0].name);
    this.folders = columns.length > 0 ? columns : undefined;
    return this;
  }

  /** Hashes a table's rows into this many buckets, so that a join or an aggregate on these columns needs no shuffle. */
  bucketBy(count: number, ...names: OneOrMany<string>): this {
    this.buckets = { count, columns: flatten(names) };
    return this;
  }

  /** Sorts each file of a bucket by these columns. */
  sortBy(...names: OneOrMany<string>): this {
    this.sorted = flatten(names);
    return this;
  }

  /** Writes a table of the catalog. With the option `path` it is external, and dropping it leaves its files. */
  async saveAsTable(name: string, action?: ActionOptions): Promise<void> {
    if (this.sorted.length > 0 && !this.buckets)
      throw analysisError("SORT_BY_WITHOUT_BUCKETING", "sortBy goes with bucketBy.");
    const buckets = this.buckets && { ...this.buckets, sortBy: this.sorted };
    const request = {
      name: toText(name, "A table's name"),
      format: this.formatName,
      options: this.given,
      partitionBy: this.folders,
      buckets,
    };
    return saveAsTable(this.session, this.relation.plan, request, this.saveMode, action);
  }

  /** Adds the rows to an existing table, matching columns by position. The mode `overwrite` replaces its rows. */
  async insertInto(name: string, action?: ActionOptions): Promise<void> {
    if (this.folders || this.buckets)
      throw analysisError("_LEGACY_ERROR_TEMP_1309", "insertInto uses the table's own partitions and buckets.");
    const insertion = { overwrite: this.saveMode === "overwrite", options: this.given };
    return insert(
      this.session,
      this.session.tables.get(toText(name, "A table's name")),
      this.relation.plan,
      insertion,
      action,
    );
  }

  /** Writes in the chosen format. The `noop` format computes every row and keeps none, so it needs no path. */
  async save(folder?: string, actionOptions?: ActionOptions): Promise<void> {
    if (this.buckets || this.sorted.length > 0)
      throw analysisError("_LEGACY_ERROR_TEMP_1312", "Only saveAsTable can use bucketBy and sortBy.");
    const action = this.session.action("save", actionOptions);
    const query = this.session.backend.engine.prepare(this.relation.plan);
    if (this.formatName === "noop") return query.drain(action);
    const { path: optionPath, ...options } = this.given;
    const path = folder ?? optionPath;
    if (!path) throw analysisError("PATH_NOT_SPECIFIED", "No path was given to write to.");
    return query.write(
      {
        format: this.formatName,
        path: toText(path, "A path"),
        mode: this.saveMode,
        options,
        partitionBy: this.folders,
      },
      action,
    );
  }

  /** Writes JSON lines. */
  json(folder: string, options?: Options): Promise<void> {
    return this.saveAs("json", folder, options);
  }

  /** Writes CSV. */
  csv(folder: string, options?: Options): Promise<void> {
    return this.saveAs("csv", folder, options);
  }

  /** Writes one column of strings as lines. */
  text(folder: string, options?: Options): Promise<void> {
    return this.saveAs("text", folder, options);
  }

  /** Writes Parquet. */
  parquet(folder: string, options?: Options): Promise<void> {
    return this.saveAs("parquet", folder, options);
  }

  /** Writes Arrow IPC files. */
  arrow(folder: string, options?: Options): Promise<void> {
    return this.saveAs("arrow", folder, options);
  }

  private async saveAs(format: string, folder: string, given?: Options): Promise<void> {
    const { mode, ...options } = Object.fromEntries(entriesOf(given ?? {}, "The options"));
    if (mode !== undefined) this.mode(String(mode) as SaveMode);
    return this.format(format).options(options).save(folder);
  }
}
