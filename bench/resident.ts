/**
 * Holds each operator's resident memory against what the two accounts say that it held.
 *
 *     node dist/bench/resident.js [--heaps 512,2048] [PATTERN]
 */
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { formatBytes, MiB } from "../packages/engine/src/core/common/units.js";
import { readRun } from "../packages/lab/src/log/reader.js";
import { maxOf } from "../packages/lab/src/model/figures.js";
import { heldIn } from "../packages/lab/src/model/memory-tracker.js";
import { report, run } from "./alone.js";

const [SLACK_SHARE, SLACK_BYTES] = [1.25, 64 * MiB];

/** Each has about half the heap in Spark's rows, which is more than the pool of the smaller. */
const SHAPES: Record<string, (heap: number) => string> = {
  narrow: (heap) => `SELECT id, hash(id) AS k, string(id) AS v FROM range(0, ${heap * 12_000}, 1, 4)`,
  huge: (heap) => `SELECT id, hash(id) AS k, rpad(id, 500000, 'x') AS v FROM range(0, ${heap}, 1, 4)`,
  hot: (heap) =>
    `SELECT id, if(id % 5 = 0, hash(id), 7) AS k, rpad(id, 100, 'x') AS v FROM range(0, ${heap * 4000}, 1, 4)`,
};

const KEYS = "(SELECT int(id) AS k FROM range(1000))";
const OPERATORS: Record<string, string> = {
  project: "SELECT concat(v, v) FROM t",
  explode: "SELECT explode(array(v, upper(v))) FROM t",
  shuffle: "SELECT * FROM t DISTRIBUTE BY k",
  sort: "SELECT * FROM t SORT BY k",
  "hash aggregate": "SELECT k, v, count(*) FROM t GROUP BY k, v",
  "sort aggregate": "SELECT k, max(v) FROM t GROUP BY k",
  "merge join": `SELECT /*+ MERGE(t) */ * FROM t JOIN ${KEYS} USING (k)`,
  "hash join": "SELECT /*+ SHUFFLE_HASH(b) */ * FROM t JOIN (SELECT * FROM t WHERE id % 16 = 0) b USING (id)",
  "broadcast join": "SELECT /*+ BROADCAST(b) */ * FROM t JOIN (SELECT * FROM t WHERE id % 16 = 0) b USING (id)",
  window: "SELECT *, count(*) OVER (PARTITION BY k) FROM t",
  cache: "SET spark.sql.inMemoryColumnarStorage.batchSize=50; CACHE TABLE c AS SELECT * FROM t; SELECT * FROM c",
  "evicting sort": "CACHE TABLE c AS SELECT * FROM t; SELECT * FROM t SORT BY k",
};

function measure(heap: number, statements: readonly string[]): { resident: number; held: number; container: number } {
  const folder = mkdtempSync(join(tmpdir(), "resident-"));
  try {
    const settings = {
      "spark.driver.memory": `${heap}m`,
      "spark.sql.shuffle.partitions": 4,
      "spark.eventLog.enabled": true,
      "spark.eventLog.dir": folder,
    };
    const { resident } = run({ settings, statements });
    const executors = Object.values(readRun(join(folder, readdirSync(folder)[0])).executors);
    return {
      resident,
      held: maxOf(executors, ({ samples }) => maxOf(samples, heldIn)),
      container: maxOf(executors, ({ layout }) => layout?.container ?? 0),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const { values, positionals } = parseArgs({
  options: { heaps: { type: "string", default: "512,2048" } },
  allowPositionals: true,
});
for (const heap of values.heaps.split(",").map(Number)) {
  const idle = measure(heap, ["SELECT count(*) FROM range(0, 100, 1, 2)"]).resident;
  for (const [shape, table] of Object.entries(SHAPES)) {
    for (const [operator, sql] of Object.entries(OPERATORS)) {
      const name = `${operator}, ${shape}, ${heap}m`;
      if (!new RegExp(positionals[0] ?? "").test(name)) continue;
      const { resident, held, container } = measure(heap, [`CREATE TEMP VIEW t AS ${table(heap)}`, ...sql.split("; ")]);
      const isMet = resident - idle <= SLACK_SHARE * held + SLACK_BYTES && resident <= container;
      report(name, `${formatBytes(resident - idle)} above idle, for ${formatBytes(held)} held`, isMet);
    }
  }
}
