import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SparkSession } from "spillway";
import { afterAll } from "vitest";

export const KRYO = { "spark.serializer": "org.apache.spark.serializer.KryoSerializer" };

/** A unified region of `bytes`, however large the heap. */
export const region = (bytes: number) => ({
  "spark.testing.memory": bytes,
  "spark.testing.reservedMemory": 0,
  "spark.memory.fraction": 1,
  "spark.shuffle.spill.initialMemoryThreshold": "1k",
  "spark.storage.unrollMemoryThreshold": "1k",
});

export const folder = mkdtempSync(join(tmpdir(), "objects-test-"));
const sessions = [];

afterAll(async () => {
  await Promise.all(sessions.map((spark) => spark.stop()));
  rmSync(folder, { recursive: true, force: true });
});

export async function start(settings = {}) {
  const logged = { "spark.master": "local[2]", "spark.eventLog.enabled": true, "spark.eventLog.dir": folder };
  const spark = await SparkSession.builder()
    .config({ ...logged, ...settings })
    .create();
  sessions.push(spark);
  return spark;
}

/** Stops the session. The result gives the events whose type ends in a name. */
export async function eventsOf(spark) {
  await spark.stop();
  const events = readFileSync(spark.eventLogPath, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return (name: string) => events.filter(({ Event }) => Event.endsWith(name));
}
