/** DataFrame calls that SQL cannot spell, and what Spark answered to each. */
import { readFileSync } from "node:fs";
import { col } from "spillway/functions";
import { expect, test } from "vitest";

const read = (name: string) => readFileSync(new URL(`./recorded/${name}`, import.meta.url), "utf8");

/** The last digits of a mean or a deviation depend on the order in which partitions are added. */
const rounded = (table: string) =>
  table.replace(/\d+\.\d{10,}(E\d+)?/g, (number) => Number(number).toPrecision(10)).replace(/ +\||-+\+/g, "|");

/** Declares a test for each call in this session, and returns the frames that the calls read. */
export async function testRecordedCalls(spark) {
  const mixed = await spark.sql(read("mixed.sql"));
  const many = spark.range(0, 999, 1, 3).selectExpr("hash(id) % 500 AS n", "id", "map(1, id) AS m");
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
    "randomSplit 0": part(0),
    "randomSplit 1": part(1),
    "randomSplit 2": part(2),
    "randomSplit 3": part(3),
  };

  test.each(Object.entries(JSON.parse(read("calls.spark.json"))))("%s", async (name, { error, types, table }) => {
    if (error) return expect(CALLS[name]).toThrow(`[${error}]`);
    const frame = CALLS[name]();
    expect(frame.dtypes.map(([, type]) => type)).toEqual(types);
    expect(rounded(await frame.showString(100, false))).toBe(rounded(table));
  });

  return { mixed, many };
}
