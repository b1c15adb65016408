/** Turns a workload into requests. A session of its own finds each result's columns, and writes the tables' files. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SparkSession } from "spillway";
import { checksumTerms } from "./answers.js";
import type { EngineName } from "./remote.js";
import type { Format, Load, Run, Suite, Table, Workload } from "./workload.js";

/** Spillway and Spark run a table's SQL themselves. The libraries load it from files. */
const LOADS_FROM: Partial<Record<EngineName, Format>> = { DuckDB: "parquet", Polars: "parquet", Arquero: "arrow" };

export function tablesOf(suite: Suite, workload: Workload): Table[] {
  return suite.tables.filter(({ name }) => new RegExp(`\\b${name}\\b`).test(workload.sql));
}

export class Requests {
  constructor(
    private readonly spark: SparkSession,
    /** Keeps the tables' files from one run to the next. */
    private readonly folder: string,
    private readonly scratch: string,
  ) {}

  async load(table: Table, rows: number, engine: EngineName): Promise<Load> {
    const { name, kept = "memory" } = table;
    const sql = table.sql(rows);
    const generated = await this.spark.sql(sql);
    const load = { name, sql, kept, columns: generated.dtypes };
    const format = kept === "memory" || kept === "nowhere" ? LOADS_FROM[engine] : kept;
    if (!format) return load;
    const folder = join(this.folder, `${createHash("sha1").update(sql).digest("hex").slice(0, 12)}-${format}`);
    if (!existsSync(folder)) await generated.write.format(format).save(folder);
    return { ...load, folder };
  }

  async run(suite: Suite, workload: Workload, rows: number): Promise<Run> {
    for (const table of tablesOf(suite, workload)) {
      (await this.spark.sql(table.sql(rows))).createOrReplaceTempView(table.name);
    }
    const { name, sql, sink = "checksum" } = workload;
    const columns = (await this.spark.sql(sql)).dtypes;
    const output = join(this.scratch, "output");
    return {
      suite: suite.name,
      name,
      sql,
      sink,
      columns,
      checksum: checksumTerms(columns, sink),
      throughApi: false,
      output,
    };
  }
}
