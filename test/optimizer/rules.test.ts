// Each rule's lesson is golden/RULE.txt. After a deliberate change, run vitest with -u and read the diff.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
// Not the bundle: the session and the optimizer must draw column ids from one counter.
import { SparkSession } from "#engine/api/session.js";
import { logicalText } from "#engine/planning/explain/logical-text.js";
import { BATCHES, optimize } from "#engine/planning/optimizer/optimizer.js";
import { CASES } from "./cases.js";

const folder = mkdtempSync(join(tmpdir(), "spillway-rules-"));
const spark = await SparkSession.builder().master("local[2]").config("spark.sql.shuffle.partitions", 3).create();
afterAll(async () => {
  await spark.stop();
  rmSync(folder, { recursive: true });
});

async function view(name, schema, rows) {
  const path = join(folder, `${name}.json`);
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join("\n"));
  (await spark.read.schema(schema).json(path)).createOrReplaceTempView(name);
}
await view("t", "k bigint, v bigint, s string, d double, xs array<bigint>", [
  { k: 1, v: 10, s: "a", d: 1.5, xs: [1, 2] },
  { k: 1, v: 20, s: "ab", d: 2.5, xs: [] },
  { k: 2, v: 20, s: "ba" },
  { k: 4, s: "a%", d: 0.5, xs: [3] },
  { v: 30 },
]);
await view("u", "k bigint, w bigint", [{ k: 1, w: 1 }, { k: 2, w: 2 }, { k: 2, w: 1 }, { k: 3 }, { w: 5 }]);

const byKey = join(folder, "p");
await (await spark.sql("SELECT v, k FROM t")).write.partitionBy("k").json(byKey);
(await spark.read.schema("v bigint, k bigint").json(byKey)).createOrReplaceTempView("p");

const RULES = [...new Set(BATCHES.flatMap((batch) => batch.steps.flat()).map((rule) => rule.name))];
const REQUIRED = BATCHES.flatMap((batch) => batch.steps.flat())
  .filter((rule) => rule.required)
  .map((rule) => rule.name);

/** The plans around the first change that the rule makes, if it makes one, and the optimized plan. */
async function trace(rule, sql) {
  const { plan } = await spark.sql(sql);
  let [previous, change] = [plan, undefined];
  const optimized = optimize(plan, spark.conf.settings, (rules, next) => {
    if (rules.includes(rule)) change ??= [previous, next];
    previous = next;
  });
  return { change, optimized };
}

async function answer(sql, excluded = []) {
  spark.conf.set("spark.sql.optimizer.excludedRules", excluded.join());
  const rows = await (await spark.sql(sql)).collectArrays();
  spark.conf.unset("spark.sql.optimizer.excludedRules");
  return rows.map((row) => row.map(String).join(", ")).sort();
}

function withSmallIds(text) {
  const ids = [...new Set(text.match(/#\d+/g))];
  return text.replace(/#\d+/g, (id) => `#${ids.indexOf(id)}`);
}

// SQL alone cannot bring a Python function. That rule is tested in test/python.
test("every rule has cases", () => {
  expect(Object.keys(CASES).sort()).toEqual(RULES.filter((name) => name !== "ExtractPythonUDFs").sort());
});

test.each(Object.entries(CASES))("%s", async (rule, { fires, declines, settings = {} }) => {
  for (const [key, value] of Object.entries(settings)) spark.conf.set(key, value);
  onTestFinished(() => {
    for (const key of Object.keys(settings)) spark.conf.unset(key);
  });
  const lessons = [];
  for (const sql of [...fires, ...declines]) {
    const { change, optimized } = await trace(rule, sql);
    expect(change !== undefined, sql).toBe(fires.includes(sql));
    const plans = change
      ? `before:\n${logicalText(change[0])}after:\n${logicalText(change[1])}`
      : `declined:\n${logicalText(optimized)}`;
    const rows = await answer(sql);
    const optional = RULES.filter((name) => !REQUIRED.includes(name));
    expect(await answer(sql, optional), `the optimizer changed the answer of ${sql}`).toEqual(rows);
    lessons.push(withSmallIds(`${sql}\n\n${plans}rows:\n${rows.map((row) => `${row}\n`).join("")}`));
  }
  const text = lessons.join("\n----\n").replace(/cast\(\d{4}-\d\d-\d\d [\d:.]+ as/g, "cast(NOW as");
  await expect(text).toMatchFileSnapshot(`golden/${rule}.txt`);
});

test("a rule is excluded by its full class name, as on Spark", async () => {
  const plan = async () => (await spark.sql("SELECT k + (1 + 2) FROM u")).explainString("simple");
  expect(await plan()).toMatch(/\+ 3\)/);
  spark.conf.set("spark.sql.optimizer.excludedRules", "org.apache.spark.sql.catalyst.optimizer.ConstantFolding");
  expect(await plan()).toContain("(1 + 2)");
  spark.conf.unset("spark.sql.optimizer.excludedRules");
});
