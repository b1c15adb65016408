import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readRun } from "spillway/lab";
import { expect, test } from "vitest";
import { eventsOf, folder, KRYO, region, start } from "./support.js";

const OFF_HEAP = { "spark.memory.offHeap.enabled": true, "spark.memory.offHeap.size": "64m" };

function counted(sc, count, partitions) {
  const computed = sc.longAccumulator();
  const make = (id) => {
    computed.add(1);
    return { id, name: `name-${id}` };
  };
  return { rdd: sc.range(0, count, 1, partitions).map(make, { computed }), computed };
}

const total = (rdd) => rdd.map(({ id, name }) => id + name.length).sum();
const expectedTotal = (count) =>
  Array.from({ length: count }, (_, id) => id + `name-${id}`.length).reduce((a, b) => a + b);

test("at every level a partition is computed once, until it is unpersisted", async () => {
  const sc = (await start({ ...OFF_HEAP, ...KRYO })).sparkContext;
  for (const level of [
    "MEMORY_ONLY",
    "MEMORY_ONLY_SER",
    "MEMORY_AND_DISK",
    "MEMORY_AND_DISK_SER",
    "OFF_HEAP",
    "DISK_ONLY",
  ]) {
    const { rdd, computed } = counted(sc, 7000, 7);
    rdd.persist(level);
    for (let pass = 0; pass < 3; pass++) expect(await total(rdd)).toBe(expectedTotal(7000));
    expect([level, computed.value]).toEqual([level, 7000]);
    await rdd.unpersist();
    await total(rdd);
    expect([level, computed.value]).toEqual([level, 14_000]);
  }
});

test("only MEMORY_ONLY gives the same objects again", async () => {
  const sc = (await start()).sparkContext;
  for (const [level, second] of [
    ["MEMORY_ONLY", 2],
    ["MEMORY_ONLY_SER", 1],
  ]) {
    const visits = sc
      .parallelize([{ visits: 0 }], 1)
      .persist(level)
      .map((counter) => ++counter.visits);
    expect([await visits.first(), await visits.first()]).toEqual([1, second]);
  }
});

test.each([
  ["MEMORY_ONLY", true],
  ["MEMORY_AND_DISK", false],
])("%s: blocks that do not fit, or are evicted by any thread", async (level, isRecomputed) => {
  const spark = await start(region(1_000_000));
  const [first, second] = [counted(spark.sparkContext, 20_000, 11), counted(spark.sparkContext, 8000, 1)];
  for (let pass = 0; pass < 2; pass++) {
    expect(await total(first.rdd.persist(level))).toBe(expectedTotal(20_000));
    expect(await total(second.rdd.persist(level))).toBe(expectedTotal(8000));
  }
  expect(first.computed.value > 20_000).toBe(isRecomputed);
  await Promise.all([first.rdd.unpersist(), second.rdd.unpersist()]);
  const events = await eventsOf(spark);
  expect(events("Eviction").length).toBeGreaterThan(0);
  expect(events("BlockDidNotFit").length).toBeGreaterThan(0);
  expect(events("MemorySample").at(-1)).toMatchObject({ execution: {}, storage: {} });
  expect(events("MemorySample").at(-1).storage).toEqual({});
});

test("a task that needs the blocks of two threads computes the one that is out of reach", async () => {
  const { rdd } = counted((await start()).sparkContext, 4000, 4);
  await rdd.cache().count();
  expect(await total(rdd.coalesce(1))).toBe(expectedTotal(4000));
});

const SHAPES = {
  integers: [1_500_000, (n) => n],
  doubles: [1_500_000, (n) => n + 0.5],
  strings: [100_000, (n) => `customer-${n}@example.com`],
  "wide strings": [50_000, (n) => `${"東京".repeat(10)}${n}`],
  pairs: [100_000, (n) => [`key${n}`, n]],
  records: [50_000, (id) => ({ id, name: `name${id}`, fare: id + 0.5, at: new Date(id), count: BigInt(id) })],
  nested: [30_000, (id) => ({ id, tags: [`a${id}`, `b${id}`], place: { x: id + 0.1, y: id + 0.2 } })],
  "arrays of numbers": [5000, (n) => Array.from({ length: 1 + (n % 200) }, (_, at) => at + 0.5)],
  "filled arrays": [5000, (n) => new Array(100).fill(n + 0.5)],
  maps: [10_000, (n) => new Map(Array.from({ length: 6 }, (_, at) => [`k${n}${at}`, at]))],
  "one shared object": [100_000, (id) => ({ id, shared: globalThis.shared })],
  "split lines": [30_000, (n) => `${n},first${n},a longer second field ${n},x`.split(",")],
};

test("the estimate of cached objects is within 30% of what the heap grows by", async () => {
  const spark = await start({ "spark.master": "local[1]" });
  const sc = spark.sparkContext;
  writeFileSync(
    join(folder, "heap.mjs"),
    `import v8 from "node:v8"; import vm from "node:vm";
    v8.setFlagsFromString("--expose-gc");
    v8.setFlagsFromString("--allow-natives-syntax");
    globalThis.shared = Array.from({ length: 100 }, (_, n) => ({ n }));
    const collect = vm.runInNewContext("gc");
    // A closure that waits for the background compiler keeps the dataset before this one alive.
    const finishCompiling = new Function("%FinalizeOptimization()");
    export function heapUsed() { finishCompiling(); collect(); collect(); return v8.getHeapStatistics().used_heap_size; }`,
  );
  const { heapUsed } = await sc.addModule(join(folder, "heap.mjs"));
  const measure = () => sc.range(0, 1, 1, 1).map(heapUsed).first();
  const growth = {};
  for (const [name, [count, make]] of Object.entries(SHAPES)) {
    const before = await measure();
    const rdd = sc.range(0, count, 1, 2).map(make).setName(name).cache();
    await rdd.count();
    growth[name] = (await measure()) - before;
    await rdd.unpersist();
  }
  await spark.stop();
  const ratios = readRun(spark.eventLogPath).datasets.map(({ name, blocks }) => [
    name,
    Object.values(blocks).reduce((bytes, { size }) => bytes + size, 0) / growth[name],
  ]);
  console.log(ratios.map(([name, ratio]) => `${name} ${ratio.toFixed(2)}`).join(", "));
  expect(ratios.filter(([, ratio]) => Math.abs(ratio - 1) <= 0.3).map(([name]) => name)).toEqual(Object.keys(SHAPES));
});
