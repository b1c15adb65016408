import type { Table } from "apache-arrow";
import { analysisError } from "../core/common/errors.js";
import { type Datum, dataOfBatch } from "../core/data/datum.js";
import { type Field, type StructType, structOf, typeName } from "../core/data/types.js";
import { type LogicalPlan, outputOf } from "../core/plan/logical.js";
import type { StorageLevel, StorageLevelName } from "../core/plan/storage-level.js";
import { formatDatum } from "../expressions/functions/text.js";
import { arraysReader, objectsReader, type RowsReader } from "../expressions/values/collected-rows.js";
import { toText } from "../expressions/values/local-values.js";
import { objectReader, type Row, type Value } from "../expressions/values/results.js";
import type { Relation } from "../planning/analyzer/relation.js";
import { limit } from "../planning/analyzer/rows.js";
import { select } from "../planning/analyzer/select.js";
import { apply, named, STAR } from "../planning/analyzer/syntax.js";
import { EXPLAIN_MODES, type ExplainMode } from "../planning/explain/explain.js";
import type { PreparedQuery } from "./backend.js";
import type { ActionOptions, SessionState } from "./session-state.js";
import { schemaText, tableText } from "./show.js";
import { DataFrameWriter } from "./writing/writer.js";

const DEFAULT_CELL_WIDTH = 20;

/** The half of a DataFrame that describes, caches and runs its plan. */
export class DataFrameActions {
  private prepared: PreparedQuery | undefined;

  constructor(
    /** @internal */ readonly session: SessionState,
    /** @internal */ readonly relation: Relation,
  ) {}

  /** The resolved logical plan, as plain data. */
  get plan(): LogicalPlan {
    return this.relation.plan;
  }

  /** The columns' names. */
  get columns(): string[] {
    return outputOf(this.plan).map(({ name }) => name);
  }

  /** The columns' names, types and nullability. */
  get schema(): StructType {
    return structOf(outputOf(this.plan).map(({ name, type, nullable }): Field => ({ name, type, nullable })));
  }

  /** Each column's name and its type as SQL spells it. */
  get dtypes(): [name: string, type: string][] {
    return outputOf(this.plan).map(({ name, type }) => [name, typeName(type)]);
  }

  /** Prints the schema as a tree. */
  printSchema(): void {
    console.log("%s", schemaText(this.schema.fields));
  }

  /** Prints the physical plan; after an action, the one that ran. `true` means `"extended"`. */
  explain(mode: ExplainMode | boolean = "simple"): void {
    console.log("%s", this.explainString(mode));
  }

  /** What `explain` prints. */
  explainString(mode: ExplainMode | boolean = "simple"): string {
    const name =
      typeof mode === "boolean" ? (mode ? "extended" : "simple") : toText(mode, "An explain mode").toLowerCase();
    const known = EXPLAIN_MODES.find((one) => one === name);
    if (known) return this.query.explain(known);
    throw analysisError(
      "UNSUPPORTED_FEATURE",
      `Unknown explain mode: ${mode}.`,
      `The modes are ${EXPLAIN_MODES.join(", ")}.`,
    );
  }

  /** Brings every row to the driver, as objects. */
  async collect<Shape = Row>(options?: ActionOptions): Promise<Shape[]> {
    return (await this.collectAs(objectsReader(this.schema.fields), options)) as Shape[];
  }

  /** Brings every row to the driver, as arrays in column order. */
  async collectArrays(options?: ActionOptions): Promise<Value[][]> {
    return this.collectAs(arraysReader(this.schema.fields), options);
  }

  /** Brings every row to the driver, as an Arrow table. */
  async toArrow(options?: ActionOptions): Promise<Table> {
    const { TableBuilder } = await import("../formats/arrow/tables.js");
    const builder = new TableBuilder(this.schema.fields, this.session.timeZone);
    await this.query.collect(this.session.action("toArrow", options), (batch) => builder.append(batch));
    return builder.finish();
  }

  /** The rows one partition at a time, so the driver needs room only for the largest. Each partition is a job. */
  async *toLocalIterator<Shape = Row>(options?: ActionOptions): AsyncGenerator<Shape, void, void> {
    const read = objectsReader(this.schema.fields);
    for await (const batch of this.query.batches(this.session.action("toLocalIterator", options))) {
      const rows: Row[] = [];
      read(batch, rows);
      yield* rows as Shape[];
    }
  }

  /** The number of rows. */
  async count(options?: ActionOptions): Promise<number> {
    const counted = select(
      this.relation,
      { items: [named(apply("count", STAR), "count")] },
      this.session.environment(),
    );
    const [[rows]] = await this.run(counted, "count", options);
    return Number(rows);
  }

  /** The first `rows` rows. It reads only as many partitions as it must. */
  async take<Shape = Row>(rows: number, options?: ActionOptions): Promise<Shape[]> {
    const read = objectReader(this.schema.fields);
    return (await this.run(limit(this.relation, rows), "take", options)).map(read) as Shape[];
  }

  /** The first row, if there is one. */
  async first<Shape = Row>(options?: ActionOptions): Promise<Shape | undefined> {
    return (await this.take<Shape>(1, options))[0];
  }

  /** `first`, or with a number, `take`. */
  head<Shape = Row>(): Promise<Shape | undefined>;
  head<Shape = Row>(rows: number): Promise<Shape[]>;
  head(rows?: number): Promise<unknown> {
    return rows === undefined ? this.first() : this.take(rows);
  }

  /** Whether there are no rows. */
  async isEmpty(options?: ActionOptions): Promise<boolean> {
    const noColumns = select(this.relation, { items: [] }, this.session.environment());
    return (await this.run(limit(noColumns, 1), "isEmpty", options)).length === 0;
  }

  /**
   * Prints the first `rows` rows as a table; `Infinity` prints all. `truncate` is a cell's width, or false for any.
   * As on Spark, `show(false)` is `show(20, false)`.
   */
  async show(
    rows: number | boolean = 20,
    truncate: boolean | number = true,
    vertical = false,
    options?: ActionOptions,
  ): Promise<void> {
    console.log("%s", await this.showString(rows, truncate, vertical, options));
  }

  /** What `show` prints. */
  async showString(
    rows: number | boolean = 20,
    truncate: boolean | number = true,
    vertical = false,
    options?: ActionOptions,
  ): Promise<string> {
    if (typeof rows === "boolean") return this.showString(undefined, rows);
    if (typeof rows !== "number" || !["boolean", "number"].includes(typeof truncate)) {
      throw analysisError("INVALID_PARAMETER_VALUE", "show takes its arguments by position, as in show(50, false).");
    }
    const shown = Math.max(0, rows);
    const data = await this.run(
      shown >= 2 ** 31 - 1 ? this.relation : limit(this.relation, shown + 1),
      "show",
      options,
    );
    const { fields } = this.schema;
    const { timeZone } = this.session;
    const cells = data.map((row) => row.map((datum, at) => formatDatum(datum, fields[at].type, timeZone)));
    const width = truncate === true ? DEFAULT_CELL_WIDTH : Number(truncate);
    return tableText(this.columns, cells, { limit: shown, truncate: width, vertical });
  }

  /** The number of partitions: Spark's `df.rdd.getNumPartitions`. With adaptive execution this runs the shuffles. */
  async getNumPartitions(options?: ActionOptions): Promise<number> {
    return this.query.partitionCount(this.session.action("getNumPartitions", options));
  }

  /** Writes the rows to files, or to the `noop` sink. */
  get write(): DataFrameWriter {
    return new DataFrameWriter(this.session, this.relation);
  }

  /** Marks the rows to be kept, at `spark.sql.defaultCacheStorageLevel`. The next action fills the cache. */
  cache(): this {
    return this.persist();
  }

  /** `cache`, at a level of your choice. */
  persist(level?: StorageLevel | StorageLevelName): this {
    this.session.cache(this.plan, level);
    return this;
  }

  /** Drops the cached rows. */
  async unpersist(): Promise<this> {
    await this.session.backend.engine.uncache(this.plan);
    return this;
  }

  /** The level at which the rows are cached, or `StorageLevel.NONE`. */
  get storageLevel(): StorageLevel {
    return this.session.backend.engine.storageLevelOf(this.plan);
  }

  /** Names this DataFrame for SQL. It is an error if the name is taken. */
  createTempView(name: string): void {
    this.session.createView(name, () => this.relation, false);
  }

  /** Names this DataFrame for SQL. */
  createOrReplaceTempView(name: string): void {
    this.session.createView(name, () => this.relation, true);
  }

  /** Every row as plain data, in which nothing is rounded. @internal */
  data(action: string, options?: ActionOptions): Promise<Datum[][]> {
    return this.run(this.relation, action, options);
  }

  /** Kept, so that `explain` after an action shows the plan that ran. */
  private get query(): PreparedQuery {
    this.prepared ??= this.session.backend.engine.prepare(this.plan);
    return this.prepared;
  }

  private async run({ plan }: Relation, name: string, options?: ActionOptions): Promise<Datum[][]> {
    const action = this.session.action(name, options);
    const rows: Datum[][] = [];
    const width = outputOf(plan).length;
    await this.session.backend.engine.prepare(plan).collect(action, (batch) => dataOfBatch(batch, width, rows));
    return rows;
  }

  /** Converts each batch as it comes, so that only the results outlive it. */
  private async collectAs<Shape>(read: RowsReader<Shape>, options?: ActionOptions): Promise<Shape[]> {
    const rows: Shape[] = [];
    await this.query.collect(this.session.action("collect", options), (batch) => read(batch, rows));
    return rows;
  }
}
