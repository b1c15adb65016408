import { analysisError, sparkError } from "../../core/common/errors.js";
import { isIntegral } from "../../core/data/types.js";
import { toText } from "../../expressions/values/local-values.js";
import { quoted } from "../../planning/analyzer/names.js";
import type { Relation } from "../../planning/analyzer/relation.js";
import { Resolver } from "../../planning/analyzer/resolver.js";
import type { Syntax } from "../../planning/analyzer/syntax.js";
import { type Column, type ColumnOrName, columnList, type OneOrMany } from "../column.js";
import type { Options } from "../file-options.js";
import type { ActionOptions, SessionState } from "../session-state.js";
import { DataFrameWriter } from "./writer.js";

/**
 * `df.writeTo(name)`. It is meant for catalogs such as Iceberg's. With Spark's own, whose tables are folders of files,
 * it can only create a table, and so it is here.
 */
export class DataFrameWriterV2 {
  private readonly writer: DataFrameWriter;

  constructor(
    private readonly session: SessionState,
    private readonly relation: Relation,
    private readonly name: string,
  ) {
    this.writer = new DataFrameWriter(session, relation);
  }

  /** The format of the table's files. */
  using(format: string): this {
    this.writer.format(format);
    return this;
  }

  /** Sets one option of the format. */
  option(key: string, value: string | number | boolean): this {
    this.writer.option(key, value);
    return this;
  }

  /** Sets several options. */
  options(options: Options): this {
    this.writer.options(options);
    return this;
  }

  /** A property changes nothing about a table of files, and is not kept. */
  tableProperty(key: string, _value: string): this {
    toText(key, "A property's name");
    return this;
  }

  /** Columns, which become folders, and at most one `bucket(count, column)`. */
  partitionedBy(...transforms: OneOrMany<ColumnOrName>): this {
    const given = columnList(transforms);
    const calls = given.filter((transform) => transform.kind === "Apply");
    const other = calls.find(({ name }) => name !== "bucket");
    if (other) {
      const reason = `A table is partitioned by columns and by bucket(), not by ${other.name}().`;
      throw sparkError(
        "SparkUnsupportedOperationException",
        "UNSUPPORTED_PARTITION_TRANSFORM",
        reason,
        "Compute it as a column first.",
      );
    }
    if (calls.length > 1)
      throw analysisError("UNSUPPORTED_FEATURE.MULTIPLE_BUCKET_TRANSFORMS", "A table takes only one bucket().");
    for (const [count, ...columns] of calls.map(({ args }) => args)) {
      const buckets = count?.kind === "Literal" && isIntegral(count.type) ? Number(count.value) : Number.NaN;
      this.writer.bucketBy(buckets, this.namesOf(columns));
    }
    this.writer.partitionBy(this.namesOf(given.filter(({ kind }) => kind !== "Apply")));
    return this;
  }

  /** Creates the table with these rows. It is an error if it exists. */
  create(options?: ActionOptions): Promise<void> {
    return this.writer.saveAsTable(this.name, options);
  }

  /** Fails, as on Spark. */
  async replace(): Promise<void> {
    const reason = `The table ${quoted(this.name)} does not support REPLACE TABLE AS SELECT.`;
    throw analysisError("UNSUPPORTED_FEATURE.TABLE_OPERATION", reason, 'Use df.write.mode("overwrite").saveAsTable().');
  }

  /** Fails, as on Spark. */
  createOrReplace(): Promise<void> {
    return this.replace();
  }

  /** Fails, as on Spark. */
  async append(): Promise<void> {
    this.session.views.get(this.name);
    const reason = `Cannot write into v1 table: ${quoted(this.name)}.`;
    throw analysisError("_LEGACY_ERROR_TEMP_1012", reason, "Use df.write.insertInto().");
  }

  /** Fails, as on Spark. */
  overwrite(_condition: Column): Promise<void> {
    return this.append();
  }

  /** Fails, as on Spark. */
  overwritePartitions(): Promise<void> {
    return this.append();
  }

  private namesOf(columns: readonly Syntax[]): string[] {
    return new Resolver(this.relation, this.session.environment()).resolveAll(columns).map((column) => {
      if (column.kind === "Attribute") return column.name;
      throw analysisError("UNSUPPORTED_PARTITION_TRANSFORM", "A table is partitioned by its columns as they are.");
    });
  }
}
