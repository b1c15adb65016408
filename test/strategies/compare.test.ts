import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { SparkSession } from "spillway";
import { compareStrategies } from "spillway/lab";
import { afterAll, describe, expect, test } from "vitest";
import { differenceOf } from "#lab/strategies/answer.js";
import { findMemory } from "#lab/strategies/find-memory.js";
import { Contest } from "#lab/strategies/measure.js";
import { answerOf } from "#lab/strategies/results.js";
import { scratch } from "../workshop/support.js";

const folder = scratch();
const settings = { "spark.master": "local[1]", "spark.driver.memory": "450m", "spark.eventLog.dir": folder };

describe("answers", async () => {
  const spark = await SparkSession.builder().master("local[1]").config("spark.sql.shuffle.partitions", 2).create();
  afterAll(() => spark.stop());
  const rows = async (values: string, names = "a, b") =>
    answerOf(await spark.sql(`SELECT * FROM VALUES ${values} AS t(${names})`));

  test.each([
    ["the order of rows", "(1, 'x'), (2, 'y')", "(2, 'y'), (1, 'x')", "a, b"],
    ["the order of columns", "(1, 'x')", "('x', 1)", "b, a"],
    ["the width of integers", "(1, 2)", "(1L, 2L)", "a, b"],
    ["a double's last digits", "(1, 0.3D), (2, -0.3D)", "(1, 0.30000000000000004D), (2, -0.3D)", "a, b"],
    ["the order of a map", "(1, map(1, 2, 3, 4))", "(1, map(3, 4, 1, 2))", "a, b"],
  ])("do not depend on %s", async (_, one, other, names) => {
    expect(differenceOf(await rows(one), await rows(other, names))).toBeUndefined();
  });

  test.each([
    ["a repeated row", "(1, 2)", "(1, 2), (1, 2)"],
    ["a moved null", "(1, NULL), (5, 5)", "(NULL, 1), (5, 5)"],
    ["doubles that changed rows", "(1, 0.5D), (2, 0.25D)", "(1, 0.25D), (2, 0.5D)"],
    ["a small change in a double", "(1, 0.5D)", "(1, 0.5000001D)"],
    ["a change beside a NaN", "(1, double('NaN')), (2, 1D)", "(1, double('NaN')), (2, 2D)"],
    ["NaN for infinity", "(1, double('NaN'))", "(1, double('Infinity'))"],
  ])("show %s", async (_, one, other) => {
    expect(differenceOf(await rows(one), await rows(other))).toMatch(/^result\./);
  });

  test("of collected rows are exact for whole numbers", async () => {
    const differ = async (a: unknown, b: unknown) => differenceOf(await answerOf(a), await answerOf(b));
    expect(await differ([{ n: 2n }, { n: 0.1 + 0.2 }], [{ n: 0.3 }, { n: 2 }])).toBeUndefined();
    expect(await differ([10n ** 15n], [10n ** 15n + 1n])).toBeDefined();
    expect(await differ([2n ** 62n], [2n ** 62n + 1n])).toBeDefined();
  });
});

test("samples take turns, and the margin is Student's", async () => {
  const order: string[] = [];
  const contender = (name: string, times: number[]) => ({
    name,
    settings: {},
    run: async () => {
      order.push(name);
      return { ms: times.shift(), answer: 1 };
    },
  });
  const contest = await Contest.open([contender("a", [999, 10, 20, 30]), contender("b", [999, 5, 5, 5])], true);
  const [a, b] = await contest.time(3);
  expect(order.join("")).toBe("abababab");
  expect(a.time).toEqual({ meanMs: 20, marginMs: expect.closeTo((4.303 * 10) / Math.sqrt(3), 1), samples: 3 });
  expect(b.time).toEqual({ meanMs: 5, marginMs: 0, samples: 3 });
});

test("the odd one out is refused by name, even if it comes first", async () => {
  const count = (rows: number) => (spark) => spark.range(rows);
  const variants = { odd: count(9), one: count(10), two: count(10) };
  await expect(compareStrategies({ settings, variants })).rejects.toThrow(/^"odd" gives a different answer from "one"/);
});

test("running out of memory is a row, and no run inherits from another", async () => {
  const seen: unknown[] = [];
  const join2 = (hint: string) => async (spark) => {
    const wide = spark.range(0, 10_000, 1, 1).selectExpr("9999 - id AS id", "rpad(id, 1000, 'x') AS note");
    seen.push([
      spark.conf.get("spark.sql.shuffle.partitions"),
      wide.storageLevel.useMemory,
      spark.catalog.listTables(),
    ]);
    spark.conf.set("spark.sql.shuffle.partitions", 1);
    wide.cache().createTempView("wide");
    return spark.range(0, 10_000, 1, 2).join(wide.hint(hint), "id");
  };
  const events = join(folder, "isolated");
  const tiny = { "spark.testing.reservedMemory": 0, "spark.testing.memory": "15m", "spark.eventLog.dir": events };
  const result = await compareStrategies({
    title: "<joins> & co",
    settings: { ...settings, ...tiny },
    samples: 2,
    variants: { hash: join2("shuffle_hash"), merge: join2("merge") },
  });
  const [hash, merge] = JSON.parse(JSON.stringify(result)).variants;
  expect(hash).toMatchObject({ name: "hash", outcome: "failed", failure: "executor-oom" });
  expect(merge).toMatchObject({ outcome: "succeeded", time: { samples: 2 }, shuffleRows: 10_000 });
  expect(merge.spilledDiskBytes).toBeGreaterThan(0);
  expect(seen).toEqual(Array(4).fill(["200", false, []]));
  expect(readdirSync(events)).toHaveLength(2);
  expect(result.table()).toMatch(/hash +executor-oom[\s\S]*merge .* ± .* fastest/);
  expect(result.chart()).toContain("&#60;joins&#62; &#38; co");
});

test("the search for memory ends within 2% above each threshold", async () => {
  const MiB = 2 ** 20;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 300, max: 9000 }), async (needed) => {
      const runWith = async (heap: number) => ({
        ms: 0,
        run: { stages: [{ totals: { memorySpill: Number(heap < needed * MiB), diskSpill: 0 } }] },
      });
      const { finishes, noSpill } = await findMemory(runWith, 8192 * MiB);
      expect(finishes).toBe(450 * MiB);
      expect(noSpill === undefined).toBe(needed > 8192);
      if (noSpill === undefined) return;
      expect(noSpill / MiB).toBeGreaterThanOrEqual(needed);
      expect(noSpill / MiB).toBeLessThanOrEqual(Math.max(450, needed * 1.02));
    }),
    { seed: 1 },
  );
});
