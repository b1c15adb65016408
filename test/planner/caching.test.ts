import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { loggedSession, sortedRows } from "../adaptive/session.js";

const { spark, folder, under, eventsOf } = await loggedSession();
spark.conf.set("spark.sql.shuffle.partitions", 4);
afterEach(() => spark.sql("CLEAR CACHE"));

const TOTALS = "SELECT id % 7 AS k, count(*) AS n FROM range(0, 700, 1, 3) GROUP BY 1";
const EXPECTED = sortedRows([0, 1, 2, 3, 4, 5, 6].map((k) => [k, 100]));
const usesCache = (frame) => frame.explainString("simple").includes("InMemoryRelation");
const answer = async (frame) => sortedRows(await frame.collectArrays());
const shuffleFiles = () => readdirSync(folder, { recursive: true }).filter((path) => /shuffle.*\d/.test(path));

test("a cache serves any query that computes the same thing, and no other", async () => {
  (await spark.sql(TOTALS)).cache();
  expect(usesCache(await spark.sql(`SELECT max(m) FROM (${TOTALS.replace("AS n", "AS m")})`))).toBe(true);
  for (const [from, to] of [
    ["% 7", "% 8"],
    ["700", "701"],
    ["count(*)", "count(DISTINCT 1)"],
    ["% 7", "% 7D"],
  ]) {
    expect(usesCache(await spark.sql(TOTALS.replace(from, to))), to).toBe(false);
  }
});

test("values that only look alike are told apart", async () => {
  (await spark.sql("SELECT id * 0D FROM range(1, 2)")).cache();
  expect(await (await spark.sql("SELECT id * -0D FROM range(1, 2)")).collectArrays()).toEqual([[-0]]);
  spark.createDataFrame([["a,b", "c"]], "x string, y string").cache();
  expect(usesCache(spark.createDataFrame([["a", "b,c"]], "x string, y string"))).toBe(false);
});

test("a broadcast hint survives the substitution", async () => {
  const totals = (await spark.sql(TOTALS)).hint("broadcast").select("k").cache();
  const plan = await under({ autoBroadcastJoinThreshold: -1 }, () =>
    spark.range(10).toDF("k").join(totals, "k").explainString("simple"),
  );
  expect(plan).toMatch(/BroadcastHashJoin[\s\S]*InMemoryRelation/);
});

describe.each([true, false])("with AQE %s", (adaptive) => {
  const testUnder = (name, work) => test(name, () => under({ "adaptive.enabled": adaptive }, work));

  testUnder("actions at once over an unbuilt cache shuffle its input once", async () => {
    const totals = (await spark.sql(TOTALS)).cache();
    const events = await eventsOf(async () => {
      expect(await Promise.all([totals, totals, totals.filter("n > 0")].map(answer))).toEqual([
        EXPECTED,
        EXPECTED,
        EXPECTED,
      ]);
    });
    const written = events.map(
      (event) => event["Task Metrics"]?.["Shuffle Write Metrics"]["Shuffle Records Written"] ?? 0,
    );
    expect(written.reduce((a, b) => a + b)).toBe(3 * 7);
  });

  testUnder("one action's cancellation does not fail another that shares its cache", async () => {
    const totals = (await spark.sql(TOTALS)).cache();
    const controller = new AbortController();
    const outcomes = Promise.allSettled([totals.collectArrays({ signal: controller.signal }), answer(totals)]);
    controller.abort();
    expect(await outcomes).toMatchObject([{ status: "rejected" }, { value: EXPECTED }]);
  });

  testUnder("unpersisting under a running action keeps its answer, and leaves no file", async () => {
    const totals = (await spark.sql(TOTALS)).cache();
    const [rows] = await Promise.all([answer(totals), totals.unpersist()]);
    expect(rows).toEqual(EXPECTED);
    expect(shuffleFiles()).toEqual([]);
  });

  testUnder("a cache keeps its shuffle files until it is dropped, and one built on it outlives it", async () => {
    const totals = (await spark.sql(TOTALS)).cache();
    const [built, unbuilt] = [totals.filter("n > 0").cache(), totals.filter("n > 1").cache()];
    await built.count();
    expect(shuffleFiles()).not.toEqual([]);
    await totals.unpersist();
    expect(unbuilt.explainString("simple").match(/InMemoryRelation/g)).toHaveLength(1);
    expect([await answer(built), await answer(unbuilt)]).toEqual([EXPECTED, EXPECTED]);
    await spark.sql("CLEAR CACHE");
    expect(shuffleFiles()).toEqual([]);
  });

  testUnder("a cached plan keeps the partitions that it was planned with", async () => {
    const path = join(folder, `numbers-${adaptive}.json`);
    writeFileSync(path, Array.from({ length: 300 }, (_, n) => `{"n":${n}}\n`).join(""));
    const numbers = await spark.read.schema("n int").json(path);
    const totals = await spark.sql(TOTALS);
    await under({ "files.maxPartitionBytes": 1000 }, async () => {
      totals.cache();
      await numbers.cache().take(1);
    });
    await under({ "files.maxPartitionBytes": 400, "shuffle.partitions": 11 }, async () => {
      expect([await numbers.count(), await numbers.getNumPartitions(), await totals.getNumPartitions()]).toEqual([
        300, 3, 4,
      ]);
    });
    spark.conf.set("spark.sql.shuffle.partitions", 4);
  });
});
