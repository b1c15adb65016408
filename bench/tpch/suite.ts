/** The 22 query shapes of TPC-H. Neither the data nor the text is the benchmark's own, so these are not TPC-H results. */
import { readFileSync } from "node:fs";
import { splitStatements } from "spillway";
import { inBench } from "../peers/installed.js";
import type { Suite } from "../peers/workload.js";
import { TABLES } from "./tables.js";

export const TPCH: Suite = {
  name: "tpch",
  tables: TABLES,
  workloads: readFileSync(inBench("tpch/queries.sql"), "utf8")
    .split(/^-- (?=q\d\d )/m)
    .slice(1)
    .map((block) => {
      const [name, ...lines] = block.split("\n");
      // Polars's SQL has no correlated subqueries.
      return { name, sql: splitStatements(lines.join("\n"))[0], sink: "rows", without: ["Polars"] };
    }),
};
