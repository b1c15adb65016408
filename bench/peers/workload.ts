/** What a suite is made of, and what the runner asks of an engine. */
import type { DataFrame } from "spillway";
import type { Peer, Untyped } from "./installed.js";

export type Format = "json" | "csv" | "parquet" | "arrow";

export interface Table {
  readonly name: string;
  /** Spark SQL that makes it, for a run of that many rows. */
  sql(rows: number): string;
  /** Where it is when the clock starts: in the engine's memory (the default), in files, or still to be generated. */
  readonly kept?: "memory" | Format | "nowhere";
}

/**
 * What becomes of a query's rows. A checksum is a count, and a sum for each column, so no engine can leave a column
 * out. "ordered" adds the last row's id, and "rows" is for small results. The others are checked by their row count.
 */
export type Sink = "checksum" | "ordered" | "rows" | "collect" | "toArrow" | "cache" | Format;

export interface Workload {
  readonly name: string;
  /** Spark SQL. It reads those tables of its suite that it names. */
  readonly sql: string;
  readonly sink?: Sink;
  /** The same query through the DataFrame API. */
  api?(table: (name: string) => DataFrame): DataFrame;
  /** The same query in Arquero's verbs. Without it, Arquero sits out. */
  arquero?(table: (name: string) => Untyped, op: Untyped): Untyped;
  /** The peers that have no such operation. */
  readonly without?: readonly Peer[];
}

export interface Suite {
  readonly name: string;
  readonly tables: readonly Table[];
  readonly workloads: readonly Workload[];
  /** In place of the --memory flag. */
  readonly memory?: string;
  readonly settings?: Record<string, string>;
}

/** For work that only means something in an engine with partitions, or in Spark's own functions. */
export const LIBRARIES: readonly Peer[] = ["DuckDB", "Polars"];

/** Spark SQL for a whole number below `bound`, which depends only on the row's `id` and the seed. */
export function drawn(bound: number, seed: number): string {
  return `CAST(pmod(hash(id, ${seed}), ${bound}) AS BIGINT)`;
}

/**
 * A table of the one column `id`. The `^ 0` hides that a range is sorted and partitioned by it. A planner that knew
 * would skip shuffles and sorts that real tables need, and Spark 4.1 fails on some subqueries of a sorted cached table.
 */
export function numbered(rows: number, partitions = 4): string {
  return `(SELECT id ^ 0 AS id FROM range(0, ${rows}, 1, ${partitions}))`;
}

export interface Setup {
  readonly threads: number;
  readonly memory: string;
  readonly settings: Record<string, string>;
  /** A folder for spills and written files, which the runner removes. */
  readonly scratch: string;
}

export type Columns = readonly (readonly [name: string, type: string])[];

export interface Load {
  readonly name: string;
  readonly sql: string;
  readonly kept: NonNullable<Table["kept"]>;
  readonly columns: Columns;
  /** The table as files: in the format that it is kept in, or else in the one that this engine loads from. */
  readonly folder?: string;
}

export interface Run {
  readonly suite: string;
  readonly name: string;
  readonly sql: string;
  readonly sink: Sink;
  readonly columns: Columns;
  /** Spark SQL for the terms of the checksum, if the sink is one. */
  readonly checksum: readonly string[];
  readonly throughApi: boolean;
  /** Where a write goes. */
  readonly output: string;
}

export type Answer = unknown[][];

export interface Engine {
  /** Replaces a table of the same name. */
  load(table: Load): Promise<void>;
  /** Does the work that is timed. What it returns gives the answer, and clears up, after the clock has stopped. */
  run(run: Run): Promise<() => Promise<Answer>>;
}
