/**
 * Times the readers and writers beside a warm Spark and DuckDB, and checks that all give one answer.
 *
 *     node dist/bench/formats/run.js [--data DIR] [--rows N] [--runs N] [--alone] [QUERY…]
 */
import { readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SparkSession } from "spillway";
import { installedPeers } from "../peers/installed.js";
import { duckDb, type Engine, realSpark, spillway } from "./engines.js";
import { DEFAULT_ROWS, generate, QUERIES, type Query } from "./workload.js";

/** Text is scanned at least this many times as fast as Spark scans it. */
const TEXT_SCAN_TARGET = 2;

const text = { type: "string" } as const;
const { values: flags, positionals: chosen } = parseArgs({
  options: { data: text, rows: text, runs: text, alone: { type: "boolean" } },
  allowPositionals: true,
});
const rows = Number(flags.rows ?? DEFAULT_ROWS);
const folder = join(flags.data ?? tmpdir(), `spillway-formats-${rows}`);
const queries = QUERIES.filter(({ name }) => chosen.length === 0 || chosen.includes(name));

/** The best of the runs, in seconds. The first run also warms the engine. */
async function measure(engine: Engine, query: Query): Promise<{ seconds: number; answer: string }> {
  const output = join(folder, "output");
  const best = { seconds: Number.POSITIVE_INFINITY, answer: "" };
  for (let run = 0; run < Number(flags.runs ?? 3); run++) {
    const start = performance.now();
    try {
      best.answer = (await engine.run(query, join(folder, query.reads), output)).join();
      best.seconds = Math.min(best.seconds, (performance.now() - start) / 1000);
    } finally {
      rmSync(output, { recursive: true, force: true });
    }
  }
  return best;
}

function megabytes(path: string): number {
  return readdirSync(path).reduce((bytes, name) => bytes + statSync(join(path, name)).size, 0) / 1e6;
}

const spark = await SparkSession.builder().master("local[2]").getOrCreate();
for (const format of new Set(queries.map((query) => query.reads))) await generate(spark, folder, format, rows);
const ours = spillway(spark);
const installed = installedPeers(flags.alone ? "none" : "spark,duckdb");
const peers = await Promise.all(installed.map((peer) => (peer === "Spark" ? realSpark() : duckDb())));
try {
  // No engine is timed while another is still starting.
  for (const peer of peers)
    await peer.run({ ...queries[0], sql: "SELECT 1", writes: undefined }, join(folder, queries[0].reads), "");
  for (const query of queries) {
    const { seconds, answer } = await measure(ours, query);
    const cells = [
      query.name.padEnd(24),
      `${megabytes(join(folder, query.reads)).toFixed(0).padStart(4)} MB in`,
      `${seconds.toFixed(2)} s`,
    ];
    for (const peer of peers.filter(({ formats }) => formats.includes(query.writes ?? query.reads))) {
      const theirs = await measure(peer, query);
      if (theirs.answer !== answer)
        throw new Error(`${query.name}: ${peer.name} gives ${theirs.answer}, and we give ${answer}.`);
      const ratio = theirs.seconds / seconds;
      const isMiss = peer.name === "Spark" && /^scan-(json|csv)/.test(query.name) && ratio < TEXT_SCAN_TARGET;
      if (isMiss) process.exitCode = 1;
      cells.push(
        `${peer.name} ${theirs.seconds.toFixed(2)} s (${ratio.toFixed(2)}x${isMiss ? ", below the target" : ""})`,
      );
    }
    console.log(cells.join("   "));
  }
} finally {
  for (const engine of [ours, ...peers]) await engine.stop();
}
