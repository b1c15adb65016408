// Skipping files, buckets, cached batches and rows must save what it says, and never change an answer.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loggedSession, sortedRows } from "../adaptive/session.js";

const { spark, folder, under, eventsOf } = await loggedSession();
spark.conf.set("spark.sql.shuffle.partitions", 2);
spark.conf.set("spark.sql.warehouse.dir", join(folder, "warehouse"));

const FACTS = "SELECT id, nullif(CAST(id % 10 AS int), 9) AS p FROM range(0, 1000, 1, 1)";
for (const statement of [
  `CREATE TEMP VIEW plain AS ${FACTS}`,
  `CREATE TABLE folders USING json PARTITIONED BY (p) AS ${FACTS}`,
  `CREATE TABLE buckets USING json CLUSTERED BY (p) INTO 64 BUCKETS AS ${FACTS}`,
  "CREATE TEMP VIEW d AS SELECT nullif(CAST(id AS int), 6) AS k, id % 5 AS g FROM range(0, 10, 1, 1)",
])
  await spark.sql(statement);

const answer = async (sql) => sortedRows(await (await spark.sql(sql)).collectArrays());

/** The answer, and one metric of the first operator with this name. */
async function measured(sql, operator, metric = "number of output rows") {
  let rows = [];
  const events = await eventsOf(async () => {
    rows = await answer(sql);
  });
  const nodesOf = (node) => [node, ...node.children.flatMap(nodesOf)];
  const plan = events.findLast((event) => event.sparkPlanInfo).sparkPlanInfo;
  const { metrics } = nodesOf(plan).find(({ nodeName }) => nodeName.startsWith(operator));
  const { accumulatorId } = metrics.find(({ name }) => name === metric);
  const updates = events.flatMap((event) => event["Task Info"]?.Accumulables ?? []);
  const total = updates.filter(({ ID }) => ID === accumulatorId).reduce((sum, { Update }) => sum + Number(Update), 0);
  return { rows, total };
}

async function expectRead(table, query, read) {
  expect(await measured(query.replace("$", table), "Scan json")).toEqual({
    rows: await answer(query.replace("$", "plain")),
    total: read,
  });
}

test.each([
  ["p % 4 = 1", 200],
  ["p IS NULL", 100],
  ["(p = 1 AND id < 50) OR (p = 2 AND id > 900)", 200],
  ["p = 1 OR id = 2", 1000],
  ["p = (SELECT max(k) - 1 FROM d)", 100],
])("WHERE %s reads %i rows of a partitioned table", (condition, read) =>
  expectRead("folders", `SELECT id FROM $ WHERE ${condition}`, read),
);

test.each(["p = 3", "p IN (1, 2) OR p IS NULL", "p = 1 OR id < 10"])(
  "WHERE %s reads only its buckets",
  async (condition) => {
    const wanted = `SELECT pmod(hash(p), 64) FROM plain WHERE ${condition}`;
    const { length } = await answer(`SELECT id FROM plain WHERE pmod(hash(p), 64) IN (${wanted})`);
    await expectRead("buckets", `SELECT id FROM $ WHERE ${condition}`, length);
  },
);

const PRUNING = "optimizer.dynamicPartitionPruning";
const MERGED = "SELECT /*+ MERGE(d) */ id FROM $ JOIN d ON p = k WHERE g = 2";

describe.each([true, false])("with AQE %s", (adaptive) => {
  test.each([
    ["SELECT id FROM $ JOIN d ON p = k WHERE g = 2", {}, 200],
    ["SELECT id FROM $ JOIN d ON p = k WHERE g = 2", { [`${PRUNING}.enabled`]: false }, 900],
    ["SELECT id FROM $ JOIN d ON id % 5 = g AND p = k WHERE g = 1", {}, 100],
    ["SELECT id FROM $ JOIN d ON p <=> k WHERE g = 1", {}, 1000],
    ["SELECT id FROM $ ANTI JOIN d ON p = k AND g = 2", {}, 1000],
    [
      "SELECT n FROM (SELECT p, count(*) AS n FROM $ GROUP BY p) WHERE p IN (SELECT max(k) FROM d WHERE g < 2 GROUP BY g)",
      {},
      200,
    ],
    ["SELECT id FROM (SELECT * FROM $ ORDER BY id LIMIT 5) JOIN d ON p = k WHERE g = 2", {}, 1000],
    [
      "SELECT p FROM (SELECT p FROM $ UNION ALL SELECT a.k + b.k FROM d a JOIN d b USING (g)) JOIN d ON p = k WHERE g = 2",
      {},
      200,
    ],
    [MERGED, {}, 900],
    [MERGED, { [`${PRUNING}.reuseBroadcastOnly`]: false }, 200],
  ])("%s with %j reads %i rows", (query, settings, read) =>
    under({ "adaptive.enabled": adaptive, ...settings }, () => expectRead("folders", query, read)),
  );

  test("a Bloom filter keeps unmatched rows out of the shuffle", async () => {
    const query = MERGED.replace("$", "range(0, 1000, 1, 2)").replace("p = k", "id = k");
    const shuffled = (threshold) =>
      under(
        {
          "adaptive.enabled": adaptive,
          autoBroadcastJoinThreshold: -1,
          "optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": threshold,
        },
        () => measured(query, "Exchange", "shuffle records written"),
      );
    expect(await shuffled(8000)).toEqual({ rows: ["2", "7"], total: 2 });
    expect(await shuffled(8001)).toEqual({ rows: ["2", "7"], total: 1000 });
  });
});

test("a filter skips the cached batches that cannot pass it", async () => {
  const rows = `SELECT id, 9007199254740992 + id AS big, if(id = 5, double('NaN'), id / 2) AS x, id > 89 AS late,
    nullif(concat('é', 100 + id), 'é150') AS s, CAST(id / 4 AS decimal(6, 2)) AS price FROM range(0, 100, 1, 1)`;
  const cases = Object.entries({
    "id BETWEEN 15 AND 25": 20,
    "id IN (3, 99) OR s IS NULL": 30,
    "big = 9007199254740993": 100,
    "x > 45": 20,
    "s LIKE 'é12%'": 10,
    "late > false": 10,
    "price < 2.5": 10,
    "id <> 5": 100,
  });
  const expected = [];
  for (const [condition] of cases) expected.push(await answer(`SELECT id FROM (${rows}) WHERE ${condition}`));
  await under({ "inMemoryColumnarStorage.batchSize": 10 }, () => spark.sql(`CACHE TABLE kept AS ${rows}`));
  const scan = (condition) => measured(`SELECT id FROM kept WHERE ${condition}`, "Scan In-memory");
  for (const [at, [condition, total]] of cases.entries())
    expect(await scan(condition), condition).toEqual({ rows: expected[at], total });
  expect((await under({ "inMemoryColumnarStorage.partitionPruning": false }, () => scan("id = 1"))).total).toBe(100);
});
