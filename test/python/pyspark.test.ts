// Real PySpark programs, through `spillway submit`. PYSPARK_PYTHON names a Python that has pyspark-client.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratch, spillway, start } from "../lab/helpers.js";

const PRELUDE = `from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.master("local[2]").getOrCreate()
`;

function program(code) {
  const path = join(scratch(), "job.py");
  writeFileSync(path, PRELUDE + code);
  return path;
}

test("a program prints what it prints on Spark", async () => {
  const { stdout, stderr, code } = await spillway(["submit", resolve("test/python/programs/answers.py")]);
  expect(code, stderr).toBe(0);
  expect(stdout.split("\n")).toEqual(readFileSync("test/python/programs/answers.spark.txt", "utf8").split("\n"));
});

test("the lab's jobs give the answer of the TypeScript ones", async () => {
  const data = join(scratch(), "data");
  await spillway(["lab", "flights", "best", "--rows", "5000", "--data", data]);
  const { stdout: expected } = await spillway(["submit", resolve("examples/flights/best.ts"), data]);
  const byCity = (text) => JSON.parse(text).sort();
  for (const job of ["bad", "good", "best"])
    expect(byCity((await spillway(["submit", resolve("examples/flights/flights.py"), job, data])).stdout)).toEqual(
      byCity(expected),
    );
});

test("plans name Spark's operators", async () => {
  const { stdout } = await spillway([
    "submit",
    program(`
frame = spark.range(9).select(F.udf(str)("id").alias("a"), F.pandas_udf(lambda s: s, "long")("id").alias("b"))
frame.groupBy("a").applyInPandas(lambda rows: rows, frame.schema).mapInPandas(lambda parts: parts, frame.schema).explain()`),
  ]);
  expect(stdout).toMatch(/MapInPandas.*FlatMapGroupsInPandas.*Sort.*Exchange.*ArrowEvalPython.*BatchEvalPython/s);
});

const HOT_GROUP = `spark.range(0, 3000, 1, 2).select(F.lit(1).alias("k"), F.repeat(F.lit("x"), 40_000).alias("s")) \\
    .groupBy("k").applyInPandas(lambda rows: rows.head(1), "k int, s string").count()`;

test.each([
  [
    ["--conf", "spark.executor.memoryOverhead=64m"],
    HOT_GROUP,
    /Container killed.*in Python workers.*Split the largest group/s,
  ],
  [
    ["--conf", "spark.executor.pyspark.memory=100m"],
    HOT_GROUP,
    /MemoryError.*spark.executor.pyspark.memory is 50.0 MiB/,
  ],
  [["--conf", "spark.driver.maxResultSize=2m"], "spark.range(2_000_000).toPandas()", /maxResultSize/],
  [
    [],
    "def mine(x):\n    return x.nothing\nspark.range(1).select(F.udf(mine)('id')).show()",
    /job.py", line 4, in mine.*AttributeError/s,
  ],
  [
    [],
    "import os\nspark.range(1).select(F.udf(lambda x: os._exit(1))('id')).show()",
    /Python worker exited unexpectedly/,
  ],
  [[], "spark.sparkContext.parallelize([1])", /SparkContext.parallelize: Spark has this; Spillway does not/],
  [[], "spark.readStream.format('rate').load().schema", /is_streaming: Spark has this; Spillway does not/],
])("with %j, a failure explains itself: %#", async (flags, code, message) => {
  const { stderr, code: exitCode } = await spillway(["submit", ...flags, program(code)]);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test("memory samples hold what Python's workers took", async () => {
  const logs = scratch();
  // The group is held until a sample must have seen it.
  const lingering = HOT_GROUP.replace("rows.head(1)", '__import__("time").sleep(0.5) or rows.head(1)');
  await spillway(["submit", "--conf", `spark.eventLog.dir=${logs}`, program(lingering)]);
  const log = readFileSync(join(logs, readdirSync(logs)[0]), "utf8");
  const sampled = [...log.matchAll(/"python":(\d+)/g)].map(([, bytes]) => Number(bytes));
  expect(Math.max(...sampled)).toBeGreaterThan(3000 * 40_000);
});

test("no Python process outlives a killed application", async () => {
  const { child, done } = start([
    "submit",
    program(`import os, time
def hang(x):
    print("pids", os.getppid(), os.getpid(), client, flush=True)
    time.sleep(600)
client = os.getpid()
spark.range(0, 1, 1, 1).select(F.udf(hang)("id")).show()`),
  ]);
  let text = "";
  while (!/pids .*\n/.test(text)) text += (await once(child.stderr, "data"))[0];
  const [driver, ...pythons] = /pids (.*)/.exec(text)[1].split(" ");
  process.kill(Number(driver), "SIGKILL");
  await done;
  const living = () =>
    execFileSync("ps", ["-eo", "pid=,stat="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => pythons.includes(line.trim().split(" ")[0]) && !line.includes("Z"));
  await expect.poll(living, { timeout: 10_000 }).toEqual([]);
});
