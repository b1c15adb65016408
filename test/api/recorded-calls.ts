/** DataFrame calls that SQL cannot spell, and what Spark answered to each. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { col, count, count_distinct, expr, lit } from "spillway/functions";
import { expect, test } from "vitest";

const read = (name: string) => readFileSync(new URL(`./recorded/${name}`, import.meta.url), "utf8");

/** The last digits of a mean or a deviation depend on the order in which partitions are added. */
const rounded = (table: string) =>
  table.replace(/\d+\.\d{10,}(E\d+)?/g, (number) => Number(number).toPrecision(10)).replace(/ +\||-+\+/g, "|");

/** Declares a test for each call in this session, and returns the frames that the calls read. */
export async function testRecordedCalls(spark) {
  const mixed = await spark.sql(read("mixed.sql"));
  const many = spark.range(0, 999, 1, 3).selectExpr("hash(id) % 500 AS n", "id", "map(1, id) AS m");
  const fixture = (path: string) => fileURLToPath(new URL(`../formats/fixtures/${path}`, import.meta.url));
  const pages = await spark.read.parquet(fixture("pyarrow/pages.parquet"));
  const folders = await spark.read.json(fixture("spark/folders"));
  await spark.sql("DECLARE cutoff = 3");
  const part = (index: number) => () =>
    many.randomSplit([3, 0, 1, 6], 7)[index].selectExpr("count(*) AS n", "sum(hash(id)) AS ids");

  // biome-ignore format: one call to a line, as in record.py
  const CALLS = {
    describe: () => mixed.describe(),
    "describe some": () => mixed.describe("text", "score", "flag"),
    "describe no rows": () => mixed.filter("id < 0").describe(),
    summary: () => mixed.filter("NOT isnan(score)").summary(),
    "summary no rows": () => mixed.filter("id < 0").summary(),
    "summary no columns": () => mixed.select("flag").summary(),
    "summary chosen": () => many.summary("0%", "7%", "MAX", "count_distinct", "99.9%", "100%"),
    "summary percentile only": () => many.summary("50%"),
    "summary unknown": () => mixed.summary("mode"),
    unpivot: () => mixed.unpivot(["id", "text"], ["big", "score"], "name", "value"),
    "unpivot expressions": () => mixed.unpivot([], [col("id"), col("id").multiply(2).as("twice"), "price"], "k", "v"),
    "unpivot the rest": () => mixed.select("id", "big", "ratio").unpivot("id", null, "k", "v"),
    "unpivot an id": () => mixed.unpivot("id", "id", "k", "v"),
    "unpivot text and numbers": () => mixed.unpivot("id", ["big", "text"], "k", "v"),
    "unpivot nothing": () => mixed.select("id").unpivot("id", null, "k", "v"),
    "replace numbers": () => mixed.na.replace("*", [[1, 2.5], [2, null], [Number.NaN, 0]]),
    "replace text": () => mixed.na.replace(["text", "id"], new Map([["10", "ten"], ["x", null]])),
    "replace booleans": () => mixed.na.replace("flag", [[true, false]]),
    "replace unknown": () => mixed.na.replace("idd", [[1, 2]]),
    "metadata": () => folders.selectExpr("day", "substring_index(_metadata.file_path, '/folders', -1) AS path", "left(_metadata.file_path, 6) AS scheme", "_metadata.file_name", "_metadata.file_size", "_metadata.file_block_start", "_metadata.file_block_length", "typeof(_metadata) AS type", "_metadata.file_modification_time < now() AS past").orderBy("day"),
    "metadata below": () => folders.select("day").filter("day > '2000'").withColumn("one", lit(1)).select("day", "_metadata.file_size").orderBy("day"),
    "metadata of a self-join": () => folders.alias("a").join(folders.alias("b"), expr("a.day < b.day")).selectExpr("a._metadata.file_size AS x", "b._metadata.file_size AS y").orderBy("x", "y"),
    "metadata of two": () => folders.crossJoin(pages).select("_metadata"),
    "metadata after an aggregate": () => folders.groupBy("day").count().select("_metadata"),
    "metadata is no part of a star": () => folders.alias("f").filter("_metadata.file_size > 0").selectExpr("size(array(to_json(struct(f.*)))) AS n", "to_json(struct(f.*)) LIKE '%file_size%' AS shown").distinct(),
    "row indexes": () => pages.groupBy("_metadata.file_name").agg(expr("max(_metadata.row_index)"), expr("sum(hash(id, _metadata.row_index)) AS pairs")),
    "row indexes after skipped groups": () => pages.filter("id > 3").selectExpr("min(_metadata.row_index)", "sum(hash(id, _metadata.row_index)) AS pairs"),
    "variable": () => mixed.filter(col("id").lt(col("cutoff"))).selectExpr("id * cutoff").orderBy("id"),
    "observe": () => mixed.observe("rows", count("*")).select("id"),
    "observe a column": () => mixed.observe("rows", col("id")),
    "observe distinct": () => mixed.observe("rows", count_distinct("id")),
    "observe twice": () => mixed.observe("rows", count("*")).observe("rows", count("text")),
    "pivot without values": () => mixed.groupBy("flag").pivot("text").count().na.fill(0).orderBy("flag"),
    "randomSplit 0": part(0),
    "randomSplit 1": part(1),
    "randomSplit 2": part(2),
    "randomSplit 3": part(3),
  };

  test.each(Object.entries(JSON.parse(read("calls.spark.json"))))("%s", async (name, { error, types, table }) => {
    if (error) return expect(CALLS[name]).toThrow(`[${error}]`);
    const frame = await CALLS[name]();
    expect(frame.dtypes.map(([, type]) => type)).toEqual(types);
    expect(rounded(await frame.showString(100, false))).toBe(rounded(table));
  });

  return { mixed, many };
}
