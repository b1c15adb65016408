import { readFileSync } from "node:fs";
import { SparkSession } from "spillway";
import { afterAll, expect, test } from "vitest";

const read = (name) => readFileSync(new URL(`./recorded/${name}`, import.meta.url), "utf8");
const recorded = JSON.parse(read("plans.spark.json"));

/** Ids are arbitrary, and Spillway has no whole-stage code generation to mark. */
function comparable(text) {
  return text
    .replace(/\*\(\d+\) /g, "")
    .replace(/#\d+/g, "#")
    .replace(/plan_id=\d+/g, "plan_id")
    .replace(/QueryStage \d+/g, "QueryStage")
    .trim();
}

const spark = await SparkSession.builder().master("local[2]").config("spark.sql.session.timeZone", "Etc/UTC").create();
afterAll(() => spark.stop());

const plans = {};
for (const statement of read("queries.sql").split(";\n").slice(0, -1)) {
  const frame = await spark.sql(statement);
  if (/^-- run$/m.test(statement)) await frame.collectArrays();
  const name = /^-- name: (.*)$/m.exec(statement)?.[1];
  if (name) plans[name] = frame.explainString("simple").replace("== Physical Plan ==\n", "");
}

test.each(Object.keys(recorded))("%s", (name) => {
  expect(comparable(plans[name])).toBe(comparable(recorded[name].join("\n")));
});
