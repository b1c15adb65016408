import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { udf } from "spillway/functions";
import { diagnose, readRun, runApplication } from "spillway/lab";
import { expect, test } from "vitest";
import { eventsOf, folder, region, start } from "./support.js";

const SMALL = { "spark.driver.memory": "450m" };

test("results and accumulators are right after a retry, a spill and the loss of an executor", async () => {
  const spark = await start({ "spark.master": "local-cluster[2,1,512]", ...region(40_000) });
  const sc = spark.sparkContext;
  const fs = await sc.addModule("node:fs");
  const isFirstTime = (name) => !fs.existsSync(`${place}/${name}`) && !fs.writeFileSync(`${place}/${name}`, "");
  const [place, mapped, reduced] = [folder, sc.longAccumulator(), sc.longAccumulator()];
  const captures = { fs, place, isFirstTime, mapped, reduced };
  const pairs = sc.range(0, 6000, 1, 6).map((n) => {
    mapped.add(1);
    if (n === 1500 && isFirstTime("throw")) throw new Error("Once only.");
    return [n % 1500, n];
  }, captures);
  const sums = pairs
    .cache()
    .reduceByKey((a, b) => a + b, 4)
    .map(([key, sum]) => {
      reduced.add(1);
      if (key === 703 && isFirstTime("kill")) process.kill(process.pid, "SIGKILL");
      return [key, sum];
    }, captures);
  expect((await sums.collect()).sort(([a], [b]) => a - b)).toEqual(
    Array.from({ length: 1500 }, (_, key) => [key, 4 * key + 9000]),
  );
  expect([mapped.value, reduced.value]).toEqual([6000, 1500]);
  const events = await eventsOf(spark);
  const ends = events("TaskEnd").map((end) => `${end["Task Type"]} ${end["Task End Reason"].Reason}`);
  expect(ends).toEqual(expect.arrayContaining(["ShuffleMapTask ExceptionFailure", "ResultTask ExecutorLostFailure"]));
  // Every map of the killed executor is run again. How many it had depends on the scheduling.
  const maps = events("TaskEnd").filter((_, at) => ends[at] === "ShuffleMapTask Success");
  const [{ "Executor ID": killed }] = events("ExecutorRemoved");
  expect(maps.length).toBe(6 + maps.filter((end) => end["Task Info"]["Executor ID"] === killed).length);
  expect(events("Spill").length).toBeGreaterThan(0);
});

/** Holds 8 MB arrays until the other task, or the executor's death, lets it go. */
function hold(sc, tasks, arrays, make = () => new Array(1_000_000).fill(0.5)) {
  const keep = () => {
    const held = Array.from({ length: arrays }, make);
    for (const end = Date.now() + 300; Date.now() < end; );
    return held.length;
  };
  return sc.range(0, tasks, 1, tasks).map(keep, { arrays, make }).sum();
}

test("one task may use the whole heap, garbage does not count, and two tasks share it", async () => {
  const spark = await start(SMALL);
  const sc = spark.sparkContext;
  for (let time = 0; time < 3; time++) expect(await hold(sc, 1, 36)).toBe(36);
  const waitForEver = () => {
    const held = Array.from({ length: 36 }, () => new Array(1_000_000).fill(0.5));
    while (held.length > 0);
  };
  await expect(sc.range(0, 2, 1, 2).foreach(waitForEver)).rejects.toThrow(/Java heap space[\s\S]*untracked objects/);
  await expect(sc.range(1).count()).rejects.toThrow("exited with code 52");
  const events = await eventsOf(spark);
  expect(events("TaskEnd").reduce((ms, end) => ms + end["Task Metrics"]["JVM GC Time"], 0)).toBeGreaterThan(0);
});

test("an unpersisted cache does not count, however far behind V8's compiler is", async () => {
  const sc = (await start({ "spark.master": "local[1]", ...SMALL, ...region(450 * 2 ** 20) })).sparkContext;
  setFlagsFromString("--allow-natives-syntax");
  await sc.range(0, 1, 1, 1).foreach(() => new Function("%DisableOptimizationFinalization()")());
  const cached = sc.range(0, 1_000_000, 1, 1).map(() => new Array(16).fill(0.5));
  expect(await cached.cache().count()).toBe(1_000_000);
  await cached.unpersist();
  expect(await hold(sc, 1, 36)).toBe(36);
});

test("one key's values must fit, and the buffers in which they spill are not overhead", async () => {
  const sc = (await start({ ...SMALL, "spark.executor.memoryOverhead": "100m" })).sparkContext;
  const pairs = sc.range(0, 60, 1, 4).map(() => ["hot", "x".repeat(8_000_000)]);
  expect(
    await pairs
      .mapValues((text) => text.length)
      .reduceByKey(Math.max)
      .collect(),
  ).toEqual([["hot", 8_000_000]]);
  await expect(
    pairs
      .groupByKey()
      .mapValues((all) => {
        while (all.length > 0);
      })
      .count(),
  ).rejects.toThrow("Java heap space");
});

test("under local-cluster a runaway UDF loses its executors, and the application goes on", async () => {
  const spark = await start({ "spark.master": "local-cluster[1,1,450]", "spark.task.maxFailures": 2 });
  const runaway = udf(() => {
    for (const all = []; ; ) all.push(new Array(10_000).fill(0.5));
  }, "int");
  await expect(spark.range(0, 1, 1, 1).select(runaway()).collect()).rejects.toThrow(/failed 2 times.*Java heap space/);
  expect(await spark.range(5).count()).toBe(5);
  const reasons = (await eventsOf(spark))("ExecutorRemoved").map((event) => event["Removed Reason"]);
  expect(reasons).toEqual(["Command exited with code 52", "Command exited with code 52"]);
});

test("buffers past the overhead get the container killed, and more overhead cures it", async () => {
  const buffer = () => Buffer.alloc(8_000_000, 1);
  const roomy = await start({ ...SMALL, "spark.executor.memoryOverhead": "200m" });
  for (let time = 0; time < 2; time++) expect(await hold(roomy.sparkContext, 1, 20, buffer)).toBe(20);
  const tight = await start({
    "spark.master": "local-cluster[1,1,450]",
    "spark.task.maxFailures": 1,
    "spark.executor.memoryOverhead": "100m",
  });
  const forEver = () => {
    for (const held = Array.from({ length: 20 }, buffer); held.length > 0; );
  };
  await expect(tight.sparkContext.range(1).foreach(forEver, { buffer })).rejects.toThrow(
    /Container killed by YARN[\s\S]*memoryOverhead/,
  );
  await tight.stop();
  expect(diagnose(readRun(tight.eventLogPath)).findings.map(({ kind }) => kind)).toContain("container-killed");
});

test("a task that leaves too many buffers behind is killed however soon it ends, and garbage does not count", async () => {
  const spark = await start({ ...SMALL, "spark.master": "local[1]", "spark.executor.memoryOverhead": "30m" });
  const once = spark.sparkContext.range(0, 1, 1, 1);
  function keepOnly(bytes) {
    const replace = () => {
      globalThis.kept = undefined;
      globalThis.kept = new Uint8Array(bytes);
      return globalThis.kept.length;
    };
    return once.map(replace, { bytes }).first();
  }
  // The first two pass the overhead together, but are never alive together.
  expect([await keepOnly(20e6), await keepOnly(21e6)]).toEqual([20e6, 21e6]);
  await expect(keepOnly(40e6)).rejects.toThrow("Container killed by YARN");
});

test("the engine's own pages and cached typed arrays are not overhead", async () => {
  const spark = await start({ "spark.executor.memoryOverhead": "30m" });
  const padded = spark
    .range(0, 400_000, 1, 2)
    .selectExpr("id", "repeat('x', 200) pad")
    .sortWithinPartitions("pad", "id");
  expect(await padded.select(udf((pad) => pad.length, "int")("pad")).rdd.count()).toBe(400_000);
  expect(
    await spark.sparkContext
      .range(20_000)
      .map(() => new Float64Array(500))
      .cache()
      .count(),
  ).toBe(20_000);
  expect(await hold(spark.sparkContext, 2, 1)).toBe(2);
});

test("when one growing array fills the heap under local[N], the application ends with a log that says why", async () => {
  const program = join(folder, "runaway.mjs");
  writeFileSync(
    program,
    `import { SparkSession } from "spillway";
    const spark = await SparkSession.builder().getOrCreate();
    await spark.sparkContext.range(1).foreach(() => { for (const all = []; ; ) all.push(0.5); });`,
  );
  const settings = { ...SMALL, "spark.master": "local[1]", "spark.eventLog.dir": folder };
  const { exitCode, stderr, logs } = await runApplication({ program, settings, silent: true });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Java heap space")]);
  expect(diagnose(logs[0].run).findings.map(({ kind }) => kind)).toContain("executor-oom");
});
