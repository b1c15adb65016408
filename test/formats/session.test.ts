import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { SparkSession } from "spillway";
import { afterAll, expect, test } from "vitest";
import { fileOf, fixture, freshPath } from "./support.js";

const spark = await SparkSession.builder()
  .master("local[2]")
  .config("spark.sql.files.maxPartitionBytes", "4k")
  .create();
afterAll(() => spark.stop());
const sorted = (table) => table.orderBy("id").collect();

test.each(["json", "parquet", "arrow"])("every type goes through a shuffle and folders of %s", async (format) => {
  const table = await spark.read.parquet(fixture("spark/snappy.parquet"));
  const path = freshPath();
  await table.repartition(3, "id").write.format(format).partitionBy("flag", "day").save(path);
  const back = await spark.read.format(format).schema(table.schema).load(path);
  expect(await sorted(back.select(...table.columns))).toEqual(await sorted(table));
  expect(await back.where("day > DATE '2000-01-01' AND flag").count()).toBe(2);
});

test("a DataFrame goes to an Arrow table and back", async () => {
  const table = await spark.read.parquet(fixture("spark/snappy.parquet"));
  expect(await sorted(await spark.createDataFrame(await table.toArrow()))).toEqual(await sorted(table));
});

test("SQL reads files, and a type that changes in the last task widens for all", async () => {
  const csv = fileOf(`id;fare\n${"1;2\n".repeat(5000)}2;0.5\n`).replaceAll("\\", "/");
  await spark.sql(`CREATE TEMP VIEW fares USING csv OPTIONS (path '${csv}', header 'true', inferSchema 'true')`);
  expect(await (await spark.sql("SELECT sum(fare) FROM fares")).collectArrays()).toEqual([[10_000.5]]);
  const fromParquet = await spark.sql(`SELECT id FROM parquet.\`${fixture("duckdb/snappy.parquet")}\` WHERE tiny > 1`);
  expect(await fromParquet.collectArrays()).toEqual([[3]]);
});

test("an overwrite that fails, or that would destroy its input, leaves the old data", async () => {
  const path = freshPath();
  await spark.range(3).write.parquet(path);
  const old = await spark.read.parquet(path);
  const failing = await spark.sql("SELECT 1 / (id - 9999) AS id FROM range(0, 10000, 1, 4)");
  await expect(failing.write.mode("overwrite").parquet(path)).rejects.toThrow(/DIVIDE_BY_ZERO/);
  await expect(old.write.mode("overwrite").parquet(path)).rejects.toThrow(/also being read from/);
  await expect(old.limit(2).cache().write.mode("overwrite").parquet(path)).rejects.toThrow(/also being read from/);
  expect(await old.count()).toBe(3);
  expect(readdirSync(dirname(path))).toEqual(["out"]);
});
