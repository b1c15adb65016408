// No adaptive rewrite may change an answer. The truth here is a nested loop over plain arrays.
import fc from "fast-check";
import { expect, test } from "vitest";
import { loggedSession, sortedRows } from "./session.js";

const { spark, under } = await loggedSession();

const SMALL = {
  "shuffle.partitions": 9,
  leafNodeDefaultParallelism: 4,
  autoBroadcastJoinThreshold: -1,
  "adaptive.advisoryPartitionSizeInBytes": 200,
  "adaptive.coalescePartitions.minPartitionSize": 50,
  "adaptive.skewJoin.skewedPartitionThresholdInBytes": 100,
  "adaptive.skewJoin.skewedPartitionFactor": 1.2,
  // Otherwise the driver would filter the rows itself, and see an empty side before any stage ran.
  "optimizer.excludedRules": "ConvertToLocalRelation",
};
const VARIANTS = {
  merge: {},
  hash: { "adaptive.maxShuffledHashJoinLocalMapThreshold": "1m" },
  forced: { "adaptive.forceOptimizeSkewedJoin": true },
  broadcast: { "adaptive.autoBroadcastJoinThreshold": "1m", "adaptive.nonEmptyPartitionRatioForBroadcastJoin": 0 },
};

function plainJoin(type, left, right, residual) {
  const matches = (l, r) => l[0] !== null && l[0] === r[0] && (!residual || (l[1] + r[1]) % 3 > 0);
  const hasMatch = (l) => right.some((r) => matches(l, r));
  if (type === "LEFT SEMI" || type === "LEFT ANTI") return left.filter((l) => hasMatch(l) === (type === "LEFT SEMI"));
  const lonelyLeft = type === "LEFT" || type === "FULL" ? left.filter((l) => !hasMatch(l)) : [];
  const lonelyRight = type === "RIGHT" || type === "FULL" ? right.filter((r) => !left.some((l) => matches(l, r))) : [];
  return [
    ...left.flatMap((l) => right.filter((r) => matches(l, r)).map((r) => [...l, ...r])),
    ...lonelyLeft.map((l) => [...l, null, null]),
    ...lonelyRight.map((r) => [null, null, ...r]),
  ];
}

/** What may stand above the join, in SQL and on arrays. The last two rely on its partitioning. */
const ABOVE = {
  nothing: [(join) => join, (rows) => rows],
  rebalance: [(join) => `SELECT /*+ REBALANCE(a) */ * FROM (${join})`, (rows) => rows],
  aggregate: [
    (join) => `SELECT a, count(*) FROM (${join}) GROUP BY a`,
    (rows) => [...new Set(rows.map(([a]) => a))].map((a) => [a, rows.filter((row) => row[0] === a).length]),
  ],
  window: [
    (join) => `SELECT a, x, count(*) OVER (PARTITION BY a) FROM (${join})`,
    (rows) => rows.map(([a, x]) => [a, x, rows.filter((row) => row[0] === a).length]),
  ],
};

/** Two hot keys that the sides may share, many nulls, and a tail of other keys. */
const key = fc.oneof({ arbitrary: fc.constantFrom(1, 2, null), weight: 3 }, { arbitrary: fc.nat(30), weight: 1 });
const table = fc
  .oneof(
    { arbitrary: fc.constant([]), weight: 1 },
    { arbitrary: fc.array(key, { minLength: 1, maxLength: 3 }), weight: 1 },
    { arbitrary: fc.array(key, { minLength: 60, maxLength: 90 }), weight: 5 },
  )
  .map((keys) => keys.map((k, index) => [k, index]));

function register(name, schema, rows) {
  const [, value] = schema.match(/, (\w+)/);
  spark
    .createDataFrame([...rows, [0, -1]], schema)
    .filter(`${value} >= 0`)
    .createOrReplaceTempView(name);
}

test.each(["INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"])("%s JOIN", async (type) => {
  let plans = "";
  for (const [index, variant] of Object.values(VARIANTS).entries()) {
    const above = fc.constantFrom(...Object.keys(ABOVE));
    const property = fc.asyncProperty(table, table, above, fc.boolean(), async (left, right, above, residual) => {
      register("l", "a int, x int", left);
      register("r", "b int, y int", right);
      const [inSql, onArrays] = ABOVE[above];
      const frame = await spark.sql(
        inSql(`SELECT * FROM l ${type} JOIN r ON a = b ${residual ? "AND (x + y) % 3 > 0" : ""}`),
      );
      await under({ ...SMALL, ...variant }, async () => {
        expect(sortedRows(await frame.collectArrays())).toEqual(
          sortedRows(onArrays(plainJoin(type, left, right, residual))),
        );
        plans += frame.explainString("simple");
      });
    });
    await fc.assert(property, { seed: 7 + index, numRuns: Number(process.env.PROPERTY_RUNS ?? 8) });
  }

  // The property means little unless the rewrites really happened.
  const rewrites = ["AQEShuffleRead coalesced", type === "FULL" ? "null AS" : "EmptyRelation", "ShuffledHashJoin"];
  if (type !== "FULL") rewrites.push("SortMergeJoin(skew=true)", "ShuffledHashJoin(skew=true)", "AQEShuffleRead local");
  for (const rewrite of rewrites) expect(plans.includes(rewrite), rewrite).toBe(true);
  if (type === "FULL") expect(plans).not.toContain("skew=true");
});

test("a broadcast is only read in the form in which it was built", () =>
  under(SMALL, async () => {
    const rowsOf = async (sql) => sortedRows(await (await spark.sql(sql)).collectArrays());
    // This join has a key, but it runs as a nested loop over plain rows.
    const looked = "SELECT id, (SELECT -id FROM range(2) b WHERE b.id = a.id - 1) FROM range(4) a";
    expect(await rowsOf(looked)).toEqual(["0,null", "1,0", "2,-1", "3,null"]);
    // The first join vanishes when its other side proves empty, which leaves its broadcast under the second.
    const none = "SELECT id FROM range(0, 9, 1, 2) WHERE hash(id) = 0 DISTRIBUTE BY id";
    const kept = `SELECT /*+ BROADCAST(a) */ a.id FROM range(3) a LEFT ANTI JOIN (${none}) b ON a.id < b.id`;
    expect(await rowsOf(`SELECT * FROM (${kept}) k LEFT JOIN range(2) c ON k.id = c.id`)).toEqual([
      "0,0",
      "1,1",
      "2,null",
    ]);
  }));
