import { readFileSync } from "node:fs";
import { SparkSession } from "spillway";
import { afterAll, expect, test } from "vitest";

const recording = (name) => JSON.parse(readFileSync(new URL(`./recorded/${name}.spark.json`, import.meta.url), "utf8"));
const spark = await SparkSession.builder()
  .master("local[1]")
  .config({ "spark.sql.session.timeZone": "UTC", "spark.sql.shuffle.partitions": 2 })
  .create();
afterAll(() => spark.stop());

/** Only a query that ends in ORDER BY has an order. */
function linesOf(sql, table) {
  return /ORDER BY/.test(sql.replace(/OVER \([^)]*\)|WINDOW .*|\(SELECT.*\)/g, ""))
    ? table
    : table.split("\n").sort().join("\n");
}

async function answerTo(sql) {
  const frame = await spark.sql(sql);
  return { types: frame.dtypes.map(([, type]) => type), table: linesOf(sql, await frame.showString(1000, false)) };
}

for (const { sql, error, types, table } of recording("answers")) {
  test(sql, async () => {
    if (!error) return expect(await answerTo(sql)).toEqual({ types, table: linesOf(sql, table) });
    // Spark has no class for some errors, and subclasses are not compared.
    const errorClass = /^_LEGACY|unclassified/.test(error) ? /^(?!INTERNAL)/ : new RegExp(`^${error.split(".")[0]}`);
    await expect(answerTo(sql)).rejects.toHaveProperty("errorClass", expect.stringMatching(errorClass));
  });
}
