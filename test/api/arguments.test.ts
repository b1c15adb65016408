import { SparkError, SparkSession } from "spillway";
import { broadcast, col, expr } from "spillway/functions";
import { hotKeys, saltedAggregate, saltedJoin } from "spillway/skew";
import { afterAll, expect, test } from "vitest";

const spark = await SparkSession.builder().master("local[1]").create();
afterAll(() => spark.stop());
const df = spark.createDataFrame([{ a: 1, text: "more than twenty characters" }]);
const unawaited = Promise.resolve(df);

// `spillway submit` strips a program's types without checking them, so these slips reach the API.
test.each([
  [() => spark.sql(undefined), /SQL text must be a string/],
  [() => spark.read.json(undefined), /path must be a string, and is undefined/],
  [() => spark.read.csv(new URL("file:///sales.csv")), /path must be a string/],
  [() => spark.read.option({ header: true }), /option's name must be a string/],
  [() => spark.read.schema({ a: "int" }), /is not a schema/],
  [() => spark.createDataFrame({ a: [1, 2] }), /must be an array or another iterable/],
  [() => spark.createDataFrame([[1]], [{ name: "a", type: "int" }]), /is not a schema/],
  [() => spark.table(df), /view's name must be a string/],
  [() => spark.conf.set({ "spark.sql.shuffle.partitions": 2 }), /one key/],
  [() => spark.udf.register((x) => x, "int"), /function's name must be a string/],
  [() => spark.sparkContext.textFile(), /path must be a string/],
  [() => df.selectExpr(col("a")), /must be a string/],
  [() => df.dropDuplicates(col("a")), /column's name must be a string/],
  [() => df.withColumn(col("a"), "b"), /must be a string/],
  [() => df.withColumnRenamed("a"), /new name must be a string/],
  [() => df.withColumns(col("a")), /plain object/],
  [() => df.agg({ a: ["sum", "max"] }), /function for `a` must be a string/],
  [() => df.na.fill(col("a")), /plain object/],
  [() => df.show({ truncate: false }), /by position/],
  [() => df.write.partitionBy(col("a")), /must be a string/],
  [() => df.write.csv("unwritten", "overwrite"), /plain object/],
  [() => col("a").cast(Number), /type must be a string/],
  [() => col("a").as(), /alias must be a string/],
  [() => expr(col("a")), /must be a string/],
  [() => broadcast(unawaited), /await them/],
  [() => hotKeys(df, col("a")), /by name/],
  [() => saltedJoin(unawaited, df, "a"), /await them/],
  [() => saltedAggregate(df, "a", { n: "count" }), /a function's name and a column's/],
])("%s says what is wrong", async (call, message) => {
  const attempt = Promise.resolve().then(call);
  await expect(attempt).rejects.toThrow(SparkError);
  await expect(attempt).rejects.toThrow(message);
});

test("show(false) shows the rows whole, as in Scala", async () => {
  expect(await df.showString(false)).toContain("|1  |more than twenty characters|");
});
