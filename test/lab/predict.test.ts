import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readRun } from "#lab/log/reader.js";
import { totalOf } from "#lab/model/figures.js";
import { workloadOf } from "#lab/predict/extract/index.js";
import { predict } from "#lab/predict/predict.js";
import { size } from "#lab/predict/size.js";
import { loggedFigure } from "#lab/predict/words.js";
import { reportOf, useChromium } from "./browser.js";
import { discard, runOf } from "./examine.js";
import { eventsOf, fixture, sparkLog, spillway, writeLog } from "./helpers.js";

const MiB = 2 ** 20;
const TOLERANCES = {
  spilledMemoryBytes: [0.15, 0],
  spilledDiskBytes: [0.35, MiB],
  peakExecutionBytes: [0.15, 8 * MiB],
};

const from = (...names: string[]) => workloadOf(...names.map((name) => readRun(sparkLog(name))));
const missesOf = (prediction, truth) =>
  Object.entries(TOLERANCES)
    .filter(([name, [share, slack]]) => Math.abs(prediction[name] - truth[name]) > share * truth[name] + slack)
    .map(([name]) => name);

function figuresOf(run) {
  const { memorySpill, diskSpill, peakMemory } = totalOf(run.stages);
  return { spilledMemoryBytes: memorySpill, spilledDiskBytes: diskSpill, peakExecutionBytes: peakMemory };
}

describe("against what Spark did", () => {
  /** The figures that are known to be outside the tolerance. The range must hold Spark's all the same. */
  const MISSES = {
    "hot-join-more-partitions": ["spilledDiskBytes"],
    "parquet-sort": ["spilledMemoryBytes", "spilledDiskBytes"],
    "growing-groups-s": ["spilledMemoryBytes", "spilledDiskBytes", "peakExecutionBytes"],
    "prices-s": ["spilledDiskBytes"],
    "prices-s,prices-m": ["spilledDiskBytes"],
  };
  const lines = readFileSync(fixture("spark-4.1/predictions/outcomes.jsonl"), "utf8").trim().split("\n");
  test.each(lines.map((line) => JSON.parse(line)))("$logs", ({ logs, changes, spark }) => {
    const prediction = predict(from(...logs.map((name) => `predictions/${name}`)), changes);
    expect(prediction.outcome).toBe(spark.outcome);
    const misses = missesOf(prediction, spark);
    expect(misses).toEqual(MISSES[`${logs}`] ?? []);
    for (const name of misses) {
      expect(prediction.range[name][0]).toBeLessThanOrEqual(spark[name]);
      expect(prediction.range[name][1]).toBeGreaterThanOrEqual(spark[name]);
    }
  });

  test.each(["cases/join-skew", "cases/window-unpartitioned", "cases/shuffle-writer-spills"])(
    "with no change, %s does what it did",
    (name) => expect(missesOf(predict(from(name)), figuresOf(readRun(sparkLog(name))))).toEqual([]),
  );

  test("the range has the failure of one row that is far wider than the rest", () => {
    const outcomes = (size) =>
      predict(from("predictions/one-wide-row"), {
        settings: { "spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": size },
      }).range.outcomes;
    expect(outcomes("6m")).toContain("unable-to-acquire");
    expect(outcomes("64m")).toEqual(["ok"]);
  });

  test("the range allows for how a hot task overlaps with small ones", () => {
    const { range } = predict(from("flights-bad"));
    const { spilledMemoryBytes } = figuresOf(readRun(sparkLog("flights-bad")));
    expect(range.spilledMemoryBytes.map((bound) => Math.sign(bound - spilledMemoryBytes))).toEqual([-1, 1]);
  });

  test.each([
    ["join-shuffled-hash-too-big", "hash-build-memory", { "spark.sql.shuffle.partitions": "64" }],
    ["join-broadcast-too-big", "broadcast-memory", { "spark.driver.memory": "6g" }],
    ["collect-too-big", "max-result-size", { "spark.driver.maxResultSize": "0", "spark.driver.memory": "4g" }],
  ])("the log of the failed run %s explains its failure", (name, outcome, settings) => {
    expect(predict(from(`cases/${name}`)).outcome).toBe(outcome);
    expect(predict(from(`cases/${name}`), { settings }).outcome).toBe("ok");
  });

  test("a cache is evicted by a sort only where both do not fit", () => {
    const workload = from("cases/cache-evicted-by-sort");
    const lost = Object.values(readRun(sparkLog("cases/cache-evicted-by-sort")).datasets[0].blocks).filter(
      (block) => block.evicted,
    );
    expect(predict(workload).evictedBytes / (lost.length * lost[0].size)).toBeCloseTo(1, 1);
    expect(predict(workload, { settings: { "spark.driver.memory": "2g" } }).evictedBytes).toBe(0);
  });
});

describe("on our own logs", () => {
  const job = (rows: number) =>
    `SELECT * FROM (SELECT id, IF(id % 2 = 0, 7, id) AS k, md5(string(id)) AS note FROM range(0, ${rows}, 1, 4)) DISTRIBUTE BY k SORT BY note`;

  test("a sample predicts the run, and size the least that does not spill", async () => {
    const workload = workloadOf(
      await runOf(job(20_000), { "spark.sql.adaptive.enabled": "true", "spark.sql.shuffle.partitions": "20" }),
    );
    const settings = { "spark.sql.adaptive.enabled": "false", "spark.sql.shuffle.partitions": "8" };
    const real = figuresOf(await runOf(job(1_000_000), settings));
    expect(real.spilledMemoryBytes).toBeGreaterThan(0);
    expect(missesOf(predict(workload, { settings, scale: 50 }), real)).toEqual([]);

    const { noSpill, hotTasks } = size(workload, { settings, scale: 50 });
    expect(hotTasks).toHaveLength(1);
    const spillWith = async (more) =>
      figuresOf(await runOf(job(1_000_000), { ...noSpill.settings, ...more })).spilledMemoryBytes;
    expect(await spillWith({})).toBe(0);
    expect(await spillWith({ "spark.memory.fraction": `${0.75 * 0.115}` })).toBeGreaterThan(0);
  });

  test.each([
    ["few prices", "round(rand(1) * 5, 2)"],
    ["measurements", "rand(1)"],
  ])("the spill on disk follows how %s compress once they are sorted", async (_, value) => {
    const sorted = (rows) => async (spark, folder) => {
      await (await spark.sql(`SELECT ${value} AS x FROM range(0, ${rows}, 1, 1)`)).write.parquet(`${folder}/x`);
      await discard(spark, `SELECT /*+ REPARTITION(1) */ x FROM parquet.\`${folder}/x\` SORT BY x`);
    };
    const { spilledDiskBytes } = predict(workloadOf(await runOf(sorted(40_000))), { scale: 20 });
    const ratio = spilledDiskBytes / figuresOf(await runOf(sorted(800_000))).spilledDiskBytes;
    expect(Math.abs(ratio - 1)).toBeLessThan(0.35);
  });
});

test("size asks for no more than was enough, and goes down to the least heap that Spark takes", async () => {
  const heap = "470m";
  const run = await runOf("SELECT * FROM range(0, 400000, 1, 1) SORT BY -id", {
    "spark.driver.memory": heap,
    "spark.memory.fraction": "0.2",
  });
  const { noFailure, noSpill } = size(workloadOf(run));
  expect(noFailure.flags).toBe("--driver-memory 450m");
  expect(figuresOf(run).spilledMemoryBytes).toBe(0);
  expect(Number.parseInt(noSpill.settings["spark.driver.memory"], 10)).toBeLessThanOrEqual(Number.parseInt(heap, 10));
});

describe("what it will not say", () => {
  test("a run that died of its own error is not said to finish, and a figure that it lacks is not 0", async () => {
    const job = "SELECT 1 / (id - 3) FROM (SELECT * FROM range(9) DISTRIBUTE BY 1 SORT BY id)";
    const workload = workloadOf(await runOf((spark) => discard(spark, job).catch(() => {})));
    const { outcome, stages } = predict(workload, { settings: { "spark.driver.memory": "8g" } });
    expect(outcome).toBe("unknown");
    expect(stages.at(-1).reason).toMatch(/not modelled.*DIVIDE_BY_ZERO/);
    expect(loggedFigure(stages, "spilledDiskBytes")).toBe("unknown");
    expect(size(workload)).toMatchObject({
      noFailure: null,
      noSpill: null,
      obstacles: [expect.stringMatching(/DIVIDE/)],
    });
  });

  test("a killed container is not explained by a failure that the replay has", () => {
    const killed = eventsOf(sparkLog("cases/join-shuffled-hash-too-big")).map((event) =>
      event.errorMessage ? { ...event, errorMessage: "Container killed by YARN for exceeding memory limits." } : event,
    );
    expect(predict(workloadOf(readRun(writeLog(killed)))).outcome).toBe("unknown");
  });

  test("a table that outgrows the broadcast threshold gets no figure", () => {
    const prediction = predict(from("cases/join-skew"), {
      settings: { "spark.sql.autoBroadcastJoinThreshold": "10m" },
    });
    expect(prediction).toMatchObject({ outcome: "unknown", spilledMemoryBytes: null });
    expect(prediction.stages.at(-1).reason).toMatch(/the plan would change/);
  });

  test("an operator or a setting that is not modelled is named", () => {
    const renamed = eventsOf(sparkLog("cases/sort-fits")).map((event) =>
      JSON.parse(JSON.stringify(event).replaceAll('"nodeName":"Project"', '"nodeName":"GpuProject"')),
    );
    const { assumptions } = predict(workloadOf(readRun(writeLog(renamed))), {
      settings: { "spark.rdd.compress": "true" },
    });
    expect(assumptions.join()).toMatch(/GpuProject is not modelled.*spark.rdd.compress is not modelled/);
  });

  test.each([
    [["--scale", "lots"], /--scale must be a number/],
    [["--driver-memory", "100m"], /must be at least/],
    [[sparkLog("cases/sort-fits")], /nearly the same number of rows/],
    [[sparkLog("flights-best")], /no stage in common/],
  ])("predict LOG %s", async (args, message) => {
    expect(await spillway(["predict", sparkLog("cases/sort-fits"), ...args])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
  });

  test("a log without SQL metrics", () => {
    const bare = eventsOf(sparkLog("cases/sort-fits")).filter(({ Event }) => !Event.includes("sql"));
    expect(() => workloadOf(readRun(writeLog(bare)))).toThrow(/no SQL metrics/);
  });
});

test("size prints flags that predict accepts, for a cluster that is not this machine", async () => {
  const question = [sparkLog("cases/order-few-partitions"), "--scale", "2000"];
  const { stdout } = await spillway([
    "size",
    ...question,
    "--executor-cores",
    "4",
    "--num-executors",
    "50",
    "--master",
    "yarn",
  ]);
  const flags = /does not spill\n {2}(.*)/.exec(stdout)[1].split(" ");
  expect(flags.join(" ")).toMatch(/--executor-memory \w+ --conf spark.sql.shuffle.partitions=\d+/);
  const prediction = JSON.parse((await spillway(["predict", ...question, ...flags, "--json"])).stdout);
  expect(prediction).toMatchObject({ outcome: "ok", spilledMemoryBytes: 0, executors: 50 });
});

describe("the What if page", () => {
  const open = useChromium();

  test("answers a slider offline, beside what happened", async () => {
    const { page, shows, click } = await open(reportOf(sparkLog("cases/order-few-partitions")));
    await click("link", "What if");
    await shows("The run finishes, and spills 184.0 MiB.");
    await page.getByRole("slider", { name: "Partitions" }).press("End");
    await shows(/--conf spark.sql.shuffle.partitions=20000[\s\S]*Spill \(was 184.0 MiB\)/);
    await click("button", "As it ran");
    await page.getByRole("slider", { name: "Memory" }).press("End");
    await shows("The run finishes without a spill.");
  });
});
