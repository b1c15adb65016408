import { expect, test } from "vitest";
import { diagnose } from "#lab/doctor/diagnose.js";
import { discard, runOf } from "./examine.js";

const AQE = {
  "spark.sql.adaptive.enabled": "true",
  "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "1m",
  "spark.sql.adaptive.advisoryPartitionSizeInBytes": "256k",
  "spark.sql.adaptive.coalescePartitions.minPartitionSize": "64k",
};

const rows = (partitions: number) =>
  `(SELECT id, if(id % 10 < 9, 0, id % 997) AS k, rand(1) AS x, rpad(string(id), 96, 'x') AS note FROM range(0, 300000, 1, ${partitions}))`;
const JOINED = `${rows(8)} f JOIN range(1000) d ON f.k = d.id`;
const cache = (count: number) =>
  `CACHE TABLE t OPTIONS ('storageLevel' 'MEMORY_ONLY') AS SELECT rand(1), rand(2) FROM range(0, ${count}, 1, 20)`;

async function findingsOf(statements: string[], settings: Record<string, string>) {
  const run = await runOf(async (spark) => {
    for (const statement of statements.slice(0, -1)) await spark.sql(statement);
    await discard(spark, statements[statements.length - 1]);
  }, settings);
  return diagnose(run).findings;
}

test.each([
  ["skew", [`SELECT * FROM ${JOINED}`], {}],
  ["skew", [`SELECT * FROM range(1000) d RIGHT JOIN ${rows(8)} f ON f.k = d.id`], {}],
  [
    "skew",
    [`SELECT * FROM ${rows(8)} f JOIN (SELECT id, rpad(string(id), 200, 'y') FROM range(60000)) d ON f.k = d.id`],
    {},
  ],
  ["aqe-declined", [`SELECT f.k, max(note) FROM ${JOINED} GROUP BY f.k`], AQE],
  ["spill", [`SELECT * FROM ${rows(1)} SORT BY x`], {}],
  ["spill", [`SELECT /*+ REPARTITION(300, id) */ * FROM ${rows(1)}`], {}],
  ["too-few-partitions", [`SELECT * FROM ${rows(4)} ORDER BY x`], { "spark.sql.shuffle.partitions": "2" }],
  ["cache-overflow", [cache(2_000_000), "SELECT * FROM t"], {}],
  ["cache-evicted", [cache(1_200_000), `SELECT * FROM ${rows(1)} SORT BY x`], {}],
])("the first suggestion cures %s (%#)", async (kind, statements, settings) => {
  const cure = (await findingsOf(statements, settings)).find((finding) => finding.kind === kind)?.suggestions[0]
    .settings;
  expect(cure).toBeDefined();
  if (kind === "skew") expect(Object.keys(cure ?? {}).join()).not.toMatch(/memory/);
  const left = (await findingsOf(statements, { ...settings, ...cure })).map((finding) => finding.kind);
  expect(left).not.toContain(kind);
  expect(left).not.toContain("spill");
});

test("the first suggestion cures a collect_list that fills the heap", async () => {
  const notes =
    "(SELECT id, rpad(string(id), 2000, 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx') AS note FROM range(0, 70000, 1, 24))";
  const grouped = (keys: string) => findingsOf([`SELECT collect_list(note) FROM ${notes} GROUP BY ${keys}`], {});
  const [{ kind, suggestions }] = await grouped("id < 0");
  expect(kind).toBe("executor-oom");
  const bucket = /such as (.*) to the key/.exec(suggestions[0].text)?.[1];
  expect((await grouped(`id < 0, ${bucket}`)).filter(({ failure }) => failure)).toEqual([]);
});
