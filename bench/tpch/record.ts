/** Records Spark's answers to the queries, for the test that checks ours without Spark. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inBench, installedPeers } from "../peers/installed.js";
import { Remote } from "../peers/remote.js";
import type { Answer } from "../peers/workload.js";
import { TPCH } from "./suite.js";

/** Few enough for a quick test, and enough that every query finds rows. */
const ROWS = 100_000;
const LIMIT_SECONDS = 300;

if (installedPeers("spark").length === 0) process.exit(1);
const scratch = mkdtempSync(join(tmpdir(), "bench-tpch-"));
const spark = new Remote("Spark", { threads: 2, memory: "1g", settings: {}, scratch }, LIMIT_SECONDS);
try {
  for (const { name, sql } of TPCH.tables)
    await spark.ask({ load: { name, sql: sql(ROWS), kept: "memory", columns: [] } });
  const answers: Record<string, Answer> = {};
  for (const { name, sql } of TPCH.workloads) {
    const run = { suite: TPCH.name, name, sql, columns: [], checksum: [], throughApi: false, output: scratch };
    answers[name] = (await spark.ask({ run: { ...run, sink: "rows" } })).answer;
  }
  writeFileSync(inBench("tpch/answers.spark.json"), `${JSON.stringify({ rows: ROWS, answers })}\n`);
} finally {
  await spark.stop();
  rmSync(scratch, { recursive: true, force: true });
}
