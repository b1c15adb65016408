import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SparkSession } from "spillway";
import { afterAll, expect, vi } from "vitest";

/** A session with an event log, and ways to run a query under other settings and to read what that logged. */
export async function loggedSession() {
  const folder = mkdtempSync(join(tmpdir(), "spillway-planning-"));
  const spark = await SparkSession.builder()
    .master("local[2]")
    .config("spark.eventLog.enabled", true)
    .config("spark.eventLog.dir", folder)
    .config("spark.local.dir", join(folder, "scratch"))
    .create();
  afterAll(async () => {
    await spark.stop();
    rmSync(folder, { recursive: true });
  });

  /** Keys leave out "spark.sql.". */
  async function under(settings, work) {
    for (const [key, value] of Object.entries(settings)) spark.conf.set(`spark.sql.${key}`, value);
    try {
      return await work();
    } finally {
      for (const key of Object.keys(settings)) spark.conf.unset(`spark.sql.${key}`);
    }
  }

  let marks = 0;
  /** The events of everything that `work` runs. The log is written a moment later, so marker queries bound them. */
  async function eventsOf(work) {
    const mark = async () => {
      const name = `mark ${marks++}`;
      spark.setJobDescription(name);
      await (await spark.sql("VALUES (1)")).collectArrays();
      spark.setJobDescription(undefined);
      return `"description":"${name}"`;
    };
    const from = await mark();
    await work();
    const to = await mark();
    await vi.waitFor(() => expect(readFileSync(spark.eventLogPath, "utf8")).toContain(to), { timeout: 30_000 });
    const log = readFileSync(spark.eventLogPath, "utf8");
    const lines = log.slice(log.indexOf(from), log.indexOf(to)).split("\n");
    return lines.slice(2, -1).map((line) => JSON.parse(line));
  }

  return { spark, folder, under, eventsOf };
}

export function sortedRows(rows) {
  return rows.map((row) => row.map(String).join()).sort();
}
