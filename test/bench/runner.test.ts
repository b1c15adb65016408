import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { difference } from "../../dist/bench/peers/answers.js";
import { Remote } from "../../dist/bench/peers/remote.js";
import { markdownTable } from "../../dist/bench/peers/results.js";

const scratch = mkdtempSync(join(tmpdir(), "bench-test-"));
afterAll(() => rmSync(scratch, { recursive: true }));

test("answers may differ only in a sum's last digits", () => {
  expect(difference([[0.1 + 0.2, "a"]], [[0.3, "a"]])).toBeUndefined();
  expect(difference([[10_000_001]], [[10_000_000]])).toBe("row 0 is [10000001], where Spillway has [10000000]");
  expect(difference([[null]], [[0]])).toBeDefined();
  expect(difference([[1]], [[1, 2]])).toBeDefined();
  expect(difference([], [[1]])).toBe("0 rows, where Spillway has 1");
});

test("a table has ratios of medians, and leaves a failure out of the mean", () => {
  const table = markdownTable([
    { name: "won", samples: { Spillway: [10, 900, 5], Spark: [80, 1, 90] } },
    { name: "lost", samples: { Spillway: [100], Spark: [50] } },
    { name: "wrong", samples: { Spillway: [1], Spark: [] }, failures: { Spark: "a different answer" } },
  ]);
  expect(table.split("\n").slice(2)).toEqual([
    "| won | 10 ms | 80 ms (8.0x) |",
    "| lost | 100 ms | 50 ms (0.50x) |",
    "| wrong | 1 ms | failed |",
    "| Geometric mean |  | 2.0x |",
  ]);
});

test("an engine that does not answer in time is ended", async () => {
  const remote = new Remote("Spillway", { threads: 1, memory: "1g", settings: {}, scratch }, 1);
  const endless = { sql: "SELECT max(hash(id)) FROM range(1000000000000)", sink: "rows", checksum: [] };
  await expect(remote.ask({ run: endless })).rejects.toThrow("no answer in 1 s");
  expect(remote.isAlive).toBe(false);
  await remote.stop();
});

test("missing peers are skipped by name, and a second run adds to the results", () => {
  const output = join(scratch, "results");
  for (const pattern of ["^doubles", "^rounding"]) {
    const { status, stderr } = spawnSync(
      process.execPath,
      ["dist/bench/peers/run.js", "--rows", "1k", "--samples", "1", "--output", output, pattern],
      { encoding: "utf8", env: { ...process.env, SPARK_HOME: "", BENCH_PEERS: scratch } },
    );
    expect(stderr.match(/\w+(?= is skipped)/g)).toEqual(["Spark", "DuckDB", "Polars", "Arquero"]);
    expect(status).toBe(0);
  }
  const results = JSON.parse(readFileSync(`${output}.json`, "utf8"));
  expect(results.map(({ name, samples }) => [name, samples.Spillway.length])).toEqual([
    ["doubles", 1],
    ["rounding", 1],
  ]);
  expect(readFileSync(`${output}.md`, "utf8")).toContain("## expressions, 1,000 rows");
});
