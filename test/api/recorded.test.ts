import { SparkSession } from "spillway";
import { bucket, count, expr, sum } from "spillway/functions";
import { afterAll, expect, test } from "vitest";
import { testRecordedCalls } from "./recorded-calls.js";

const spark = await SparkSession.builder().master("local[2]").create();
afterAll(() => spark.stop());

const { mixed, many } = await testRecordedCalls(spark);

test("the parts of a split after a shuffle hold every row once, whatever each part reads", async () => {
  const [a, b] = many.repartition(5).randomSplit([1, 1]);
  const ids = [...(await a.select("id").collect()), ...(await b.filter("id >= 0").collect())].map(({ id }) => id);
  expect(ids.sort()).toEqual(Array.from({ length: 999 }, (_, id) => BigInt(id)).sort());
});

test("the metrics of named observations reach every later DataFrame", async () => {
  const few = many.observe("all", count("*").as("rows")).select("id").filter("n IS NOT NULL AND id < 10");
  const last = few.observe("few", sum("id").as("total")).groupBy().count();
  expect(await last.observedMetrics()).toEqual({ all: { rows: 999n }, few: { total: 45n } });
  expect(await many.observedMetrics()).toEqual({});
});

test("a pivot without values chains, can be awaited at any step, and fails where it is awaited", async () => {
  const pivoted = many.groupBy().pivot(expr("id % 2"));
  const rows = [{ 0: 500n, 1: 499n }];
  expect(await pivoted.count().collect()).toEqual(rows);
  expect(await (await pivoted).count().collect()).toEqual(rows);
  expect(await pivoted.count().columns).toEqual(["0", "1"]);
  await expect(pivoted.sum("missing").limit(1).collect()).rejects.toThrow("UNRESOLVED_COLUMN");
  await expect(many.groupBy().pivot("missing").count().collect()).rejects.toThrow("UNRESOLVED_COLUMN");
});

test.each([
  [() => mixed.writeTo("t").partitionedBy(bucket(2, "id"), bucket(2, "big")), /MULTIPLE_BUCKET_TRANSFORMS/],
  [() => mixed.writeTo("t").partitionedBy(expr("id + 1")), /UNSUPPORTED_PARTITION_TRANSFORM/],
  [() => mixed.randomSplit([0, 0]), /not all 0/],
  [() => mixed.randomSplit([1, -1]), /none negative/],
  [() => mixed.randomSplit(0.8, 0.2), /must be an array/],
  [() => mixed.summary("101%"), /from "0%" to "100%"/],
  [() => mixed.unpivot("id", "big"), /name/],
  [() => mixed.na.replace("text", { x: "y" }), /a Map or an array/],
  [() => mixed.na.replace("text", [["x", 1]]), /two strings/],
])("%s is refused", (call, message) => {
  expect(call).toThrow(message);
});
