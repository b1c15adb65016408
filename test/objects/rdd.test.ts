import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import type { SparkContext, SparkSession } from "spillway";
import { col } from "spillway/functions";
import { beforeAll, describe, expect, test } from "vitest";
import { eventsOf, folder, KRYO, region, start } from "./support.js";

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();

function groupsOf(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) {
    const name = JSON.stringify(key);
    if (!groups.has(name)) groups.set(name, [key, []]);
    groups.get(name)[1].push(value);
  }
  return [...groups.values()];
}

// "Aa" and "BB" have the same hash.
const key = fc.oneof(
  fc.integer({ min: -40, max: 40 }),
  fc.constantFrom("Aa", "BB", "AaAa", "BBBB", "AaBB", "", null, 0.5),
  fc.tuple(fc.nat(5), fc.constantFrom("x", "y")),
  fc.record({ n: fc.nat(9) }, { noNullPrototype: true }),
);
const pairs = fc.array(fc.tuple(key, fc.nat(1000)), { maxLength: 600, size: "max" });

describe.each([
  ["with room", {}, []],
  ["with almost no memory", { ...region(6000), "spark.shuffle.sort.bypassMergeThreshold": 2 }, ["refused", "forced"]],
  [
    "with Kryo and a forced spill",
    { ...KRYO, "spark.shuffle.spill.numElementsForceSpillThreshold": 25 },
    ["threshold"],
  ],
])("%s", (_, settings, causes) => {
  test("every operation by key agrees with plain JavaScript", async () => {
    const spark = await start(settings);
    const sc = spark.sparkContext;
    const count = fc.integer({ min: 1, max: 4 });
    const check = async (left, right, slices, partitions) => {
      const rdd = sc.parallelize(left, slices);
      const groups = groupsOf(left);
      const same = async (actual, expected) => expect(sorted(await actual.collect())).toEqual(sorted(expected));
      const sums = groups.map(([k, values]) => [k, values.reduce((a, b) => a + b)]);
      const reduced = rdd.reduceByKey((a, b) => a + b, partitions);
      await same(reduced, sums);
      await same(rdd.groupByKey(partitions), groups);
      await same(
        rdd.aggregateByKey(
          [],
          (all, n) => [...all, n],
          (a, b) => a.concat(b),
          partitions,
        ),
        groups,
      );
      await same(
        rdd.keys().distinct(),
        groups.map(([k]) => k),
      );
      await same(rdd.repartition(partitions).union(rdd).coalesce(2), [...left, ...left]);
      // The second map fills while the first is being read.
      const regrouped = reduced.flatMap(([k, n]) => [1, 2, 3].map((copy) => [[k, copy], n])).reduceByKey(Math.max);
      await same(
        regrouped,
        sums.flatMap(([k, n]) => [1, 2, 3].map((copy) => [[k, copy], n])),
      );
      const partners = (k) => right.filter(([other]) => JSON.stringify(other) === JSON.stringify(k)).map(([, w]) => w);
      await same(
        rdd.join(sc.parallelize(right), partitions),
        left.flatMap(([k, v]) => partners(k).map((w) => [k, [v, w]])),
      );
      const outer = sums.flatMap(([k, v]) => (partners(k).length > 0 ? partners(k) : [null]).map((w) => [k, [v, w]]));
      await same(reduced.leftOuterJoin(sc.parallelize(right, 3)), outer);
      expect(await rdd.sortBy(([, n]) => n, false, partitions).collect()).toEqual(left.toSorted((a, b) => b[1] - a[1]));
      const names = left.map(([k]) => JSON.stringify(k));
      expect(
        await rdd
          .keys()
          .sortBy((k) => JSON.stringify(k), true, partitions)
          .map((k) => JSON.stringify(k))
          .collect(),
      ).toEqual(names.sort());
    };
    const few = fc.array(fc.tuple(key, fc.nat()), { maxLength: 60, size: "max" });
    await fc.assert(fc.asyncProperty(pairs, few, count, count, check), {
      seed: 7,
      numRuns: 8,
      examples: [[[], [], 2, 3]],
    });
    const spills = (await eventsOf(spark))("Spill");
    expect(new Set(spills.map(({ cause }) => cause))).toEqual(new Set(causes));
  });
});

describe("with default settings", () => {
  let spark: SparkSession;
  let sc: SparkContext;
  beforeAll(async () => {
    spark = await start();
    sc = spark.sparkContext;
  });

  test("the actions", async () => {
    const numbers = sc.range(10, 0, -1, 7);
    expect(await numbers.take(4)).toEqual([10, 9, 8, 7]);
    expect([await numbers.count(), await numbers.sum(), await numbers.first()]).toEqual([10, 55, 10]);
    expect([await numbers.reduce(Math.min), await numbers.fold(1, (a, b) => a * b)]).toEqual([1, 3_628_800]);
    expect(await numbers.map((n) => n % 3 === 0).countByValue()).toEqual(
      new Map([
        [true, 3],
        [false, 7],
      ]),
    );
    expect(await sc.parallelize("abcde", 2).glom().collect()).toEqual([
      ["a", "b"],
      ["c", "d", "e"],
    ]);
    expect(
      await sc
        .range(4)
        .mapPartitionsWithIndex((index, items) => [[index, ...items]])
        .collect(),
    ).toEqual([
      [0, 0, 1],
      [1, 2, 3],
    ]);
    expect(await sc.range(0).isEmpty()).toBe(true);
    await expect(sc.range(0).reduce(Math.min)).rejects.toThrow("empty collection");
  });

  test("the number of partitions follows Spark's rule, and placed pairs are not shuffled again", async () => {
    const pairs = sc.range(0, 100, 1, 5).keyBy((n) => n % 7);
    const counts = [pairs.groupByKey(), pairs.partitionBy(3).join(pairs), pairs.sortByKey(true, 20)];
    expect(await Promise.all(counts.map((rdd) => rdd.getNumPartitions()))).toEqual([5, 3, 8]);
    const own = await start({ "spark.default.parallelism": 6 });
    const placed = own.sparkContext
      .range(0, 100, 1, 2)
      .keyBy((n) => n % 7)
      .reduceByKey(Math.max);
    expect(await placed.getNumPartitions()).toBe(6);
    expect([await placed.join(placed.mapValues(String)).groupByKey().count(), await placed.count()]).toEqual([7, 7]);
    const stages = (await eventsOf(own))("StageCompleted");
    expect(stages.map((event) => event["Stage Info"]["Number of Tasks"])).toEqual([2, 6, 6]);
  });

  test("textFile gives each line once, wherever the file is cut", async () => {
    const files = join(folder, "text");
    mkdirSync(files);
    const text = "\ufeffone\r\n\r\ntwö\rthree\n\nfour\r\nlast";
    const lines = ["one", "", "twö", "three", "", "four", "last"];
    writeFileSync(join(files, "a.txt"), text);
    for (const pieces of [1, 2, 3, 5, 8, 16, 40]) expect(await sc.textFile(files, pieces).collect()).toEqual(lines);
    writeFileSync(join(files, "b.txt.gz"), gzipSync(`${"x\r\n".repeat(200_000)}`));
    writeFileSync(join(files, "c.txt"), "");
    expect(await sc.textFile(files, 4).count()).toBe(lines.length + 200_000);
  });

  test("rows become objects, and objects rows", async () => {
    const rows = await spark.sql(`SELECT id, id % 3 g, cast(id / 4 AS decimal(7, 2)) d, date'2024-02-29' day,
      map('k', array(id)) m, cast('b' AS binary) b, if(id = 1, NULL, 'x') s FROM range(5000)`);
    const expected = await rows.collect();
    expect(
      await rows.rdd
        .repartition(3)
        .sortBy((row) => row.id)
        .toDF(rows.schema)
        .collect(),
    ).toEqual(expected);
    const counts = rows
      .groupBy("g")
      .count()
      .rdd.map(({ count }) => Number(count));
    expect([await counts.sum(), await counts.count()]).toEqual([5000, 3]);
    const named = await sc
      .parallelize([
        [1, "a"],
        [2, "b"],
      ])
      .toDF(["n", "s"]);
    expect(await named.as("l").join(named.as("r"), "n").where(col("n").gt(1)).collectArrays()).toEqual([[2, "b", "b"]]);
    const sizes = spark.range(0, 10, 1, 2).mapPartitions((part) => [[...part].length], "size int");
    expect(await sizes.cache().collect()).toEqual([{ size: 5 }, { size: 5 }]);
  });

  test("objects stream, so a partition may be far larger than the heap", async () => {
    const own = await start({ "spark.driver.memory": "450m", "spark.master": "local[1]" });
    expect(
      await own.sparkContext
        .range(0, 1000, 1, 1)
        .map(() => new Array(100_000).fill(0.5))
        .count(),
    ).toBe(1000);
  });

  test("mistakes are named", async () => {
    const numbers = sc.range(3);
    await expect(numbers.groupByKey().count()).rejects.toThrow(
      /groupByKey at rdd.test.ts:\d+ works on \[key, value\] pairs/,
    );
    await expect(numbers.flatMap((n) => n + 1).count()).rejects.toThrow(/must return an array/);
    await expect(
      sc
        .parallelize([
          [1, 1],
          ["a", 1],
        ])
        .sortByKey()
        .count(),
    ).rejects.toThrow("have no order");
    await expect(numbers.toDF("a int, b int").count()).rejects.toThrow("an array of 2 values");
    await expect(numbers.map(String).toDF("a int").collect()).rejects.toThrow("cannot hold");
    expect(() => numbers.repartition(0)).toThrow("whole number from 1");
    expect(() => numbers.join(spark.range(1))).toThrow("Expected an RDD");
    expect(() => sc.textFile(join(folder, "missing"))).toThrow("PATH_NOT_FOUND");
    let chain = numbers;
    for (let step = 1; step < 498; step++) chain = step % 50 ? chain.map((n) => n + 1) : chain.repartition(2);
    expect(await chain.sum()).toBe(3 + 3 * 488);
    expect(() => chain.map(Number).map(Number).map(Number)).toThrow("LINEAGE_TOO_DEEP");
  });

  test("a job can be cancelled", async () => {
    const endless = sc.range(Number.MAX_SAFE_INTEGER).filter(() => false);
    await expect(endless.count({ signal: AbortSignal.timeout(50) })).rejects.toThrow("cancelled");
    expect(await sc.range(5).count()).toBe(5);
  });
});
