import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { SparkSession } from "spillway";
import { afterAll, beforeAll, expect } from "vitest";

/** Ledger settings under which a few thousand rows spill many times. */
export const TINY_MEMORY = {
  "spark.testing.memory": 800_000,
  "spark.testing.reservedMemory": 0,
  "spark.memory.fraction": 1,
  "spark.buffer.pageSize": "16k",
  "spark.shuffle.sort.initialBufferSize": 64,
  "spark.shuffle.sort.bypassMergeThreshold": 1,
  "spark.io.compression.lz4.blockSize": "2k",
};

/** A session for one test file, with checks on what it has left behind and on what it has logged. */
export function useSession(settings) {
  const folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
  const session = {
    spark: undefined,
    /** Stops the session, and checks that its ledger ended empty. Returns the events. */
    async events() {
      await session.spark.stop();
      const events = readFileSync(session.spark.eventLogPath, "utf8").trim().split("\n").map(JSON.parse);
      const last = events.findLast((event) => event.Event === "spillway.MemorySample");
      expect(last).toMatchObject({ untracked: 0 });
      expect(last.execution).toEqual({});
      return events;
    },
    /** A shuffle's files outlive the action, since a second one may use them. */
    expectNoFiles() {
      const entries = readdirSync(join(folder, "scratch"), { recursive: true, withFileTypes: true });
      expect(
        entries.filter((entry) => entry.isFile() && !entry.name.startsWith("map_")).map((entry) => entry.name),
      ).toEqual([]);
    },
  };
  beforeAll(async () => {
    session.spark = await SparkSession.builder()
      .config({
        "spark.master": "local[1]",
        "spark.local.dir": join(folder, "scratch"),
        "spark.eventLog.enabled": true,
        "spark.eventLog.dir": join(folder, "events"),
        "spark.sql.shuffle.partitions": 2,
        ...settings,
      })
      .getOrCreate();
  });
  afterAll(async () => {
    await session.spark.stop();
    rmSync(folder, { recursive: true });
  });
  return session;
}

export function spillsOf(events, consumer) {
  return events.filter((event) => event.Event === "spillway.Spill" && event.consumer === consumer).length;
}

const LONG_PREFIX = "a long prefix that many values share, é";
const VALUES = {
  int: fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer()),
  bigint: fc.oneof(
    fc.bigInt(-3n, 3n),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    fc.constantFrom(-(2n ** 63n), 2n ** 63n - 1n),
  ),
  double: fc.oneof(fc.double(), fc.constantFrom(Number.NaN, -0, 0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY)),
  string: fc.oneof(
    fc.string({ unit: fc.constantFrom("a", "b", "\0", "é", "😀"), maxLength: 14 }),
    fc.string({ maxLength: 3 }).map((tail) => LONG_PREFIX + tail),
  ),
  boolean: fc.boolean(),
};

/** A type, and a pool of its awkward values from which a column is drawn. Small pools make hot keys. */
export const keyPool = fc.constantFrom(...Object.keys(VALUES)).chain((type) =>
  fc.record({
    type: fc.constant(type),
    values: fc.array(fc.option(VALUES[type], { freq: 8 }), { minLength: 1, maxLength: 300, size: "max" }),
  }),
);

/** `count` rows of an id and one draw from each pool. */
export function drawRows(pools, count, seed) {
  let state = seed;
  const draw = (values) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return values[(state >>> 8) % values.length];
  };
  return Array.from({ length: count }, (_, id) => [id, ...pools.map(({ values }) => draw(values))]);
}

/** Spark's order of two values that are not null, written plainly. */
export function compareValues(a, b) {
  if (typeof a === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Text that is the same for equal keys. Like Spark, it takes -0.0 for 0.0 and NaN for itself. */
export function keyText(values) {
  return JSON.stringify(values.map((value) => (value === null ? null : String(value))));
}

export function check(runs, ...property) {
  return fc.assert(fc.asyncProperty(...property), { numRuns: runs, seed: 20270101, endOnFailure: true });
}

export function sortedText(rows) {
  return rows.map(keyText).sort();
}
