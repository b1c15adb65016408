import { SparkSession, Window } from "spillway";
import {
  avg,
  broadcast,
  col,
  count,
  countDistinct,
  desc,
  explode,
  expr,
  lag,
  lit,
  max,
  rand,
  rank,
  split,
  sum,
  when,
} from "spillway/functions";
import { afterAll, describe, expect, test } from "vitest";

const spark = await SparkSession.builder().master("local[2]").config("spark.sql.shuffle.partitions", 3).create();
afterAll(() => spark.stop());

const people = spark.createDataFrame([
  { id: 1, name: "Ann Lee", team: "a", pay: 10.5 },
  { id: 2, name: "Bob", team: "a", pay: Number.NaN },
  { id: 3, name: "Cy", team: "b", pay: 30 },
  { id: 4, name: null, team: null },
]);
const teams = spark.createDataFrame(
  [
    ["a", 1],
    ["c", 3],
  ],
  ["team", "floor"],
);

/** The rows as text, in sorted order. */
const rows = async (frame) => (await frame.collectArrays()).map((row) => row.map(String).join(" ")).sort();

describe("columns", () => {
  test("withColumn replaces in place, without regard to case", async () => {
    const frame = people
      .withColumn("ID", col("id").multiply(2))
      .withColumn("odd", expr("id % 4 = 2"))
      .drop("name", "pay", "none");
    expect(frame.withColumnRenamed("TEAM", "t").columns).toEqual(["ID", "t", "odd"]);
    expect(await rows(frame)).toEqual(["2 a true", "4 a false", "6 b true", "8 null false"]);
  });

  test("a wrong name fails at once, with the nearest names", () => {
    expect(() => people.select("nmae")).toThrow(/UNRESOLVED_COLUMN.WITH_SUGGESTION.*`nmae`.*\[`name`, /);
    expect(() => people.col("teem")).toThrow("[`team`, ");
    expect(() => people.select(teams.col("floor"))).toThrow("does not supply it");
  });

  test("a select list may repeat one of its aliases, or a column of the enclosing query", async () => {
    expect(await rows(teams.selectExpr("floor + 1 AS a", "a"))).toEqual(["2 2", "4 4"]);
    expect(await rows(teams.selectExpr("floor", "(SELECT team FROM range(2) WHERE id = floor)"))).toEqual([
      "1 a",
      "3 null",
    ]);
  });

  test("a name with dots takes backticks", async () => {
    const frame = teams.toDF("a.b", "c");
    expect(await rows(frame.select("`a.b`").filter(frame.col("`a.b`").eq("c")))).toEqual(["c"]);
    expect(frame.drop("a.b").columns).toEqual(["c"]);
    expect(await rows(frame.na.fill("?").dropDuplicates("a.b"))).toEqual(["a 1", "c 3"]);
  });

  test("filter and sort may use a column that was not selected", async () => {
    const frame = people.select("name").filter("team = 'a'").orderBy(desc("id"));
    expect(await frame.collect()).toEqual([{ name: "Bob" }, { name: "Ann Lee" }]);
  });

  test("JavaScript's operators on columns are errors, not wrong answers", () => {
    expect(() => people.filter(col("id") > 1)).toThrow("operators do not work");
    expect(() => people.filter(col("id") === 1)).toThrow("Expected a Column");
    expect(() => people.orderBy("id", false)).toThrow("Expected a Column");
    expect(() => people.withColumn("x", "id")).toThrow("must be a Column");
    expect(() => people.join(spark.sql("SELECT 1"))).toThrow("await them");
    expect(() => col("id").eq(undefined)).toThrow("undefined");
  });

  test("operators take plain values", async () => {
    const id = col("id");
    const label = when(id.isin([1, 2]), "low")
      .when(id.between(3, 3), col("name"))
      .otherwise(null);
    expect(await rows(people.select(label, id.isin(), id.notEqual(1).and(col("team").eqNullSafe(null))))).toEqual([
      "Cy false false",
      "low false false",
      "low false false",
      "null false true",
    ]);
  });
});

describe("joins", () => {
  test.each([
    ["inner", ["a 1 1", "a 2 1"]],
    ["left_outer", ["a 1 1", "a 2 1", "b 3 null", "null 4 null"]],
    ["right", ["a 1 1", "a 2 1", "c null 3"]],
    ["outer", ["a 1 1", "a 2 1", "b 3 null", "c null 3", "null 4 null"]],
    ["leftsemi", ["a 1", "a 2"]],
    ["anti", ["b 3", "null 4"]],
  ])("%s on a shared name", async (how, expected) => {
    expect(await rows(people.select("id", "team").join(teams, "team", how))).toEqual(expected);
  });

  test("each side's column stays reachable", async () => {
    const joined = people.join(broadcast(teams), people.col("team").eq(teams.col("team")), "left");
    expect(() => joined.select("team")).toThrow("AMBIGUOUS_REFERENCE");
    await expect(joined.collect()).rejects.toThrow("collectArrays");
    expect(joined.drop(teams.col("team")).columns).toEqual(["id", "name", "team", "pay", "floor"]);
    expect(await rows(joined.select(teams.col("*")).distinct())).toEqual(["a 1", "null null"]);
    expect(await rows(people.join(teams, ["team"], "left").filter(teams.col("team").isNull()).select("id"))).toEqual([
      "3",
      "4",
    ]);
  });

  test("a self-join tells its sides apart", async () => {
    const [a, b] = [people.as("a"), people.as("b")];
    const pairs = a.join(b, [a.col("team").eq(b.col("team")), col("a.id").lt(col("b.id"))]);
    expect(await rows(pairs.select(a.col("id"), b.col("id")))).toEqual(["1 2"]);
    expect(await people.join(people, people.col("team").eq(people.col("team"))).count()).toBe(5);
    const top = people.groupBy("team").agg(max("id").as("top"));
    const on = top.col("team").eq(people.col("team"));
    expect(await rows(top.join(people, on).select(people.col("id"), top.col("top")))).toEqual(["1 2", "2 2", "3 3"]);
    const late = people.filter("id > 2");
    expect(
      await rows(people.join(late, people.col("id").gt(late.col("id"))).select(people.col("id"), late.col("id"))),
    ).toEqual(["4 3"]);
    expect(() => people.join(people, people.col("id").lt(people.col("pay")))).toThrow("both sides of a join");
  });
});

describe("aggregates and windows", () => {
  test("keys come first, and names are Spark's", async () => {
    const frame = people.groupBy(col("id").mod(2).as("odd")).agg(count("*"), countDistinct("team"), avg("id"));
    expect(frame.columns).toEqual(["odd", "count(1)", "count(DISTINCT team)", "avg(id)"]);
    expect(await rows(frame)).toEqual(["0 2 1 3", "1 2 2 2"]);
    expect(teams.groupBy().sum().columns).toEqual(["sum(floor)"]);
    expect(await people.agg({ id: "max" }).first()).toEqual({ "max(id)": 4 });
  });

  test("a filter or sort above may add an aggregate", async () => {
    expect(await rows(people.groupBy("team").count().filter(sum("id").eq(3)))).toEqual(["a 2", "b 1"]);
  });

  test("a random key is drawn once for each row", async () => {
    const salted = spark.range(1000).groupBy(rand().multiply(4).cast("int").as("salt")).count();
    expect(await rows(salted.agg(count("*"), sum("count")))).toEqual(["4 1000"]);
  });

  test("rollup and pivot", async () => {
    expect(await rows(teams.rollup("team").sum("floor"))).toEqual(["a 1", "c 3", "null 4"]);
    expect(await people.groupBy().pivot("team", ["a", "z", null]).count().collect()).toEqual([
      { a: 2n, z: null, null: 1n },
    ]);
  });

  test("windows and generators work in withColumn", async () => {
    const byId = Window.partitionBy("team").orderBy(desc("id"));
    const rest = Window.orderBy("id").rowsBetween(Window.currentRow, Window.unboundedFollowing);
    const frame = people.withColumns({ r: rank().over(byId), l: lag("id", 1, 0).over(byId), s: sum("id").over(rest) });
    expect(await rows(frame.select("id", "r", "l", "s"))).toEqual(["1 2 2 10", "2 1 0 9", "3 1 0 7", "4 1 0 4"]);
    expect(await rows(people.withColumn("name", explode(split("name", " "))).select("id", "name"))).toEqual([
      "1 Ann",
      "1 Lee",
      "2 Bob",
      "3 Cy",
    ]);
  });
});

describe("rows", () => {
  test("unions match by position or by name", async () => {
    expect(await rows(teams.unionByName(teams.select(col("floor").plus(0.5).as("FLOOR"), "team")))).toEqual([
      "a 1",
      "a 1.5",
      "c 3",
      "c 3.5",
    ]);
    expect(await rows(teams.select("team").unionByName(teams.select("floor"), true))).toEqual([
      "a null",
      "c null",
      "null 1",
      "null 3",
    ]);
    expect(() => teams.unionByName(people)).toThrow("Only one side");
    expect(await rows(teams.union(teams).exceptAll(teams.filter("floor = 1")))).toEqual(["a 1", "c 3", "c 3"]);
  });

  test("null and NaN are missing", async () => {
    const ids = (frame) => rows(frame.select("id"));
    expect(await ids(people.na.drop())).toEqual(["1", "3"]);
    expect(await ids(people.na.drop("all", ["team", "pay"]))).toEqual(["1", "2", "3"]);
    expect(await ids(people.na.drop(3))).toEqual(["1", "2", "3"]);
    expect(await rows(people.na.fill(0).na.fill({ team: "?" }).filter("id % 2 = 0"))).toEqual([
      "2 Bob a 0",
      "4 null ? 0",
    ]);
  });

  test("offset counts rows across partitions", async () => {
    const frame = spark.range(0, 100, 1, 4);
    expect(await frame.offset(30).count()).toBe(70);
    expect(await frame.orderBy(desc("id")).offset(98).collect()).toEqual([{ id: 1n }, { id: 0n }]);
    expect(await rows(frame.orderBy(desc("id")).offset(50).limit(2).filter("id < 49"))).toEqual(["48"]);
  });

  test("partitions", async () => {
    const frame = spark.range(0, 100, 1, 8);
    const shapes = [
      frame,
      frame.coalesce(2),
      frame.repartition(5),
      frame.repartition(7, "id"),
      frame.repartitionByRange(4, desc("id")),
      frame.hint("coalesce", 3),
    ];
    expect(await Promise.all(shapes.map((shape) => shape.getNumPartitions()))).toEqual([8, 2, 5, 7, 4, 3]);
    expect(() => frame.repartition(0)).toThrow("number of partitions");
    expect(() => frame.limit(1.5)).toThrow("whole number");
    expect(() => frame.sample(2)).toThrow("from 0 to 1");
  });

  test("actions", async () => {
    const frame = spark.range(0, 5, 1, 3).select(col("id").cast("int"), lit("x").as("__proto__"));
    const seen = [];
    for await (const row of frame.toLocalIterator()) seen.push(row.id);
    expect(seen).toEqual([0, 1, 2, 3, 4]);
    expect(JSON.stringify(await frame.take(1))).toBe('[{"id":0,"__proto__":"x"}]');
    expect([await frame.isEmpty(), await frame.limit(0).isEmpty(), await frame.limit(0).head()]).toEqual([
      false,
      true,
      undefined,
    ]);
    expect(await frame.dropDuplicates("__proto__").count()).toBe(1);
  });

  test("a column's name is only a key of the collected row, whatever it spells", async () => {
    const names = ['a": process.exit(), "b', "back\\", "line\nend\u2028", "*/ }", "\ud800", ""];
    const row = await spark
      .range(1)
      .select(...names.map((name, value) => lit(value).as(name)))
      .head();
    expect(row).toEqual(Object.fromEntries(names.map((name, value) => [name, value])));
  });
});
