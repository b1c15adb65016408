/** A session's view of the warehouse: Spark's SessionCatalog. It finds tables by name, and lists their files. */
import { hash } from "node:crypto";
import { analysisError } from "../../core/common/errors.js";
import { absolutePath } from "../../core/common/paths.js";
import type { Configuration } from "../../core/config/configuration.js";
import type { FileSource } from "../../core/plan/files.js";
import { listFiles } from "../../formats/finding/listing.js";
import { discoverPartitions } from "../../formats/finding/partitions.js";
import { withSettings } from "../../formats/options.js";
import { type TableDefinition, type TableName, type TableStatistics, Warehouse } from "./warehouse.js";

export const CATALOG = "spark_catalog";

export interface Table extends TableName, TableDefinition {
  /** The folder of its data. */
  readonly path: string;
}

export function listingOf({ files }: Pick<FileSource, "files">): string {
  return hash("sha1", files.map(({ path, length }) => `${path} ${length}`).join());
}

export class Tables {
  database = "default";

  constructor(private readonly conf: Configuration) {}

  get warehouse(): Warehouse {
    return new Warehouse(absolutePath(this.conf.settings["spark.sql.warehouse.dir"]));
  }

  /** Takes `t`, `db.t` or `spark_catalog.db.t`. */
  nameOf(written: string): TableName {
    const parts = written.toLowerCase().replaceAll("`", "").split(".");
    if (parts.length === 3 && parts[0] === CATALOG) parts.shift();
    return parts.length === 2
      ? { database: parts[0], name: parts[1] }
      : { database: this.database, name: parts.join(".") };
  }

  /** Undefined if there is none. */
  findDatabase(written: string): string | undefined {
    const name = written.toLowerCase().replace(`${CATALOG}.`, "");
    return this.warehouse.databases.includes(name) ? name : undefined;
  }

  databaseNamed(written = this.database): string {
    const name = this.findDatabase(written);
    if (name) return name;
    throw analysisError(
      "SCHEMA_NOT_FOUND",
      `The database \`${written}\` cannot be found.`,
      `There are: ${this.warehouse.databases.join(", ")}.`,
    );
  }

  find(written: string): Table | undefined {
    const name = this.nameOf(written);
    const definition = this.warehouse.read(name);
    return definition && { ...definition, ...name, path: definition.location ?? this.warehouse.folderOf(name) };
  }

  get(written: string): Table {
    const table = this.find(written);
    if (table) return table;
    throw analysisError("TABLE_OR_VIEW_NOT_FOUND", `The table \`${written}\` cannot be found.`);
  }

  sourceOf(table: Table): FileSource {
    const { settings } = this.conf;
    const { format, schema, partitionBy, buckets, path } = table;
    const options = withSettings(table.readOptions ?? table.options, settings, "reading", format);
    const { files, fields } = discoverPartitions(
      listFiles([path], options, settings),
      [path],
      options,
      schema,
      settings,
    );
    if (files.length > 0 && fields.map(({ name }) => name.toLowerCase()).join() !== partitionBy.join().toLowerCase()) {
      throw analysisError(
        "INVALID_PARTITION_FOLDERS",
        `The folders in ${path} are not those of a table partitioned by (${partitionBy}).`,
      );
    }
    const hasSize = partitionBy.length === 0 || this.statisticsOf(table, { files }) !== undefined;
    const name = `${CATALOG}.${table.database}.${table.name}`;
    return {
      format,
      roots: [path],
      files,
      schema,
      partitionColumns: partitionBy.length,
      options,
      buckets,
      table: { name, hasSize },
    };
  }

  /** As on Spark, a write makes them void. */
  statisticsOf(table: Table, source: Pick<FileSource, "files">): TableStatistics | undefined {
    const statistics = this.warehouse.statistics(table);
    return statistics?.listing === listingOf(source) ? statistics : undefined;
  }
}
