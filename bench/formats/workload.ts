/** The table and queries of the formats benchmark: 50 short columns of mixed types, with escapes and nulls. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SparkSession } from "spillway";

export type FormatName = "json" | "csv" | "parquet" | "arrow";

export interface Column {
  readonly name: string;
  /** Spelled alike in Spark SQL and DuckDB. */
  readonly type: string;
  /** Spark SQL over the row number `id`. */
  readonly value: string;
}

/** Makes the CSV file, the smaller of the two texts, just over 500 MB. */
export const DEFAULT_ROWS = 1_200_000;

const KINDS: readonly [type: string, value: (random: string) => string][] = [
  ["INT", (random) => `${random} % 100`],
  ["STRING", (random) => `hex(${random} % 4096)`],
  ["DOUBLE", (random) => `${random} % 100000 / 100`],
  ["BIGINT", (random) => `${random} * 1009L`],
  ["STRING", (random) => `concat('say "', ${random} % 1000, '", é\\\\')`],
  ["BOOLEAN", (random) => `${random} % 3 = 0`],
  ["INT", (random) => `${random} % 2000000 - 1000000`],
  ["STRING", (random) => `concat('user_', ${random} % 100000)`],
  ["DOUBLE", (random) => `${random} / 7919`],
  ["DATE", (random) => `date_add(DATE '2000-01-01', ${random} % 9000)`],
];

export const COLUMNS: readonly Column[] = Array.from({ length: 50 }, (_, ordinal) => {
  const [type, value] = KINDS[ordinal % KINDS.length];
  const present = `pmod(hash(id, ${ordinal}, 0), 20) > 0`;
  return {
    name: `c${ordinal}`,
    type,
    value: `CAST(IF(${present}, ${value(`(hash(id, ${ordinal}) & 2147483647)`)}, NULL) AS ${type})`,
  };
});

export interface Query {
  readonly name: string;
  readonly reads: FormatName;
  /** Either a query over the view `t`, which gives one row, or the format to copy the table to. */
  readonly sql?: string;
  readonly writes?: FormatName;
}

function summary(columns: readonly Column[]): string {
  const parts = columns.map(({ name, type }) => {
    if (type === "STRING") return `sum(length(${name}))`;
    return type === "DATE" ? `year(max(${name}))` : type === "BOOLEAN" ? `count(${name})` : `max(${name})`;
  });
  return `SELECT ${parts.join(", ")} FROM t`;
}

export const QUERIES: readonly Query[] = [
  ...(["json", "csv", "parquet", "arrow"] as const).flatMap((reads) => [
    { name: `scan-${reads}`, reads, sql: summary(COLUMNS) },
    { name: `scan-${reads}-3-columns`, reads, sql: summary(COLUMNS.slice(20, 23)) },
  ]),
  ...(["json", "csv", "parquet", "arrow"] as const).map((writes) => ({
    name: `write-${writes}`,
    reads: "parquet" as const,
    writes,
  })),
];

/** Writes the table to `folder/FORMAT`, unless it is there. */
export async function generate(spark: SparkSession, folder: string, format: FormatName, rows: number): Promise<void> {
  if (existsSync(join(folder, format))) return;
  const table = await spark.sql(
    `SELECT ${COLUMNS.map(({ name, value }) => `${value} AS ${name}`).join(", ")} FROM range(0, ${rows}, 1, 4)`,
  );
  await table.write.format(format).save(join(folder, format));
}
