import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { difference, plainValue } from "../../dist/bench/peers/answers.js";
import { Requests } from "../../dist/bench/peers/data.js";
import { start } from "../../dist/bench/peers/engines/spillway.js";
import { suiteNamed } from "../../dist/bench/peers/suites/index.js";

const scratch = mkdtempSync(join(tmpdir(), "bench-test-"));
const engine = await start({ threads: 2, memory: "1g", settings: { "spark.sql.shuffle.partitions": "4" }, scratch });
const requests = new Requests(engine.spark, scratch, scratch);

afterAll(async () => {
  await engine.spark.stop();
  rmSync(scratch, { recursive: true });
});

async function load(suite, rows) {
  for (const table of suite.tables) await engine.load(await requests.load(table, rows, "Spillway"));
}

async function answerTo(run) {
  return (await (await engine.run(run))()).map((row) => row.map(plainValue));
}

describe("the TPC-H shapes give Spark's rows", () => {
  const { rows, answers } = JSON.parse(readFileSync("bench/tpch/answers.spark.json", "utf8"));
  const suite = suiteNamed("tpch");
  beforeAll(() => load(suite, rows));

  test("there are 22", () => expect(suite.workloads).toHaveLength(22));

  test.each(suite.workloads)("$name", async ({ name, sql }) => {
    expect(answers[name][0]).not.toContain(null);
    expect(difference(await answerTo({ sql, sink: "rows", checksum: [] }), answers[name])).toBeUndefined();
  });
});

describe("an operator's case does the same through the API as through SQL", () => {
  const ROWS = 2000;
  const suite = suiteNamed("operators");
  beforeAll(() => load(suite, ROWS));

  test.each(suite.workloads)("$name", async (workload) => {
    const run = await requests.run(suite, workload, ROWS);
    const answer = await answerTo(run);
    expect(workload.api).toBeDefined();
    expect(answer[0][0]).toBeGreaterThan(0);
    expect(difference(await answerTo({ ...run, throughApi: true }), answer)).toBeUndefined();
  });
});
