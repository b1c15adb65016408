/** The operators that take rows one at a time, move them or sort them. */
import { array, col, desc, explode } from "spillway/functions";
import { LIBRARIES, type Workload } from "../workload.js";
import type { Shape } from "./tables.js";

export function rowWorkloads({ t, columns, many }: Shape): Workload[] {
  const others = columns.filter((name) => name !== "opt");
  return [
    {
      name: "project",
      sql: `SELECT *, v * 2 + k AS x FROM ${t}`,
      api: (table) => table(t).withColumn("x", col("v").multiply(2).plus(col("k"))),
    },
    {
      name: "filter",
      sql: `SELECT * FROM ${t} WHERE v < 5000 AND opt IS NOT NULL`,
      api: (table) => table(t).filter(col("v").lt(5000)).na.drop(["opt"]),
    },
    {
      name: "fill nulls",
      sql: `SELECT ${others}, coalesce(opt, 7) AS opt FROM ${t}`,
      api: (table) =>
        table(t)
          .select(...others, "opt")
          .na.fill(7, ["opt"]),
    },
    {
      name: "union",
      sql: `SELECT * FROM ${t} UNION ALL SELECT * FROM ${t}`,
      api: (table) => table(t).unionByName(table(t)),
    },
    {
      name: "explode",
      sql: `SELECT *, explode(array(k, g, id)) AS item FROM ${t}`,
      api: (table) => table(t).withColumn("item", explode(array("k", "g", "id"))),
      without: ["Polars"],
    },
    {
      name: "sample",
      sql: `SELECT * FROM ${t} TABLESAMPLE (10 PERCENT) REPEATABLE (7)`,
      api: (table) => table(t).sample(0.1, 7),
      without: LIBRARIES,
    },
    { name: "limit", sql: `SELECT * FROM ${t} LIMIT 1000`, api: (table) => table(t).limit(1000) },
    {
      name: "coalesce",
      sql: `SELECT /*+ COALESCE(2) */ * FROM ${t}`,
      api: (table) => table(t).coalesce(2),
      without: LIBRARIES,
    },
    {
      name: "repartition, round robin",
      sql: `SELECT /*+ REPARTITION(16) */ * FROM ${t}`,
      api: (table) => table(t).repartition(16),
      without: LIBRARIES,
    },
    {
      name: "repartition, hash",
      sql: `SELECT /*+ REPARTITION(${many}) */ * FROM ${t}`,
      api: (table) => table(t).repartition(many),
      without: LIBRARIES,
    },
    {
      name: "repartition, range",
      sql: `SELECT /*+ REPARTITION_BY_RANGE(16, ${many}) */ * FROM ${t}`,
      api: (table) => table(t).repartitionByRange(16, many),
      without: LIBRARIES,
    },
    {
      name: "sort",
      sql: `SELECT * FROM ${t} ORDER BY ${many}, id`,
      sink: "ordered",
      api: (table) => table(t).orderBy(many, "id"),
      arquero: (table) => table(t).orderby(many, "id"),
    },
    {
      name: "sort within partitions",
      sql: `SELECT * FROM ${t} SORT BY v DESC, id`,
      sink: "ordered",
      api: (table) => table(t).sortWithinPartitions(desc("v"), "id"),
      without: LIBRARIES,
    },
    {
      name: "top-k",
      sql: `SELECT * FROM ${t} ORDER BY ${many}, id LIMIT 100`,
      sink: "ordered",
      api: (table) => table(t).orderBy(many, "id").limit(100),
      arquero: (table) => table(t).orderby(many, "id").slice(0, 100),
    },
  ];
}
