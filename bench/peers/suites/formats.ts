/** Scans and writes of a table of 50 short columns of mixed types, with escapes and nulls, and a tenth of the rows. */
import type { Peer } from "../installed.js";
import { type Format, numbered, type Suite } from "../workload.js";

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

function mixed(rows: number): string {
  const columns = Array.from({ length: 50 }, (_, ordinal) => {
    const [type, value] = KINDS[ordinal % KINDS.length];
    const present = `pmod(hash(id, ${ordinal}, 0), 20) > 0`;
    return `CAST(IF(${present}, ${value(`(hash(id, ${ordinal}) & 2147483647)`)}, NULL) AS ${type}) AS c${ordinal}`;
  });
  return `SELECT ${columns.join(", ")} FROM ${numbered(Math.ceil(rows / 10))}`;
}

const EACH: readonly Format[] = ["json", "csv", "parquet", "arrow"];

/** Spark and DuckDB have no Arrow files built in. Polars's engine here only holds tables in memory. */
const lacking = (format: Format): Peer[] => (format === "arrow" ? ["Spark", "DuckDB", "Polars"] : ["Polars"]);

export const FORMATS: Suite = {
  name: "formats",
  tables: EACH.map((kept) => ({ name: `mixed_${kept}`, sql: mixed, kept })),
  workloads: EACH.flatMap((format) => [
    { name: `scan ${format}`, sql: `SELECT * FROM mixed_${format}`, without: lacking(format) },
    { name: `scan ${format}, 3 columns`, sql: `SELECT c20, c21, c22 FROM mixed_${format}`, without: lacking(format) },
    { name: `write ${format}`, sql: "SELECT * FROM mixed_parquet", sink: format, without: lacking(format) },
  ]),
};
