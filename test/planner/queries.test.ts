import { join } from "node:path";
import { expr } from "spillway/functions";
import { expect, test } from "vitest";
import { loggedSession, sortedRows } from "../adaptive/session.js";

const { spark, folder, under, eventsOf } = await loggedSession();

const TOTALS = "SELECT id % 3 AS k, count(*) AS n FROM range(0, 30, 1, 2) GROUP BY 1";
const rowsOf = async (sql) => (await spark.sql(sql)).collectArrays();
const namesIn = (node) => [node.nodeName, ...node.children.flatMap(namesIn)];
const sqlEvents = async (work) => (await eventsOf(work)).filter((event) => event.Event.includes(".sql."));

test("explain has Spark's four modes", async () => {
  const frame = await spark.sql(TOTALS);
  expect(frame.explainString("extended").match(/== .* ==/g)).toEqual([
    "== Parsed Logical Plan ==",
    "== Analyzed Logical Plan ==",
    "== Optimized Logical Plan ==",
    "== Physical Plan ==",
  ]);
  // The range is 8 bytes a row. A row of one long counts 16 bytes, and one of two counts 24.
  expect(frame.explainString("cost").match(/sizeInBytes=[^)]*/g)).toEqual([
    "sizeInBytes=360.0 B",
    "sizeInBytes=240.0 B",
    "sizeInBytes=240.0 B, rowCount=30",
  ]);
  expect(frame.explainString("formatted")).toMatch(
    /\+- Exchange \((\d)\)[\s\S]*\(\1\) Exchange\nInput \[2\]: .*\nArguments: hashpartitioning/,
  );
  await frame.collect();
  expect(frame.explainString("simple")).toMatch(/isFinalPlan=true\n\+- == Final Plan ==[\s\S]*\+- == Initial Plan ==/);
});

test("an action logs its start, each new plan and its end", async () => {
  const events = await sqlEvents(() => rowsOf(TOTALS));
  expect(events.map((event) => event.Event.replace(/.*SparkListenerSQL/, ""))).toEqual([
    "ExecutionStart",
    "AdaptiveExecutionUpdate",
    "AdaptiveExecutionUpdate",
    "ExecutionEnd",
  ]);
  expect(namesIn(events[2].sparkPlanInfo).join(" ")).toBe(
    "AdaptiveSparkPlan ResultQueryStage WholeStageCodegen (2) HashAggregate InputAdapter AQEShuffleRead ShuffleQueryStage Exchange WholeStageCodegen (1) HashAggregate Project Range",
  );
  expect(events[3].errorMessage).toBe("");
});

test("a failure is in the last event", async () => {
  const events = await sqlEvents(() => expect(rowsOf("SELECT sum(1 div id) FROM range(3)")).rejects.toThrow());
  expect(events.at(-1).errorMessage).toContain("DIVIDE_BY_ZERO");
});

test("a write is the root of its plan, and a cached plan the child of its scan", async () => {
  const frame = spark.range(5).selectExpr("id", "id % 2 AS part").cache();
  const events = await sqlEvents(async () => {
    await frame.write.format("noop").mode("overwrite").save();
    await frame.write.partitionBy("part").json(join(folder, "written"));
  });
  await frame.unpersist();
  expect(events.filter((event) => event.sparkPlanInfo).map((event) => namesIn(event.sparkPlanInfo))).toEqual([
    ["OverwriteByExpression", "InMemoryTableScan", "WholeStageCodegen (1)", "Project", "Range"],
    [
      "Execute InsertIntoHadoopFsRelationCommand",
      "WholeStageCodegen (1)",
      "Sort",
      "InputAdapter",
      "InMemoryTableScan",
      "WholeStageCodegen (1)",
      "Project",
      "Range",
    ],
  ]);
});

test.each([true, false])("scalar subqueries, with AQE %s", (adaptive) =>
  under({ "adaptive.enabled": adaptive }, async () => {
    const nested = "SELECT max(id) FROM range(9) WHERE id < (SELECT count(*) FROM range(4))";
    expect(await rowsOf(`SELECT sum(id + (${nested})), (SELECT id FROM range(0)) FROM range(2)`)).toEqual([[7n, null]]);
    await expect(rowsOf("SELECT (SELECT id FROM range(2))")).rejects.toThrow("SCALAR_SUBQUERY_TOO_MANY_ROWS");
  }),
);

test("one DataFrame can run several actions at once", async () => {
  const frame = await spark.sql(`${TOTALS} ORDER BY k`);
  const expected = [
    [0n, 10n],
    [1n, 10n],
    [2n, 10n],
  ];
  expect(await Promise.all([1, 2, 3].map(() => frame.collectArrays()))).toEqual([expected, expected, expected]);
});

test.each([
  ["reads it once", "(id * 3 + 1) % 1000", (id) => (id * 3 + 1) % 1000],
  ["reads it twice", "(id * id + 1) % 1000", (id) => (id * id + 1) % 1000],
])("a chain of 1,000 columns, each of which %s", async (_, sql, step) => {
  let [frame, values] = [spark.range(20), [...Array(20).keys()]];
  for (let link = 0; link < 1000; link++) [frame, values] = [frame.withColumn("id", expr(sql)), values.map(step)];
  expect((await frame.filter("id > 100").collectArrays()).flat().map(Number)).toEqual(values.filter((id) => id > 100));
});

test.each([
  ["alike", "k, n", 4],
  ["by different columns", "n, k", 8],
])("a union of inputs that are partitioned %s", (_, columns, partitions) =>
  under({ "adaptive.enabled": false, "shuffle.partitions": 4 }, async () => {
    const union = await spark.sql(`${TOTALS} UNION ALL SELECT ${columns} FROM (${TOTALS})`);
    expect(await union.getNumPartitions()).toBe(partitions);
    const counts = await union.groupBy("k").count().orderBy("k").collectArrays();
    expect(counts.join(" ")).toBe(partitions === 4 ? "0,2 1,2 2,2" : "0,1 1,1 2,1 10,3");
  }),
);

test("a query of many stages logs only some of its plans, and always the last", async () => {
  let frame = spark.range(3);
  for (let link = 0; link < 45; link++) frame = frame.groupBy(expr("id + 1")).agg(expr("max(id) AS id"));
  const plans = (await sqlEvents(() => frame.collectArrays())).filter((event) => event.sparkPlanInfo);
  expect(plans).toHaveLength(1 + 32 + 1);
  expect(plans.at(-1).sparkPlanInfo.simpleString).toBe("AdaptiveSparkPlan isFinalPlan=true");
});

test("a loop of withColumn and filter ends in one filter, whose conditions keep their order", async () => {
  let [frame, values] = [spark.range(40).withColumn("x", expr("id")), [...Array(40).keys()].map((id) => [id, id])];
  for (let step = 0; step < 12; step++) {
    frame = frame.withColumn("x", expr("x + 1")).filter(`id <> ${step} AND x % (id - ${step}) <> 1`);
    values = values.map(([id, x]) => [id, x + 1]).filter(([id, x]) => id !== step && x % (id - step) !== 1);
  }
  expect(frame.explainString("simple").match(/Filter/g)).toHaveLength(1);
  expect(sortedRows(await frame.collectArrays())).toEqual(sortedRows(values));
});
