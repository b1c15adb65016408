import { readFileSync } from "node:fs";
import { SparkSession } from "spillway";
import { afterAll, expect, test } from "vitest";

const read = (name) => readFileSync(new URL(`./recorded/${name}`, import.meta.url), "utf8");
const recorded = JSON.parse(read("plans.spark.json"));

/** Ids are arbitrary. */
function comparable(text) {
  return text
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
  const name = /^-- name: (.*)$/m.exec(statement)?.[1];
  if (!name) continue;
  const runs = /^-- run$/m.test(statement);
  if (runs) await frame.collectArrays();
  plans[name] = frame.explainString("simple").replace("== Physical Plan ==\n", "");
  if (runs) plans[name] += `partitions: ${await frame.getNumPartitions()}`;
}

/** These plans differ from Spark's in the stated way, so only their operators are compared. */
const DIFFERENT_TEXT = {
  "Spark lists distinct sets in hash order, under qualified names": ["several distinct sets"],
  "a subquery is named differently": ["scalar subquery", "adaptive scalar subquery"],
  "Spark keeps an alias that renames nothing": ["union with a filter"],
  "the columns below a window come in another order": ["windows", "window frames", "join under a window is not split"],
  "a function's hidden arguments differ": ["explode", "explode of a column"],
  "Spark indents a nested adaptive plan differently": ["cache filled by its own job"],
  "Spark copies rows with an Expand for a filtered distinct count": ["distinct with a filter"],
};

/** Every operator but those that only compute columns. */
function operators(text) {
  const names = text.split("\n").map((line) => /Exchange \w+|AQEShuffleRead.*|partitions: \d+|[A-Z]\w+/.exec(line)[0]);
  return names.filter((name) => name !== "Project" && name !== "Expand");
}

test.each(Object.keys(recorded))("%s", (name) => {
  const [ours, sparks] = [comparable(plans[name]), comparable(recorded[name].join("\n"))];
  if (!Object.values(DIFFERENT_TEXT).flat().includes(name)) return expect(ours).toBe(sparks);
  expect(operators(ours)).toEqual(operators(sparks));
  expect(ours, "it now matches, so take it off the list").not.toBe(sparks);
});
