/** The same program gives the same answer in a local session and in a remote one. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Decimal, SparkSession, StorageLevel } from "spillway";
import { broadcast, col, lit } from "spillway/functions";
import { hotKeys, saltedAggregate, saltedJoin, splitJoin } from "spillway/skew";
import { afterAll, expect, inject, test } from "vitest";
import { scratch } from "../lab/helpers.js";
import { PATIENT } from "./support.js";

const SETTINGS = { "spark.sql.shuffle.partitions": 2, "spark.sql.session.timeZone": "Asia/Kolkata" };
const connect = () =>
  SparkSession.builder()
    .remote(inject("remote"))
    .config({ ...SETTINGS, ...PATIENT })
    .create();
const local = await SparkSession.builder().master("local[2]").config(SETTINGS).create();
const remote = await connect();
afterAll(() => Promise.all([local.stop(), remote.stop()]));

const key = (row) => JSON.stringify(row, (_, value) => (typeof value === "bigint" ? `${value}n` : value));

async function expectSame(program) {
  const [here, there] = await Promise.all(
    [local, remote].map(async (spark) => {
      const frame = await program(spark);
      const rows = await frame.collectArrays();
      return { types: frame.dtypes, rows: rows.sort((a, b) => (key(a) < key(b) ? -1 : 1)) };
    }),
  );
  expect(here.rows.length).toBeGreaterThan(0);
  expect(there).toEqual(here);
}

const EVERY_TYPE = `b boolean, y tinyint, h smallint, i int, l bigint, f float, d double, s string, raw binary, day date,
  at timestamp, p decimal(10,2), w decimal(38,10), xs array<int>, m map<string,array<double>>, st struct<n:int,\`a.b\`:string>`;
const VALUES = [
  ...[true, -128, 300, -7, 2n ** 63n - 1n, 2.5, Number.NaN, "é😀\0", Uint8Array.of(0, 255), new Date("1999-12-31")],
  ...[new Date("1969-12-31T23:59:59.5Z"), Decimal.parse("-0.05"), Decimal.parse("1234567890123456789012.0123456789")],
  ...[[1, null], new Map([["k", [-0]]]), { n: null, "a.b": "x" }],
];
const everyType = (spark) => spark.createDataFrame([VALUES, VALUES.map(() => null)], EVERY_TYPE);

test("every type crosses as local data and as a literal", async () => {
  await expectSame(everyType);
  await expectSame((spark) => spark.range(1).select([...VALUES.slice(0, 14), null].map((value) => lit(value))));
  await expectSame((spark) => spark.createDataFrame([], EVERY_TYPE).groupBy().count());
  await expectSame((spark) =>
    spark.sql("SELECT n, ns, s.b FROM VALUES (NULL, array(NULL), named_struct('a', 1, 'a', 2, 'b', 3)) t(n, ns, s)"),
  );
  expect((await everyType(remote).toArrow()).numRows).toBe(2);
});

test("names and literals arrive as data, in plans and in files", async () => {
  const names = ["a`b", "a.b", "a b", "x'); DROP TABLE t; --", 'q"', "*", "1", "current_date", "日本", "_"];
  const columnOf = (name) => col(`\`${name.replaceAll("`", "``")}\``);
  const odd = (spark) => spark.createDataFrame([names, names.map((name) => `${name}\\`)], names);
  const query = (frame) =>
    names
      .reduce((rows, name) => rows.filter(columnOf(name).eq(lit(name))), frame)
      .join(frame.select(columnOf("a`b")), "a`b")
      .groupBy(names.map(columnOf))
      .count();
  await expectSame((spark) => query(odd(spark)));
  const folder = join(scratch(), "it's; a `folder`");
  await odd(remote).write.json(folder);
  await expectSame(async (spark) => query(await spark.read.json(folder)));
});

test("the server writes what we read, and reads what we write", async () => {
  const folder = scratch();
  await everyType(local).write.parquet(join(folder, "ours"));
  await expectSame((spark) => spark.read.parquet(join(folder, "ours")));
  await everyType(remote).write.partitionBy("i").parquet(join(folder, "theirs"));
  await expectSame((spark) => spark.read.parquet(join(folder, "theirs")));

  const csv = join(folder, "csv");
  const padded = remote.createDataFrame([[1, " a,b "]], "n int, s string");
  await padded.write.csv(csv, { header: true });
  await expect(padded.write.csv(csv)).rejects.toMatchObject({ errorClass: "PATH_ALREADY_EXISTS" });
  const back = await remote.read.csv(csv, { header: true, inferSchema: true });
  await expect(back.write.mode("overwrite").csv(folder)).rejects.toThrow("also reads from it");
  expect(await back.collect()).toEqual([{ n: 1, s: " a,b " }]);
});

test("Spark's errors keep their class and their cause", async () => {
  const file = join(scratch(), "bad.json");
  writeFileSync(file, '{"a":1}\n{"a":"one"}\n');
  await expect((await remote.read.schema("a int").json(file)).collect()).rejects.toThrow(
    /FAILED_READ_FILE.*Caused by: .*one/s,
  );
  await expect(remote.read.json(`${file}s`)).rejects.toMatchObject({
    name: "AnalysisException",
    errorClass: "PATH_NOT_FOUND",
  });
  const divided = remote.range(2).selectExpr("1 / id").collect();
  await expect(divided).rejects.toMatchObject({ name: "SparkArithmeticException", errorClass: "DIVIDE_BY_ZERO" });
});

test("settings and hints reach the server's planner", () => {
  const [left, right] = [remote.range(10), remote.range(10)];
  remote.conf.set("spark.sql.autoBroadcastJoinThreshold", -1);
  expect(left.join(right, "id").explainString()).toMatch(/SortMergeJoin.*hashpartitioning\(id#\d+L, 2\)/s);
  expect(left.join(broadcast(right), "id").explainString()).toContain("BroadcastHashJoin");
  expect(left.join(right.hint("shuffle_hash"), "id").explainString("formatted")).toContain("ShuffledHashJoin");
  expect(left.hint("rebalance", 3, col("id").mod(2)).explainString()).toContain("REBALANCE_PARTITIONS_BY_COL");
  remote.conf.unset("spark.sql.autoBroadcastJoinThreshold");
  expect(remote.conf.get("spark.sql.autoBroadcastJoinThreshold")).toBe("10485760b");
  expect([remote.conf.get("spark.master"), remote.conf.get("no.such.key"), remote.defaultParallelism]).toEqual([
    "local[2]",
    undefined,
    2,
  ]);
  expect(() => remote.conf.set("spark.sql.warehouse.dir", "x")).toThrow("CANNOT_MODIFY");
});

test("a cache serves larger plans, goes with its session, and is not another session's to clear", async () => {
  const other = await connect();
  const define = (spark) => spark.range(77).selectExpr("id % 7 AS `the key`").distinct();
  define(other).persist(StorageLevel.DISK_ONLY).createTempView("kept");
  expect((await other.sql("SELECT max(`the key`) FROM kept")).explainString()).toContain("InMemoryTableScan");
  await remote.catalog.clearCache();
  expect(define(remote).storageLevel).toEqual(StorageLevel.DISK_ONLY);
  await other.stop();
  expect(define(remote).storageLevel).toEqual(StorageLevel.NONE);
});

test("a long chain of steps resolves", async () => {
  await expectSame((spark) =>
    Array.from({ length: 120 }).reduce((frame) => frame.withColumn("id", col("id").plus(1)), spark.range(1)),
  );
});

test("checkpoints stay on the server", async () => {
  const frame = remote.range(3).selectExpr("id", "id + 1 AS id");
  for (const saved of [await frame.checkpoint(), await frame.localCheckpoint()]) {
    expect(saved.explainString()).toContain("ExistingRDD");
    expect([saved.columns, await saved.crossJoin(saved).count()]).toEqual([["id", "id"], 9]);
  }
});

test("a large result comes whole and in order", async () => {
  let next = 0;
  for await (const { id } of remote.range(0, 1_000_000, 1, 8).toLocalIterator()) if (Number(id) === next) next++;
  expect(next).toBe(1_000_000);
});

test("an aborted job frees the cluster", async () => {
  const endless = remote.range(0, 2n ** 60n, 1, 2).selectExpr("max(hash(id))");
  await expect(endless.collect({ signal: AbortSignal.timeout(1500) })).rejects.toThrow("SPARK_JOB_CANCELLED");
  expect(await remote.range(5).count()).toBe(5);
});

const facts = (spark) =>
  spark.range(0, 2000, 1, 2).selectExpr("IF(id % 10 < 7, 7, nullif(id % 50, 9)) AS k", "id AS v");
const names = (spark) => spark.range(40).selectExpr("id AS k", "concat('n', id) AS name");

test.each(["inner", "left", "semi", "anti"])("the salting helpers' %s joins", async (how) => {
  await expectSame((spark) => saltedJoin(facts(spark), names(spark), "k", { how, salts: 4 }));
  await expectSame((spark) => splitJoin(facts(spark), names(spark), "k", { how, hotKeys: [7] }));
});

test("hot keys, and a salted aggregate", async () => {
  const hot = await hotKeys(facts(remote), "k", { fraction: 0.5 });
  expect(hot).toEqual(await hotKeys(facts(local), "k", { fraction: 0.5 }));
  await expectSame((spark) => saltedJoin(facts(spark), names(spark), "k", { hotKeys: hot }));
  const wanted = { rows: ["count", "*"], mean: ["avg", "v"], most: ["max", "v"], kinds: ["count_distinct", "v"] };
  await expectSame((spark) => saltedAggregate(facts(spark), "k", wanted));
});
