import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SparkSession } from "spillway";

/** A heap of `megabytes` for the ledger, so that little data is enough to spill and evict. */
export function smallLedger(megabytes) {
  return {
    "spark.testing.memory": `${megabytes}m`,
    "spark.testing.reservedMemory": 0,
    "spark.memory.fraction": 1,
    "spark.buffer.pageSize": "128k",
    "spark.storage.unrollMemoryThreshold": "16k",
  };
}

/** Runs `work` in a session of its own, and returns its result with the events that were logged. */
export async function inSession(settings, work) {
  const folder = mkdtempSync(join(tmpdir(), "memory-"));
  try {
    const spark = await SparkSession.builder()
      .master("local[1]")
      .config({ "spark.sql.adaptive.enabled": false, "spark.sql.shuffle.partitions": 2, ...settings })
      .config({ "spark.eventLog.enabled": true, "spark.eventLog.dir": folder, "spark.local.dir": folder })
      .create();
    const rows = async (sql) => (await spark.sql(sql)).collectArrays();
    const result = await work({ spark, rows, folder }).finally(() => spark.stop());
    const log = readFileSync(spark.eventLogPath, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return { result, events: (kind) => log.filter(({ Event }) => Event.endsWith(kind)) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
