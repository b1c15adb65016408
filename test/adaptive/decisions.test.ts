import { describe, expect, test } from "vitest";
import { loggedSession } from "./session.js";

const { spark, under, eventsOf } = await loggedSession();

await spark.sql(`CREATE TEMP VIEW facts AS
  SELECT id, if(id % 10 < 9, 0, id % 1000) AS k, rand(1) AS amount FROM range(0, 20000, 1, 8)`);
await spark.sql("CREATE TEMP VIEW dims AS SELECT id AS k, hash(id) AS name FROM range(0, 1000, 1, 2)");

const JOIN = "SELECT f.*, name FROM facts f JOIN dims d ON f.k = d.k";
const SHUFFLED = { "shuffle.partitions": 16, autoBroadcastJoinThreshold: -1 };
const SKEWED = {
  ...SHUFFLED,
  "adaptive.skewJoin.skewedPartitionThresholdInBytes": "64k",
  "adaptive.advisoryPartitionSizeInBytes": "64k",
};

/** The decisions of one rule, and the final plan. */
async function run(rule, sql, settings, prepare = (frame) => frame) {
  let plan = "";
  const events = await eventsOf(() =>
    under(settings, async () => {
      const frame = prepare(await spark.sql(sql));
      await frame.collectArrays();
      plan = frame.explainString("simple").split("\n+- == Initial Plan ==")[0];
    }),
  );
  await spark.sql("CLEAR CACHE");
  return { plan, decisions: events.filter((event) => event.rule === rule), events };
}

describe("skewed joins", () => {
  test("a split says which partition, how large and into how many", async () => {
    const { plan, decisions, events } = await run("skew-split", JOIN, SKEWED);
    expect(plan).toContain("SortMergeJoin(skew=true)");
    expect(decisions).toHaveLength(1);
    const [{ refusal, side, partitions, sentence, nodeId, executionId }] = decisions;
    expect([refusal, side, partitions.length]).toEqual([undefined, "left", 1]);
    expect(partitions[0].tasks).toBeGreaterThan(2);
    expect(sentence).toMatch(
      /^Partition \d+ of the left side is [\d.]+ KiB, \d+ times the median, so it was split into \d slices/,
    );
    const final = events.findLast((event) => event.sparkPlanInfo);
    expect(final.executionId).toBe(executionId);
    expect(JSON.stringify(final.sparkPlanInfo)).toContain(`"Node Id":"${nodeId}"`);
  });

  const BY_KEY = `SELECT k, sum(amount + name) FROM (${JOIN}) GROUP BY k`;
  test.each([
    [
      "under-threshold",
      /under the 256.0 MiB threshold/,
      JOIN.replace("facts", "(SELECT *, rand(2), rand(3), rand(4), rand(5), rand(6), rand(7) FROM facts)"),
      SHUFFLED,
    ],
    ["under-factor", /more than 1000 times/, JOIN, { ...SKEWED, "adaptive.skewJoin.skewedPartitionFactor": 1000 }],
    ["disabled", /skewJoin.enabled is false/, JOIN, { ...SKEWED, "adaptive.skewJoin.enabled": false }],
    ["join-type", /left side of a RightOuter join/, JOIN.replace("JOIN", "RIGHT JOIN"), SKEWED],
    ["one-slice", /between map tasks/, JOIN.replace("facts", "(SELECT /*+ COALESCE(1) */ * FROM facts)"), SKEWED],
    ["not-on-shuffle", /repartition/, JOIN.replace("facts", "(SELECT * FROM facts DISTRIBUTE BY k)"), SKEWED],
    ["extra-shuffle", /the aggregate above needs this partitioning/, BY_KEY, SKEWED],
    ["extra-shuffle", /another shuffle/, `${JOIN} DISTRIBUTE BY f.k`, SKEWED],
    ["not-a-join", /an aggregate is never split/, "SELECT k, collect_list(amount) FROM facts GROUP BY k", SKEWED],
    ["not-a-join", /a window is never split/, "SELECT max(amount) OVER (PARTITION BY k) FROM facts", SKEWED],
    ["not-a-join", /a repartition is never split/, "SELECT * FROM facts DISTRIBUTE BY k", SKEWED],
  ])("refused: %s, %s", async (refusal, reason, sql, settings) => {
    const { plan, decisions } = await run("skew-split", sql, settings);
    expect(plan).not.toContain("skew");
    expect(decisions).toMatchObject([{ refusal, sentence: expect.stringMatching(reason), hint: expect.any(String) }]);
  });

  test("forcing the split adds the shuffle that the aggregate needs", async () => {
    const { plan } = await run("skew-split", BY_KEY, { ...SKEWED, "adaptive.forceOptimizeSkewedJoin": true });
    expect(plan).toContain("skew=true");
    expect(plan.match(/Exchange hashpartitioning/g)).toHaveLength(3);
  });

  test("REBALANCE splits a large partition and merges the rest", async () => {
    const { plan, decisions } = await run("rebalance", "SELECT /*+ REBALANCE(k) */ * FROM facts", SKEWED);
    expect(plan).toContain("AQEShuffleRead coalesced and skewed");
    expect(decisions.map(({ refusal, partitions }) => [refusal, partitions.length])).toEqual([[undefined, 1]]);
  });
});

describe("coalescing", () => {
  const TOTALS = "SELECT k, count(*) FROM facts GROUP BY k";

  test("the two sides of a join are merged alike, and union branches each on their own", async () => {
    const { decisions } = await run("coalesce", `SELECT k, name FROM (${JOIN}) UNION ALL ${TOTALS}`, SHUFFLED);
    const figures = decisions.map((each) => [each.exchangeIds.length, each.partitionsBefore, each.partitionsAfter]);
    expect(figures).toEqual([
      [2, 16, 1],
      [1, 16, 1],
    ]);
  });

  test.each([
    ["disabled", TOTALS, { "adaptive.coalescePartitions.enabled": false }],
    ["explicit-count", "SELECT /*+ REPARTITION(7, k) */ * FROM dims", {}],
    [
      "large-enough",
      "SELECT /*+ REPARTITION(k) */ * FROM dims",
      { ...SHUFFLED, "adaptive.advisoryPartitionSizeInBytes": 1, "adaptive.coalescePartitions.minPartitionSize": 1 },
    ],
    ["breaks-distribution", `SELECT /*+ REPARTITION(16, k) */ * FROM (${TOTALS})`, SHUFFLED],
    ["cached-plan", TOTALS, SHUFFLED, (frame) => frame.cache()],
  ])("refused: %s", async (refusal, sql, settings, prepare) => {
    const { plan, decisions } = await run("coalesce", sql, settings, prepare);
    expect(plan).not.toContain("AQEShuffleRead");
    expect(decisions).toMatchObject([{ refusal, partitionsAfter: decisions[0].partitionsBefore }]);
  });
});

describe("changing the join", () => {
  const MEASURED = { ...SHUFFLED, "adaptive.autoBroadcastJoinThreshold": "100k" };

  test("a side that turns out small is broadcast, and both shuffles are read locally", async () => {
    const { plan, decisions, events } = await run("join-switch", JOIN, MEASURED);
    expect(plan).toContain("BroadcastHashJoin");
    // A thousand rows of a null word, a long and an int.
    expect(decisions).toMatchObject([{ from: "SortMergeJoin", to: "BroadcastHashJoin", side: "right", size: 24_000 }]);
    expect(events.filter((event) => event.rule === "local-read" && !event.refusal)).toHaveLength(2);
  });

  test.each([
    ["over-threshold", JOIN, { "adaptive.autoBroadcastJoinThreshold": "1k" }],
    ["join-type", JOIN.replace("JOIN", "FULL JOIN"), {}],
    ["hint", JOIN.replace("SELECT", "SELECT /*+ MERGE(d) */"), {}],
    ["sparse", JOIN.replace("dims", "(SELECT * FROM dims WHERE hash(k) = hash(0L))"), {}],
  ])("refused: %s", async (refusal, sql, settings) => {
    const { plan, decisions } = await run("join-switch", sql, { ...MEASURED, ...settings });
    expect(plan).toContain("SortMergeJoin");
    expect(decisions).toMatchObject([{ refusal }]);
  });

  test("an empty side removes the join", async () => {
    const { plan, decisions } = await run("empty-relation", `${JOIN} WHERE name = 1`, SHUFFLED);
    expect(plan).toMatch(/EmptyRelation.*\n *\+- Join Inner/);
    expect(decisions).toMatchObject([{ removed: expect.arrayContaining(["Join"]) }]);
  });

  test("a cache's real size can bring it under the threshold", async () => {
    const few = (await spark.sql("SELECT id AS k FROM range(0, 50000, 1, 2) WHERE id % 10000 = 0")).cache();
    few.createOrReplaceTempView("few");
    const { events } = await run("", "SELECT * FROM facts JOIN few USING (k)", {
      ...SHUFFLED,
      autoBroadcastJoinThreshold: "1k",
    });
    expect(events.filter((event) => /cache-fill|join-switch/.test(event.rule))).toMatchObject([
      { rule: "cache-fill", rows: 5, size: 40 },
      { rule: "join-switch", to: "BroadcastHashJoin", size: 40 },
    ]);
  });
});
